"""Operand validation and conversion for this package."""

from numpy.linalg import LinAlgError

from .._api.elementwise import conj
from .._array import Array, build
from .._array.operands import as_array
from .._core.arguments import check_matrices
from .._core.dtypes import (
    demote_unsupported_dtype,
    float64,
    get_compute_dtype,
    get_floating_dtype,
    get_kind,
    promote,
)


def as_inexact(x: Array) -> Array:
    x = as_array(x)
    return build.astype(x, get_compute_dtype(get_floating_dtype(x.dtype, x.device.fp64)))


def as_double(x: Array) -> Array:
    """`x` in double precision, if its device has that."""
    return build.astype(x, demote_unsupported_dtype(promote(x.dtype, float64), x.device.fp64))


def as_matrices(function: str, x: Array, square: bool = False) -> Array:
    x = as_inexact(x)
    try:
        check_matrices(function, x.shape, square)
    except ValueError as error:
        raise LinAlgError(error) from None
    return x


def adjoint(x: Array) -> Array:
    return (conj(x) if get_kind(x.dtype) == "c" else x).mT
