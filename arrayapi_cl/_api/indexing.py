"""Indexing functions."""

from typing import Any, Literal

from .._array import Array, build, gather
from .._array.index_bounds import check_indices, declare_bounds
from .._array.operands import as_array, as_arrays, get_common_device
from .._core.arguments import as_axis, check_choice
from .._core.dtypes import get_kind, int64
from .._core.layout import broadcast_shapes, replace_axis, sort_axes
from .conversion import asarray
from .elementwise import clip
from .keywords import store_result
from .manipulation import flatten

__all__ = ["put_along_axis", "take", "take_along_axis"]

type IndexMode = Literal["raise", "wrap", "clip"]


def take(
    a: Any, indices: Any, axis: int | None = None, out: Array | None = None, mode: IndexMode = "raise"
) -> Array:
    """The elements at `indices` along an axis, or of the flattened array.

    An index that is out of bounds raises, wraps around or is clipped, as `mode` says.
    """
    check_choice("mode", mode, ("raise", "wrap", "clip"))
    x, indices = as_arrays(a, indices)
    x = x if x.ndim and axis is not None else flatten(x)
    axis = as_axis(axis or 0, x.ndim)
    if indices.size and get_kind(indices.dtype) not in "biu":
        raise TypeError(f"take requires integer indices, not {indices.dtype}")
    if mode != "raise" or get_kind(indices.dtype) not in "iu":
        indices = build.astype(indices, int64)
    if mode != "raise" and (extent := x.shape[axis]):
        indices = (
            declare_bounds(indices % extent, range(extent))
            if mode == "wrap"
            else clip(indices, 0, extent - 1)
        )
    return store_result(gather.read(gather.select_by(x, [(axis, indices)], axis)), out)


def _select_along_axis(function: str, x: Array, indices: Array, axis: int) -> gather.Selection:
    if indices.size and get_kind(indices.dtype) not in "iu":
        raise IndexError(f"{function} requires integer indices, not {indices.dtype}")
    if indices.ndim != x.ndim:
        raise ValueError(f"{function} requires indices with ndim={x.ndim}, not shape={indices.shape}")
    first = x._view(replace_axis(x.shape, axis, 1), x._strides)
    try:
        base = build.broadcast(first, broadcast_shapes(first.shape, indices.shape))
    except ValueError as error:
        raise IndexError(f"{function}: {error}") from None
    offsets = check_indices([indices], [x.shape[axis]], x.device)[0] * x._strides[axis]
    return gather.Selection(base, build.broadcast(offsets, base.shape), x)


def take_along_axis(arr: Any, indices: Any, axis: int | None = -1) -> Array:
    """From each 1-d slice of `arr` along an axis, the elements at the indices in that slice of `indices`."""
    x, indices = as_arrays(arr, indices)
    x, axis = (flatten(x), 0) if axis is None else (x, as_axis(axis, x.ndim))
    return gather.read(_select_along_axis("take_along_axis", x, indices, axis))


def put_along_axis(arr: Array, indices: Any, values: Any, axis: int | None) -> None:
    """Set the elements that `take_along_axis` would read.

    >>> x = xp.zeros((2, 3), dtype=xp.int8)
    >>> xp.put_along_axis(x, xp.asarray([[2], [0]]), 7, axis=1)
    >>> print(x)
    [[0 0 7]
     [7 0 0]]
    """
    if type(arr) is not Array:
        raise TypeError(f"put_along_axis writes to an arrayapi_cl array, not {type(arr).__name__}")
    device = get_common_device((arr, indices, values))
    x = flatten(arr) if axis is None else arr
    axis = as_axis(axis or 0, x.ndim)
    base, offsets, *_ = _select_along_axis("put_along_axis", x, as_array(indices, device), axis)
    value = build.broadcast(asarray(values, arr.dtype, device=device), base.shape)
    if replace_axis(base.shape, axis) == replace_axis(x.shape, axis):
        # Only the writes of one 1-d slice can collide, so the axes may be traversed in memory order.
        strides = zip(x._strides, offsets._strides, value._strides)
        order = sort_axes(tuple(sum(map(abs, each)) for each in strides))
        base, offsets, value = (each._permuted(order) for each in (base, offsets, value))
    gather.assign(gather.Selection(base, offsets, x), value)
    if x._storage is not arr._storage:  # flattening made a copy
        arr[...] = build.reshape(x, arr.shape)
