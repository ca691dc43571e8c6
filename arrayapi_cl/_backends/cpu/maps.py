"""The loops of an elementwise kernel on a CPU."""

from math import prod

import numpy as np

from ..._codegen.expression import Access
from ..._core.layout import Axis, Strides, ceil_div, get_row_major_strides, replace_axis, round_up
from ..._ir.group import FusionGroup
from ..._ir.steps import LOAD
from ..._runtime import Device
from ..axis_order import move_transposed_axis_inward
from ..interface import KernelPlan
from .streams import find_streams

GRAIN = 2**14  # elements for one work-item, enough to hide its start
MAX_THIN_ROW = 32  # shorter rows leave too many lanes idle
FOLDED_ROW = 1024  # the length of a row made from thin ones
CACHE_LINE = 64
MAX_SHORT_STEP_COUNT = 40
MAX_STAGED_COUNT = 2  # transposed operands whose blocks fit in the first-level cache
STAGED_ROW_BYTES = 1024
STRIP_HEIGHT = 1024  # rows of a transposing tile, whose pages still fit in the TLB


def classify_access(group: FusionGroup, strides: Strides) -> list[Access]:
    """How the lanes lie in each operand, given its stride between lanes."""
    kinds: dict[int, Access] = {0: "broadcast", -1: "reversed", 2: "step2", 3: "step3", 4: "step4"}
    return [
        kinds.get(stride, "strided") if stride != 1 else "unit" if x.source.is_padded else "exact"
        for stride, x in zip(strides, group.operands)
    ]


def get_repacked_layouts(group: FusionGroup) -> dict[int, Strides]:
    """Loads that are far smaller than the largest operand, and strided across it."""
    shape = group.shape
    if prod(shape) < 4 * GRAIN or group.displacement is not None:
        return {}
    loads = {step.detail: group.operands[step.detail].strides for step in group.steps if step.op is LOAD}

    def count_elements(strides: Strides) -> int:
        return prod([extent for extent, stride in zip(shape, strides) if stride])

    largest = group.operands[0].strides
    if count_elements(largest) < 4 * GRAIN:  # a reduction to few results follows its input
        largest = max([largest, *loads.values()], key=count_elements)
    if (size := count_elements(largest)) < 4 * GRAIN:
        return {}
    inner = min((axis for axis, stride in enumerate(largest) if stride), key=lambda axis: abs(largest[axis]))
    order = replace_axis(tuple(2 * stride for stride in get_row_major_strides(shape)), inner, 1)
    return {
        k: order
        for k, strides in loads.items()
        if abs(strides[inner]) > 1 and 16 * count_elements(strides) <= size
    }


def plan_map(device: Device, group: FusionGroup) -> KernelPlan:
    """A serial map visits the elements that may share a destination in row-major order."""
    lanes, itemsize = _choose_lane_count(device, group), group.operands[0].dtype.itemsize
    axes, transposed = move_transposed_axis_inward(group)
    if len(axes) == 1:
        axes.insert(0, Axis(1, (0,) * len(group.operands)))
    access = classify_access(group, axes[-1].strides)
    limit, tables = axes[-2].extent * axes[-1].extent, None
    if _has_thin_rows(axes, lanes):
        axes, limit, tables = _fold_rows(axes, lanes)
        access = [
            how if stride or not table.any() else "table"
            for how, stride, table in zip(classify_access(group, axes[-1].strides), axes[-1].strides, tables)
        ]
        transposed = []

    *outer, rows, columns = (axis.extent for axis in axes)
    staged = [k for k in transposed if axes[-2].strides[k] == 1 and group.operands[k].dtype.kind != "c"]
    if transposed and staged == transposed and len(staged) <= MAX_STAGED_COUNT and rows >= lanes:
        access = ["staged" if k in staged else how for k, how in enumerate(access)]
        strip_width = STAGED_ROW_BYTES // max(4, *[group.operands[k].dtype.itemsize for k in staged])
    else:
        # Tall strips of one cache line keep every line of a transposed operand in use until it is finished.
        strip_width = max(lanes, CACHE_LINE // itemsize) if transposed else 0
    width = strip_width or GRAIN
    can_stream = group.displacement is None and len(group.stores) == 1 and access[0] in ("unit", "exact")
    can_stream &= all(x.source.buffer != group.operands[0].source.buffer for x in group.operands[1:])
    is_large = prod(group.shape) * itemsize >= device.min_nontemporal_bytes
    use_nontemporal_stores = can_stream and is_large and columns >= 8 * lanes
    columns += lanes * use_nontemporal_stores
    width = columns if group.is_serial else min(columns, width)
    height = min(
        rows, STRIP_HEIGHT // (4 if "staged" in access else 1) if transposed else ceil_div(GRAIN, width)
    )
    tile_count = prod(outer) * ceil_div(rows, height) * ceil_div(columns, width)
    batch = ceil_div(GRAIN * (8 if transposed else 1), height * width)
    if group.is_serial:
        # Only the slices of an outermost axis that moves the destination can be written at once.
        batch = round_up(
            batch, tile_count if not axes[0].strides[0] else tile_count // outer[0] if outer else 1
        )
    fields = {
        "tile_width": width,
        "tile_height": height,
        "tile_count": tile_count,
        "batch": batch,
        "limit": limit,
    }
    fields |= {"tiles_per_row": ceil_div(columns, width), "use_nontemporal_stores": use_nontemporal_stores}
    tables = tables if "table" in access else None
    streams, fields["use_prefetch"] = ((), False) if transposed else find_streams(group, axes)
    parameters = {"can_stream": can_stream, "streams": streams, "strip_width": strip_width}
    return KernelPlan("map", lanes, axes, access, ceil_div(tile_count, batch), fields, parameters, tables)


def _choose_lane_count(device: Device, group: FusionGroup) -> int:
    """A value of the widest dtype takes four registers, or two in a long expression, which compiles faster so."""
    register_count = 4 if len(group.steps) <= MAX_SHORT_STEP_COUNT else 2
    widest = max(step.dtype.itemsize for step in group.steps)
    return min(max(register_count * device.vector_bytes // widest, 4), device.lanes)


def _has_thin_rows(axes: list[Axis], lanes: int) -> bool:
    columns = axes[-1].extent
    if columns >= MAX_THIN_ROW or columns % lanes == 0 or prod(axis.extent for axis in axes) <= GRAIN:
        return False
    return max(abs(stride) for axis in axes for stride in axis.strides) * 2 * FOLDED_ROW * lanes < 2**31


def _fold_rows(axes: list[Axis], lanes: int) -> tuple[list[Axis], int, np.ndarray]:
    """Join thin rows into long ones, in which a table gives each operand's offsets.

    Also gives the number of elements in the two inner axes, because the last long row may be cut short.
    """
    *outer, inner = axes
    joined = [inner]
    while prod(axis.extent for axis in joined) * outer[-1].extent <= FOLDED_ROW:
        joined.insert(0, outer.pop())
    period, cut = prod(axis.extent for axis in joined), outer.pop()
    count = min(cut.extent, round_up(ceil_div(FOLDED_ROW, period), lanes if period < 4 * MAX_THIN_ROW else 1))
    joined.insert(0, Axis(count, cut.strides))
    coordinates = np.indices([axis.extent for axis in joined]).reshape(len(joined), -1)
    tables = (np.array([axis.strides for axis in joined]).T @ coordinates).astype(np.int32)
    rows = Axis(ceil_div(cut.extent, count), tuple(stride * count for stride in cut.strides))
    columns = Axis(count * period, tuple((np.diff(tables) == 1).all(axis=1).astype(int).tolist()))
    return [*outer, rows, columns], cut.extent * period, tables
