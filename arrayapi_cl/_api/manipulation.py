"""Manipulation functions. Those that only rearrange axes give views."""

from collections.abc import Sequence
from math import prod
from operator import index
from typing import Any

from .._algorithms.concat import concatenate_pieces
from .._algorithms.scan import scan
from .._algorithms.search import search
from .._array import Array, build, remapping
from .._array.elementwise import check_out
from .._array.operands import as_array, as_arrays, get_common_device, promote_operands
from .._core import layout
from .._core.arguments import Ints, as_axes, as_axis, as_ints, as_shape, check_rank
from .._core.dtypes import as_dtype, bool_, get_kind, int64
from .._core.layout import (
    Shape,
    get_dense_strides,
    get_reshape_strides,
    get_row_major_strides,
    replace_axis,
    sort_axes,
)
from .._ops import reductions
from .keywords import Casting, Order, check_casting, is_contiguous, resolve_order

__all__ = [
    "broadcast_arrays", "broadcast_shapes", "broadcast_to", "concat", "concatenate", "expand_dims", "flip",
    "moveaxis", "permute_dims", "ravel", "repeat", "reshape", "roll", "squeeze", "stack", "swapaxes", "tile",
    "transpose", "unstack",
]  # fmt: skip


def flatten(x: Array) -> Array:
    return build.reshape(x, (x.size,))


def slice_axis(x: Array, axis: int, start: int | None, stop: int | None, step: int | None = None) -> Array:
    return x[(*[slice(None)] * axis, slice(start, stop, step))]


def broadcast_shapes(*shapes: Ints) -> Shape:
    """The shape that arrays of these shapes broadcast to."""
    return layout.broadcast_shapes(*map(as_shape, shapes))


def broadcast_to(array: Any, shape: Ints, subok: bool = False) -> Array:
    """A view that repeats `array` to fill `shape`. It is read-only if it repeats an element."""
    return build.broadcast(as_array(array), broadcast_shapes(shape))


def broadcast_arrays(*arrays: Any, subok: bool = False) -> tuple[Array, ...]:
    """Views of the arrays, all of one shape."""
    operands = as_arrays(*arrays)
    shape = layout.broadcast_shapes(*(x.shape for x in operands))
    return tuple(build.broadcast(x, shape) for x in operands)


def reshape(a: Any, /, shape: Ints, order: Order = "C", *, copy: bool | None = None) -> Array:
    """The same elements, read and placed in `order`, in a new shape. One extent may be -1."""
    x, target = as_array(a), as_ints(shape)
    if target.count(-1) == 1 and (known := -prod(target)) > 0:
        target = replace_axis(target, target.index(-1), x.size // known)
    check_rank(len(target))
    if prod(target) != x.size or min(target, default=0) < 0:
        raise ValueError(f"cannot reshape an array of shape {x.shape} to shape {shape}")
    if order != "C" and resolve_order(order, "C", x, "CFA") == "F":
        return reshape(x.T, target[::-1], copy=copy).T
    if copy is False and get_reshape_strides(x.shape, x._strides, target) is None:
        raise ValueError(
            f"reshaping this view of shape {x.shape} to {target} requires a copy, but copy=False"
        )
    return build.reshape(build.copy(x, get_row_major_strides(x.shape)) if copy else x, target)


def ravel(a: Any, order: Order = "C") -> Array:
    """A contiguous vector of the elements in `order`: a view if `a` is contiguous in it, otherwise a copy."""
    x = as_array(a)
    order = resolve_order(order, "C", x)
    if order == "K":
        strides = get_dense_strides(x.shape, x._strides)
        x = x._permuted(sort_axes(strides))
    elif order == "F":
        x = x.T
    return flatten(x if is_contiguous(x, "C") else build.copy(x, get_row_major_strides(x.shape)))


def permute_dims(a: Any, axes: Sequence[int] | None = None) -> Array:
    """A view whose axis `i` is axis `axes[i]` of `a`. By default, the axes are reversed."""
    x = as_array(a)
    if axes is None:
        return x.T
    order = as_axes(axes, x.ndim)
    if len(order) != x.ndim:
        raise ValueError(f"axes={axes} is not a permutation of the axes of shape={x.shape}")
    return x._permuted(order)


transpose = permute_dims


def moveaxis(a: Any, source: Ints, destination: Ints) -> Array:
    """A view with the `source` axes at `destination`, and the others in their order."""
    x = as_array(a)
    sources, destinations = as_axes(source, x.ndim, "source"), as_axes(destination, x.ndim, "destination")
    if len(sources) != len(destinations):
        raise ValueError(f"source {source} and destination {destination} differ in length")
    order = [axis for axis in range(x.ndim) if axis not in sources]
    for target, axis in sorted(zip(destinations, sources)):
        order.insert(target, axis)
    return x._permuted(tuple(order))


def swapaxes(a: Any, axis1: int, axis2: int) -> Array:
    """A view with two axes exchanged."""
    x = as_array(a)
    order, i, j = list(range(x.ndim)), as_axis(axis1, x.ndim), as_axis(axis2, x.ndim)
    order[i], order[j] = j, i
    return x._permuted(tuple(order))


def expand_dims(a: Any, axis: Ints = 0) -> Array:
    """A view with axes of length 1 at the given axes of the result."""
    x = as_array(a)
    ndim = x.ndim + len(as_ints(axis))
    check_rank(ndim)
    shape, strides = list(x.shape), list(x._strides)
    for new_axis in sorted(as_axes(axis, ndim)):
        shape.insert(new_axis, 1)
        strides.insert(new_axis, 0)
    return x._view(tuple(shape), tuple(strides))


def squeeze(a: Any, axis: Ints | None = None) -> Array:
    """A view without the given axes of length 1."""
    x = as_array(a)
    axes = [i for i in range(x.ndim) if x.shape[i] == 1] if axis is None else as_axes(axis, x.ndim)
    if any(x.shape[i] != 1 for i in axes):
        raise ValueError(f"cannot squeeze axis {axis} of shape {x.shape}")
    return x._permuted(tuple(i for i in range(x.ndim) if i not in axes))


def flip(m: Any, axis: Ints | None = None) -> Array:
    """A view that runs backwards along the given axes."""
    x = as_array(m)
    axes = as_axes(axis, x.ndim)
    shape, strides, shift = x._shape, list(x._strides), 0
    for each in axes if x.size else ():
        if shape[each] > 1:
            shift += (shape[each] - 1) * strides[each]
            strides[each] *= -1
    return x._view(shape, tuple(strides), shift)


def unstack(x: Array, /, *, axis: int = 0) -> tuple[Array, ...]:
    """Views of each index along `axis`."""
    moved = moveaxis(x, axis, 0)
    return tuple(moved[i, ...] for i in range(len(moved)))


def _cast_pieces(
    function: str, arrays: Sequence[Any], out: Array | None, dtype: Any, casting: Casting
) -> list[Array]:
    """The operands of a join, as arrays of the dtype of its result."""
    if len(arrays) == 0:
        raise ValueError(f"{function} requires at least one array")
    pieces = as_arrays(*arrays)
    if out is not None:
        if dtype is not None:
            raise TypeError(f"{function} takes out or dtype, not both")
        check_out(out, dtype := getattr(out, "dtype", None))
        get_common_device((pieces[0], out))
    if dtype is None and casting == "same_kind":
        return promote_operands(*pieces)
    dtype = promote_operands(*pieces)[0].dtype if dtype is None else as_dtype(dtype)
    pieces[0].device.check_dtype(dtype)
    for source in {piece._dtype for piece in pieces}:
        check_casting(function, source, dtype, casting)
    return [build.astype(piece, dtype) for piece in pieces]


def _join(function: str, pieces: list[Array], axis: int, shape: Shape, out: Array | None) -> Array:
    if out is not None and out.shape != shape:
        raise ValueError(f"{function}: out has shape={out.shape}, but the result has shape={shape}")
    return concatenate_pieces(pieces, axis, shape, out)


def concat(
    arrays: Sequence[Any],
    /,
    axis: int | None = 0,
    out: Array | None = None,
    *,
    dtype: Any = None,
    casting: Casting = "same_kind",
) -> Array:
    """Join arrays along an existing axis. With `axis=None`, they are flattened first."""
    pieces = _cast_pieces("concat", arrays, out, dtype, casting)
    if axis is None:
        pieces, axis = list(map(flatten, pieces)), 0
    first = pieces[0].shape
    if not first:
        raise ValueError("concat requires at least 1 axis, but shape=()")
    axis = as_axis(axis, len(first))
    for shape in {piece._shape for piece in pieces}:
        if len(shape) != len(first) or replace_axis(shape, axis) != replace_axis(first, axis):
            raise ValueError(f"concat cannot join shapes {first} and {shape} along axis {axis}")
    return _join(
        "concat", pieces, axis, replace_axis(first, axis, sum([x._shape[axis] for x in pieces])), out
    )


concatenate = concat


def stack(
    arrays: Sequence[Any],
    axis: int = 0,
    out: Array | None = None,
    *,
    dtype: Any = None,
    casting: Casting = "same_kind",
) -> Array:
    """Join arrays of one shape along a new axis."""
    pieces = _cast_pieces("stack", arrays, out, dtype, casting)
    for piece in pieces:
        if piece.shape != pieces[0].shape:
            raise ValueError(f"stack cannot join shapes {pieces[0].shape} and {piece.shape}")
    axis = as_axis(axis, pieces[0].ndim + 1)
    shape = as_shape((*pieces[0].shape[:axis], len(pieces), *pieces[0].shape[axis:]))
    expanded = replace_axis(shape, axis, 1)
    pieces = [x._view(expanded, (*x._strides[:axis], 0, *x._strides[axis:])) for x in pieces]
    return _join("stack", pieces, axis, shape, out)


def roll(a: Any, shift: Ints, axis: Ints | None = None) -> Array:
    """Move elements along axes; those that leave one end come back at the other."""
    x = as_array(a)
    if axis is None:
        return build.reshape(roll(flatten(x), shift, axis=0), x.shape)
    shifts, axes = as_ints(shift), as_ints(axis)
    (count,) = layout.broadcast_shapes((len(shifts),), (len(axes),))
    distances = [0] * x.ndim
    for distance, each in zip(shifts * count, (axes * count)[:count]):
        distances[as_axis(each, x.ndim)] += distance
    cuts = {each: cut for each, n in enumerate(x.shape) if x.size and (cut := -distances[each] % n)}
    return remapping.rotate(x, cuts) if cuts else build.copy(x)


def _repeat_axes(x: Array, outer: Shape, inner: Shape) -> Array:
    """Each axis `outer` times over, with each of its elements `inner` times over."""
    shape = as_shape([a * n * b for a, n, b in zip(outer, x.shape, inner)])
    build.check_fits(shape, x.dtype, x.device)
    if 0 in shape:
        return build.empty(shape, x.dtype, x.device)
    loops = zip(outer, x.shape, x._strides, inner)
    axes = [axis for a, n, stride, b in loops for axis in ((a, 0), (n, stride), (b, 0)) if axis[0] > 1]
    expanded = x._view(tuple(extent for extent, _ in axes), tuple(stride for _, stride in axes))
    return build.reshape(build.copy(expanded, get_row_major_strides(expanded.shape)), shape)


def tile(A: Any, reps: Ints) -> Array:
    """`reps` copies of `A`, concatenated along each axis."""
    x, counts = as_array(A), as_shape(reps)
    ones = (1,) * max(x.ndim, len(counts))
    return _repeat_axes(build.reshape(x, ones[x.ndim :] + x.shape), ones[len(counts) :] + counts, ones)


def repeat(a: Any, repeats: Any, axis: int | None = None) -> Array:
    """Each element along `axis`, `repeats` times in a row."""
    x, counts = as_arrays(a, repeats) if not isinstance(repeats, int) else (as_array(a), None)
    if axis is None or not x.ndim:
        x, axis = flatten(x), axis or 0
    axis, ones = as_axis(axis, x.ndim), (1,) * x.ndim
    if counts is None or counts.size == 1:
        (count,) = as_shape(repeats if counts is None else index(counts.item()))
        return _repeat_axes(x, ones, replace_axis(ones, axis, count))
    if counts.shape != (x.shape[axis],) or (counts.size and get_kind(counts.dtype) not in "biu"):
        raise ValueError(
            f"repeats must be {x.shape[axis]} integers, not {counts.dtype} of shape {counts.shape}"
        )
    counts = build.astype(counts, int64)
    if build.reduce(reductions.any, counts < 0, (0,), False, bool_):
        raise ValueError("repeats must not be negative")
    ends = scan(reductions.sum, counts, 0, int64)
    indices = build.make_coordinates(as_shape(ends[-1] if ends.size else 0), (1,), int64, x.device)
    return x[(*[slice(None)] * axis, search(ends, indices, right=True))]
