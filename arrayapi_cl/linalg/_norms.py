"""Norms and condition numbers."""

from math import inf
from typing import Any, Literal

from numpy.linalg import LinAlgError

from .._api import elementwise, statistical
from .._api.creation import eye
from .._api.manipulation import expand_dims, moveaxis
from .._api.searching import count_nonzero, where
from .._array import Array, build
from .._core.arguments import Ints, as_axes, check_choice
from ._operands import as_inexact, as_matrices
from ._solvers import inv, slogdet
from ._spectral import svdvals


def vector_norm(
    x: Array, /, *, axis: Ints | None = None, keepdims: bool = False, ord: float | None = 2
) -> Array:
    """The `ord`-th root of the sum of the magnitudes to the power `ord`, or its limit."""
    if isinstance(ord, str):
        raise ValueError(f"vector_norm needs a numeric ord, not {ord!r}")
    x, ord = as_inexact(x), 2 if ord is None else ord
    if not (1 < ord < inf and x.size and x.device.flushes_subnormals(x.dtype)):
        return _compute_vector_norm(x, axis, keepdims, ord)
    # The powers of small normal values would be flushed to zero, so those are divided by the largest first.
    magnitudes = elementwise.abs(x)
    largest = statistical.max(magnitudes, axis=axis, keepdims=True)
    scale = where((largest > 0) & (largest < 2.0**-10), largest, 1)
    norms = _compute_vector_norm(magnitudes / scale, axis, keepdims, ord)
    return norms * build.reshape(scale, norms.shape)


def _compute_vector_norm(x: Array, axis: Ints | None, keepdims: bool, ord: float) -> Array:
    if ord == 2:
        return elementwise.sqrt(
            statistical.sum(statistical.square_magnitude(x), axis=axis, keepdims=keepdims)
        )
    magnitudes = elementwise.abs(x)
    if ord == 0:
        return build.astype(count_nonzero(x, axis=axis, keepdims=keepdims), magnitudes.dtype)
    if ord == 1 or (ord == inf and not x.size):
        return statistical.sum(magnitudes, axis=axis, keepdims=keepdims)
    if ord in (inf, -inf):
        return (statistical.max if ord > 0 else statistical.min)(magnitudes, axis=axis, keepdims=keepdims)
    return statistical.sum(magnitudes ** float(ord), axis=axis, keepdims=keepdims) ** (1 / float(ord))


def matrix_norm(x: Array, /, *, keepdims: bool = False, ord: float | Literal["fro", "nuc"] = "fro") -> Array:
    """The Frobenius or nuclear norm, or the extreme column sum (±1), singular value (±2) or row sum (±inf)."""
    ord = "fro" if ord in (None, "f") else ord
    check_choice("ord", ord, ("fro", "nuc", 1, -1, 2, -2, inf, -inf))
    x = as_matrices("matrix_norm", x)
    if isinstance(ord, str):
        norms = vector_norm(x, axis=(-2, -1)) if ord == "fro" else statistical.sum(svdvals(x), axis=-1)
    else:
        magnitudes = svdvals(x) if abs(ord) == 2 else vector_norm(x, axis=-2 if abs(ord) == 1 else -1, ord=1)
        norms = vector_norm(magnitudes, axis=-1, ord=inf * ord)
    return norms[..., None, None] if keepdims else norms


def norm(x: Array, ord: Any = None, axis: Ints | None = None, keepdims: bool = False) -> Array:
    """`vector_norm` over one axis or `matrix_norm` over two. By default, the 2-norm of the flattened array."""
    x = as_inexact(x)
    if ord is None and axis is None:
        return vector_norm(x, keepdims=keepdims)
    axes = as_axes(axis, x.ndim)
    if len(axes) == 1:
        return vector_norm(x, axis=axes, keepdims=keepdims, ord=ord)
    if len(axes) != 2:
        raise ValueError(f"norm needs 1 or 2 axes, not axis={axis} of shape {x.shape}")
    norms = matrix_norm(moveaxis(x, axes, (-2, -1)), ord=ord)
    return expand_dims(norms, axis=axes) if keepdims else norms


def cond(x: Array, p: Any = None) -> Array:
    """The condition number of each matrix in the `matrix_norm` of order `p`, by default 2. inf if singular."""
    x = as_matrices("cond", x, square=p not in (None, 2, -2))
    if 0 in x.shape[-2:]:
        raise LinAlgError(f"cond is undefined for empty matrices of shape {x.shape}")
    if p in (None, 2, -2):
        values = svdvals(x)
        ratios = values[..., -1] / values[..., 0] if p == -2 else values[..., 0] / values[..., -1]
    else:
        singular = slogdet(x).sign == 0
        identity = eye(x.shape[-1], dtype=x.dtype, device=x.device)
        inverse = inv(where(singular[..., None, None], identity, x))
        ratios = where(singular, inf, matrix_norm(x, ord=p) * matrix_norm(inverse, ord=p))
    return where(
        elementwise.isnan(ratios) & ~statistical.any(elementwise.isnan(x), axis=(-2, -1)), inf, ratios
    )
