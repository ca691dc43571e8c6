"""The standard's Fourier transform extension, and the rest of `numpy.fft`."""

from collections.abc import Sequence
from math import sqrt
from operator import index
from typing import Any, Literal

from ._algorithms import fourier
from ._api.creation import arange
from ._api.elementwise import conj
from ._api.keywords import store_result
from ._api.manipulation import roll, swapaxes
from ._api.searching import where
from ._array import Array, build
from ._array.operands import as_array
from ._core.arguments import Ints, as_axis, as_ints, check_choice
from ._core.dtypes import as_dtype, get_complex_dtype, get_compute_dtype, get_floating_dtype, get_kind
from ._runtime import Device

__all__ = [
    *("fft", "ifft", "fftn", "ifftn", "rfft", "irfft", "rfftn", "irfftn", "hfft", "ihfft"),
    *("fft2", "ifft2", "rfft2", "irfft2", "fftfreq", "rfftfreq", "fftshift", "ifftshift"),
]

type Norm = Literal["backward", "ortho", "forward"] | None
type Axes = Sequence[int] | None
type Out = Array | None
OPPOSITE: frozendict[Norm, Norm] = frozendict(
    {"backward": "forward", "ortho": "ortho", "forward": "backward", None: "forward"}
)


def _get_scale(norm: Norm, length: int, inverse: bool) -> float:
    check_choice("norm", norm, list(OPPOSITE))
    return 1 / sqrt(length) if norm == "ortho" else 1 / length if (norm == "forward") != inverse else 1


def _get_length(n: int | None, default: int) -> int:
    length = default if n is None else index(n)
    if length < 1:
        raise ValueError(f"a transform needs at least 1 point, not n={length}")
    return length


def _as_lines(x: Array, axis: int, as_complex: bool) -> Array:
    """`x` in a floating dtype, with `axis` last."""
    x = as_array(x)
    dtype = get_compute_dtype(get_floating_dtype(x.dtype, x.device.fp64))
    if not as_complex and get_kind(dtype) == "c":
        raise TypeError(f"this transform needs a real array, not {dtype}")
    return swapaxes(build.astype(x, get_complex_dtype(dtype) if as_complex else dtype), axis, -1)


def _resize_lines(lines: Array, length: int) -> Array:
    if length <= lines.shape[-1]:
        return lines[..., :length]
    padded = build.empty((*lines.shape[:-1], length), lines.dtype, lines.device)
    padded[..., : lines.shape[-1]], padded[..., lines.shape[-1] :] = lines, 0
    return padded


def _transform_axis(x: Array, n: int | None, axis: int, norm: Norm, inverse: bool) -> Array:
    lines = _as_lines(x, axis, as_complex=True)
    length = _get_length(n, lines.shape[-1])
    return swapaxes(
        fourier.transform(_resize_lines(lines, length), inverse, _get_scale(norm, length, inverse)), axis, -1
    )


def fft(a: Array, n: int | None = None, axis: int = -1, norm: Norm = None, out: Out = None) -> Array:
    """The discrete Fourier transform along an axis, truncated or zero-padded to `n` points."""
    return store_result(_transform_axis(a, n, axis, norm, inverse=False), out)


def ifft(a: Array, n: int | None = None, axis: int = -1, norm: Norm = None, out: Out = None) -> Array:
    """The inverse of `fft`."""
    return store_result(_transform_axis(a, n, axis, norm, inverse=True), out)


def rfft(a: Array, n: int | None = None, axis: int = -1, norm: Norm = None, out: Out = None) -> Array:
    """The `n // 2 + 1` non-negative frequencies of a real array."""
    lines = _as_lines(a, axis, as_complex=False)
    length = _get_length(n, lines.shape[-1])
    result = fourier.transform_real(_resize_lines(lines, length), _get_scale(norm, length, False))
    return store_result(swapaxes(result, axis, -1), out)


def irfft(a: Array, n: int | None = None, axis: int = -1, norm: Norm = None, out: Out = None) -> Array:
    """The inverse of `rfft`. `n` is the length of the result, and even by default."""
    lines = _as_lines(a, axis, as_complex=True)
    length = _get_length(n, 2 * (lines.shape[-1] - 1))
    result = fourier.invert_real_transform(
        _resize_lines(lines, length // 2 + 1), length, _get_scale(norm, length, True)
    )
    return store_result(swapaxes(result, axis, -1), out)


def hfft(a: Array, n: int | None = None, axis: int = -1, norm: Norm = None, out: Out = None) -> Array:
    """The real transform of a Hermitian signal, given its first half."""
    return irfft(conj(a), n, axis, OPPOSITE.get(norm, norm), out)


def ihfft(a: Array, n: int | None = None, axis: int = -1, norm: Norm = None, out: Out = None) -> Array:
    """The inverse of `hfft`."""
    return store_result(conj(rfft(a, n, axis, OPPOSITE.get(norm, norm))), out)


def _get_steps(x: Array, s: Axes, axes: Axes) -> list[dict[str, Any]]:
    """The keywords of the one-dimensional transforms that make up an n-dimensional one."""
    lengths = None if s is None else as_ints(s)
    chosen = range(-(x.ndim if lengths is None else len(lengths)), 0) if axes is None else as_ints(axes)
    if lengths is not None and len(lengths) != len(chosen):
        raise ValueError(f"s={s} and axes={axes} differ in length")
    extents = [x.shape[as_axis(axis, x.ndim)] for axis in chosen]
    return [
        {"axis": axis, "n": None if lengths is None else extents[i] if lengths[i] == -1 else lengths[i]}
        for i, axis in enumerate(chosen)
    ]


def _transform_axes(x: Array, steps: list[dict[str, Any]], norm: Norm, inverse: bool) -> Array:
    for step in reversed(steps):
        x = _transform_axis(x, **step, norm=norm, inverse=inverse)
    return x


def fftn(a: Array, s: Axes = None, axes: Axes = None, norm: Norm = None, out: Out = None) -> Array:
    """`fft` along several axes, with lengths `s`."""
    x = as_array(a)
    return store_result(_transform_axes(x, _get_steps(x, s, axes), norm, inverse=False), out)


def ifftn(a: Array, s: Axes = None, axes: Axes = None, norm: Norm = None, out: Out = None) -> Array:
    """The inverse of `fftn`."""
    x = as_array(a)
    return store_result(_transform_axes(x, _get_steps(x, s, axes), norm, inverse=True), out)


def rfftn(a: Array, s: Axes = None, axes: Axes = None, norm: Norm = None, out: Out = None) -> Array:
    """`rfft` along the last of the axes, and `fft` along the others."""
    x = as_array(a)
    *steps, last = _get_steps(x, s, axes)
    return store_result(_transform_axes(rfft(x, **last, norm=norm), steps, norm, inverse=False), out)


def irfftn(a: Array, s: Axes = None, axes: Axes = None, norm: Norm = None, out: Out = None) -> Array:
    """The inverse of `rfftn`."""
    x = as_array(a)
    *steps, last = _get_steps(x, s, axes)
    return irfft(_transform_axes(x, steps[::-1], norm, inverse=True), **last, norm=norm, out=out)


def fft2(a: Array, s: Axes = None, axes: Axes = (-2, -1), norm: Norm = None, out: Out = None) -> Array:
    """`fftn`, by default along the last two axes."""
    return fftn(a, s, axes, norm, out)


def ifft2(a: Array, s: Axes = None, axes: Axes = (-2, -1), norm: Norm = None, out: Out = None) -> Array:
    """`ifftn`, by default along the last two axes."""
    return ifftn(a, s, axes, norm, out)


def rfft2(a: Array, s: Axes = None, axes: Axes = (-2, -1), norm: Norm = None, out: Out = None) -> Array:
    """`rfftn`, by default along the last two axes."""
    return rfftn(a, s, axes, norm, out)


def irfft2(a: Array, s: Axes = None, axes: Axes = (-2, -1), norm: Norm = None, out: Out = None) -> Array:
    """`irfftn`, by default along the last two axes."""
    return irfftn(a, s, axes, norm, out)


def _scale_frequencies(cycles: Array, n: int, d: float, dtype: Any) -> Array:
    dtype = get_floating_dtype(cycles.dtype, cycles.device.fp64) if dtype is None else as_dtype(dtype)
    if get_kind(dtype) != "f":
        raise TypeError(f"frequencies need a real floating dtype, not {dtype}")
    cycles.device.check_dtype(dtype)
    return build.astype(cycles * (1 / (_get_length(n, 0) * d)), dtype)


def fftfreq(n: int, d: float = 1.0, device: Device | None = None, *, dtype: Any = None) -> Array:
    """The frequency of each result of `fft`, for samples `d` apart."""
    cycles = arange(index(n), device=device)
    return _scale_frequencies(where(cycles * 2 < n, cycles, cycles - n), n, d, dtype)


def rfftfreq(n: int, d: float = 1.0, device: Device | None = None, *, dtype: Any = None) -> Array:
    """The frequency of each result of `rfft`, for samples `d` apart."""
    return _scale_frequencies(arange(index(n) // 2 + 1, device=device), n, d, dtype)


def _shift_axes(x: Array, axes: Ints | None, direction: int) -> Array:
    x = as_array(x)
    chosen = [as_axis(axis, x.ndim) for axis in (range(x.ndim) if axes is None else as_ints(axes))]
    return roll(x, [direction * (x.shape[axis] // 2) for axis in chosen], axis=chosen)


def fftshift(x: Array, axes: Ints | None = None) -> Array:
    """Move frequency zero to the middle."""
    return _shift_axes(x, axes, 1)


def ifftshift(x: Array, axes: Ints | None = None) -> Array:
    """The inverse of `fftshift`."""
    return _shift_axes(x, axes, -1)
