"""LU and Cholesky factorisations of stacks of matrices."""

from math import prod

from .._array import Array, build
from .backend import get_backend


def is_supported(x: Array, is_cholesky: bool = False) -> bool:
    """Whether the device's kernels factorise `x`. If not, LAPACK does."""
    return get_backend(x.device).supports_elimination(x.shape[-1], is_cholesky)


def _as_stack(x: Array) -> Array:
    return build.reshape(x, (prod(x.shape[:-2]), *x.shape[-2:]))


def solve_systems(x: Array, y: Array) -> tuple[Array, Array]:
    """Solutions of `x @ solutions == y` for stacks of one shape, and pivots whose product is the determinant."""
    if not x.size:
        return build.empty(y.shape, x.dtype, x.device), build.empty(x.shape[:-1], x.dtype, x.device)
    solutions, pivots = get_backend(x.device).solve_systems(_as_stack(x), _as_stack(y))
    return build.reshape(solutions, y.shape), build.reshape(pivots, x.shape[:-1])


def factor_cholesky(x: Array) -> tuple[Array, Array]:
    """The lower triangular factor, and pivots that are all positive if it exists."""
    if not x.size:
        return build.empty(x.shape, x.dtype, x.device), build.empty(x.shape[:-1], x.dtype, x.device)
    lower, pivots = get_backend(x.device).factor_cholesky(_as_stack(x))
    return build.reshape(lower, x.shape), build.reshape(pivots, x.shape[:-1])
