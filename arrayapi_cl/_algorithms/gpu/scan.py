"""Scans in tiles: one pass where there are enough lines, otherwise reduce, scan the totals, and scan."""

from math import prod
from typing import Any

from ..._array import Array, build
from ..._backends.gpu.tiles import get_index_type, get_tiles
from ..._core.dtypes import DType, float32, get_compute_dtype, get_kind, get_real_dtype
from ..._core.layout import ceil_div
from ..._ops import reductions
from ..._ops.reductions import Reduction
from ..launch import launch

MULTIPLIES_IN_ORDER = False
MAX_STATE_BYTES = 32


def scan_lines(
    reduction: Reduction, out: Array, x: Array, extents: tuple[int, int, int], include_initial: bool
) -> None:
    _scan_level(reduction, out.dtype, out, x, extents, include_initial, reads_states=False)


def get_accumulator_kind(reduction: Reduction, dtype: DType) -> str:
    """Which `State` of `templates/common/scan.mako` accumulates values of `dtype`."""
    if reduction is reductions.prod and get_kind(dtype) in "fc":
        return "scaled"
    is_single = get_real_dtype(get_compute_dtype(dtype)) is float32
    return "compensated" if reduction is reductions.sum and is_single else "plain"


def allocate_states(count: int, reduction: Reduction, dtype: DType, like: Array) -> Array:
    values_per_state = 1 if get_accumulator_kind(reduction, dtype) == "plain" else 2
    return build.empty((count * values_per_state,), get_compute_dtype(dtype), like.device)


def _scan_level(
    reduction: Reduction,
    dtype: DType,
    out: Array,
    x: Array,
    extents: tuple[int, int, int],
    include_initial: bool,
    reads_states: bool,
) -> None:
    (outer, length, inner), tiles = extents, get_tiles(out.device)
    itemsize = MAX_STATE_BYTES if reads_states else dtype.itemsize
    group, per_item = tiles.work_group_size, tiles.get_scan_elements_per_item(itemsize, length)
    max_depth = _round_up_to_power_of_two(ceil_div(length, per_item))
    width = min(_round_up_to_power_of_two(inner), max(tiles.min_scan_width, group // max_depth), group)
    depth = min(max_depth, group // width)
    block_count = ceil_div(outer, group // width // depth) * ceil_div(inner, width)
    tile_count = ceil_div(length, depth * per_item)
    is_occupied = block_count >= tiles.min_group_count
    is_single_pass = tile_count <= (tiles.max_serial_tiles if is_occupied else tiles.cheap_serial_tiles)
    chunk_count, chunk_length = (1, length) if is_single_pass else (tile_count, depth * per_item)

    item_count = block_count * chunk_count * group
    fields = {
        "outer": outer,
        "length": length,
        "inner": inner,
        "width_bits": width.bit_length() - 1,
        "depth_bits": depth.bit_length() - 1,
        "chunk_count": chunk_count,
        "chunk_length": chunk_length,
        "include_initial": include_initial,
    }
    parameters: dict[str, Any] = {
        "reduction": reduction,
        "dtype": dtype,
        "kind": get_accumulator_kind(reduction, dtype),
        "per_item": per_item,
        "is_innermost": inner == 1,
        "is_one_line": inner == 1 and depth == group,
        "reads_states": reads_states,
        "index": get_index_type(out.size),
    }
    total_extents = outer, chunk_count, inner
    totals = allocate_states(1 if is_single_pass else prod(total_extents), reduction, dtype, out)
    if not is_single_pass:
        launch("gpu/scan_totals", item_count, {"totals": totals, "x": x}, fields, **parameters)
        totals, unscanned = build.empty(totals.shape, totals.dtype, out.device), totals
        _scan_level(reduction, dtype, totals, unscanned, total_extents, False, reads_states=True)
    launch("gpu/scan", item_count, {"out": out, "x": x, "totals": totals}, fields, **parameters)


def _round_up_to_power_of_two(n: int) -> int:
    return 1 << (n - 1).bit_length()
