"""Reductions that skip NaN. Their keywords are those of the reductions that do not."""

from typing import Any

from .._array import Array
from .._array.elementwise import select
from .._array.operands import as_array
from .._core.arguments import Ints
from .._core.dtypes import as_dtype, get_kind
from .._ops import reductions
from . import statistical
from .elementwise import isnan
from .keywords import as_mask
from .reduction import reduce

__all__ = ["nanmax", "nanmean", "nanmin", "nanprod", "nanstd", "nansum", "nanvar"]


def replace_nan(a: Any, value: Any) -> Array:
    x = as_array(a)
    return select(isnan(x), value, x) if get_kind(x.dtype) in "fc" else x


def _exclude_nan(x: Array, where: Any, dtype: Any) -> Any:
    """`where`, but false at each NaN."""
    if get_kind(x.dtype) not in "fc":
        return where
    if dtype is not None and get_kind(as_dtype(dtype)) not in "fc":
        raise TypeError(f"dtype must be floating-point for an array of {x.dtype}, not {as_dtype(dtype)}")
    return ~isnan(x) if where is True else ~isnan(x) & as_mask(where, x.device)


def nansum(
    a: Any,
    axis: Ints | None = None,
    dtype: Any = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Array:
    """The sum of the elements that are not NaN."""
    return statistical.sum(replace_nan(a, 0), axis, dtype, out, keepdims, initial, where)


def nanprod(
    a: Any,
    axis: Ints | None = None,
    dtype: Any = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Array:
    """The product of the elements that are not NaN."""
    return statistical.prod(replace_nan(a, 1), axis, dtype, out, keepdims, initial, where)


def nanmax(
    a: Any,
    axis: Ints | None = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Array:
    """The largest element that is not NaN; NaN if there is none."""
    return reduce(reductions.nanmax, a, axis, keepdims, None, out, initial, where)


def nanmin(
    a: Any,
    axis: Ints | None = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Array:
    """The smallest element that is not NaN; NaN if there is none."""
    return reduce(reductions.nanmin, a, axis, keepdims, None, out, initial, where)


def nanmean(
    a: Any,
    axis: Ints | None = None,
    dtype: Any = None,
    out: Array | None = None,
    keepdims: bool = False,
    *,
    where: Any = True,
) -> Array:
    """The mean of the elements that are not NaN."""
    x = as_array(a)
    return statistical.mean(x, axis, dtype, out, keepdims, where=_exclude_nan(x, where, dtype))


def _compute_dispersion(
    x: Array,
    axis: Ints | None,
    dtype: Any,
    out: Array | None,
    ddof: float,
    keepdims: bool,
    where: Any,
    mean: Any,
    correction: float | None,
    take_root: bool,
) -> Array:
    if correction is None and get_kind(x.dtype) in "fc":  # no degrees of freedom then give NaN
        ddof, correction = 0, ddof
    where = _exclude_nan(x, where, dtype)
    return statistical.compute_dispersion(
        x, axis, dtype, out, ddof, keepdims, where, mean, correction, take_root
    )


def nanvar(
    a: Any,
    axis: Ints | None = None,
    dtype: Any = None,
    out: Array | None = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
    mean: Any = None,
    correction: float | None = None,
) -> Array:
    """The variance of the elements that are not NaN."""
    return _compute_dispersion(as_array(a), axis, dtype, out, ddof, keepdims, where, mean, correction, False)


def nanstd(
    a: Any,
    axis: Ints | None = None,
    dtype: Any = None,
    out: Array | None = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
    mean: Any = None,
    correction: float | None = None,
) -> Array:
    """The square root of `nanvar`."""
    return _compute_dispersion(as_array(a), axis, dtype, out, ddof, keepdims, where, mean, correction, True)
