"""Partial and multi-key sorts."""

from operator import index
from typing import Any

import numpy as np

from .._algorithms.sort import partition_rows
from .._array import Array, build
from .._array.index_bounds import declare_bounds
from .._array.operands import as_array, as_arrays
from .._core.arguments import check_choice
from .._core.dtypes import complex64, complex128, demote_unsupported_dtype, get_kind, int64
from .editing import resolve_axis
from .manipulation import swapaxes
from .sorting import argsort, sort
from .unchecked_indexing import take_elements

__all__ = ["argpartition", "lexsort", "partition", "sort_complex", "top_k"]


def partition_last_axis(rows: Array, ranks: Any, descending: bool = False, indices: bool = False) -> Array:
    """The last axis of `ranks` lists non-negative ranks, and its other axes broadcast to those of `rows`."""
    result = partition_rows(rows, as_array(ranks, rows.device), descending, indices)
    return (
        (argsort if indices else sort)(rows, descending=descending, stable=False)
        if result is None
        else result
    )


def _partition(
    function: str, a: Any, kth: Any, axis: int | None, kind: Any, order: Any, descending: bool | None
) -> Array:
    check_choice("kind", kind, (None, "introselect"))
    if order is not None:
        raise ValueError(f"{function}: order={order!r} requires a structured dtype, which is not supported")
    x, axis = resolve_axis(a, axis)
    ranks, extent = np.asarray(kth), x.shape[axis]
    if ranks.size and ranks.dtype.kind not in "iu":
        raise TypeError(f"{function}: kth must contain integers, not {ranks.dtype}")
    if ranks.ndim > 1 or (x.size and np.any((ranks < -extent) | (ranks >= extent))):
        raise ValueError(
            f"{function}: kth={kth} must be an index or a vector of indices into an axis of size {extent}"
        )
    ranks = ranks.astype(int64).ravel() % max(extent, 1)
    rows = partition_last_axis(swapaxes(x, axis, -1), ranks, bool(descending), function == "argpartition")
    return swapaxes(rows, axis, -1)


def partition(
    a: Any,
    kth: Any,
    axis: int | None = -1,
    kind: str | None = None,
    order: None = None,
    descending: bool | None = None,
) -> Array:
    """A copy with the elements at `kth` in sorted order, no larger element before them and no smaller one after."""
    return _partition("partition", a, kth, axis, kind, order, descending)


def argpartition(
    a: Any,
    kth: Any,
    axis: int | None = -1,
    kind: str | None = None,
    order: None = None,
    descending: bool | None = None,
) -> Array:
    """The indices that partition `a`."""
    indices = _partition("argpartition", a, kth, axis, kind, order, descending)
    return declare_bounds(indices, range(indices.shape[axis or 0]))


def top_k(
    a: Any, k: int, /, *, axis: int | None = -1, mode: str = "largest", sorted: bool = True
) -> tuple[Array, Array]:
    """The `k` largest or smallest elements along `axis`, in sorted order, and their indices."""
    check_choice("mode", mode, ("largest", "smallest"))
    x, axis = resolve_axis(a, axis)
    if not 0 <= index(k) <= x.shape[axis]:
        raise ValueError(f"top_k: k must be between 0 and {x.shape[axis]}, not {k}")
    rows, descending = swapaxes(x, axis, -1), mode == "largest"
    indices = partition_last_axis(rows, [max(index(k) - 1, 0)], descending, indices=True)[..., :k]
    indices = take_elements(indices, argsort(take_elements(rows, indices, -1), descending=descending), -1)
    indices = swapaxes(indices, axis, -1)
    return take_elements(x, indices, axis), indices


def lexsort(keys: Any, axis: int = -1) -> Array:
    """The indices that stably sort by the last key, with ties broken by each earlier key in turn."""
    arrays = as_arrays(*keys)
    if not arrays:
        raise TypeError("lexsort: keys must contain at least one key")
    if len(shapes := {key.shape for key in arrays}) > 1:
        raise ValueError(f"lexsort: all keys must have the same shape, not {' and '.join(map(str, shapes))}")
    if not arrays[0].ndim:
        return build.full((), 0, int64, arrays[0].device)
    order = argsort(arrays[0], axis=axis)
    for key in arrays[1:]:
        order = take_elements(order, argsort(take_elements(key, order, axis), axis=axis), axis)
    return order


def sort_complex(a: Any) -> Array:
    """A complex copy, sorted along the last axis by real part and then by imaginary part."""
    x = sort(as_array(a))
    if get_kind(x.dtype) == "c":
        return x
    is_narrow = get_kind(x.dtype) in "iu" and x.itemsize <= 2
    return build.astype(x, complex64 if is_narrow else demote_unsupported_dtype(complex128, x.device.fp64))
