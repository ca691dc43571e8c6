"""Triangular parts of matrices."""

from operator import index
from typing import Any

from .._array import Array, build
from .._array.elementwise import apply, select
from .._array.operands import as_array
from .._core.arguments import check_matrices
from .._core.dtypes import get_index_dtype
from .._ops import elementwise as ops
from .._ops.op import Op

__all__ = ["tril", "triu"]


def _select_triangle(function: str, comparison: Op, m: Any, k: int, out: Array | None) -> Array:
    x = as_array(m)
    if x.ndim == 1:  # as in NumPy, every row of a square matrix
        x = build.broadcast(x, x.shape * 2)
    check_matrices(function, x.shape)
    if getattr(out, "shape", x.shape) != x.shape:
        raise ValueError(f"{function} of shape {x.shape} cannot be stored in shape {out.shape}")  # type: ignore[union-attr]
    rows, columns = x.shape[-2:]
    diagonals = build.make_coordinates(
        (rows, columns), (-1, 1), get_index_dtype(rows + columns + 64), x.device
    )
    return select(apply(comparison, diagonals, max(-rows, min(index(k), columns))), x, x.dtype.type(0), out)


def tril(m: Any, k: int = 0, *, out: Array | None = None) -> Array:
    """Each matrix of `m` with zeros above diagonal `k`.

    >>> print(xp.tril(xp.ones((2, 3), dtype=xp.int8)))
    [[1 0 0]
     [1 1 0]]
    """
    return _select_triangle("tril", ops.less_equal, m, k, out)


def triu(m: Any, k: int = 0, *, out: Array | None = None) -> Array:
    """Each matrix of `m` with zeros below diagonal `k`."""
    return _select_triangle("triu", ops.greater_equal, m, k, out)
