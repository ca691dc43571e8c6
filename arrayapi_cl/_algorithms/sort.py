"""Sorting and partitioning along the last axis."""

from .._array import Array, build
from .._core.dtypes import int64
from .._runtime import retry_on_resize
from .backend import get_backend


@retry_on_resize
def sort_rows(x: Array, descending: bool, indices: bool, stable: bool = True) -> Array:
    """The sorted rows of a real array, or the indices that sort them."""
    if not x.size:
        return build.empty(x.shape, int64 if indices else x.dtype, x.device)
    return get_backend(x.device).sort_rows(x, descending, indices, stable)


@retry_on_resize
def partition_rows(x: Array, ranks: Array, descending: bool, indices: bool) -> Array | None:
    """Partitioned rows or their indices, or None if a sort is faster. `ranks` broadcasts to the leading axes of `x`."""
    if not x.size:
        return build.empty(x.shape, int64 if indices else x.dtype, x.device)
    rank_count = ranks.shape[-1]
    ranks = build.broadcast(build.astype(ranks, int64), (*x.shape[:-1], rank_count))
    table = build.reshape(ranks, (x.size // x.shape[-1], rank_count))
    return get_backend(x.device).partition_rows(x, table, descending, indices)
