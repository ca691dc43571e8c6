"""Views with arbitrary strides, which `lib.stride_tricks` exports."""

from typing import Any

from .._array import Array, build
from .._array.operands import as_array
from .._core.arguments import Ints, as_axis, as_ints, as_shape, check_rank
from .._core.layout import get_row_major_strides, get_span, may_overlap


def make_read_only(x: Array) -> Array:
    """A read-only view of `x`."""
    return build.make_view(x, x.dtype, x.shape, x._strides, is_writable=False)


def as_strided(
    x: Any,
    shape: Ints | None = None,
    strides: Ints | None = None,
    subok: bool = False,
    writeable: bool = True,
    *,
    check_bounds: bool | None = None,
) -> Array:
    """A view with the given shape and byte strides, which must stay within the array that `x` is a view of.

    Bounds are always checked, and in imported memory they are those of `x`. A view whose elements may overlap
    is read-only.
    """
    x = as_array(x)
    shape = x.shape if shape is None else as_shape(shape)
    if strides is None:
        steps = x._strides if shape == x.shape else get_row_major_strides(shape)
    elif any(stride % x.itemsize for stride in as_ints(strides)):
        raise ValueError(f"as_strided: strides={strides} must be multiples of itemsize={x.itemsize}")
    else:
        steps = tuple(stride // x.itemsize for stride in as_ints(strides))
    if len(steps) != len(shape):
        raise ValueError(f"as_strided: strides={strides} and shape={shape} must have the same length")
    low, high = get_span(shape, steps, x._offset)
    start, stop = 0, x._storage.nbytes // x.itemsize
    if not x._storage.is_padded:  # an imported storage starts at a page boundary, before the array
        start, stop = get_span(x.shape, x._strides, x._offset)
    if 0 not in shape and not (x.size and start <= low and high <= stop):
        raise ValueError(
            f"as_strided: shape={shape} with strides={strides} is out of bounds for x of shape={x.shape}"
        )
    view = x._view(shape, steps)
    return view if writeable and not may_overlap(shape, steps) else make_read_only(view)


def sliding_window_view(
    x: Any, window_shape: Ints, axis: Ints | None = None, *, subok: bool = False, writeable: bool = False
) -> Array:
    """A view of every window of `window_shape` along `axis`. The window's axes come last.

    >>> print(xp.lib.stride_tricks.sliding_window_view(xp.arange(4), 3))
    [[0 1 2]
     [1 2 3]]
    """
    x, window = as_array(x), as_shape(window_shape)
    axes = range(x.ndim) if axis is None else [as_axis(each, x.ndim) for each in as_ints(axis)]
    if len(axes) != len(window):
        raise ValueError(
            f"sliding_window_view: window_shape={window} must have one length for each of {len(axes)} axes"
        )
    extents = list(x.shape)
    for i, length in zip(axes, window):
        if length > extents[i]:
            raise ValueError(f"sliding_window_view: window_shape={window} is larger than shape={x.shape}")
        extents[i] -= length - 1
    check_rank(x.ndim + len(window))
    view = x._view((*extents, *window), (*x._strides, *(x._strides[i] for i in axes)))
    if writeable and may_overlap(view.shape, view._strides):
        raise ValueError("sliding_window_view: writeable=True is not supported, because the windows overlap")
    return view if writeable else make_read_only(view)
