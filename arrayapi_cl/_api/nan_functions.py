"""Replacing NaN, and the searches and scans that skip it."""

from math import inf
from typing import Any

import ml_dtypes

from .._array import Array, build
from .._array.elementwise import apply, select
from .._array.operands import as_array
from .._core.dtypes import get_kind
from .._ops import elementwise as ops
from . import elementwise, searching, statistical
from .conversion import asarray
from .keywords import Order, store_result
from .missing_values import replace_nan
from .selection import check_destination

__all__ = ["asarray_chkfinite", "nan_to_num", "nanargmax", "nanargmin", "nancumprod", "nancumsum"]


def _read_search_operand(function: str, a: Any, axis: int | None, replacement: float) -> Array:
    x = as_array(a)
    if (
        get_kind(x.dtype) in "fc"
        and x.size
        and statistical.any(statistical.all(elementwise.isnan(x), axis=axis))
    ):
        raise ValueError(f"{function}: a has an all-NaN slice along axis={axis}")
    return replace_nan(build.widen(x), replacement)


def nanargmax(a: Any, axis: int | None = None, out: Array | None = None, *, keepdims: bool = False) -> Array:
    """The index of the first largest element that is not NaN."""
    x = _read_search_operand("nanargmax", a, axis, -inf)
    return store_result(searching.argmax(x, axis=axis, keepdims=keepdims), out)


def nanargmin(a: Any, axis: int | None = None, out: Array | None = None, *, keepdims: bool = False) -> Array:
    """The index of the first smallest element that is not NaN."""
    x = _read_search_operand("nanargmin", a, axis, inf)
    return store_result(searching.argmin(x, axis=axis, keepdims=keepdims), out)


def nancumsum(a: Any, axis: int | None = None, dtype: Any = None, out: Array | None = None) -> Array:
    """Cumulative sums, with NaN counted as 0."""
    return statistical.cumsum(replace_nan(a, 0), axis, dtype, out)


def nancumprod(a: Any, axis: int | None = None, dtype: Any = None, out: Array | None = None) -> Array:
    """Cumulative products, with NaN counted as 1."""
    return statistical.cumprod(replace_nan(a, 1), axis, dtype, out)


def nan_to_num(
    x: Any, copy: bool | None = True, nan: Any = 0.0, posinf: Any = None, neginf: Any = None
) -> Array:
    """Replace NaN with `nan`, and infinities with the given or the largest finite values; in place unless `copy`."""
    if copy is False:
        check_destination("nan_to_num", "x with copy=False", x)
    x = as_array(x)
    if get_kind(x.dtype) not in "fc":
        return build.copy(x) if copy else x
    largest = float(ml_dtypes.finfo(x.dtype).max)

    def replace_nonfinite(part: Array) -> Array:
        result = select(elementwise.isnan(part), nan, part)
        result = select(elementwise.isinf(part) & (part > 0), largest if posinf is None else posinf, result)
        result = select(elementwise.isinf(part) & (part < 0), -largest if neginf is None else neginf, result)
        return build.astype(result, part.dtype)

    if get_kind(x.dtype) == "c":
        result = apply(ops.complex, replace_nonfinite(x.real), replace_nonfinite(x.imag))
    else:
        result = replace_nonfinite(x)
    return store_result(result, None if copy else x)


def asarray_chkfinite(a: Any, dtype: Any = None, order: Order = None) -> Array:
    """`asarray`, with a `ValueError` if an element is NaN or infinite."""
    x = asarray(a, dtype, order)
    if get_kind(x.dtype) in "fc" and not statistical.all(elementwise.isfinite(x)):
        raise ValueError("asarray_chkfinite: a must not contain NaN or infinity")
    return x
