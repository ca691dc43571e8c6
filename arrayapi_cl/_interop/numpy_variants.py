"""NumPy's meaning of the few calls in which our function of the same name follows the standard."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import linalg
from .._api import elementwise, searching, sets
from .._api.ufunc_type import ufunc
from .._array import Array, build
from .._array.elementwise import select
from .._array.operands import promote_operands
from .._core.dtypes import as_dtype, demote_unsupported_dtype, get_kind
from .._ops import elementwise as ops

NOT_GIVEN = sentinel("NOT_GIVEN")


def _call_pinv(a: Any, rcond: Any = None, hermitian: bool = False, *, rtol: Any = NOT_GIVEN) -> Array:
    """The default cutoff does not depend on the dtype or the shape."""
    if rtol is NOT_GIVEN:
        return linalg.pinv(a, 1e-15 if rcond is None else rcond, hermitian)
    return linalg.pinv(a, rcond, hermitian, rtol=rtol)


def _widen_scalar(value: Any, other: Any) -> Any:
    """Keeps a Python scalar from being rounded to the dtype of a floating-point array `other`."""
    if type(value) in (int, float, complex) and type(other) is Array and get_kind(other.dtype) in "fc":
        return np.asarray(value + 0.0)
    return value


def _call_searchsorted(a: Any, v: Any, side: Any = "left", sorter: Any = None) -> Array:
    return searching.searchsorted(a, _widen_scalar(v, a), side, sorter)


def _call_isin(element: Any, test_elements: Any, *args: Any, **keywords: Any) -> Array:
    operands = _widen_scalar(element, test_elements), _widen_scalar(test_elements, element)
    return sets.isin(*operands, *args, **keywords)


def _call_result_type(*operands: Any) -> np.dtype:
    """Any dtype is accepted, and none is demoted for the device."""
    return np.result_type(*(x.dtype if type(x) is Array else x for x in operands))


def _compute_floor_divide(x1: Any, x2: Any) -> Array:
    """`inf // 2` is NaN, and `-1 // inf` is -1."""
    x, y = promote_operands(x1, x2)
    if get_kind(x.dtype) != "f":
        return x // y
    quotient = select(elementwise.isinf(y) & (x * elementwise.sign(y) < 0), -1, x // y)
    return select(elementwise.isinf(x) & (y != 0), math.nan, quotient)


VARIANTS: frozendict[Any, Callable[..., Any]] = frozendict(
    {
        np.linalg.pinv: _call_pinv,
        np.searchsorted: _call_searchsorted,
        np.isin: _call_isin,
        np.result_type: _call_result_type,
        np.floor_divide: ufunc("floor_divide", 2, "", ops.floor_divide, compute=_compute_floor_divide),
    }
)


def cast_as_numpy(numpy_ufunc: np.ufunc, inputs: tuple[Any, ...], result: Array) -> Array:
    """Of integers, NumPy's `reciprocal` gives integers, and its `exp` of 8 bits gives float16."""
    if get_kind(result.dtype) != "f" or not all(
        hasattr(x, "dtype") and x.dtype.kind in "biu" for x in inputs
    ):
        return result
    dtype = numpy_ufunc.resolve_dtypes((*(x.dtype.newbyteorder("=") for x in inputs), None))[-1]
    return build.astype(result, demote_unsupported_dtype(as_dtype(dtype), result.device.fp64))
