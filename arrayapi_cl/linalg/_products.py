"""Matrix products and diagonals. Unlike the main namespace's, these work on the last two axes."""

from collections.abc import Callable, Sequence
from functools import cache
from operator import index
from typing import Any

from numpy.linalg import LinAlgError

from .._api import linear_algebra
from .._api.creation import eye
from .._api.keywords import store_result
from .._array import Array, build
from .._array.operands import as_array, as_arrays
from ._operands import as_matrices
from ._solvers import inv


def cross(x1: Array, x2: Array, /, *, axis: int = -1) -> Array:
    """Cross products of the 3-vectors along an axis."""
    return linear_algebra.cross(x1, x2, axis=axis)


def outer(x1: Array, x2: Array, /) -> Array:
    """The matrix of all products of two vectors' elements."""
    a, b = as_arrays(x1, x2)
    if a.ndim != 1 or b.ndim != 1:
        raise ValueError(f"outer needs two vectors, not shapes {a.shape} and {b.shape}")
    return linear_algebra.outer(a, b)


def diagonal(x: Array, /, *, offset: int = 0) -> Array:
    """A view of each matrix's diagonal, `offset` above the main one."""
    return linear_algebra.diagonal(x, offset, -2, -1)


def trace(x: Array, /, *, offset: int = 0, dtype: Any = None) -> Array:
    """The sum of each `diagonal`."""
    return linear_algebra.trace(x, offset, -2, -1, dtype)


def matrix_power(a: Array, n: int) -> Array:
    """Each matrix multiplied by itself `n` times; its inverse, if `n` is negative."""
    x, n = as_array(a), index(n)
    as_matrices("matrix_power", x, square=True)
    if n == 0:
        return build.copy(build.broadcast(eye(x.shape[-1], dtype=x.dtype, device=x.device), x.shape))
    result = base = inv(x) if n < 0 else build.copy(x)
    for bit in f"{abs(n):b}"[1:]:
        result = result @ result @ base if bit == "1" else result @ result
    return result


def multi_dot(arrays: Sequence[Array], *, out: Array | None = None) -> Array:
    """The product of a chain of matrices in the cheapest order. The first and the last may be vectors."""
    factors = as_arrays(*arrays)
    if len(factors) < 2:
        raise ValueError(f"multi_dot needs at least 2 arrays, not {len(factors)}")
    if len(factors) == 2:
        return linear_algebra.dot(factors[0], factors[1], out)
    if any(x.ndim != 2 for x in factors[1:-1]) or not {factors[0].ndim, factors[-1].ndim} <= {1, 2}:
        raise LinAlgError(f"multi_dot needs matrices, not shapes {[x.shape for x in factors]}")
    extents = [
        factors[0].shape[0] if factors[0].ndim == 2 else 1,
        *(x.shape[0] for x in factors[1:]),
        factors[-1].shape[1] if factors[-1].ndim == 2 else 1,
    ]

    @cache
    def find_split(start: int, stop: int) -> tuple[int, int]:
        """The least multiplication count of `factors[start:stop]`, and the split index that attains it."""
        result_size = extents[start] * extents[stop]
        costs = [
            (find_split(start, split)[0] + find_split(split, stop)[0] + result_size * extents[split], split)
            for split in range(start + 1, stop)
        ]
        return min(costs, default=(0, start))

    return store_result(_multiply_chain(factors, find_split, 0, len(factors)), out)


def _multiply_chain(
    factors: list[Array], find_split: Callable[[int, int], tuple[int, int]], start: int, stop: int
) -> Array:
    if stop - start == 1:
        return factors[start]
    _, split = find_split(start, stop)
    return _multiply_chain(factors, find_split, start, split) @ _multiply_chain(
        factors, find_split, split, stop
    )
