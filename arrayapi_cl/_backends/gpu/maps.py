"""The loops of an elementwise kernel on a GPU."""

from math import isqrt, prod

from ..._core.layout import Axis, Strides, ceil_div
from ..._ir.group import FusionGroup
from ..._ir.steps import GATHER, LOAD, REDUCE, get_dependencies
from ..._ops.elementwise import where
from ..._runtime import Device
from ..axis_order import move_transposed_axis_inward
from ..interface import KernelPlan
from . import slots
from .tiles import Tiles, get_tiles

MIN_SLOT_COUNT = 4  # loads in flight, which hide the latency of memory
MIN_TILE_HEIGHT = 8


def get_repacked_layouts(group: FusionGroup) -> dict[int, Strides]:
    return {}


def plan_map(device: Device, group: FusionGroup) -> KernelPlan:
    tiles, (axes, transposed) = get_tiles(device), move_transposed_axis_inward(group)
    size, stores = prod(group.shape), [k for _, k in group.stores]
    streamed = [k for k in slots.get_loads(group) if any(group.operands[k].strides)] + stores
    itemsizes = [group.operands[k].dtype.itemsize for k in streamed]
    max_slot_count = slots.get_max_slot_count(tiles, group, streamed)
    extents, tile_shape, width = [axis.extent for axis in axes], None, 1
    tiled = vectorized = tuple[int, ...]()
    if transposed and extents[-2] >= MIN_TILE_HEIGHT:
        tile_shape, tiled = _choose_tile(tiles, group, extents[-2:], transposed, max_slot_count)
        extents[-2:] = map(ceil_div, extents[-2:], tile_shape)
        slot_count, group_count = prod(tile_shape) // tiles.work_group_size, prod(extents)
    else:
        slot_count = min(max_slot_count, max(MIN_SLOT_COUNT, tiles.vector_bytes // min(itemsizes)))
        while size // slot_count + tiles.work_group_size > device.max_global_size:
            slot_count *= 2
        group_count = ceil_div(size, slot_count * tiles.work_group_size)
        width = min(slot_count, tiles.vector_bytes // max(itemsizes))
        vectorized = _get_vectorized_operands(group, axes, streamed, width)
    index_type = slots.get_offset_type(axes, group_count * slot_count * tiles.work_group_size)
    fields = {"size": size, **slots.get_divisor_fields(extents, index_type)}
    parameters = {
        "index_type": index_type,
        "slot_count": slot_count,
        "width": width,
        "vectorized": vectorized,
        "contiguous": tuple(k for k in streamed if not tile_shape and slots.is_contiguous(axes, k)),
        "uniform": tuple(k for k, x in enumerate(group.operands) if not any(x.strides)),
        "guards": _get_guards(group),
        "tile_shape": tile_shape,
        "tiled": tiled,
    }
    access = slots.get_access(group, slots.get_loads(group))
    return KernelPlan("map", 1, axes, access, group_count, fields, parameters)


def _choose_tile(
    tiles: Tiles, group: FusionGroup, extents: list[int], transposed: list[int], max_slot_count: int
) -> tuple[tuple[int, int], tuple[int, ...]]:
    """The height and width of a tile, and the `transposed` operands that fit in local memory."""
    itemsizes = [group.operands[k].dtype.itemsize for k in transposed]
    for slot_count in (16, 4, 1):
        size = slot_count * tiles.work_group_size
        height = min(isqrt(size), slots.round_up_to_power_of_two(extents[0]))
        width = size // height
        capacity = tiles.staging_bytes // ((height + 1) * width * max(itemsizes))
        if slot_count <= max_slot_count and capacity >= len(transposed) and width <= extents[1]:
            break
    return (height, width), tuple(transposed[:capacity])


def _get_vectorized_operands(
    group: FusionGroup, axes: list[Axis], streamed: list[int], width: int
) -> tuple[int, ...]:
    """Those that move `width` elements at a time. None do unless all the others are broadcast, and so cached."""
    if width == 1 or axes[-1].extent < width or group.displacement is not None:
        return ()
    vectorized = [
        k for k in streamed if slots.is_contiguous(axes, k) or slots.has_aligned_rows(axes, k, width)
    ]
    broadcast = [k for k in slots.get_loads(group) if 0 in group.operands[k].strides]
    return tuple(vectorized) if {*vectorized, *broadcast}.issuperset(streamed) else ()


def _get_guards(group: FusionGroup) -> tuple[tuple[int, int, bool], ...]:
    """Each loaded operand that only one branch of a `where` uses, if the mask reads no memory.

    With it come the step of the mask, and the value of the mask that selects the branch.
    """
    steps, guards = group.steps, {}
    roots = [step for step, _ in group.stores] + ([] if group.displacement is None else [group.displacement])
    for index, (op, _, args, _) in enumerate(steps):
        if op is where and all(
            steps[x].op not in (LOAD, GATHER, REDUCE) for x in get_dependencies(steps, args[:1])
        ):
            for branch, other, polarity in ((args[1], args[2], True), (args[2], args[1], False)):
                shared = get_dependencies(steps, [*roots, other], [index])
                for private in sorted(get_dependencies(steps, [branch]) - shared):
                    if steps[private].op is LOAD:
                        guards[steps[private].detail] = args[0], polarity
    return tuple((k, *guard) for k, guard in guards.items())
