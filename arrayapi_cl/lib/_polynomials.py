"""Polynomials as vectors of coefficients, highest power first. They are here because they depend on `linalg`."""

import warnings
from collections.abc import Iterator
from math import prod
from operator import index
from typing import Any

import ml_dtypes
import numpy as np
from numpy.exceptions import RankWarning

from .. import linalg
from .._api import elementwise, statistical
from .._api.comparison import array_equal
from .._api.convolution import convolve
from .._api.creation import arange, eye, zeros_like
from .._api.diagonals import vander
from .._api.editing import trim_zeros
from .._api.joining import prepend_axes
from .._api.manipulation import concat
from .._api.padding import pad
from .._api.sorting import sort
from .._array import Array, build
from .._array.operands import as_array, as_arrays, get_common_device, promote_operands
from .._core.dtypes import get_kind

__all__ = [
    "poly",
    "poly1d",
    "polyadd",
    "polyder",
    "polydiv",
    "polyfit",
    "polyint",
    "polymul",
    "polysub",
    "polyval",
    "roots",
]


def _read_coefficients(*polynomials: Any) -> list[Array]:
    arrays = [
        prepend_axes(x, 1) for x in as_arrays(*(p.coeffs if type(p) is poly1d else p for p in polynomials))
    ]
    if any(x.ndim > 1 for x in arrays):
        raise ValueError(
            f"coefficients must be a vector, not shape={max((x.shape for x in arrays), key=len)}"
        )
    return arrays


def _wrap_result(coefficients: Array, *operands: Any) -> Any:
    return poly1d(coefficients) if poly1d in map(type, operands) else coefficients


def _trim_leading_zeros(coefficients: Array) -> Array:
    trimmed = trim_zeros(coefficients, "f")
    return trimmed if trimmed.size else build.full((1,), 0, coefficients.dtype, coefficients.device)


def _align_coefficients(a1: Any, a2: Any) -> list[Array]:
    vectors = _read_coefficients(a1, a2)
    length = max(map(len, vectors))
    return [x if len(x) == length else pad(x, (length - len(x), 0)) for x in vectors]


def _read_order(function: str, m: int) -> range:
    if index(m) < 0:
        raise ValueError(f"{function}: m must be non-negative, not {m}")
    return range(m)


def polyval(p: Any, x: Any) -> Any:
    """The polynomial `p` at `x`, by Horner's rule."""
    p = p.coeffs if type(p) is poly1d else p
    device = get_common_device((p, x))
    x = x if type(x) is poly1d else as_array(x, device)
    result = poly1d(0) if type(x) is poly1d else zeros_like(x)
    for coefficient in as_array(p, device):
        result = result * x + coefficient
    return result


def polyadd(a1: Any, a2: Any) -> Any:
    """The sum of two polynomials."""
    x, y = _align_coefficients(a1, a2)
    return _wrap_result(x + y, a1, a2)


def polysub(a1: Any, a2: Any) -> Any:
    """The difference of two polynomials."""
    x, y = _align_coefficients(a1, a2)
    return _wrap_result(x - y, a1, a2)


def polymul(a1: Any, a2: Any) -> Any:
    """The product of two polynomials."""
    x, y = map(_trim_leading_zeros, _read_coefficients(a1, a2))
    return _wrap_result(convolve(x, y), a1, a2)


def polydiv(u: Any, v: Any) -> tuple[Any, Any]:
    """The quotient and the remainder of two polynomials."""
    remainder, divisor = promote_operands(*(x + 0.0 for x in _read_coefficients(u, v)))
    quotient = build.full((max(len(remainder) - len(divisor) + 1, 1),), 0, divisor.dtype, divisor.device)
    scale = 1 / divisor[0]
    for i in range(len(remainder) - len(divisor) + 1):
        quotient[i] = remainder[i] * scale
        remainder[i : i + len(divisor)] -= quotient[i] * divisor
    length = len(trim_zeros(~(abs(remainder) <= 1e-8), "f"))
    return _wrap_result(quotient, u, v), _wrap_result(remainder[-max(length, 1) :], u, v)


def polyder(p: Any, m: int = 1) -> Any:
    """The `m`-th derivative of a polynomial."""
    (x,) = _read_coefficients(p)
    for _ in _read_order("polyder", m):
        x = x[:-1] * arange(len(x) - 1, 0, -1, device=x.device)
    return _wrap_result(x, p)


def polyint(p: Any, m: int = 1, k: Any = None) -> Any:
    """The `m`-th antiderivative of a polynomial. `k` gives the constant of each integration, or of all."""
    x, constants = _read_coefficients(p, 0.0 if k is None else k)
    if len(constants) != 1 and len(constants) < m:
        raise ValueError(f"polyint: k must be a scalar or have m={m} elements, not {len(constants)}")
    for i in _read_order("polyint", m):
        x = concat([x / arange(len(x), 0, -1, device=x.device), constants[i % len(constants)][None]])
    return _wrap_result(x, p)


def poly(seq_of_zeros: Any) -> Array:
    """The monic polynomial with the given roots, or the characteristic polynomial of a square matrix."""
    x = prepend_axes(as_array(seq_of_zeros), 1)
    if x.ndim == 2 and x.shape[0] == x.shape[1] > 0:
        x = linalg.eigvals(x)
    if x.ndim != 1:
        raise ValueError(
            f"poly: seq_of_zeros must be a vector or a non-empty square matrix, not shape={x.shape}"
        )
    x = build.widen(x + 0.0)
    result = build.full((1,) * bool(x.size), 1, x.dtype, x.device)
    for root in x:
        padded = pad(result, 1)
        result = padded[1:] - root * padded[:-1]
    has_conjugate_pairs = get_kind(x.dtype) == "c" and statistical.all(sort(x) == sort(elementwise.conj(x)))
    return build.copy(result.real) if has_conjugate_pairs else result


def roots(p: Any) -> Array:
    """The roots of a polynomial, as the eigenvalues of its companion matrix. Real if all of them are."""
    x = trim_zeros(_read_coefficients(p)[0], "f") + 0.0
    nonzero_part = trim_zeros(x, "b")
    values = x[:0].real
    if len(nonzero_part) > 1:
        companion = eye(len(nonzero_part) - 1, k=-1, dtype=x.dtype, device=x.device)
        companion[0] = -nonzero_part[1:] / nonzero_part[0]
        values = linalg.eigvals(companion)
        if get_kind(x.dtype) != "c" and not statistical.any(values.imag):
            values = values.real
    return pad(values, (0, len(x) - len(nonzero_part)))


def polyfit(
    x: Any,
    y: Any,
    deg: int,
    rcond: float | None = None,
    full: bool = False,
    w: Any = None,
    cov: bool | str = False,
) -> Any:
    """The least-squares polynomial of degree `deg` through the points, or one for each column of `y`."""
    x, y = (values + 0.0 for values in as_arrays(x, y))
    term_count = int(deg) + 1
    if term_count < 1:
        raise ValueError(f"polyfit: deg must be non-negative, not {deg}")
    if x.ndim != 1 or not x.size or y.ndim not in (1, 2) or len(y) != len(x):
        raise TypeError(
            f"polyfit: x and y must have shapes (M,) and (M,) or (M, K), not {x.shape} and {y.shape}"
        )
    rcond = len(x) * float(ml_dtypes.finfo(x.dtype).eps) if rcond is None else rcond
    design, as_column = vander(x, term_count), (..., *[None] * (y.ndim - 1))
    if w is not None:
        weights = as_array(w, x.device)
        if weights.shape != x.shape:
            raise TypeError(f"polyfit: w must have shape={x.shape}, not {weights.shape}")
        design, y = design * weights[:, None], y * weights[as_column]
    norms = linalg.vector_norm(design, axis=0)
    design = design / norms  # improves the condition number
    solution, residuals, rank, singular_values = linalg.lstsq(design, y, rcond=rcond)
    coefficients = solution / norms[as_column]
    if full:
        return coefficients, residuals, rank, singular_values, rcond
    if rank != term_count:
        warnings.warn(f"polyfit: the fit is ill-conditioned, with rank {rank} for deg={deg}", RankWarning, 2)
    if not cov:
        return coefficients
    if cov != "unscaled" and len(x) <= term_count:
        raise ValueError(
            f"polyfit: scaling the covariance requires more than {term_count} points, not {len(x)}"
        )
    covariance = linalg.inv(design.T @ design) / (norms[:, None] * norms)
    return coefficients, covariance[as_column] * (
        1 if cov == "unscaled" else residuals / (len(x) - term_count)
    )


class poly1d:
    """A polynomial that can be called, and combined with arithmetic operators. Indexing is by power."""

    __hash__ = None  # type: ignore[assignment]
    __array_ufunc__ = None  # NumPy's operators defer to the reflected ones

    def __init__(self, c_or_r: Any, r: bool = False, variable: str | None = None) -> None:
        self.coeffs: Array = _trim_leading_zeros(_read_coefficients(poly(c_or_r) if r else c_or_r)[0])
        self.variable = variable or getattr(c_or_r, "variable", "x")

    c = coef = coefficients = property(lambda self: self.coeffs)
    o = order = property(lambda self: len(self.coeffs) - 1)
    r = roots = property(lambda self: roots(self.coeffs))

    def deriv(self, m: int = 1) -> poly1d:
        """The `m`-th derivative."""
        return polyder(self, m)

    def integ(self, m: int = 1, k: Any = 0) -> poly1d:
        """The `m`-th antiderivative."""
        return polyint(self, m, k)

    def __call__(self, val: Any) -> Any:
        return polyval(self, val)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return self.coeffs.__array__(dtype, copy)

    def __len__(self) -> int:
        return self.order

    def __iter__(self) -> Iterator[Array]:
        return iter(self.coeffs)

    def __getitem__(self, power: int) -> Array:
        return self.coeffs[-1 - power] if 0 <= power <= self.order else zeros_like(self.coeffs[0])

    def __eq__(self, other: object) -> bool:
        return type(other) is poly1d and array_equal(self.coeffs, other.coeffs)

    def __repr__(self) -> str:
        return repr(np.poly1d(np.asarray(self.coeffs)))

    def __str__(self) -> str:
        return str(np.poly1d(np.asarray(self.coeffs), variable=self.variable))

    def __neg__(self) -> poly1d:
        return poly1d(-self.coeffs)

    def __add__(self, other: Any) -> poly1d:
        return polyadd(self, other)

    def __sub__(self, other: Any) -> poly1d:
        return polysub(self, other)

    def __rsub__(self, other: Any) -> poly1d:
        return polysub(other, self)

    def __mul__(self, other: Any) -> poly1d:
        return polymul(self, other)

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: Any) -> Any:
        is_scalar = type(other) is not poly1d and not as_array(other).ndim
        return poly1d(self.coeffs / other) if is_scalar else polydiv(self, other)

    def __pow__(self, exponent: int) -> poly1d:
        return prod([self for _ in _read_order("poly1d.__pow__", exponent)], start=poly1d(1))
