"""Gathers and scatters for indices that are in bounds by construction, so that no check reads the device."""

from .._array import Array, build, gather
from .._core.dtypes import int64
from .._core.layout import broadcast_shapes, replace_axis


def select_slices(x: Array, indices: Array, axis: int, distinct: bool = False) -> gather.Selection:
    """The elements that `take` selects."""
    base = x._view(
        replace_axis(x.shape, axis, *indices.shape), replace_axis(x._strides, axis, *[0] * indices.ndim)
    )
    offsets = build.astype(indices, int64) * x._strides[axis]
    return gather.Selection(
        base, build.reshape(offsets, indices.shape + (1,) * (x.ndim - axis - 1)), x, distinct
    )


def take_slices(x: Array, indices: Array, axis: int) -> Array:
    """`take` without a bounds check."""
    return gather.read(select_slices(x, indices, axis))


def take_elements(x: Array, indices: Array, axis: int) -> Array:
    """`take_along_axis` without a bounds check. `indices` may have additional leading axes."""
    first = x._view(replace_axis(x.shape, axis % x.ndim, 1), x._strides)
    base = build.broadcast(first, broadcast_shapes(first.shape, indices.shape))
    offsets = build.astype(indices, int64) * x._strides[axis]
    return gather.read(gather.Selection(base, build.broadcast(offsets, base.shape), x))
