"""Searching functions."""

from math import prod
from operator import index
from typing import Any, Literal

from .._algorithms.compact import compact
from .._algorithms.search import search
from .._array import Array, build
from .._array.elementwise import select
from .._array.index_bounds import declare_bounds
from .._array.operands import as_array, as_arrays, get_common_device, promote_operands
from .._core.arguments import Ints, as_shape, check_choice
from .._core.dtypes import bool_, get_integer_range, get_kind, int64
from .._ops import reductions
from .._ops.reductions import Reduction
from .keywords import Order, resolve_order, store_result
from .manipulation import flatten
from .reduction import reduce
from .statistical import any

__all__ = [
    "argmax",
    "argmin",
    "count_nonzero",
    "extract",
    "nonzero",
    "searchsorted",
    "unravel_index",
    "where",
]


def _locate(reduction: Reduction, a: Any, axis: int | None, out: Array | None, keepdims: bool) -> Array:
    return store_result(reduce(reduction, a, None if axis is None else index(axis), keepdims), out)


def argmax(a: Any, axis: int | None = None, out: Array | None = None, *, keepdims: bool = False) -> Array:
    """The index of the first largest element, or of the first NaN."""
    return _locate(reductions.argmax, a, axis, out, keepdims)


def argmin(a: Any, axis: int | None = None, out: Array | None = None, *, keepdims: bool = False) -> Array:
    """The index of the first smallest element, or of the first NaN."""
    return _locate(reductions.argmin, a, axis, out, keepdims)


def count_nonzero(a: Any, axis: Ints | None = None, *, keepdims: bool = False) -> Array:
    """How many elements are true."""
    return reduce(reductions.sum, build.astype(as_array(a), bool_), axis, keepdims, int64)


def unravel_index(indices: Any, shape: Ints, order: Order = "C") -> tuple[Array, ...]:
    """For each axis of `shape`, the indices that correspond to flat `indices`."""
    flat, shape = as_array(indices), as_shape(shape)
    if get_kind(flat.dtype) not in "biu":
        raise TypeError(f"unravel_index requires integer indices, not {flat.dtype}")
    flat, step = build.copy(build.astype(flat, int64)), 1 if resolve_order(order, "C") == "C" else -1
    if any((flat < 0) | (flat >= prod(shape))):
        raise ValueError(f"unravel_index: indices must be in [0, {prod(shape)}) for shape={shape}")
    return _unravel(flat, shape[::step])[: len(shape)][::step]


def _unravel(flat: Array, shape: tuple[int, ...]) -> tuple[Array, ...]:
    indices = []
    for extent in shape[:0:-1]:
        indices.append(flat % extent)
        flat = flat // extent
    return flat, *reversed(indices)


def nonzero(a: Any) -> tuple[Array, ...]:
    """For each axis, the indices of the true elements, in row-major order."""
    x = as_array(a)
    if not x.ndim:
        raise ValueError("nonzero requires at least 1 axis, but shape=()")
    indices = _unravel(compact(flatten(build.astype(x, bool_))), x.shape)
    return tuple(map(declare_bounds, indices, map(range, x.shape)))


def extract(condition: Any, arr: Any) -> Array:
    """A vector of the elements of `arr` where `condition` is true. Both are flattened."""
    mask, x = as_arrays(condition, arr)
    mask, x = flatten(build.astype(mask, bool_)), flatten(x)
    if mask.size != x.size:
        if mask.size > x.size and any(mask[x.size :]):
            raise IndexError(f"extract: condition is true beyond the {x.size} elements of arr")
        mask, x = mask[: x.size], x[: mask.size]
    return compact(mask, x)


def _search_integers(haystack: Array, needles: Array | int, right: bool) -> Array:
    """Exact for needles of any integer dtype: those outside the haystack's range belong at its ends."""
    limits = get_integer_range(haystack.dtype)
    if isinstance(needles, int):
        if needles not in limits:
            return build.full((), 0 if needles < 0 else haystack.size, int64, haystack.device)
        return search(haystack, build.full((), needles, haystack.dtype, haystack.device), right)
    found = search(haystack, build.astype(needles, haystack.dtype), right)
    if needles.dtype is haystack.dtype:
        return found
    return select(needles < limits[0], 0, select(needles > limits[-1], haystack.size, found))


def searchsorted(a: Any, v: Any, side: Literal["left", "right"] = "left", sorter: Any = None) -> Array:
    """The index at which each of `v` belongs in the sorted vector `a`: before equal elements, or after them."""
    check_choice("side", side, ("left", "right"))
    haystack = as_array(a, get_common_device((a, v, sorter)))
    if haystack.ndim != 1:
        raise ValueError(f"searchsorted requires a vector to search in, not shape={haystack.shape}")
    if sorter is not None:
        order = as_array(sorter, haystack.device)
        if get_kind(order.dtype) not in "iu":
            raise TypeError(f"searchsorted: sorter must have an integer dtype, not {order.dtype}")
        if order.shape != haystack.shape:
            raise ValueError(f"searchsorted: sorter must have shape={haystack.shape}, not {order.shape}")
        haystack = haystack[order]
    if get_kind(haystack.dtype) in "iu":
        v = v if type(v) is int else as_array(v, haystack.device)
        if type(v) is int or get_kind(v.dtype) in "iu":
            return _search_integers(haystack, v, side == "right")
    haystack, needles = promote_operands(haystack, v)
    return search(haystack, needles, side == "right")


def where(condition: Any, x: Any = None, y: Any = None, /, *, out: Array | None = None) -> Any:
    """`x` where `condition` is true, and `y` elsewhere. Without them, `nonzero(condition)`."""
    if x is not None and y is not None:
        return select(condition, x, y, out)
    if x is not None or y is not None or out is not None:
        raise ValueError("where requires both x and y, or neither of them and no out")
    return nonzero(condition)
