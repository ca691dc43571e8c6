"""`reduce`, `accumulate`, `reduceat` and `at` for any elementwise operation."""

from math import prod
from typing import Any

import numpy as np

from .._algorithms.bincount import count_bins
from .._algorithms.compact import compact
from .._algorithms.segments import fold_rows, fold_segments, reduce_segments
from .._algorithms.sort import sort_rows
from .._array import Array, build, gather
from .._array.elementwise import select
from .._array.index_bounds import check_indices
from .._array.operands import as_array, classify_operands, get_common_device
from .._core.arguments import Ints, as_axis
from .._core.dtypes import DType, as_dtype, float32, float64, get_compute_dtype, get_kind, int64
from .._core.layout import Shape, broadcast_shapes, replace_axis
from .._ops import elementwise as ops, reductions
from .._ops.op import Op, resolve_dtypes
from .._ops.reductions import Reduction
from . import reduction as reducing
from .keywords import is_contiguous, store_result
from .manipulation import concat, flatten, moveaxis, slice_axis


def _get_loop_dtype(op: Op, x: Array, dtype: Any, out: Array | None) -> DType:
    """The dtype of both operands and of the result of each step."""
    if op in (ops.add, ops.multiply):
        return reducing.get_accumulator_dtype(x, dtype, out)
    requested = x.dtype if dtype is None else as_dtype(dtype)
    x.device.check_dtype(requested)
    operands, _, _, result = resolve_dtypes(op, x.device.fp64, requested, requested)
    if operands is not result or (dtype is not None and result is not requested):
        raise TypeError(
            f"{op.name} cannot reduce in dtype {requested}, because its result has dtype {result}"
        )
    return result


def _to_rows(x: Array, axis: int, dtype: DType) -> Array:
    """A matrix with a row for each index along `axis`, in the dtype that `dtype` is computed in."""
    moved = moveaxis(build.widen(build.astype(x, dtype)), axis, 0)
    return build.reshape(moved, (len(moved), prod(moved.shape[1:])))


def _from_rows(rows: Array, shape: Shape, axis: int) -> Array:
    return moveaxis(build.reshape(rows, (len(rows), *replace_axis(shape, axis))), 0, axis)


def _get_segment_reduction(op: Op, dtype: DType) -> Reduction | None:
    """Floating-point products stay sequential, because a partial product may overflow."""
    return None if op is ops.multiply and get_kind(dtype) in "fc" else reductions.BY_OP.get(op)


def _as_vector_axis(method: str, x: Array, axis: int) -> int:
    if not x.ndim:
        raise TypeError(f"{method} requires at least 1 axis, but shape=()")
    if axis is None or isinstance(axis, tuple):
        axes = reducing.as_reduced_axes(axis, x.ndim)
        if len(axes) != 1:
            raise ValueError(f"{method} requires exactly one axis, not axis={axis} of shape={x.shape}")
        return axes[0]
    return as_axis(axis, x.ndim)


def reduce(
    op: Op,
    x: Array,
    axis: Ints | None,
    dtype: Any,
    out: Array | None,
    keepdims: bool,
    initial: Any,
    where: Any,
) -> Array:
    dtype = _get_loop_dtype(op, x, dtype, out)
    if op in reductions.BY_OP:
        return reducing.reduce(reductions.BY_OP[op], x, axis, keepdims, dtype, out, initial, where)
    if where is not True:
        raise TypeError(f"{op.name}.reduce does not support where, because {op.name} is not associative")
    axes = reducing.as_reduced_axes(axis, x.ndim)
    if len(axes) > 1:
        raise ValueError(f"{op.name} is not associative, so it reduces one axis, not axis={axes}")
    x, axis = (x, axes[0]) if axes else (x[None, ...], 0)
    rows = _to_rows(x, axis, dtype)
    if initial is not None:
        first = build.broadcast(reducing.as_initial(initial, dtype, x), (1, rows.shape[1]))
    elif len(rows):
        first, rows = build.astype(rows[:1], dtype), rows[1:]
    else:
        raise ValueError(f"{op.name}: cannot reduce zero-size axis={axis}; the reduction has no identity")
    shape = replace_axis(x.shape, axis, *[1] * bool(keepdims and axes))
    return store_result(build.copy(build.reshape(fold_rows(op, first, rows), shape)), out, "unsafe")


def accumulate(op: Op, x: Array, axis: int, dtype: Any, out: Array | None) -> Array:
    axis, dtype = _as_vector_axis("accumulate", x, axis), _get_loop_dtype(op, x, dtype, out)
    if op in reductions.BY_OP:
        result = reducing.accumulate(reductions.BY_OP[op], x, axis, dtype)
        if op in (ops.hypot, ops.gcd, ops.lcm):  # their identities drop the sign of the first element
            slice_axis(result, axis, 0, 1)[...] = slice_axis(x, axis, 0, 1)
    else:
        rows = _to_rows(x, axis, dtype)
        first = build.astype(rows[:1], dtype)
        result = _from_rows(
            concat([first, fold_rows(op, first, rows[1:], keep_partials=True)]), x.shape, axis
        )
    return store_result(result, out, "unsafe")


def reduceat(op: Op, x: Array, indices: Any, axis: int, dtype: Any, out: Array | None) -> Array:
    axis, dtype = _as_vector_axis("reduceat", x, axis), _get_loop_dtype(op, x, dtype, out)
    starts, rows = as_array(indices, x.device), _to_rows(x, axis, dtype)
    if starts.ndim != 1:
        raise ValueError(f"reduceat: indices must be a vector, not of shape={starts.shape}")
    if starts.size and get_kind(starts.dtype) not in "biu":
        raise TypeError(f"reduceat: indices must be integers, not {starts.dtype}")
    starts = build.astype(starts, int64)
    if ((starts < 0) | (starts >= len(rows))).any():
        raise IndexError(f"reduceat: indices must be in [0, {len(rows)})")
    first, stops = rows[starts], concat([starts[1:], build.full((1,), len(rows), int64, x.device)])
    if reduction := _get_segment_reduction(op, dtype):
        result = build.astype(
            reduce_segments(reduction, first, rows, starts + 1, stops[: len(starts)]), dtype
        )
    else:
        result = fold_segments(op, build.astype(first, dtype), rows, starts + 1, stops, len(rows))
    return store_result(_from_rows(result, x.shape, axis), out, "unsafe")


def _get_offsets(a: Array, indices: Any) -> tuple[Array, int]:
    """The memory offset of each subarray that `indices` selects, and how many trailing axes a subarray has."""
    items = indices if isinstance(indices, tuple) else (indices,)
    if 0 < len(items) <= a.ndim and all(isinstance(item, Array | np.ndarray | list | int) for item in items):
        arrays = [item if type(item) is Array else np.asarray(item) for item in items]
        if all(each.dtype.kind in "iu" for each in arrays):
            try:
                broadcast_shapes(*(each.shape for each in arrays))
            except ValueError as error:
                raise IndexError(f"index arrays of {error}") from None
            terms = [each * s for each, s in zip(check_indices(arrays, a.shape, a.device), a._strides)]
            return sum(terms[1:], terms[0]), a.ndim - len(items)
    return build.make_coordinates(a.shape, a._strides, int64, a.device)[indices], 0


def at(op: Op, a: Array, indices: Any, operands: tuple[Any, ...]) -> None:
    """Sorts the updates by their target, stably, and reduces each target's segment."""
    if type(a) is not Array:
        raise TypeError(f"at writes to an arrayapi_cl array, not {type(a).__name__}")
    if not a._writable:
        raise ValueError("at cannot write to a read-only array")
    device, values, types = classify_operands((a, *operands))
    dtype, wide, _, result_dtype = resolve_dtypes(op, device.fp64, *types)
    offsets, trailing_count = _get_offsets(a, indices)
    get_common_device((a, offsets))
    row_shape, row_strides = a.shape[a.ndim - trailing_count :], a._strides[a.ndim - trailing_count :]
    update = values[1] if operands else 0
    update = build.astype(update, dtype) if type(update) is Array else build.full((), update, dtype, device)
    updates = build.broadcast(build.widen(update), offsets.shape + row_shape)
    offsets = flatten(offsets)
    count, width = offsets.size, prod(row_shape)
    if not count * width:
        return
    is_sum = op is ops.add and get_kind(dtype) == get_kind(a.dtype)
    if is_sum and wide in (float32, float64) and width == 1 and is_contiguous(a, "C") and a.size <= 8 * count:
        totals = build.reshape(count_bins(offsets, a.size, flatten(updates)), a.shape)
        a[...] = select(totals == 0, a, a + totals)
        return
    order = sort_rows(offsets, False, True)
    offsets, rows = build.pick(offsets, order), build.reshape(updates, (count, width))[order]
    starts = compact(concat([build.full((1,), True, as_dtype(bool), device), offsets[1:] != offsets[:-1]]))
    stops = concat([starts[1:], build.full((1,), count, int64, device)])
    base = a._view((len(starts), *row_shape), (0, *row_strides))
    targets = build.reshape(build.pick(offsets, starts), (len(starts),) + (1,) * trailing_count)
    selection = gather.Selection(base, targets, a, distinct=True)
    current = build.reshape(gather.read(selection), (len(starts), width))
    reduction = _get_segment_reduction(op, dtype)
    if reduction and (is_sum or dtype is result_dtype is a.dtype):
        result = reduce_segments(
            reduction, build.astype(current, get_compute_dtype(dtype)), rows, starts, stops
        )
    else:
        result = fold_segments(op, current, rows, starts, stops, int((stops - starts).max()), len(values))
    gather.assign(selection, build.reshape(build.astype(result, a.dtype), base.shape))
