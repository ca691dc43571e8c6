"""The loops of a reduction on a GPU. Several work-items share each result, and combine their states in a tree."""

from math import prod

from ..._core.layout import Axis, ceil_div
from ..._ir.group import FusionGroup
from ..._ir.steps import GATHER, LOAD
from ..._runtime import Device
from ..interface import KernelPlan, ReductionLayout
from . import slots
from .interpreter import MAX_SMALL_SIZE
from .tiles import get_tiles

# The elements that a work-item adds between compensations. They are consecutive if rows are a multiple of it.
BLOCK_LENGTH = 4
MIN_ITEMS_PER_ROW = 8  # so that the work-items of a row read whole memory transactions


def choose_reduction_layout(
    device: Device, group: FusionGroup, kept: list[Axis], reduced: list[Axis], can_split: bool
) -> ReductionLayout:
    tiles, loads = get_tiles(device), [step.detail for step in group.steps if step.op in (LOAD, GATHER)]
    kept_stride, reduced_stride = (sum(abs(axes[-1].strides[k]) for k in loads) for axes in (kept, reduced))
    output_count, count = (prod(axis.extent for axis in axes) for axes in (kept, reduced))
    is_inner = output_count == 1 or (count > 1 and reduced_stride <= kept_stride)
    is_small = prod(group.shape) <= MAX_SMALL_SIZE
    per_item = BLOCK_LENGTH if is_small else tiles.max_slot_count
    items_per_output = slots.round_up_to_power_of_two(ceil_div(count, per_item))
    if is_inner and items_per_output > 1 and not is_small:
        items_per_output = max(items_per_output, MIN_ITEMS_PER_ROW)
    column_count = 1 if is_inner else min(tiles.column_count, slots.round_up_to_power_of_two(output_count))
    items_per_output = min(items_per_output, tiles.work_group_size // column_count)
    split_count, tile_count = 1, ceil_div(count, per_item * items_per_output)
    if can_split and not is_small and tile_count > tiles.cheap_serial_tiles:
        group_count = ceil_div(output_count * items_per_output, tiles.work_group_size)
        split_count = min(ceil_div(4 * tiles.min_group_count, group_count), tile_count)
        split_count = max(split_count, ceil_div(count, tiles.max_reduced_per_item * items_per_output))
    return ReductionLayout(is_inner, split_count, items_per_output)


def plan_reduction(device: Device, group: FusionGroup) -> KernelPlan:
    assert group.order
    kept_rank, is_inner, count, chunk, items_per_output = group.order
    tiles, axes, output_count = get_tiles(device), group.axes, prod(group.shape[:kept_rank])
    row_stores = tuple(k for _, k in group.stores if group.is_row_store(k))
    streamed = [k for k in slots.get_loads(group) if any(group.operands[k].strides[kept_rank:])]
    streamed += [k for _, k in group.stores if k not in row_stores]
    width = BLOCK_LENGTH if is_inner and axes[-1].extent % BLOCK_LENGTH == 0 else 1
    per_item = width * ceil_div(min(count, chunk), width * items_per_output)
    slot_count = max(BLOCK_LENGTH, slots.round_up_to_power_of_two(per_item))
    slot_count = min(slot_count, slots.get_max_slot_count(tiles, group, streamed))
    is_resident = per_item <= slot_count
    vectorized = [k for k in streamed if 1 < width <= slot_count and slots.has_aligned_rows(axes, k, width)]
    staged = []
    if is_inner and items_per_output == width == 1 and is_resident and group.shape[0] == 1:
        staged = [k for k in slots.get_loads(group) if k in streamed and slots.is_contiguous(axes, k)]
        item_bytes = slot_count * sum(group.operands[k].dtype.itemsize for k in staged)
        staged = staged if item_bytes * tiles.work_group_size <= tiles.staging_bytes else []
    group_count = ceil_div(output_count * items_per_output, tiles.work_group_size)
    max_index = max(group_count * tiles.work_group_size, count + chunk + slot_count * tiles.work_group_size)
    index_type = slots.get_offset_type(axes, max_index)
    fields = {
        "item_bits": items_per_output.bit_length() - 1,
        "output_count": output_count,
        "count": count,
        "chunk": chunk,
        **slots.get_divisor_fields(group.shape, index_type),
    }
    parameters = {
        "kept_rank": kept_rank,
        "is_inner": is_inner,
        "row_stores": row_stores,
        "index_type": index_type,
        "slot_count": slot_count,
        "width": width,
        "is_resident": is_resident,
        "has_tree": items_per_output > 1,
        "streamed": tuple(streamed),
        "vectorized": tuple(vectorized),
        "staged": tuple(staged),
    }
    access = slots.get_access(group, streamed)
    return KernelPlan("reduce", 1, axes, access, group_count, fields, parameters)
