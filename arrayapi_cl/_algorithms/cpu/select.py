"""Partitions by quickselect, one row for each work-item."""

from ..._array import Array, build
from ..._core.dtypes import get_kind, int64
from ..launch import launch, make_contiguous
from .chunks import MIN_CHUNK_LENGTH, get_work_item_count
from .sort import MAX_LENGTH_PER_LANE, sort_by_radix

MAX_RANK_COUNT = 8  # for more ranks, a sort is faster
# The network sorts shorter rows faster, unless it tracks indices.
MIN_SELECTED_VALUES_LENGTH = 2**13


def partition_rows(x: Array, ranks: Array, descending: bool, indices: bool) -> Array | None:
    length, device = x.shape[-1], x.device
    min_length = MAX_LENGTH_PER_LANE if indices or get_kind(x.dtype) == "c" else MIN_SELECTED_VALUES_LENGTH
    if length <= min_length or ranks.shape[1] > MAX_RANK_COUNT:
        return None
    rows, row_count = make_contiguous(build.widen(x)), x.size // length
    item_count = get_work_item_count(row_count, device)
    out = build.empty(x.shape, int64 if indices else rows.dtype, device)
    # Labels and counts need one radix pass, in which all cores share the row.
    may_be_labels = row_count == 1 and length > MIN_CHUNK_LENGTH and get_kind(x.dtype) in "iu"
    if may_be_labels and (result := sort_by_radix(out, rows, descending, indices, 1)) is not None:
        return result if indices else build.astype(result, x.dtype)
    arrays = {"values": out, "x": rows, "ranks": ranks}
    if indices:
        arrays |= {"values": build.empty((item_count, length), rows.dtype, device), "order": out}
    fields = {"row_count": row_count, "length": length, "descending": descending}
    fields |= {
        "rank_count": ranks.shape[1],
        "ranks_row": ranks._strides[0],
        "ranks_column": ranks._strides[1],
    }
    launch("cpu/select", item_count, arrays, fields, lanes=1, max_rank_count=MAX_RANK_COUNT)
    return out if indices else build.astype(out, x.dtype)
