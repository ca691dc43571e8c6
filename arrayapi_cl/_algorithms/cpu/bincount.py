"""A histogram per chunk, then their sum."""

from ..._array import Array, build
from ..._core.dtypes import int64
from ..._core.layout import ceil_div
from ..._ops import reductions
from ..launch import launch, make_contiguous
from .chunks import get_chunk_length


def count_bins(x: Array, bin_count: int, weights: Array | None) -> Array:
    dtype = int64 if weights is None else weights.dtype
    chunk = max(get_chunk_length(x.size, 1, x.device), bin_count)
    histograms = build.empty((ceil_div(x.size, chunk), bin_count), dtype, x.device)
    arrays = {"out": histograms, "x": make_contiguous(x)}
    if weights is not None:
        arrays["weights"] = make_contiguous(weights)
    launch("cpu/bincount", len(histograms), arrays, {"length": x.size, "chunk": chunk, "bins": bin_count})
    return build.reduce(reductions.sum, histograms, (0,), False, dtype)
