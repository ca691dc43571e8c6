"""Direct convolution and correlation of vectors."""

from typing import Any, Literal

from .._array import Array, build
from .._array.elementwise import select
from .._array.operands import as_arrays, promote_operands
from .._core.arguments import check_choice
from .._core.dtypes import get_index_dtype, get_kind
from . import elementwise, statistical
from .manipulation import concat, flatten

__all__ = ["convolve", "correlate"]

type Mode = Literal["full", "same", "valid"]

MIN_SPLIT_LENGTH = 2**14  # from which only the ends of a signal are padded


def _read_vectors(function: str, a: Any, v: Any, mode: Mode) -> tuple[Array, Array]:
    check_choice("mode", mode, ("full", "same", "valid"))
    x, y = promote_operands(*as_arrays(a, v))
    if max(x.ndim, y.ndim) > 1 or not (x.size and y.size):
        raise ValueError(f"{function}: a and v must be non-empty vectors, not shapes {x.shape} and {y.shape}")
    return flatten(x), flatten(y)


def _sum_sliding_products(signal: Array, window: Array, mode: Mode) -> Array:
    """The dot product of `window` with each segment of `signal`, which is at least as long."""
    overlap = window.size - 1
    before = {"full": overlap, "same": overlap - overlap // 2, "valid": 0}[mode]
    after = {"full": overlap, "same": overlap // 2, "valid": 0}[mode]
    if not before or signal.size < MIN_SPLIT_LENGTH:
        return _sum_padded_products(signal, window, (before, after))
    parts = (signal[:overlap], (before, 0)), (signal, (0, 0)), (signal[-overlap:], (0, after))
    return concat([_sum_padded_products(part, window, margins) for part, margins in parts])


def _sum_padded_products(signal: Array, window: Array, margins: tuple[int, int]) -> Array:
    overlap, dtype, device = window.size - 1, signal.dtype, signal.device
    before, after = (build.full((margin,), 0, dtype, device) for margin in margins)
    padded = concat([before, signal, after]) if any(margins) else signal
    segments = padded._view((padded.size - overlap, window.size), padded._strides * 2)
    products = build.widen(segments) * build.widen(window)
    if any(margins) and get_kind(dtype) in "fc":  # the product of padding and a non-finite value is NaN
        index_dtype = get_index_dtype(padded.size + 64)
        indices = build.make_coordinates(segments.shape, (1, 1), index_dtype, device, -margins[0])
        products = select((indices >= 0) & (indices < signal.size), products, 0)
    return build.astype(statistical.sum(products, axis=1, dtype=products.dtype), dtype)


def convolve(a: Any, v: Any, mode: Mode = "full") -> Array:
    """The convolution of two vectors: wherever they overlap, as long as the longer, or where they overlap fully."""
    signal, window = sorted(_read_vectors("convolve", a, v, mode), key=len, reverse=True)
    return _sum_sliding_products(signal, window[::-1], mode)


def correlate(a: Any, v: Any, mode: Mode = "valid") -> Array:
    """The cross-correlation of two vectors, with `v` conjugated. `mode` is as for `convolve`."""
    x, y = _read_vectors("correlate", a, v, mode)
    y = elementwise.conj(y) if get_kind(y.dtype) == "c" else y
    if x.size >= y.size:
        return _sum_sliding_products(x, y, mode)
    return build.copy(_sum_sliding_products(y, x, mode)[::-1])
