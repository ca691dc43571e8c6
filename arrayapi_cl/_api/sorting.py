"""Sorting functions. NaN comes last in either direction."""

from typing import Any

from .._algorithms.sort import sort_rows
from .._array import Array
from .._array.index_bounds import declare_bounds
from .._array.operands import as_array
from .._core.arguments import as_axis, check_choice
from .._core.dtypes import get_kind
from . import elementwise
from .indexing import take_along_axis
from .manipulation import flatten, swapaxes
from .searching import where

__all__ = ["argsort", "sort"]


def _sort_along_axis(
    x: Array, axis: int | None, descending: bool, indices: bool, stable: bool = True
) -> Array:
    x = as_array(x)
    x, axis = (flatten(x), 0) if axis is None else (x, as_axis(axis, x.ndim))
    rows = swapaxes(x, axis, -1)
    if get_kind(x.dtype) != "c":
        return swapaxes(sort_rows(rows, bool(descending), indices, stable), axis, -1)
    # A stable sort by real part keeps the order of the imaginary parts.
    order = sort_rows(elementwise.imag(rows), bool(descending), True)
    keys = where(elementwise.isnan(rows), float("nan"), elementwise.real(rows))
    order = take_along_axis(order, sort_rows(take_along_axis(keys, order), bool(descending), True))
    return swapaxes(order if indices else take_along_axis(rows, order), axis, -1)


def _check_options(kind: str | None, order: None) -> None:
    check_choice("kind", kind, (None, "quicksort", "mergesort", "heapsort", "stable"))
    if order is not None:
        raise ValueError(f"order={order!r} names the fields of records, which arrayapi_cl does not support")


def sort(
    a: Any,
    axis: int | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = True,
    descending: bool = False,
) -> Array:
    """A sorted copy. Every `kind` is stable; with `stable=False`, -0 and 0 may be reordered."""
    _check_options(kind, order)
    return _sort_along_axis(a, axis, descending, indices=False, stable=stable is None or bool(stable))


def argsort(
    a: Any,
    axis: int | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = True,
    descending: bool = False,
) -> Array:
    """The indices that sort `a`. Equal elements keep their order, for every `kind`."""
    _check_options(kind, order)
    x = as_array(a)
    indices = _sort_along_axis(x if x.ndim else flatten(x), axis, descending, indices=True)
    return declare_bounds(indices, range(indices.shape[axis or 0]))
