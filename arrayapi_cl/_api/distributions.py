"""Quantiles and `bincount`. A quantile is read from partitioned elements, at or between two ranks."""

from math import nan, prod
from operator import index
from typing import Any

import numpy as np

from .._algorithms.bincount import count_bins
from .._array import Array, build
from .._array.elementwise import select
from .._array.operands import as_array, as_arrays, get_common_device
from .._core.arguments import Ints, as_axes, check_choice
from .._core.dtypes import (
    DType,
    as_dtype,
    demote_unsupported_dtype,
    float32,
    float64,
    get_floating_dtype,
    get_kind,
    int64,
    promote,
)
from . import elementwise, statistical
from .averages import align_weights
from .keywords import store_result
from .manipulation import expand_dims, moveaxis, stack
from .ordering import partition_last_axis
from .searching import count_nonzero
from .sorting import argsort
from .unchecked_indexing import take_elements

__all__ = ["bincount", "median", "nanmedian", "nanpercentile", "nanquantile", "percentile", "quantile"]

# Hyndman and Fan's (alpha, beta) for the continuous methods other than "linear".
PLOTTING_POSITIONS: frozendict[str, tuple[float, float]] = frozendict(
    interpolated_inverted_cdf=(0, 1),
    hazen=(0.5, 0.5),
    weibull=(0, 0),
    median_unbiased=(1 / 3, 1 / 3),
    normal_unbiased=(3 / 8, 3 / 8),
)
DISCRETE_METHODS = ("lower", "higher", "nearest", "inverted_cdf", "closest_observation")
METHODS = ("linear", "midpoint", "averaged_inverted_cdf", *PLOTTING_POSITIONS, *DISCRETE_METHODS)


def _compute_ranks(count: Any, q: Any, method: str) -> Any:
    """Zero-based, fractional and unclipped. Uses only operators, since `q` is on the host or on the device."""
    if method in PLOTTING_POSITIONS:
        alpha, beta = PLOTTING_POSITIONS[method]
        return count * q + (alpha + q * (1 - alpha - beta)) - 1
    if method in ("inverted_cdf", "averaged_inverted_cdf", "closest_observation"):
        ranks = count * q - 1 - 0.5 * (method == "closest_observation")
    else:
        ranks = (count - 1) * q
    if method == "linear":
        return ranks
    whole, fraction = ranks // 1, ranks % 1
    match method:
        case "lower":
            return whole
        case "midpoint":
            return (2 * whole + (fraction > 0)) / 2
        case "averaged_inverted_cdf":
            return (2 * whole + 1 + (fraction > 0)) / 2
        case "nearest":
            return whole + ((fraction > 0.5) | ((fraction == 0.5) & (whole % 2 == 1)))
        case "closest_observation":
            return whole + ((fraction > 0) | (whole % 2 == 0))
    return whole + (fraction > 0)


def _read_ranks(ordered: Array, ranks: Any) -> Array:
    """From each row, the elements at the integral `ranks`, whose leading axes are those of `q`."""
    if type(ranks) is not Array and ranks.size == 1:
        values = ordered[..., int(ranks.item())]
        return build.reshape(values, ranks.shape[: ranks.ndim - values.ndim] + values.shape)
    return take_elements(ordered, as_array(ranks.astype(int64), ordered.device)[..., None], -1)[..., 0]


def _partition_at(rows: Array, *ranks: Any) -> Array:
    """The leading axes of each of `ranks` are those of `q`."""
    if type(ranks[0]) is not Array:
        return partition_last_axis(rows, np.unique(ranks).astype(int64))
    batch = rows.shape[:-1]
    table = stack([build.broadcast(each, each.shape[: each.ndim - len(batch)] + batch) for each in ranks])
    table = build.reshape(table, (prod(table.shape[: table.ndim - len(batch)]), *batch))
    return partition_last_axis(rows, moveaxis(table, 0, -1))


def _interpolate_ranks(rows: Array, count: Any, q: Any, method: str, dtype: DType) -> Array:
    last = elementwise.maximum(count - 1, 0) if type(count) is Array else count - 1
    ranks = _compute_ranks(count, q, method).clip(0, last)
    whole, fraction = ranks // 1, ranks % 1
    ordered = _partition_at(rows, whole, following := whole + (fraction > 0))
    low = build.astype(_read_ranks(ordered, whole), dtype)
    if method in DISCRETE_METHODS or get_kind(dtype) not in "fc":
        return low
    low, high = (
        build.widen(low),
        build.widen(build.astype(_read_ranks(ordered, following), dtype)),
    )
    fraction = as_array(fraction, ordered.device)
    weight, complement = build.astype(fraction, low.dtype), build.astype(1 - fraction, low.dtype)
    if method == "midpoint":
        result = low / 2 + high / 2
    else:
        result = select(fraction < 0.5, low + (high - low) * weight, high - (high - low) * complement)
    return build.astype(select(low == high, low, result), dtype)


def _find_weighted(rows: Array, weights: Array, q: Array, skip_nan: bool) -> Array:
    """The first sorted element at which the normalized cumulative weight is positive and reaches `q`."""
    order = argsort(rows)
    ordered, weights = take_elements(rows, order, -1), take_elements(weights, order, -1)
    if skip_nan:
        weights = select(elementwise.isnan(ordered), 0, weights)
    double = demote_unsupported_dtype(float64, rows.device.fp64)
    sums = statistical.cumulative_sum(weights, axis=-1, dtype=double)
    total = sums[..., -1]
    is_valid = ((total > 0) & elementwise.isfinite(total)) | (elementwise.isnan(ordered[..., 0]) & skip_nan)
    if not statistical.all(is_valid & statistical.all(weights >= 0, axis=-1)):
        raise ValueError("weights must be non-negative and finite, and not all zero")
    cdf = build.astype(sums / total[..., None], q.dtype)
    ranks = count_nonzero((cdf < q[..., None]) | (cdf == 0), axis=-1)
    result = _read_ranks(ordered, elementwise.minimum(ranks, rows.shape[-1] - 1))
    return result if skip_nan else _propagate_nan(result, ordered)


def _propagate_nan(result: Array, rows: Array) -> Array:
    if get_kind(rows.dtype) not in "fc":
        return result
    return select(statistical.any(elementwise.isnan(rows), axis=-1), nan, result)


def _read_fractions(q: Any, scale: int) -> Any:
    """`q / scale`, which stays on the host if it is given there: it is only used to compute indices."""
    fractions = q if type(q) is Array else np.asarray(q)
    if get_kind(as_dtype(fractions.dtype)) == "c":
        raise TypeError(f"q must be real, not {fractions.dtype}")
    if not ((fractions >= 0) & (fractions <= scale)).all():
        raise ValueError(f"q must be between 0 and {scale}, not {q}")
    return fractions if scale == 1 else fractions / scale


def _compute_quantiles(
    a: Any,
    q: Any,
    axis: Ints | None,
    out: Array | None,
    method: str,
    keepdims: bool,
    weights: Any = None,
    *,
    scale: int = 1,
    skip_nan: bool = False,
    allow_complex: bool = False,
) -> Array:
    check_choice("method", method, METHODS)
    device = get_common_device((a, q, weights))
    x, fractions = as_array(a, device), _read_fractions(q, scale)
    if get_kind(x.dtype) == "c" and not allow_complex:
        raise TypeError(f"a must be real, not {x.dtype}")
    if weights is not None and method != "inverted_cdf":
        raise ValueError(f"weights require method='inverted_cdf', not {method!r}")
    axes, q_dtype = as_axes(axis, x.ndim), as_dtype(fractions.dtype)
    count, kept = prod(x.shape[i] for i in axes), tuple(n for i, n in enumerate(x.shape) if i not in axes)
    if count and (method in DISCRETE_METHODS or (method == "linear" and get_kind(q_dtype) != "f")):
        dtype = x.dtype
    elif type(q) in (int, float):
        dtype = get_floating_dtype(x.dtype, device.fp64)
    else:
        dtype = promote(x.dtype, get_floating_dtype(q_dtype, device.fp64))
        dtype = demote_unsupported_dtype(dtype, device.fp64)

    def make_rows(values: Array) -> Array:
        return build.reshape(moveaxis(values, axes, range(-len(axes), 0)), (*kept, count))

    # Like NumPy, rank in float32 for a float32 `q`, but only while that represents every half-integer rank.
    rank_dtype = float32 if q_dtype is float32 and count < 2**22 else float64
    skip_nan = skip_nan and get_kind(x.dtype) in "fc"
    fractions = fractions.reshape(fractions.shape + (1,) * len(kept))
    if skip_nan or weights is not None or type(fractions) is Array:
        rank_dtype, fractions = demote_unsupported_dtype(rank_dtype, device.fp64), as_array(fractions, device)
    fractions, q_shape = fractions.astype(rank_dtype), fractions.shape[: fractions.ndim - len(kept)]
    if not count:
        result = build.full(q_shape + kept, nan, dtype, device)
    elif weights is not None:
        aligned = build.broadcast(align_weights(weights, x, axis), x.shape)
        result = _find_weighted(make_rows(x), make_rows(aligned), fractions, skip_nan)
    elif skip_nan:
        rows = make_rows(x)
        counts = build.astype(count_nonzero(~elementwise.isnan(rows), axis=-1), rank_dtype)
        result = _interpolate_ranks(rows, counts, fractions, method, dtype)
    else:
        rows = make_rows(x)
        result = _propagate_nan(_interpolate_ranks(rows, count, fractions, method, dtype), rows)
    result = build.copy(result)  # a view would keep all the sorted elements allocated
    return store_result(expand_dims(result, [i + len(q_shape) for i in axes]) if keepdims else result, out)


def quantile(
    a: Any,
    q: Any,
    axis: Ints | None = None,
    out: Array | None = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: Any = None,
) -> Array:
    """The values below which the fractions `q` of the elements lie. The axes of `q` come first.

    >>> print(xp.quantile(xp.arange(5), [0.25, 0.9]))
    [1.  3.6]
    """
    return _compute_quantiles(a, q, axis, out, method, keepdims, weights)


def percentile(
    a: Any,
    q: Any,
    axis: Ints | None = None,
    out: Array | None = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: Any = None,
) -> Array:
    """`quantile`, with `q` between 0 and 100."""
    return _compute_quantiles(a, q, axis, out, method, keepdims, weights, scale=100)


def nanquantile(
    a: Any,
    q: Any,
    axis: Ints | None = None,
    out: Array | None = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: Any = None,
) -> Array:
    """`quantile` of the elements that are not NaN."""
    return _compute_quantiles(a, q, axis, out, method, keepdims, weights, skip_nan=True)


def nanpercentile(
    a: Any,
    q: Any,
    axis: Ints | None = None,
    out: Array | None = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: Any = None,
) -> Array:
    """`percentile` of the elements that are not NaN."""
    return _compute_quantiles(a, q, axis, out, method, keepdims, weights, scale=100, skip_nan=True)


def median(
    a: Any,
    axis: Ints | None = None,
    out: Array | None = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
) -> Array:
    """The middle element, or the mean of the two middle ones."""
    return _compute_quantiles(a, 0.5, axis, out, "midpoint", keepdims, allow_complex=True)


def nanmedian(
    a: Any,
    axis: Ints | None = None,
    out: Array | None = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
) -> Array:
    """`median` of the elements that are not NaN."""
    return _compute_quantiles(a, 0.5, axis, out, "midpoint", keepdims, skip_nan=True, allow_complex=True)


def bincount(x: Any, /, weights: Any = None, minlength: int = 0) -> Array:
    """How often each non-negative integer occurs in a vector, or the sum of its `weights`."""
    x = as_array(x) if weights is None else as_arrays(x, weights)[0]
    if x.size and get_kind(x.dtype) not in "biu":
        raise TypeError(f"bincount: x must contain integers, not {x.dtype}")
    if x.ndim != 1 or index(minlength) < 0:
        raise ValueError(
            f"bincount: x must be a vector and minlength >= 0, not shape={x.shape} and {minlength}"
        )
    if weights is not None:
        weights = as_array(weights, x.device)
        if get_kind(weights.dtype) == "c":
            raise TypeError(f"bincount: weights must be real, not {weights.dtype}")
        if weights.shape != x.shape:
            raise ValueError(f"bincount: weights must have shape={x.shape}, not {weights.shape}")
        weights = build.astype(weights, demote_unsupported_dtype(float64, x.device.fp64))
    x = build.astype(x, int64)
    low, high = stack([statistical.min(x), statistical.max(x)]).tolist() if x.size else (0, -1)
    if low < 0:
        raise ValueError(f"bincount: x must not contain negative values, such as {low}")
    bin_count = max(index(minlength), high + 1)
    build.check_fits((bin_count,), int64, x.device)
    return count_bins(x, bin_count, weights)
