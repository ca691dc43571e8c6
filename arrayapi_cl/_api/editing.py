"""Inserting, deleting and rearranging slices."""

from math import prod
from operator import index
from typing import Any

import numpy as np

from .._algorithms.compact import compact
from .._algorithms.search import search
from .._array import Array, build, gather
from .._array.elementwise import select
from .._array.operands import as_array, get_common_device
from .._core.arguments import Ints, as_axes, as_axis, as_shape, check_choice
from .._core.dtypes import bool_, get_kind, int64
from .._core.layout import ceil_div, replace_axis
from . import statistical
from .conversion import asarray
from .creation import arange
from .joining import prepend_axes
from .manipulation import concat, flatten, flip, moveaxis, slice_axis, stack, swapaxes, tile
from .searching import nonzero
from .sorting import argsort
from .unchecked_indexing import select_slices, take_slices

__all__ = ["delete", "fliplr", "flipud", "insert", "resize", "rollaxis", "rot90", "trim_zeros"]


def resolve_axis(arr: Any, axis: int | None) -> tuple[Array, int]:
    """The array and a non-negative axis. `axis=None` means the only axis of the flattened array."""
    x = as_array(arr)
    return (flatten(x), 0) if axis is None else (x, as_axis(axis, x.ndim))


def _read_indices(function: str, obj: Any, x: Array, axis: int) -> Array:
    if isinstance(obj, slice):
        return arange(*obj.indices(x.shape[axis]), device=x.device)
    indices = as_array(obj, get_common_device((x, obj)))
    if indices.size and get_kind(indices.dtype) not in "biu":
        raise IndexError(f"{function}: obj must contain integers or booleans, not {indices.dtype}")
    return indices if indices.dtype is bool_ else build.astype(indices, int64)


def _is_integer(obj: Any) -> bool:
    return isinstance(obj, int | np.integer) and not isinstance(obj, bool)


def _normalize_index(function: str, value: int, extent: int, limit: int) -> int:
    if not -extent <= value < limit:
        raise IndexError(f"{function}: obj={value} is out of bounds for an axis of size {extent}")
    return value + extent * (value < 0)


def delete(arr: Any, obj: Any, axis: int | None = None) -> Array:
    """A copy without the slices that the indices, slice or mask `obj` selects along `axis`."""
    x, axis = resolve_axis(arr, axis)
    extent = x.shape[axis]
    if _is_integer(obj):
        start = _normalize_index("delete", index(obj), extent, extent)
        obj = slice(start, start + 1)
    if isinstance(obj, slice) and (removed := range(extent)[obj]).step == 1:
        stop = removed.start + len(removed)
        return concat([slice_axis(x, axis, None, removed.start), slice_axis(x, axis, stop, None)], axis=axis)
    indices = _read_indices("delete", obj, x, axis)
    if indices.dtype is not bool_:
        keep = build.full((extent,), True, bool_, x.device)
        keep[obj if isinstance(obj, slice) else flatten(indices)] = False
    elif indices.shape == (extent,):
        keep = ~indices
    else:
        raise ValueError(f"delete: a boolean obj must have shape=({extent},), not {indices.shape}")
    return compact(keep, x) if x.ndim == 1 else take_slices(x, compact(keep), axis)


def insert(arr: Any, obj: Any, values: Any, axis: int | None = None) -> Array:
    """A copy with `values` inserted before the indices `obj` along `axis`."""
    x, axis = resolve_axis(arr, axis)
    get_common_device((x, values))
    values = asarray(values, dtype=x.dtype, device=x.device)
    if _is_integer(obj):
        return _insert_block(x, index(obj), moveaxis(prepend_axes(values, x.ndim), 0, axis), axis)
    indices = _read_indices("insert", obj, x, axis)
    if indices.ndim > 1 or (indices.dtype is bool_ and not indices.ndim):
        raise ValueError(
            f"insert: obj must be an integer or a vector, not {indices.dtype} of shape={indices.shape}"
        )
    if indices.dtype is bool_:
        (indices,) = nonzero(indices)
    if not indices.ndim:
        return insert(x, indices.item(), values, axis)
    if indices.size == 1:
        return _insert_block(x, indices.item(), prepend_axes(values, x.ndim), axis)
    extent = x.shape[axis]
    if statistical.any((indices < -extent) | (indices > extent)):
        raise IndexError(f"insert: obj has an index that is out of bounds for an axis of size {extent}")
    indices = select(indices < 0, indices + extent, indices)
    order, old_indices = argsort(indices), arange(extent, device=x.device)
    out = build.empty(replace_axis(x.shape, axis, extent + indices.size), x.dtype, x.device)
    # Each slice moves forward by the number of insertions that precede it.
    gather.assign(select_slices(out, indices + argsort(order), axis, distinct=True), values)
    shifts = search(build.pick(indices, order), old_indices, right=True)
    gather.assign(select_slices(out, old_indices + shifts, axis, distinct=True), x)
    return out


def _insert_block(x: Array, start: int, values: Array, axis: int) -> Array:
    start = _normalize_index("insert", start, x.shape[axis], x.shape[axis] + 1)
    inserted = build.broadcast(values, replace_axis(x.shape, axis, values.shape[axis]))
    return concat([slice_axis(x, axis, None, start), inserted, slice_axis(x, axis, start, None)], axis=axis)


def resize(a: Any, new_shape: Ints) -> Array:
    """The elements of `a` in row-major order, repeated or truncated to fill `new_shape`."""
    x, shape = flatten(as_array(a)), as_shape(new_shape)
    size = prod(shape)
    if not x.size:
        return build.full(shape, 0, x.dtype, x.device)
    return build.reshape(tile(x[:size], ceil_div(size, x.size))[:size], shape)


def trim_zeros(filt: Any, trim: str = "fb", axis: Ints | None = None) -> Array:
    """A view without the all-zero slices at the front ("f") or back ("b") of the given axes."""
    x, trim = as_array(filt), trim.lower()
    check_choice("trim", trim, ("fb", "bf", "f", "b"))
    for trimmed_axis in as_axes(axis, x.ndim):
        extent = x.shape[trimmed_axis]
        if not x.size:
            x = slice_axis(x, trimmed_axis, 0, 0)
            continue
        is_nonzero = statistical.any(x, axis=tuple(i for i in range(x.ndim) if i != trimmed_axis))
        indices = arange(extent, device=x.device)
        first = statistical.min(select(is_nonzero, indices, extent))
        start, stop = stack([first, statistical.max(select(is_nonzero, indices + 1, 0))]).tolist()
        x = slice_axis(
            x, trimmed_axis, start if "f" in trim else 0, stop if "b" in trim or not stop else None
        )
    return x


def fliplr(m: Any) -> Array:
    """A view with the second axis reversed."""
    return flip(m, axis=1)


def flipud(m: Any) -> Array:
    """A view with the first axis reversed."""
    return flip(m, axis=0)


def rot90(m: Any, k: int = 1, axes: Ints = (0, 1)) -> Array:
    """A view rotated `k` times by 90 degrees, from the first of `axes` toward the second."""
    x = as_array(m)
    plane = as_axes(axes, x.ndim)
    if len(plane) != 2:
        raise ValueError(f"rot90: axes must have length 2, not {axes}")
    first, second = plane
    turn_count = index(k) % 4
    flipped = flip(x, axis=((), (second,), plane, (first,))[turn_count])
    return swapaxes(flipped, first, second) if turn_count % 2 else flipped


def rollaxis(a: Any, axis: int, start: int = 0) -> Array:
    """A view in which `axis` comes just before the axis that was at index `start`."""
    x = as_array(a)
    axis = as_axis(axis, x.ndim)
    start = x.ndim if start == x.ndim else as_axis(start, x.ndim, "start")
    return moveaxis(x, axis, start - (axis < start))
