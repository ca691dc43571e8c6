"""Functions based on the LU and Cholesky factorisations."""

from collections.abc import Sequence
from math import prod
from operator import index
from typing import NamedTuple

from numpy.linalg import LinAlgError

from .._algorithms import factor, lapack
from .._api import elementwise, statistical
from .._api.creation import eye
from .._api.manipulation import concat, moveaxis
from .._array import Array, build
from .._array.elementwise import apply
from .._array.operands import as_array, as_arrays, promote_operands
from .._core.layout import broadcast_shapes
from .._ops import special as ops
from .._runtime import retry_on_resize
from ._operands import adjoint, as_inexact, as_matrices

MAX_SIGNIFICAND_COUNT = 64  # the product of this many values in [1, 2) is finite in float32


class SlogdetResult(NamedTuple):
    sign: Array
    logabsdet: Array


@retry_on_resize
def cholesky(x: Array, /, *, upper: bool = False) -> Array:
    """The lower triangular `L` with `L @ conj(L).mT == x`, or its adjoint. Only that triangle of `x` is read."""
    x = as_matrices("cholesky", x, square=True)
    if not factor.is_supported(x, is_cholesky=True):
        return lapack.call("cholesky", x, upper=upper)
    lower, pivots = factor.factor_cholesky(adjoint(x) if upper else x)
    if statistical.any(elementwise.real(pivots) <= 0):
        raise LinAlgError("Matrix is not positive definite")
    return adjoint(lower) if upper else lower


@retry_on_resize
def solve(a: Array, b: Array) -> Array:
    """The `x` with `a @ x == b`. `b` is a stack of matrices, or a single vector."""
    a, b = as_arrays(a, b)
    a, b = promote_operands(as_matrices("solve", a, square=True), as_inexact(b))
    sides = b[:, None] if b.ndim == 1 else b
    if sides.shape[-2:-1] != a.shape[-1:]:
        raise ValueError(f"solve cannot match shapes {a.shape} and {b.shape}")
    if not factor.is_supported(a):
        return lapack.call("solve", a, b)
    batch = broadcast_shapes(a.shape[:-2], sides.shape[:-2])
    solutions, pivots = factor.solve_systems(*(build.broadcast(x, batch + x.shape[-2:]) for x in (a, sides)))
    if statistical.any(pivots == 0):
        raise LinAlgError("Singular matrix")
    return solutions[..., 0] if b.ndim == 1 else solutions


@retry_on_resize
def inv(a: Array) -> Array:
    """The inverse of each matrix."""
    x = as_matrices("inv", a, square=True)
    if not factor.is_supported(x):
        return lapack.call("inv", x)
    return solve(x, eye(x.shape[-1], dtype=x.dtype, device=x.device))


def _get_pivots(x: Array) -> Array:
    return factor.solve_systems(x, x[..., :0])[1]


@retry_on_resize
def det(a: Array) -> Array:
    """The determinant of each matrix."""
    x = as_matrices("det", a, square=True)
    if not factor.is_supported(x):
        return lapack.call("det", x)
    return _multiply_pivots(_get_pivots(x))


def _multiply_pivots(factors: Array) -> Array:
    """The product along the last axis. Exponents are summed separately, so no partial product leaves the range."""
    exponent: Array | int = 0
    while True:
        exponents = apply(ops.binary_exponent, elementwise.abs(factors))
        significands = apply(ops.scale_by_exponent, factors, -exponents)
        exponent = statistical.sum(exponents, axis=-1) + exponent
        *batch, count = factors.shape
        if count <= MAX_SIGNIFICAND_COUNT:
            return apply(ops.scale_by_exponent, statistical.prod(significands, axis=-1), exponent)
        group_count, remainder = divmod(count, MAX_SIGNIFICAND_COUNT)
        groups = build.reshape(significands[..., remainder:], (*batch, group_count, MAX_SIGNIFICAND_COUNT))
        partial_products = [
            statistical.prod(x, axis=-1) for x in (groups, significands[..., None, :remainder])
        ]
        factors = concat(partial_products, axis=-1)


@retry_on_resize
def slogdet(a: Array) -> SlogdetResult:
    """The sign of each determinant, and the logarithm of its magnitude."""
    x = as_matrices("slogdet", a, square=True)
    if not factor.is_supported(x):
        return SlogdetResult(*lapack.call("slogdet", x))
    pivots = _get_pivots(x)
    return SlogdetResult(
        statistical.prod(elementwise.sign(pivots), axis=-1) + 0,
        statistical.sum(elementwise.log(elementwise.abs(pivots)), axis=-1),
    )


def tensorsolve(a: Array, b: Array, axes: Sequence[int] | None = None) -> Array:
    """The `x` with `tensordot(a, x, x.ndim) == b`, after the `axes` of `a` are moved to its end."""
    a, b = as_arrays(a, b)
    if axes is not None:
        a = moveaxis(a, axes, range(-len(axes), 0))
    shape = a.shape[b.ndim :]
    if a.size != prod(shape) ** 2 or b.size != prod(shape):
        raise LinAlgError(f"tensorsolve needs a square system, not shapes {a.shape} and {b.shape}")
    return build.reshape(solve(build.reshape(a, (b.size, b.size)), build.reshape(b, (b.size,))), shape)


def tensorinv(a: Array, ind: int = 2) -> Array:
    """The inverse of `a` under `tensordot` over `ind` axes."""
    a = as_array(a)
    if index(ind) < 1:
        raise ValueError(f"tensorinv needs ind >= 1, not {ind}")
    rows, columns = a.shape[:ind], a.shape[ind:]
    return build.reshape(inv(build.reshape(a, (prod(rows), prod(columns)))), columns + rows)
