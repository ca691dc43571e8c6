"""Cumulative sums and products."""

from math import prod

from .._array import Array, build
from .._core.dtypes import DType
from .._core.layout import get_dense_strides, replace_axis, sort_axes
from .._ops.reductions import Reduction
from .._runtime import retry_on_resize
from .backend import get_backend
from .launch import make_contiguous


@retry_on_resize
def scan(reduction: Reduction, x: Array, axis: int, dtype: DType, include_initial: bool = False) -> Array:
    length = x.shape[axis]
    shape = replace_axis(x.shape, axis, length + bool(include_initial))
    if not x.size:
        return build.full(shape, reduction.identity(dtype), dtype, x.device)
    # The result has the memory order of `x`, so that a transposed array is not copied.
    out = build.empty(shape, dtype, x.device, get_dense_strides(shape, x._strides))
    order = sort_axes(out._strides)
    x, axis = make_contiguous(x._permuted(order)), order.index(axis)
    extents = prod(x.shape[:axis]), length, prod(x.shape[axis + 1 :])
    get_backend(x.device).scan_lines(reduction, out._permuted(order), x, extents, bool(include_initial))
    return out
