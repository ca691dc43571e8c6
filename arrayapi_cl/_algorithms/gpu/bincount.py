"""Counts by integer atomics. Weights are sorted by bin and then summed, so no result depends on timing."""

from ..._array import Array, build
from ..._backends.gpu.tiles import get_tiles
from ..._core.dtypes import get_compute_dtype, get_index_dtype, int64, uint8, uint16
from ..._core.layout import ceil_div
from ..._ops import reductions
from ..launch import launch, make_contiguous
from .counters import allocate_counters
from .scan import get_accumulator_kind
from .search import search_sorted
from .sort import radix_sort


def count_bins(x: Array, bin_count: int, weights: Array | None) -> Array:
    return _count_by_atomics(x, bin_count) if weights is None else _sum_by_sorting(x, bin_count, weights)


def _count_by_atomics(x: Array, bin_count: int) -> Array:
    tiles, out = get_tiles(x.device), allocate_counters(bin_count, int64, x.device)
    local_bin_count = next((count for count in tiles.local_bin_counts if bin_count <= count), 0)
    tile_size = tiles.work_group_size * tiles.bincount_elements_per_item
    # A work-group counts several tiles where that amortizes merging its local histogram.
    tiles_per_group = ceil_div(x.size, tile_size * 4 * tiles.min_group_count) if local_bin_count else 1
    chunk_length = min(tiles_per_group, tiles.max_serial_tiles) * tile_size
    launch(
        "gpu/bincount",
        ceil_div(x.size, chunk_length) * tiles.work_group_size,
        {"out": out, "x": make_contiguous(x)},
        {"length": x.size, "chunk_length": chunk_length, "bin_count": bin_count},
        per_item=tiles.bincount_elements_per_item,
        local_bin_count=local_bin_count,
    )
    return out


def _sum_by_sorting(x: Array, bin_count: int, weights: Array) -> Array:
    device, dtype = x.device, get_compute_dtype(weights.dtype)
    key_dtype = uint8 if bin_count <= 2**8 else uint16 if bin_count <= 2**16 else get_index_dtype(bin_count)
    keys, values = build.empty(x.shape, key_dtype, device), build.empty(x.shape, dtype, device)
    inputs = make_contiguous(build.astype(x, key_dtype)), make_contiguous(build.widen(weights))
    radix_sort(keys, values, *inputs, range(max((bin_count - 1).bit_length(), 1)))
    stops = build.empty((bin_count,), int64, device)
    bins = build.astype(build.make_coordinates((bin_count,), (1,), int64, device), key_dtype)
    search_sorted(stops, keys, make_contiguous(bins), True)
    return build.astype(_sum_segments(values, stops), weights.dtype)


def _sum_segments(values: Array, stops: Array) -> Array:
    """Each level of a tree of block sums adds what no whole block of the level above covers."""
    dtype, fanout_bits = values.dtype, get_tiles(values.device).segment_fanout_bits
    kind, sums = get_accumulator_kind(reductions.sum, dtype), None
    for level in range(ceil_div(values.size.bit_length(), fanout_bits)):
        if level:
            blocks = values._view((values.size >> fanout_bits, 1 << fanout_bits), (1 << fanout_bits, 1))
            values = make_contiguous(build.reduce(reductions.sum, blocks, (1,), False, dtype))
        out = build.empty(stops.shape, dtype, values.device)
        arrays = {"out": out, "sums": out if sums is None else sums, "values": values, "stops": stops}
        fields = {"level": level, "fanout_bits": fanout_bits}
        launch("gpu/segment_sum", stops.size, arrays, fields, reduction=reductions.sum, kind=kind)
        sums = out
    return out
