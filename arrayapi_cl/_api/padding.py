"""`pad`. Each mode computes the border after the end of an axis; the border before it is that of the reversed axis."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from .._array import Array, build, remapping
from .._array.elementwise import select
from .._array.operands import as_array
from .._core.arguments import as_axis, check_choice
from .._core.dtypes import bool_, get_floating_dtype, get_kind, get_real_dtype
from . import elementwise, statistical
from .creation import arange
from .distributions import median
from .keywords import get_order_strides
from .manipulation import flip, moveaxis
from .unchecked_indexing import take_slices

__all__ = ["pad"]

MIN_FUSED_ROW = 64  # in shorter rows most vectors cross a border, and copying is faster


# In these functions, the padded axis of `source` is the last.
def _repeat_edge(source: Array, width: int, _: Any) -> Array:
    return source[..., -1:]


def _wrap_around(source: Array, width: int, _: Any) -> Array:
    if width <= source.shape[-1]:
        return source[..., :width]
    return take_slices(source, arange(width, device=source.device) % source.shape[-1], source.ndim - 1)


def _mirror_edge(skip: int, source: Array, width: int, reflect_type: str) -> Array:
    """`skip` is 1 if the edge element is not repeated."""
    extent, first, last = source.shape[-1], source[..., :1], source[..., -1:]
    is_odd = reflect_type == "odd" and source.dtype is not bool_
    if extent == 1:
        return last
    if width <= extent - skip:
        values = flip(source, axis=-1)[..., skip : skip + width]
        return 2 * last - values if is_odd else values
    period, indices = 2 * (extent - skip), arange(extent, extent + width, device=source.device)
    phases = indices % period
    is_mirrored = phases >= extent
    values = take_slices(source, select(is_mirrored, period - 1 + skip - phases, phases), source.ndim - 1)
    if not is_odd:
        return values
    # The odd extension is periodic apart from a constant increment per period.
    increments = build.astype(indices // period, source.dtype) * (2 * (last - first))
    return select(is_mirrored, 2 * last - values, values) + increments


def _make_ramp(source: Array, width: int, end_value: Any) -> Array:
    dtype = get_floating_dtype(source.dtype, source.device.fp64)
    end = as_array(end_value, source.device)
    steps = arange(width - 1, -1, -1, dtype=get_real_dtype(dtype), device=source.device)
    values = steps * ((build.astype(source[..., -1:], dtype) - end) / width) + end
    return elementwise.floor(values) if get_kind(source.dtype) in "iu" else values


def _compute_statistic(
    statistic: Callable[..., Array], source: Array, width: int, length: int | None
) -> Array:
    start = 0 if length is None else max(source.shape[-1] - round(length), 0)
    values = statistic(source[..., start:], axis=-1, keepdims=True)
    return elementwise.round(values) if get_kind(source.dtype) in "iu" else values


# For each mode: its border function, the name of its keyword, and that keyword's default.
MODES: frozendict[str, tuple[Any, str | None, Any]] = frozendict(
    constant=(None, "constant_values", 0),
    empty=(None, None, None),
    edge=(_repeat_edge, None, None),
    wrap=(_wrap_around, None, None),
    reflect=(partial(_mirror_edge, 1), "reflect_type", "even"),
    symmetric=(partial(_mirror_edge, 0), "reflect_type", "even"),
    linear_ramp=(_make_ramp, "end_values", 0),
    maximum=(partial(_compute_statistic, statistical.max), "stat_length", None),
    minimum=(partial(_compute_statistic, statistical.min), "stat_length", None),
    mean=(partial(_compute_statistic, statistical.mean), "stat_length", None),
    median=(partial(_compute_statistic, median), "stat_length", None),
)


def _read_pairs(name: str | None, values: Any, ndim: int) -> Any:
    """A (before, after) pair for each axis."""
    if type(values) is Array and name != "stat_length":
        return build.broadcast(values, (ndim, 2))
    host = np.asarray(values)
    if name in ("pad_width", "stat_length") and values is not None and np.any(host < 0):
        raise ValueError(f"pad: {name} must be non-negative, not {values}")
    return np.broadcast_to(host, (ndim, 2)).tolist()


def _read_widths(pad_width: Any, ndim: int) -> list[list[int]]:
    if isinstance(pad_width, dict):
        by_axis = {as_axis(axis, ndim, "pad_width"): width for axis, width in pad_width.items()}
        pad_width = [np.broadcast_to(by_axis.get(axis, 0), 2) for axis in range(ndim)]
    widths = np.asarray(pad_width)
    if widths.dtype.kind not in "iu":
        raise TypeError(f"pad: pad_width must contain integers, not {widths.dtype}")
    return _read_pairs("pad_width", widths, ndim)


def pad(array: Any, pad_width: Any, mode: str | Callable[..., Any] = "constant", **kwargs: Any) -> Array:
    """A copy with `pad_width` elements added before and after each axis, filled according to `mode`.

    >>> print(xp.pad(xp.arange(3), (2, 1), "reflect"))
    [2 1 0 1 2 1]
    """
    x = as_array(array)
    widths = _read_widths(pad_width, x.ndim)
    if callable(mode):
        return _pad_with_function(x, widths, mode, kwargs)
    check_choice("mode", mode, tuple(MODES))
    make_border, keyword, default = MODES[mode]
    if unsupported := sorted(kwargs.keys() - {keyword}):
        raise ValueError(f"pad: mode={mode!r} does not accept {', '.join(unsupported)}")
    check_choice("reflect_type", kwargs.get("reflect_type", "even"), ("even", "odd"))
    options = _read_pairs(keyword, kwargs.get(keyword or "", default), x.ndim)
    if make_border and any(any(pair) and not extent for pair, extent in zip(widths, x.shape)):
        raise ValueError(f"pad: mode={mode!r} cannot extend a zero-size axis of shape={x.shape}")

    shape = tuple(extent + sum(pair) for extent, pair in zip(x.shape, widths))
    build.check_fits(shape, x.dtype, x.device)
    strides = get_order_strides(shape, "A", x)
    if mode in ("constant", "edge") and x.size and shape != x.shape and x.shape[-1] >= MIN_FUSED_ROW:
        value = options[0][0]
        if type(options) is list and options == [[value] * 2] * x.ndim:
            return remapping.extend(x, widths, strides, value)
    out = build.empty(shape, x.dtype, x.device, strides)
    interior = [slice(before, before + extent) for (before, _), extent in zip(widths, x.shape)]
    out[(*interior, ...)] = x
    if mode == "empty" or not out.size:
        return out
    for axis, side in product(range(x.ndim), (0, 1)):
        if width := widths[axis][side]:
            # The earlier axes are already padded, so that corners take their values from the last axis.
            region = moveaxis(out[(*[slice(None)] * (axis + 1), *interior[axis + 1 :])], axis, -1)
            region = region if side else flip(region, axis=-1)
            source, option = region[..., widths[axis][1 - side] : -width], options[axis][side]
            region[..., -width:] = make_border(source, width, option) if make_border else option
    return out


def _pad_with_function(x: Array, widths: list[list[int]], function: Callable[..., Any], kwargs: Any) -> Array:
    out = pad(x, widths) if x.ndim else build.copy(x)
    for axis, pair in enumerate(widths):
        vectors = moveaxis(out, axis, -1)
        for leading_index in np.ndindex(vectors.shape[:-1]):
            function(vectors[(*leading_index, ...)], tuple(pair), axis, kwargs)
    return out
