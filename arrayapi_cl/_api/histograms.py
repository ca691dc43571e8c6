"""Histograms. Each computes a bin index per element, with one additional bin for outliers, and counts the indices."""

import builtins
import math
from collections.abc import Callable, Sequence
from operator import index
from typing import Any, NamedTuple

import ml_dtypes
import numpy as np

from .._algorithms.bincount import count_bins
from .._algorithms.search import search
from .._array import Array, build
from .._array.elementwise import apply, select
from .._array.operands import as_array, as_arrays, get_common_device, promote_operands
from .._core.arguments import check_choice
from .._core.dtypes import (
    DType,
    as_dtype,
    bool_,
    demote_unsupported_dtype,
    float64,
    get_floating_dtype,
    get_index_dtype,
    get_kind,
    int64,
    promote,
    uint8,
)
from .._ops import elementwise as ops
from . import elementwise, statistical
from .conversion import asarray
from .creation import arange
from .distributions import quantile
from .joining import is_sequence
from .manipulation import flatten, flip, stack

__all__ = ["digitize", "histogram", "histogram2d", "histogram_bin_edges", "histogramdd"]

# Arithmetic finds a bin to within one index if its width is at least this many ulps of the outer edges.
MIN_BIN_ULPS = 16


class Bins(NamedTuple):
    edges: Array
    # Maps values in the dtype of `edges` to bin indices. Its result for an outlier is unspecified.
    compute_indices: Callable[[Array], Array] | None = None


def _get_outer_edges(x: Array, range: Any) -> tuple[Any, Any]:
    """Host scalars, whose types determine the dtype of the edges."""
    if range is not None:
        first, last = (np.asarray(edge)[()] if type(edge) is Array else edge for edge in range)
    elif x.size:
        first, last = np.asarray(stack([statistical.min(x), statistical.max(x)]))
    else:
        first, last = 0, 1
    if not (math.isfinite(first) and math.isfinite(last) and first <= last):
        origin = "range" if range is not None else "the range of the data"
        raise ValueError(f"{origin} must be finite and increasing, not ({first}, {last})")
    return (first - 0.5, last + 0.5) if first == last else (first, last)


def _get_promotion_type(value: Any) -> DType | type:
    return as_dtype(value.dtype) if isinstance(value, np.generic) else type(value)


def _make_uniform_bins(x: Array, count: int, first: Any, last: Any, match_dtype: bool) -> Bins:
    """The edges are those of `numpy.linspace`, bit for bit. If `match_dtype`, they are rounded to the dtype of `x`."""
    device, types = x.device, (_get_promotion_type(first), _get_promotion_type(last))
    step_dtype = demote_unsupported_dtype(promote(*types, float), device.fp64)
    dtype = get_floating_dtype(promote(*types, x.dtype), device.fp64) if match_dtype else step_dtype
    dtype = demote_unsupported_dtype(dtype, device.fp64)
    with np.errstate(over="ignore"):
        start, stop = step_dtype.type(first), step_dtype.type(last)
        step = float((stop - start) / step_dtype.type(count))

    def compute_edges(indices: Array) -> Array:
        return build.astype(build.astype(indices, step_dtype) * step + float(start), dtype)

    edge_indices = arange(count + 1, device=device)
    edges = select(edge_indices == count, float(stop), compute_edges(edge_indices))
    formats = [ml_dtypes.finfo(each) for each in (dtype, step_dtype)]
    ulp = max(
        max(float(info.eps) * max(abs(float(start)), abs(float(stop))), float(info.tiny)) for info in formats
    )
    if not MIN_BIN_ULPS * ulp <= step < float(formats[0].max) / count:
        if match_dtype and not statistical.all(edges[:-1] < edges[1:]):
            raise ValueError(f"bins={count} is too many for the range ({first}, {last}) in {dtype}")
        return Bins(edges)

    def compute_indices(values: Array) -> Array:
        estimate = elementwise.floor((build.widen(values) - float(start)) * (1 / step))
        corrected = select(values >= compute_edges(estimate + 1), estimate + 1, estimate)
        return elementwise.clip(
            select(values < compute_edges(estimate), estimate - 1, corrected), 0, count - 1
        )

    return Bins(edges, compute_indices)


def _read_bins(x: Array, bins: Any, range: Any, match_dtype: bool) -> Bins:
    if not is_sequence(bins):
        if index(bins) < 1:
            raise ValueError(f"bins must be positive, not {bins}")
        return _make_uniform_bins(x, index(bins), *_get_outer_edges(x, range), match_dtype)
    edges = bins if type(bins) is Array else np.asarray(bins)
    if edges.ndim != 1 or not edges.size or (edges[:-1] > edges[1:]).any():
        raise ValueError(f"bins must be a non-empty, monotonically increasing vector, not {edges}")
    return Bins(as_array(edges, get_common_device((x, edges))))


def _find_bins(x: Array, bins: Bins) -> tuple[Array, Array]:
    """The bin index of each value, and whether the value is within the outer edges. The last bin is closed."""
    values, edges = promote_operands(x, bins.edges)
    if bins.compute_indices and values.dtype is bins.edges.dtype:
        indices = bins.compute_indices(values)
    else:
        indices = search(edges[1:-1], values, right=True)
    return indices, (values >= edges[0]) & (values <= edges[-1])


def _count_samples(columns: Sequence[Array], bins: Sequence[Bins], weights: Array | None) -> Array:
    shape = tuple(each.edges.size - 1 for each in bins)
    device, bin_count = columns[0].device, math.prod(shape)
    build.check_fits(shape, int64, device)
    dtype = get_index_dtype(bin_count + 1)
    flat_indices: Any = 0
    is_inside: Any = True
    for x, axis_bins, extent in zip(columns, bins, shape):
        indices, is_in_range = _find_bins(x, axis_bins)
        flat_indices = flat_indices * extent + build.astype(select(is_in_range, indices, 0), dtype)
        is_inside = is_inside & is_in_range
    flat_indices = select(is_inside, flat_indices, bin_count)

    def sum_weights(part: Array | None) -> Array:
        if part is not None:
            part = build.astype(part, _get_double(part) if get_kind(part.dtype) == "f" else int64)
        return build.reshape(count_bins(flat_indices, bin_count + 1, part)[:-1], shape)

    if weights is not None and get_kind(weights.dtype) == "c":
        return apply(ops.complex, sum_weights(weights.real), sum_weights(weights.imag))
    return sum_weights(weights)


def _get_double(x: Array) -> DType:
    return demote_unsupported_dtype(float64, x.device.fp64)


def _read_samples(a: Any, weights: Any) -> tuple[Array, Any]:
    x = asarray(a, device=get_common_device((a, weights)) if type(weights) is Array else None)
    if get_kind(x.dtype) == "c":
        raise TypeError(f"the samples of a histogram must be real, not {x.dtype}")
    if weights is not None:
        weights = as_array(weights, x.device)
        if weights.shape != x.shape:
            raise ValueError(f"weights must have shape={x.shape}, not {weights.shape}")
        weights = flatten(weights)
    return flatten(build.astype(x, uint8) if x.dtype is bool_ else x), weights


def _estimate_stone_width(x: Array, span: float, range: Any) -> float:
    """Minimises the leave-one-out estimate of the integrated squared error."""
    counts = builtins.range(1, max(100, math.isqrt(x.size)) + 1)
    squares = stack(
        [statistical.sum((histogram(x, count, range)[0] / x.size) ** 2) for count in counts]
    ).tolist()
    return span / min(counts, key=lambda count: (2 - (x.size + 1) * squares[count - 1]) * count)


def _estimate_doane_width(x: Array, span: float) -> float:
    n = x.size
    if n <= 2:
        return 0
    skewness = float(statistical.mean(((x - statistical.mean(x)) / statistical.std(x)) ** 3))
    return span / (
        1 + math.log2(n) + math.log2(1 + abs(skewness) / math.sqrt(6 * (n - 2) / ((n + 1) * (n + 3))))
    )


def _estimate_width(x: Array, estimator: str, range: Any) -> float:
    n = x.size
    low, high = stack([statistical.min(x), statistical.max(x)]).tolist()
    if not (span := high - low):
        return 0
    match estimator:
        case "sqrt":
            return span / math.sqrt(n)
        case "sturges":
            return span / (math.log2(n) + 1)
        case "rice":
            return span / (2 * n ** (1 / 3))
        case "scott":
            return (24 * math.sqrt(math.pi) / n) ** (1 / 3) * float(statistical.std(x))
        case "doane":
            return _estimate_doane_width(x, span)
        case "stone":
            return _estimate_stone_width(x, span, range)
    lower, upper = quantile(x, [0.25, 0.75]).tolist()
    width = 2 * (upper - lower) * n ** (-1 / 3)
    return width if estimator == "fd" else min(max(width, span / math.sqrt(n) / 2), span / (math.log2(n) + 1))


def _choose_bins(x: Array, bins: Any, range: Any, weights: Array | None) -> Bins:
    if not isinstance(bins, str):
        return _read_bins(x, bins, range, match_dtype=True)
    check_choice("bins", bins, ("auto", "fd", "doane", "scott", "stone", "rice", "sturges", "sqrt"))
    if weights is not None:
        raise TypeError(f"bins={bins!r} cannot be combined with weights")
    first, last = _get_outer_edges(x, range)
    inliers = x if range is None else x[(x >= first) & (x <= last)]
    width = _estimate_width(inliers, bins, (first, last)) if inliers.size else 0
    if width and get_kind(x.dtype) in "iu":
        width = max(width, 1)
    count = math.ceil((float(last) - float(first)) / width) if width else 1
    return _make_uniform_bins(x, count, first, last, match_dtype=True)


def histogram_bin_edges(a: Any, bins: Any = 10, range: Any = None, weights: Any = None) -> Array:
    """The edges that `histogram` would use."""
    x, weights = _read_samples(a, weights)
    return _choose_bins(x, bins, range, weights).edges


def histogram(
    a: Any, bins: Any = 10, range: Any = None, density: bool | None = None, weights: Any = None
) -> tuple[Array, Array]:
    """The count or total weight in each bin, and the edges. `bins` is a count, the edges or an estimator's name.

    >>> print(*xp.histogram([0, 1, 1, 4], 2))
    [3 1] [0. 2. 4.]
    """
    x, weights = _read_samples(a, weights)
    chosen = _choose_bins(x, bins, range, weights)
    counts = _count_samples([x], [chosen], weights)
    if weights is not None:
        counts = build.astype(counts, weights.dtype)
    if density:
        counts = (
            counts / build.astype(statistical.diff(chosen.edges), _get_double(x)) / statistical.sum(counts)
        )
    return counts, chosen.edges


def histogramdd(
    sample: Any, bins: Any = 10, range: Any = None, density: bool | None = None, weights: Any = None
) -> tuple[Array, list[Array]]:
    """The histogram of the rows of a matrix, or of a sequence of coordinate vectors, and each axis's edges."""
    points = asarray(sample)
    if not hasattr(sample, "shape") or points.ndim < 2:
        points = build.reshape(points, (1, points.size)).T if points.ndim < 2 else points.T
    if points.ndim != 2 or not points.shape[1]:
        raise ValueError(f"histogramdd: sample must have shape (N, D) with D > 0, not {points.shape}")
    columns = [_read_samples(column, None)[0] for column in points.T]
    weights = _read_samples(columns[0], weights)[1]
    if weights is not None and get_kind(weights.dtype) == "c":
        raise TypeError(f"histogramdd: weights must be real, not {weights.dtype}")
    bins = bins if is_sequence(bins) else [bins] * len(columns)
    range = [None] * len(columns) if range is None else range
    if not len(bins) == len(range) == len(columns):
        raise ValueError(
            f"histogramdd: bins and range must have {len(columns)} entries, not {len(bins)} and {len(range)}"
        )
    chosen = [_read_bins(*arguments, match_dtype=False) for arguments in zip(columns, bins, range)]
    counts = build.astype(_count_samples(columns, chosen, weights), _get_double(points))
    if density:
        total = statistical.sum(counts)
        for axis, each in enumerate(chosen, 1):
            counts = counts / statistical.diff(each.edges)[(..., *[None] * (len(chosen) - axis))]
        counts = counts / total
    return counts, [each.edges for each in chosen]


def histogram2d(
    x: Any, y: Any, bins: Any = 10, range: Any = None, density: bool | None = None, weights: Any = None
) -> tuple[Array, Array, Array]:
    """The histogram of the points `(x, y)`, and the edges of both axes."""
    if is_sequence(bins) and len(bins) > 2:
        bins = [bins, bins]
    counts, (x_edges, y_edges) = histogramdd(stack(as_arrays(x, y)).T, bins, range, density, weights)
    return counts, x_edges, y_edges


def digitize(x: Any, bins: Any, right: bool = False) -> Array:
    """The index of the interval between the monotonic `bins` that each element is in."""
    values, edges = promote_operands(*as_arrays(x, bins))
    if get_kind(values.dtype) == "c":
        raise TypeError(f"digitize: x and bins must be real, not {values.dtype}")
    checked = bins if type(bins) is Array else np.asarray(bins)
    if checked.ndim != 1:
        raise ValueError(f"digitize: bins must be a vector, not shape={checked.shape}")
    if not (checked[:-1] > checked[1:]).any():
        return search(edges, values, right=not right)
    if (checked[:-1] < checked[1:]).any():
        raise ValueError("digitize: bins must be monotonically increasing or decreasing")
    return edges.size - search(flip(edges), values, right=not right)
