"""Counting into bins."""

from .._array import Array, build
from .._core.dtypes import int64
from .._runtime import retry_on_resize
from .backend import get_backend


@retry_on_resize
def count_bins(x: Array, bin_count: int, weights: Array | None = None) -> Array:
    """How often each integer below `bin_count` occurs in a vector that holds no others, or its total weight."""
    if not x.size:
        return build.full((bin_count,), 0, int64 if weights is None else weights.dtype, x.device)
    return get_backend(x.device).count_bins(x, bin_count, weights)
