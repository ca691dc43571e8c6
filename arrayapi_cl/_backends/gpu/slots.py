"""What the GPU's fused kernels share. A work-item holds several elements in registers, one in each slot."""

from collections.abc import Sequence
from math import prod

from ..._codegen.expression import Access
from ..._core.layout import Axis
from ..._ir.group import FusionGroup
from ..._ir.steps import LOAD, get_code_size
from ..._ops.op import ITERATIVE
from .tiles import Tiles, get_index_type


def round_up_to_power_of_two(value: int) -> int:
    return 1 << (value - 1).bit_length()


def get_loads(group: FusionGroup) -> list[int]:
    return [step.detail for step in group.steps if step.op is LOAD]


def get_access(group: FusionGroup, in_slots: Sequence[int]) -> list[Access]:
    return ["register" if k in in_slots else "broadcast" for k in range(len(group.operands))]


def get_max_slot_count(tiles: Tiles, group: FusionGroup, operands: Sequence[int]) -> int:
    """The largest power of two for which the unrolled code and the registers of `operands` stay in their limits."""
    if any(step.op.cost >= ITERATIVE for step in group.steps):
        return 1
    code_size = sum(get_code_size(step.op) for step in group.steps)
    slot_bytes = sum(max(group.operands[k].dtype.itemsize, 4) for k in operands)
    limit = min(tiles.max_unrolled_code_size // max(code_size, 1), tiles.max_slot_bytes // max(slot_bytes, 1))
    return min(tiles.max_slot_count, 1 << max(limit.bit_length() - 1, 0))


def is_contiguous(axes: Sequence[Axis], k: int) -> bool:
    """Whether the offset in operand `k` is the row-major index over `axes`."""
    return all(
        extent == 1 or strides[k] == prod(axis.extent for axis in axes[index + 1 :])
        for index, (extent, strides) in enumerate(axes)
    )


def has_aligned_rows(axes: Sequence[Axis], k: int, width: int) -> bool:
    """Whether each row of operand `k` is whole vectors of `width` elements, aligned as its first element is."""
    *outer, (extent, strides) = axes
    return strides[k] == 1 and extent % width == 0 and all(axis.strides[k] % width == 0 for axis in outer)


def get_offset_type(axes: Sequence[Axis], max_index: int) -> str:
    """The unsigned OpenCL type for `max_index`, whose signed counterpart holds every operand's offsets."""
    spans = [sum(abs(x.strides[k]) * x.extent for x in axes) for k in range(len(axes[0].strides))]
    return get_index_type(max(max_index, *spans))


def get_divisor_fields(extents: Sequence[int], index_type: str) -> dict[str, int]:
    """For each axis but the first, `n / extent` is `(mul_hi(n, multiplier) + n) >> shift` if n's top bit is 0."""
    bits, fields = 32 if index_type == "uint" else 64, dict[str, int]()
    for axis, extent in enumerate(extents[1:], 1):
        shift = (extent - 1).bit_length()
        multiplier = (((1 << shift) - extent) << bits) // extent + 1
        fields |= {f"multiplier{axis}": multiplier - (multiplier >> 63 << 64), f"shift{axis}": shift}
    return fields
