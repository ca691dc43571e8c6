"""The loops of a reduction on a CPU. Lanes run along the innermost reduced axis, or across the innermost kept one."""

from math import prod

from ..._core.layout import Axis, ceil_div, round_up
from ..._ir.group import FusionGroup
from ..._ir.steps import GATHER, LOAD, REDUCE, get_code_size
from ..._runtime import Device
from ..interface import KernelPlan, ReductionLayout
from ..lowering import get_phase_count
from .interpreter import MAX_SMALL_SIZE
from .maps import GRAIN, classify_access
from .streams import find_streams

MAX_SLOTS = 64  # accumulators of one work-item
BLOCK_VECTORS = 16  # that are added to an accumulator before compensating
MIN_SPLIT_WORK = 2**20  # elements times code size; one core finishes less in the time of a second launch
MAX_CACHED_ROW = 4096  # elements of a costly step that a later phase reuses


def _get_loads(group: FusionGroup) -> list[int]:
    """The operands that the loop over elements touches in memory."""
    loads = [step.detail for step in group.steps if step.op in (LOAD, GATHER)]
    return loads + [operand for _, operand in group.stores if not group.is_row_store(operand)]


def _get_distance(axis: Axis, loads: list[int]) -> int:
    return sum(abs(axis.strides[k]) for k in loads)


def _get_slot_count(
    kept: Axis, reduced: Axis, count: int, loads: list[int], is_inner: bool, lanes: int
) -> int:
    has_separate_rows = is_inner and _get_distance(kept, loads) > _get_distance(reduced, loads)
    max_slots = min(MAX_SLOTS, ceil_div(GRAIN, count)) if has_separate_rows else MAX_SLOTS
    return min(max_slots, ceil_div(kept.extent, 1 if is_inner else lanes))


def choose_reduction_layout(
    device: Device, group: FusionGroup, kept: list[Axis], reduced: list[Axis], can_split: bool
) -> ReductionLayout:
    loads, size = _get_loads(group), prod(group.shape)
    is_inner = _is_inner_cheaper(kept[-1], reduced[-1], loads, _get_row_cycles(group, reduced), device.lanes)
    split_count = 1
    work = size * sum(get_code_size(step.op) for step in group.steps)
    if can_split and size > 4 * GRAIN and work > MIN_SPLIT_WORK:
        count, columns = prod(axis.extent for axis in reduced), kept[-1].extent
        slot_count = _get_slot_count(kept[-1], reduced[-1], count, loads, is_inner, device.lanes)
        width = min(columns, slot_count * (1 if is_inner else device.lanes))
        tile_count = prod(axis.extent for axis in kept[:-1]) * ceil_div(columns, width)
        split_count = min(
            ceil_div(16 * device.compute_unit_count, tile_count), ceil_div(count * width, 4 * GRAIN)
        )
    return ReductionLayout(is_inner, split_count, 1 if is_inner else BLOCK_VECTORS)


def _get_row_cycles(group: FusionGroup, reduced: list[Axis]) -> int:
    """To combine the lanes of a row and start the next. That takes longest in the interpreter."""
    if prod(group.shape) <= MAX_SMALL_SIZE:
        return 80
    locates = any(step.op is REDUCE and step.detail.locates for step in group.steps)
    return 30 if locates or len(reduced) > 1 or prod(group.shape) <= 4 * GRAIN else 11


def _is_inner_cheaper(kept: Axis, reduced: Axis, loads: list[int], row_cycles: int, lanes: int) -> bool:
    if kept.extent == 1 or reduced.extent == 1:
        return kept.extent == 1

    def estimate_cycles(axis: Axis) -> float:
        """For one vector of useful elements."""
        strides = [abs(axis.strides[k]) for k in loads]
        gathers = sum(0 if each < 2 else 4 if each == 2 else 24 if each < 128 else 48 for each in strides)
        return (4 + gathers) * round_up(axis.extent, lanes) / axis.extent

    return estimate_cycles(reduced) + row_cycles * lanes / reduced.extent < estimate_cycles(kept)


def plan_reduction(device: Device, group: FusionGroup) -> KernelPlan:
    assert group.order
    kept_rank, is_inner, count, chunk, block = group.order
    axes, loads, lanes = group.axes, _get_loads(group), device.lanes
    kept, reduced = axes[kept_rank - 1], axes[-1]
    slot_count = _get_slot_count(kept, reduced, count, loads, is_inner, lanes)
    has_phases = get_phase_count(group) > 1
    if has_phases:
        slot_count = 1 if is_inner else min(slot_count, ceil_div(GRAIN // lanes, count))
    width = slot_count * (1 if is_inner else lanes)
    tiles_per_chunk = prod(group.shape[1 : kept_rank - 1]) * ceil_div(kept.extent, width)
    tile_count = group.shape[0] * tiles_per_chunk
    batch = ceil_div(GRAIN, chunk * min(kept.extent, width))
    # A run is a whole number of the blocks that are added before compensating, so it does not change the order.
    has_separate_rows = _get_distance(kept, loads) > _get_distance(reduced, loads)
    run = block if not is_inner else count if has_separate_rows or slot_count == 1 else 1024
    fields = {"slot_count": slot_count, "run": run, "batch": batch, "tile_count": tile_count}
    fields |= {"tiles_per_chunk": tiles_per_chunk, "count": count, "chunk": chunk}
    streams, fields["use_prefetch"] = find_streams(group, axes[1:]) if is_inner else ((), False)
    has_one_reduced_axis = len(axes) == kept_rank + 1
    caches_rows = has_phases and is_inner and has_one_reduced_axis and count <= MAX_CACHED_ROW
    block_length = BLOCK_VECTORS * (lanes if is_inner else 1)
    # A complex product with the identity changes infinite parts, so that step cannot be left out.
    is_real = all(step.dtype.kind != "c" for step in group.steps if step.op is REDUCE)
    parameters = {
        "kept_rank": kept_rank,
        "is_inner": is_inner,
        "is_one_block": has_one_reduced_axis and is_real and count <= min(chunk, block_length),
        "streams": streams,
        "row_stores": tuple(operand for _, operand in group.stores if group.is_row_store(operand)),
        "cache_length": MAX_CACHED_ROW // lanes if caches_rows else 0,
    }
    access = classify_access(group, (reduced if is_inner else kept).strides)
    return KernelPlan("reduce", lanes, axes, access, ceil_div(tile_count, batch), fields, parameters)
