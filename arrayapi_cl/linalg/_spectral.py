"""Orthogonal factorisations and eigenvalues. A tall matrix is first reduced to a small one by QR."""

from math import sqrt
from typing import Any, Literal, NamedTuple

import numpy as np

from .._algorithms import householder, lapack
from .._algorithms.householder import QRFactors
from .._api import elementwise, statistical
from .._api.indexing import take_along_axis
from .._api.searching import count_nonzero, where
from .._api.sorting import argsort, sort
from .._array import Array, build
from .._array.operands import as_array, as_arrays, promote_operands
from .._core.arguments import check_choice
from .._core.dtypes import float64, get_complex_dtype, get_real_dtype, int32
from .._runtime import retry_on_resize
from ._operands import adjoint, as_double, as_inexact, as_matrices


class EigResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class QRResult(NamedTuple):
    Q: Array
    R: Array


class SVDResult(NamedTuple):
    U: Array
    S: Array
    Vh: Array


class LstsqResult(NamedTuple):
    solution: Array
    residuals: Array
    rank: Array
    singular_values: Array


def _is_tall(x: Array) -> bool:
    rows, columns = x.shape[-2:]
    return rows >= max(2 * columns, 128) and householder.is_supported(x)


@retry_on_resize
def qr(a: Array, mode: Literal["reduced", "complete", "r", "raw"] = "reduced") -> Any:
    """Orthonormal `Q` and upper triangular `R` with `Q @ R == a`.

    `mode="r"` gives only `R`, and `mode="raw"` LAPACK's Householder reflectors and their scale factors.
    """
    check_choice("mode", mode, ("reduced", "complete", "r", "raw"))
    x = as_matrices("qr", a)
    if mode == "raw":
        return lapack.call("qr", x, mode=mode)
    q_column_count = {"r": 0, "reduced": min(x.shape[-2:]), "complete": x.shape[-2]}[mode]
    if not householder.is_supported(x, q_column_count):
        result = lapack.call("qr", x, mode=mode)
        return result if mode == "r" else QRResult(*result)
    factors = QRFactors(x, q_column_count)
    return factors.r if mode == "r" else QRResult(factors.multiply_q(), factors.r)


def _svd_hermitian(x: Array, compute_uv: bool) -> Any:
    if not compute_uv:
        return sort(elementwise.abs(eigvalsh(x)), descending=True)
    values, vectors = eigh(x)
    order = argsort(elementwise.abs(values))[..., ::-1]
    values, u = (
        take_along_axis(values, order, axis=-1),
        take_along_axis(vectors, order[..., None, :], axis=-1),
    )
    return SVDResult(u, elementwise.abs(values), adjoint(where(values[..., None, :] < 0, -u, u)))


@retry_on_resize
def svd(a: Array, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False) -> Any:
    """Orthonormal `U` and `Vh`, and descending `S`, with `U * S @ Vh == a`. Only `S` unless `compute_uv`."""
    x = as_matrices("svd", a)
    if hermitian:
        return _svd_hermitian(x, compute_uv)
    if not compute_uv:
        return svdvals(x)
    if not full_matrices and _is_tall(x.mT):
        u, s, vh = svd(x.mT, full_matrices=False)
        return SVDResult(vh.mT, s, u.mT)
    if full_matrices or not _is_tall(x):
        return SVDResult(*lapack.call("svd", x, full_matrices=full_matrices))
    factors = QRFactors(x, q_column_count=x.shape[-1])
    u, s, vh = lapack.call("svd", factors.r)
    return SVDResult(factors.multiply_q(u), s, vh)


@retry_on_resize
def svdvals(x: Array, /) -> Array:
    """The singular values, descending."""
    x = as_matrices("svdvals", x)
    x = x.mT if _is_tall(x.mT) else x
    return lapack.call("svd", QRFactors(x, q_column_count=0).r if _is_tall(x) else x, compute_uv=False)


def _is_significant(values: Array, shape: tuple[int, ...], rtol: float | Array | None) -> Array:
    """Which singular values exceed `rtol` times the largest. The default is the standard's."""
    if rtol is None:
        rtol = max(shape[-2:]) * float(np.finfo(values.dtype).eps)
    return values > values[..., :1] * (
        rtol if isinstance(rtol, int | float) else as_array(rtol, values.device)[..., None]
    )


def matrix_rank(
    A: Array, tol: float | Array | None = None, hermitian: bool = False, *, rtol: float | Array | None = None
) -> Array:
    """How many singular values exceed `tol`, or `rtol` times the largest."""
    if tol is not None and rtol is not None:
        raise ValueError("matrix_rank cannot take both tol and rtol")
    x = as_inexact(A)
    if x.ndim < 2:
        return count_nonzero(statistical.any(x))
    if tol is None and rtol is None:
        return count_nonzero(_is_significant(svd(x, False, False, hermitian), x.shape, None), axis=-1)
    values = svd(as_double(x), False, False, hermitian)  # the cutoff may be below float32's rounding errors
    if tol is None:
        return count_nonzero(_is_significant(values, x.shape, rtol), axis=-1)
    return count_nonzero(values > as_array(tol, x.device)[..., None], axis=-1)


def pinv(
    a: Array,
    rcond: float | Array | None = None,
    hermitian: bool = False,
    *,
    rtol: float | Array | None = None,
) -> Array:
    """The pseudo-inverse, which ignores singular values up to `rtol`, or `rcond`, times the largest.

    The default is the standard's, `max(a.shape[-2:]) * eps`. NumPy's is `rcond=1e-15`.
    """
    if rcond is not None and rtol is not None:
        raise ValueError("pinv cannot take both rcond and rtol")
    x, cutoff = as_matrices("pinv", a), rtol if rcond is None else rcond
    u, s, vh = svd(x if cutoff is None else as_double(x), full_matrices=False, hermitian=hermitian)
    reciprocals = where(_is_significant(s, x.shape, cutoff), 1 / s, 0)
    return build.astype((adjoint(vh) * reciprocals[..., None, :]) @ adjoint(u), x.dtype)


def lstsq(a: Array, b: Array, rcond: float | None = None) -> LstsqResult:
    """The shortest `x` that minimises the length of `a @ x - b`, with NumPy's other three results.

    As in NumPy, it is computed in double precision, and `rcond` defaults to `max(a.shape) * eps` of float64.
    """
    a, b = as_arrays(a, b)
    a, b = promote_operands(as_matrices("lstsq", a), as_inexact(b))
    if a.ndim != 2 or b.ndim not in (1, 2) or a.shape[0] != b.shape[0]:
        raise np.linalg.LinAlgError(f"lstsq cannot match shapes {a.shape} and {b.shape}")
    matrix, sides = as_double(a), as_double(b if b.ndim == 2 else b[:, None])
    u, s, vh = svd(matrix, full_matrices=False)
    eps = float(np.finfo(s.dtype).eps)
    if (
        rcond is None
    ):  # without float64, the level of the rounding errors, which does not grow with the row count
        rcond = eps * (max(a.shape) if s.dtype is float64 else 8 * sqrt(min(a.shape)))
    kept = _is_significant(s, a.shape, eps if rcond < 0 else rcond)
    solution = adjoint(vh) @ (where(kept, 1 / s, 0)[:, None] * (adjoint(u) @ sides))
    rank = build.astype(count_nonzero(kept), int32)
    residuals = statistical.sum(statistical.square_magnitude(sides - matrix @ solution), axis=0)
    overdetermined = a.shape[0] > a.shape[1] == int(rank)
    return LstsqResult(
        build.astype(solution if b.ndim == 2 else solution[:, 0], a.dtype),
        build.astype(residuals if overdetermined else residuals[:0], get_real_dtype(a.dtype)),
        rank,
        build.astype(s, get_real_dtype(a.dtype)),
    )


def eigh(a: Array, UPLO: str = "L") -> EigResult:
    """Ascending eigenvalues, and eigenvectors in columns, of Hermitian matrices given by triangle `UPLO`."""
    return EigResult(*lapack.call("eigh", as_matrices("eigh", a, square=True), UPLO=UPLO))


def eigvalsh(a: Array, UPLO: str = "L") -> Array:
    """Ascending eigenvalues of Hermitian matrices given by triangle `UPLO`."""
    return lapack.call("eigvalsh", as_matrices("eigvalsh", a, square=True), UPLO=UPLO)


def eig(a: Array) -> EigResult:
    """Complex eigenvalues, and eigenvectors in columns."""
    x = as_matrices("eig", a, square=True)
    return EigResult(*(build.astype(each, get_complex_dtype(x.dtype)) for each in lapack.call("eig", x)))


def eigvals(a: Array) -> Array:
    """Complex eigenvalues."""
    x = as_matrices("eigvals", a, square=True)
    return build.astype(lapack.call("eigvals", x), get_complex_dtype(x.dtype))
