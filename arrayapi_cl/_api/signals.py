"""Window functions, and the elementwise functions of signal processing."""

from math import pi
from typing import Any

import ml_dtypes

from .._array import Array, build
from .._array.elementwise import apply, select
from .._array.operands import as_array
from .._core.dtypes import get_floating_dtype, get_kind
from .._ops import special
from . import elementwise, statistical
from .creation import arange

__all__ = ["angle", "bartlett", "blackman", "hamming", "hanning", "i0", "kaiser", "real_if_close", "sinc"]


def _make_window_coordinates(length: float) -> Array:
    """`length` values from -1 to 1, exactly symmetric. A window of length 1 has only its center."""
    length = float(length)
    return arange(1 - length, max(length, 1 - length), 2.0) / (length - 1 or 1)


def bartlett(M: int) -> Array:
    """The triangular window of length `M`, with zero end points."""
    return 1 - abs(_make_window_coordinates(M))


def hanning(M: int) -> Array:
    """The Hann window of length `M`."""
    return 0.5 + 0.5 * elementwise.cos(pi * _make_window_coordinates(M))


def hamming(M: int) -> Array:
    """The Hamming window of length `M`."""
    return 0.54 + 0.46 * elementwise.cos(pi * _make_window_coordinates(M))


def blackman(M: int) -> Array:
    """The Blackman window of length `M`."""
    angles = pi * _make_window_coordinates(M)
    return 0.42 + 0.5 * elementwise.cos(angles) + 0.08 * elementwise.cos(2 * angles)


def kaiser(M: int, beta: float) -> Array:
    """The Kaiser window of length `M`, with shape parameter `beta`."""
    x = _make_window_coordinates(M)
    return i0(beta * elementwise.sqrt(1 - x * x)) / i0(build.astype(as_array(beta), x.dtype))


def i0(x: Any) -> Array:
    """The modified Bessel function of the first kind, of order 0."""
    x = as_array(x)
    return apply(special.i0, build.astype(x, get_floating_dtype(x.dtype, x.device.fp64)))


def sinc(x: Any) -> Array:
    """`sin(pi * x) / (pi * x)`, and 1 at 0."""
    angles = pi * as_array(x)
    return select(angles == 0, 1, elementwise.sin(angles) / angles)


def angle(z: Any, deg: bool = False) -> Array:
    """The argument of each complex number, in radians or degrees."""
    z = as_array(z)
    radians = elementwise.atan2(z.imag if get_kind(z.dtype) == "c" else 0, z.real)
    return radians * (180 / pi) if deg else radians


def real_if_close(a: Any, tol: float = 100) -> Array:
    """The real part if all imaginary parts are below `tol`, which is in machine epsilons if above 1; otherwise `a`."""
    x = as_array(a)
    if get_kind(x.dtype) != "c":
        return x
    limit = tol * float(ml_dtypes.finfo(x.dtype).eps) if tol > 1 else tol
    return x.real if statistical.all(abs(x.imag) < limit) else x
