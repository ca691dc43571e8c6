"""Stable sorts: a merge sort for rows that fit in local memory, and an LSD radix sort for longer ones."""

from typing import Any

from ..._array import Array, build
from ..._backends.gpu.tiles import get_index_type, get_tiles
from ..._core.dtypes import float32, get_kind, int64, uint32, uint64
from ..._core.layout import ceil_div
from ..._ops import reductions
from ..launch import launch, make_contiguous
from .scan import scan_lines


def sort_rows(x: Array, descending: bool, indices: bool, stable: bool) -> Array:
    keys = make_contiguous(x if get_kind(x.dtype) == "f" else build.widen(x))
    # Allocate first, so that an oversized expression is refused before a kernel traverses it.
    out = build.empty(x.shape, int64 if indices else keys.dtype, x.device)
    tiles, length = get_tiles(x.device), x.shape[-1]
    per_item = tiles.get_merge_elements_per_item(keys.itemsize + 2 * indices, length)
    if length <= tiles.work_group_size * per_item:
        _merge_sort(out, keys, descending, indices, per_item)
    else:
        min_key, bits = _measure_keys(keys, descending)
        out_keys, out_indices = (None, out) if indices else (out, None)
        radix_sort(out_keys, out_indices, keys, None, bits, min_key, descending)
    return out if indices else build.astype(out, x.dtype)


def _merge_sort(out: Array, keys: Array, descending: bool, indices: bool, per_item: int) -> None:
    group, length = get_tiles(keys.device).work_group_size, keys.shape[-1]
    round_count = (ceil_div(length, per_item) - 1).bit_length()
    item_count = ceil_div(keys.size // length, group >> round_count) * group
    fields = {"size": keys.size, "length": length, "round_count": round_count, "descending": descending}
    launch(
        "gpu/merge_sort", item_count, {"out": out, "keys": keys}, fields, per_item=per_item, indices=indices
    )


def _measure_keys(keys: Array, descending: bool) -> tuple[int, range]:
    """The minimum sort key, and the bits in which others differ from it."""
    if keys.itemsize <= 2 or keys.dtype is float32:  # a readback would cost more than it usually saves
        return 0, range(8 * keys.itemsize)
    group, per_item = get_tiles(keys.device).work_group_size, get_tiles(keys.device).max_radix_keys_per_item
    extremes = build.empty((ceil_div(keys.size, group * per_item), 3), uint64, keys.device)
    fields = {"size": keys.size, "descending": descending}
    launch(
        "gpu/radix_measure", len(extremes) * group, {"out": extremes, "keys": keys}, fields, per_item=per_item
    )
    min_key, inverted_max_key, first_bit = build.reduce(
        reductions.min, extremes, (0,), False, uint64
    ).tolist()
    stop_bit = (2**64 - 1 - inverted_max_key - min_key).bit_length()
    return min_key, range(first_bit, stop_bit) or range(1)


def radix_sort(
    out_keys: Array | None,
    out_payload: Array | None,
    keys: Array,
    payload: Array | None,
    bits: range,
    min_key: int = 0,
    descending: bool = False,
) -> None:
    """Sort each row by these `bits` of its sort keys minus `min_key`. The default `payload` is the index."""
    device, tiles, length = keys.device, get_tiles(keys.device), keys.shape[-1]
    index = get_index_type(keys.size)
    index_dtype = uint32 if index == "uint" else uint64
    payload_dtype = index_dtype if payload is None else payload.dtype
    per_item = tiles.get_radix_keys_per_item(max(keys.itemsize, payload_dtype.itemsize))
    row_count, tile_count = keys.size // length, ceil_div(length, tiles.work_group_size * per_item)
    item_count = row_count * tile_count * tiles.work_group_size
    extents = row_count, tile_count, 1 << tiles.radix_digit_bits
    shifts = bits[:: tiles.radix_digit_bits]
    parameters: dict[str, Any] = {"per_item": per_item, "digit_bits": tiles.radix_digit_bits, "index": index}
    fields = {
        "length": length,
        "tile_count": tile_count,
        "descending": descending,
        "min_key": min_key - 2**64 * (min_key >> 63),
    }
    for shift in shifts:
        fields["shift"] = shift
        counts = build.empty(extents, index_dtype, device)
        starts = build.empty((row_count, tile_count + 1, extents[2]), index_dtype, device)
        launch("gpu/radix_count", item_count, {"counts": counts, "keys": keys}, fields, **parameters)
        scan_lines(reductions.sum, starts, counts, extents, True)
        next_keys, next_payload = out_keys, out_payload
        if shift != shifts[-1]:
            next_keys = build.empty(keys.shape, keys.dtype, device)
            next_payload = None if out_payload is None else build.empty(keys.shape, payload_dtype, device)
        optional = {"payload": payload, "next_keys": next_keys, "next_payload": next_payload}
        arrays = {"starts": starts, "keys": keys} | {name: x for name, x in optional.items() if x is not None}
        launch("gpu/radix_scatter", item_count, arrays, fields, **parameters)
        if next_keys is not None:
            keys, payload = next_keys, next_payload


def partition_rows(x: Array, ranks: Array, descending: bool, indices: bool) -> None:
    """A sort satisfies every rank."""
