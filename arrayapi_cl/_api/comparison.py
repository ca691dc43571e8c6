"""Comparing whole arrays, and testing values."""

from typing import Any

from .._array import Array, build
from .._array.operands import as_array, as_arrays, get_common_device
from .._core.dtypes import PYTHON_SCALARS, get_floating_dtype, get_kind
from . import elementwise, statistical
from .keywords import store_result

__all__ = ["allclose", "array_equal", "array_equiv", "isclose", "iscomplex", "isneginf", "isposinf", "isreal"]


def isclose(a: Any, b: Any, rtol: Any = 1e-05, atol: Any = 1e-08, equal_nan: bool = False) -> Array:
    """Whether `abs(a - b) <= atol + rtol * abs(b)`, for each element. Equal infinities are close."""
    device = get_common_device((a, b, rtol, atol))
    a, b, rtol, atol = (x if type(x) in PYTHON_SCALARS else as_array(x, device) for x in (a, b, rtol, atol))
    if type(a) is not Array and type(b) is not Array:
        b = as_array(b + 0.0, device)
    # A floating-point `b` keeps the difference of integers from overflowing.
    b = build.astype(b, get_floating_dtype(b.dtype, device.fp64)) if type(b) is Array else b + 0.0
    result = ((abs(a - b) <= atol + rtol * abs(b)) & (abs(b) < float("inf"))) | (a == b)
    return result | ((a != a) & (b != b)) if equal_nan else result


def allclose(a: Any, b: Any, rtol: Any = 1e-05, atol: Any = 1e-08, equal_nan: bool = False) -> bool:
    """Whether `isclose` is true for all elements."""
    return bool(statistical.all(isclose(a, b, rtol, atol, equal_nan)))


def array_equal(a1: Any, a2: Any, equal_nan: bool = False) -> bool:
    """Whether two arrays have the same shape and equal elements."""
    if a1 is None or a2 is None:  # a common initial value in convergence tests
        return a1 is a2
    x, y = as_arrays(a1, a2)
    if x.shape != y.shape:
        return False
    return bool(statistical.all((x == y) | ((x != x) & (y != y)) if equal_nan else x == y))


def array_equiv(a1: Any, a2: Any) -> bool:
    """Whether two arrays broadcast together and have equal elements."""
    x, y = as_arrays(a1, a2)
    broadcastable = all(m == n or 1 in (m, n) for m, n in zip(x.shape[::-1], y.shape[::-1]))
    return broadcastable and bool(statistical.all(x == y))


def _test_infinity(function: str, x: Any, negative: bool, out: Array | None) -> Array:
    x = as_array(x)
    if get_kind(x.dtype) == "c":
        raise TypeError(f"{function}: x must be real, not {x.dtype}")
    return store_result(elementwise.isinf(x) & (x < 0 if negative else x > 0), out)


def isposinf(x: Any, out: Array | None = None) -> Array:
    """Whether each element is positive infinity."""
    return _test_infinity("isposinf", x, False, out)


def isneginf(x: Any, out: Array | None = None) -> Array:
    """Whether each element is negative infinity."""
    return _test_infinity("isneginf", x, True, out)


def isreal(x: Any) -> Array:
    """Whether each element's imaginary part is zero."""
    return as_array(x).imag == 0


def iscomplex(x: Any) -> Array:
    """Whether each element's imaginary part is nonzero."""
    return as_array(x).imag != 0
