"""Weighted averages, covariance and the range of values."""

from functools import reduce
from operator import mul
from typing import Any

from .._array import Array, build
from .._array.elementwise import apply
from .._array.operands import as_array, get_common_device
from .._core.arguments import Ints, as_axes
from .._core.dtypes import as_dtype, demote_unsupported_dtype, float64, get_floating_dtype, get_kind, promote
from .._ops import elementwise as ops
from . import elementwise, statistical
from .conversion import asarray
from .joining import prepend_axes
from .keywords import store_result
from .linear_algebra import diagonal
from .manipulation import concat, moveaxis, squeeze

__all__ = ["average", "corrcoef", "cov", "minmax", "ptp"]


def align_weights(weights: Any, x: Array, axis: Ints | None) -> Array:
    """`weights` of the shape of `x`, or of its `axis` axes, as an array that broadcasts to `x`."""
    aligned = as_array(weights, get_common_device((x, weights)))
    if aligned.shape == x.shape:
        return aligned
    if axis is None:
        raise TypeError(f"axis is required when weights of shape={aligned.shape} differ from shape={x.shape}")
    axes = as_axes(axis, x.ndim)
    if aligned.shape != (expected := tuple(x.shape[i] for i in axes)):
        raise ValueError(f"weights must have shape={expected} or {x.shape}, not {aligned.shape}")
    return moveaxis(prepend_axes(aligned, x.ndim), range(-len(axes), 0), axes)


def average(
    a: Any, axis: Ints | None = None, weights: Any = None, returned: bool = False, *, keepdims: bool = False
) -> Any:
    """The weighted mean; if `returned`, also the sum of the weights."""
    x = asarray(a, device=weights.device if type(weights) is Array and type(a) is not Array else None)
    if weights is None:
        result = statistical.mean(x, axis=axis, keepdims=keepdims)
        total = build.full((), x.size // max(result.size, 1), result.dtype, x.device)
    else:
        aligned = align_weights(weights, x, axis)
        dtype = promote(get_floating_dtype(x.dtype, x.device.fp64), aligned.dtype)
        dtype = demote_unsupported_dtype(dtype, x.device.fp64)
        aligned = build.widen(build.astype(aligned, dtype))
        total = statistical.sum(aligned, axis=axis, keepdims=keepdims)
        if statistical.any(total == 0):
            raise ZeroDivisionError("average: weights sum to zero")
        result = build.astype(statistical.sum(x * aligned, axis=axis, keepdims=keepdims) / total, dtype)
    if not returned:
        return result
    return result, build.copy(build.broadcast(build.astype(total, result.dtype), result.shape))


def ptp(a: Any, axis: Ints | None = None, out: Array | None = None, keepdims: bool = False) -> Array:
    """The maximum minus the minimum."""
    low, high = minmax(a, axis, keepdims=keepdims)
    return store_result(high - low, out)


def minmax(
    a: Any,
    axis: Ints | None = None,
    out: tuple[Array, Array] | None = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> tuple[Array, Array]:
    """The minimum and the maximum. `initial` is one value for both, or a pair."""
    x = as_array(a)
    if out is not None and not (isinstance(out, tuple) and len(out) == 2):
        raise TypeError(f"minmax: out must be a tuple of two arrays, not {type(out).__name__}")
    low_initial, high_initial = initial if isinstance(initial, tuple) else (initial, initial)
    low = statistical.min(x, axis, None, keepdims, low_initial, where)
    high = statistical.max(x, axis, None, keepdims, high_initial, where)
    return (low, high) if out is None else (store_result(low, out[0]), store_result(high, out[1]))


def _read_variables(name: str, values: Any, rowvar: bool) -> Array:
    """A matrix with one row per variable."""
    x = asarray(values)
    if x.ndim > 2:
        raise ValueError(f"cov: {name} must have at most 2 axes, not shape={x.shape}")
    is_transposed = not rowvar and x.ndim == 2 and (name == "m" or len(x) != 1)
    return x.T if is_transposed else prepend_axes(x, 2)


def _read_observation_weights(name: str, values: Any, x: Array) -> Array:
    weights = as_array(values, x.device)
    if weights.shape != x.shape[1:]:
        raise RuntimeError(f"cov: {name} must have shape={x.shape[1:]}, not {weights.shape}")
    if name == "fweights" and get_kind(weights.dtype) == "f" and statistical.any(weights % 1 != 0):
        raise TypeError("cov: fweights must be integers")
    if statistical.any(weights < 0):
        raise ValueError(f"cov: {name} must be non-negative")
    return build.astype(weights, demote_unsupported_dtype(float64, x.device.fp64))


def cov(
    m: Any,
    y: Any = None,
    rowvar: bool = True,
    bias: bool = False,
    ddof: int | None = None,
    fweights: Any = None,
    aweights: Any = None,
    *,
    dtype: Any = None,
) -> Array:
    """The covariance matrix of the rows of `m` and `y`, or of their columns if not `rowvar`."""
    if ddof is not None and ddof != int(ddof):
        raise ValueError(f"cov: ddof must be an integer, not {ddof}")
    ddof = int(not bias) if ddof is None else int(ddof)
    x = _read_variables("m", m, rowvar)
    if y is not None and len(x):
        x = concat([x, _read_variables("y", y, rowvar)])
    dtype = (
        demote_unsupported_dtype(promote(x.dtype, float64), x.device.fp64)
        if dtype is None
        else as_dtype(dtype)
    )
    x = build.widen(build.astype(x, dtype))
    named = {"fweights": fweights, "aweights": aweights}
    factors = {name: _read_observation_weights(name, w, x) for name, w in named.items() if w is not None}
    divisor: Array | int
    if factors:
        weights = reduce(mul, factors.values())
        total = statistical.sum(weights)
        correction = (
            ddof * statistical.sum(weights * factors["aweights"]) / total if "aweights" in factors else ddof
        )
        centered = x - average(x, 1, weights, keepdims=True)
        weighted, divisor = centered * weights, elementwise.maximum(total - correction, 0)
    else:
        weighted = centered = x - statistical.mean(x, axis=1, keepdims=True)
        divisor = max(x.shape[1] - ddof, 0)
    products = centered @ (elementwise.conj(weighted) if get_kind(dtype) == "c" else weighted).T
    return squeeze(build.astype(products / divisor, dtype))


def corrcoef(x: Any, y: Any = None, rowvar: bool = True, *, dtype: Any = None) -> Array:
    """The matrix of Pearson correlation coefficients, for the variables that `cov` reads."""
    covariance = cov(x, y, rowvar, dtype=dtype)
    if not covariance.ndim:
        return covariance / covariance
    deviations = elementwise.sqrt(diagonal(covariance).real)
    result = covariance / deviations[:, None] / deviations
    if get_kind(result.dtype) != "c":
        return elementwise.clip(result, -1, 1)
    return apply(ops.complex, elementwise.clip(result.real, -1, 1), elementwise.clip(result.imag, -1, 1))
