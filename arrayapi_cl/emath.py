"""Functions whose result is complex if a real input has an element outside the real domain."""

from typing import Any

from ._api import elementwise, statistical
from ._array import Array, build
from ._array.operands import as_array, as_arrays
from ._core.dtypes import complex64, complex128, demote_unsupported_dtype, float32, get_kind

__all__ = ["arccos", "arcsin", "arctanh", "log", "log2", "log10", "logn", "power", "sqrt"]


def _extend_domain(x: Any, is_unit_interval: bool = False) -> Array:
    """`x`, cast to complex if an element is outside [-1, 1] or, by default, negative."""
    x = as_array(x)
    if get_kind(x.dtype) == "c" or not statistical.any(abs(x) > 1 if is_unit_interval else x < 0):
        return x
    is_single = x.dtype is float32 or (get_kind(x.dtype) in "iu" and x.itemsize <= 2)
    return build.astype(x, complex64 if is_single else demote_unsupported_dtype(complex128, x.device.fp64))


def sqrt(x: Any) -> Array:
    """The square root."""
    return elementwise.sqrt(_extend_domain(x))


def log(x: Any) -> Array:
    """The natural logarithm."""
    return elementwise.log(_extend_domain(x))


def log2(x: Any) -> Array:
    """The logarithm to base 2."""
    return elementwise.log2(_extend_domain(x))


def log10(x: Any) -> Array:
    """The logarithm to base 10."""
    return elementwise.log10(_extend_domain(x))


def logn(n: Any, x: Any) -> Array:
    """The logarithm of `x` to base `n`."""
    n, x = as_arrays(n, x)
    return log(x) / log(n)


def power(x: Any, p: Any) -> Array:
    """`x ** p`, in floating point if an exponent is negative."""
    x, p = as_arrays(x, p)
    return _extend_domain(x) ** (p * 1.0 if get_kind(p.dtype) == "i" and statistical.any(p < 0) else p)


def arccos(x: Any) -> Array:
    """The inverse cosine."""
    return elementwise.acos(_extend_domain(x, is_unit_interval=True))


def arcsin(x: Any) -> Array:
    """The inverse sine."""
    return elementwise.asin(_extend_domain(x, is_unit_interval=True))


def arctanh(x: Any) -> Array:
    """The inverse hyperbolic tangent."""
    return elementwise.atanh(_extend_domain(x, is_unit_interval=True))
