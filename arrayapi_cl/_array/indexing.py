"""Reading an index, and basic indexing, which gives views."""

from contextlib import suppress
from operator import index
from types import NoneType
from typing import Any

import numpy as np

from .._core.arguments import check_rank
from .._core.descriptor import ArrayDescriptor, get_descriptor, memoize
from .._core.dtypes import PYTHON_SCALARS, bool_, get_kind
from . import build, gather, masked, transfer
from .array import Array, make_array
from .elements import UNPACKERS, record_integer
from .elementwise import select
from .operands import get_common_device
from .recording import record_result, record_write
from .signature_table import signatures

_new = object.__new__
_PLAIN_BOUNDS = int, NoneType


def _locate(descriptor: ArrayDescriptor, key: Any) -> tuple[ArrayDescriptor, int] | None:
    """The descriptor and the byte shift of a view, if its pattern is known and its integers are in bounds.

    A pattern is the key with `int` for each integer, so that one entry serves all of them.
    """
    kind = type(key)
    try:
        if kind is not tuple:
            if kind is Array or (kind is slice and type(key.stop) is Array):
                return None  # as below, without the cost of an exception
            entry, key = descriptor.views.get(int if kind is int else key), (key,)
        elif len(key) == 2:
            row, column = key
            entry = descriptor.views.get(
                (int if type(row) is int else row, int if type(column) is int else column)
            )
        else:
            entry = descriptor.views.get(tuple([int if type(item) is int else item for item in key]))
    except TypeError:  # arrays and lists have no hash
        return None
    if entry is None:
        return None
    view, shift, integer_axes = entry
    for key_index, extent, stride in integer_axes:
        item = key[key_index]
        if not -extent <= item < extent:
            return None
        shift += item % extent * stride
    return view, shift


def _slice_vector(x: Array, key: slice) -> Array:
    """A slice that may never come again, as in `x[starts[i] : stops[i]]`, skips the parsing of a general index."""
    old = x._descriptor
    start, stop, step = key.indices(old.shape[0])
    extent = len(range(start, stop, step))
    stride = old.strides[0] * (step if extent > 1 else 1)
    descriptor = get_descriptor(old.device, old.dtype, (extent,), (stride,), old.is_writable)
    shift = start * old.strides[0] * old.itemsize if extent else 0
    if (
        type(key.stop) in _PLAIN_BOUNDS
        and type(key.start) in _PLAIN_BOUNDS
        and type(key.step) in _PLAIN_BOUNDS
    ):
        memoize(old.views, key, (descriptor, shift, ()))
    return make_array(x._storage, descriptor, x._byte_offset + shift)


def get_item(x: Array, key: Any, /) -> Array:
    located = _locate(x._descriptor, key)
    if located is None:
        if len(x._descriptor.shape) == 1:
            if type(key) is slice:
                return _slice_vector(x, key)
            if type(key) is Array and gather.is_index_array(key._descriptor, x._descriptor):
                return gather.take_elements(x, key)
        items = _parse_key(key, x)
        if (located := _locate(x._descriptor, items)) is None:
            if x._descriptor.is_scalar:  # as in `Array._view`
                x = build.copy(x)
            view, index_arrays, result_axis = _apply_basic_items(x, items)
            if index_arrays:
                return _read_selection(view, index_arrays, result_axis)
            located = view._descriptor, view._byte_offset - x._byte_offset
    descriptor, shift = located
    if descriptor.is_scalar:
        # One element is a value of its own, as in NumPy, so that `x[0], x[1] = x[1], x[0]` swaps.
        signature = signatures[descriptor, descriptor] if descriptor.is_writable else None
        if signature is None:
            signature = build.get_copy_signature(
                get_descriptor(x.device, x.dtype, (), (), True, True), descriptor
            )
        record = record_integer if descriptor.dtype in UNPACKERS else record_result
        return record(signature, x._storage, x._byte_offset + shift)
    view = _new(Array)
    view._storage = x._storage
    view._descriptor = descriptor
    view._byte_offset = x._byte_offset + shift
    return view


def _read_selection(view: Array, index_arrays: list[tuple[int, Any]], result_axis: int) -> Array:
    _, first = index_arrays[0]
    if len(index_arrays) == 1 and first.dtype == bool_ and first.shape == view._shape:
        return masked.select_masked(view, first)
    return gather.read(gather.select_by(view, index_arrays, result_axis))


def set_item(x: Array, key: Any, value: Any, /) -> None:
    if located := _locate(x._descriptor, key) or _locate(x._descriptor, key := _parse_key(key, x)):
        descriptor, shift = located
        storage, byte_offset = x._storage, x._byte_offset + shift
        if type(value) is not Array:
            if signatures[descriptor, type(value)]:
                build.assign_view(storage, descriptor, byte_offset, value)
                return
        elif descriptor.is_writable:
            if value._storage is storage:
                if value._descriptor is descriptor and value._byte_offset == byte_offset:
                    return  # the end of `x[key] += y`
            elif signature := signatures[descriptor, value._descriptor]:
                record_write(signature, storage, byte_offset, value._storage, value._byte_offset)
                return
        view, index_arrays = make_array(storage, descriptor, byte_offset), None
    else:
        view, index_arrays, result_axis = _apply_basic_items(x, key)
    device = x._descriptor.device
    if type(value) is Array:
        if value._descriptor.device is not device:
            get_common_device((x, value))
    elif type(value) not in PYTHON_SCALARS and type(value) is not x._descriptor.dtype.type:
        value = transfer.upload(transfer.to_host_array(value, x._dtype, device), device)
    if not index_arrays:
        if type(value) is Array and len(value._descriptor.shape) > len(view._descriptor.shape):
            value = drop_leading_axes(value, view.ndim)
        build.assign(view, value)
        return
    axis, mask = index_arrays[0]
    if (
        len(index_arrays) == 1
        and type(mask) is Array
        and (parts := masked.get_masked_parts(value, mask, view.shape))
    ):
        build.assign(view, select(parts.mask, build.astype(parts.values, x._dtype), view))
        return
    if type(value) is Array:
        value = build.astype(masked.compact(value), x._dtype)
    else:
        value = build.full((), value, x._dtype, device)
    if (
        len(index_arrays) == 1
        and type(mask) is Array
        and mask._dtype is bool_
        and mask.size
        and value.size == 1
    ):
        aligned = build.reshape(mask, mask._shape + (1,) * (view.ndim - axis - mask.ndim))
        build.assign(view, select(aligned, drop_leading_axes(value, 0), view))
    else:
        selection = gather.select_by(view, index_arrays, result_axis)
        gather.assign(selection, drop_leading_axes(value, selection.base.ndim))


def drop_leading_axes(value: Any, ndim: int) -> Any:
    """NumPy lets an assigned value have more axes than its destination, if they lead and have length 1."""
    extra_count = value.ndim - ndim if type(value) is Array else 0
    if extra_count > 0 and set(value._shape[:extra_count]) == {1}:
        return value._view(value._shape[extra_count:], value._strides[extra_count:])
    return value


def _parse_key(key: Any, x: Array) -> tuple[Any, ...]:
    """The items of an index: integers, slices, None, Ellipsis and arrays."""
    items = list(key) if isinstance(key, tuple) else [key]
    for key_index, item in enumerate(items):
        if type(item) is int or item is None or item is Ellipsis:
            continue
        if type(item) is slice:
            if Array in (type(item.start), type(item.stop), type(item.step)):
                items[key_index] = slice(
                    *[x if x is None else index(x) for x in (item.start, item.stop, item.step)]
                )
            continue
        if isinstance(item, np.integer):
            items[key_index] = int(item)
            continue
        if type(item) is Array:
            get_common_device((x, item))
        else:
            item = np.asarray(
                item, np.int64 if isinstance(item, list | tuple) and not np.size(item) else None
            )
        if (get_kind(item.dtype) if type(item) is Array else item.dtype.kind) not in "biu":
            raise IndexError(f"an index must be made of integers or booleans, not {item.dtype}")
        if item.dtype == bool_:
            items[key_index] = item if type(item) is Array else transfer.upload(item, x.device)
        else:
            items[key_index] = item if item.ndim else index(item)
    return tuple(items)


def _count_axes(item: Any) -> int:
    if type(item) is Array and item._dtype is bool_:
        return item.ndim
    return item is not None and item is not Ellipsis


def _apply_basic_items(x: Array, items: tuple[Any, ...]) -> tuple[Array, list[tuple[int, Any]], int]:
    """The view that the basic items give, the arrays that pick from its axes, and where their result goes."""
    old_shape, old_strides = x._shape, x._strides
    skipped = len(old_shape) - sum(map(_count_axes, items))
    if skipped < 0:
        raise IndexError(f"too many indices for an array of shape {old_shape}")
    shape: list[int] = []
    strides: list[int] = []
    index_arrays, advanced_items, integer_axes = [], [], []
    axis, shift, integer_shift, itemsize = 0, 0, 0, x.itemsize
    for key_index, item in enumerate(items):
        kind = type(item)
        if kind is int:
            if not -old_shape[axis] <= item < old_shape[axis]:
                raise IndexError(f"index {item} is out of bounds for axis {axis} of size {old_shape[axis]}")
            integer_shift += item % old_shape[axis] * old_strides[axis]
            integer_axes.append((key_index, old_shape[axis], old_strides[axis] * itemsize))
            advanced_items.append((key_index, len(shape)))
            axis += 1
        elif kind is slice:
            start, stop, step = item.indices(old_shape[axis])
            extent = len(range(start, stop, step))
            shape.append(extent)
            strides.append(old_strides[axis] * (step if extent > 1 else 1))
            shift += start * old_strides[axis] if extent else 0
            axis += 1
        elif item is None:
            shape.append(1)
            strides.append(0)
        else:
            used = skipped if item is Ellipsis else _count_axes(item)
            if item is not Ellipsis:
                _check_mask(item, old_shape[axis : axis + used])
                index_arrays.append((len(shape), item))
                advanced_items.append((key_index, len(shape)))
            elif sum(each is Ellipsis for each in items) > 1:
                raise IndexError("an index can have only one ellipsis")
            shape += old_shape[axis : axis + used]
            strides += old_strides[axis : axis + used]
            axis += used
    check_rank(len(shape) + len(old_shape) - axis)
    shape += old_shape[axis:]
    is_scalar = not shape and not index_arrays and not any(item is Ellipsis for item in items)
    descriptor = get_descriptor(
        x.device, x._dtype, tuple(shape), (*strides, *old_strides[axis:]), x._writable, is_scalar
    )
    view = make_array(x._storage, descriptor, x._byte_offset + (shift + integer_shift) * itemsize)
    if not index_arrays and not x._descriptor.is_scalar:
        pattern: Any = tuple([int if type(item) is int else item for item in items])
        with suppress(TypeError):  # a slice's bounds need no hash
            if pattern not in (views := x._descriptor.views):
                entry = memoize(views, pattern, (descriptor, shift * itemsize, integer_axes))
                if len(pattern) == 1:
                    views[pattern[0]] = entry
    # Picked axes go where the first one stood, unless other items come between them.
    adjacent = index_arrays and advanced_items[-1][0] - advanced_items[0][0] == len(advanced_items) - 1
    return view, index_arrays, advanced_items[0][1] if adjacent else 0


def _check_mask(item: Any, extents: tuple[int, ...]) -> None:
    if item.dtype == bool_ and any(size not in (0, extent) for size, extent in zip(item.shape, extents)):
        raise IndexError(f"a mask of shape {item.shape} does not match axes of shape {extents}")
