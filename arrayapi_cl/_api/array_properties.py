"""Functions of an array's shape, dtype and memory layout. None of them reads an element or uploads one."""

from math import prod
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided

from .._array import Array
from .._core.arguments import Ints, as_axes
from .._core.layout import Shape

__all__ = [
    "iscomplexobj",
    "isfortran",
    "isrealobj",
    "may_share_memory",
    "ndim",
    "shape",
    "shares_memory",
    "size",
]


def shape(a: Any) -> Shape:
    """The shape of an array, a scalar or nested sequences."""
    return a.shape if type(a) is Array else np.shape(a)


def ndim(a: Any) -> int:
    """The number of axes."""
    return len(shape(a))


def size(a: Any, axis: Ints | None = None) -> int:
    """The number of elements, in all or along the given axes."""
    extents = shape(a)
    return prod(extents[each] for each in as_axes(axis, len(extents)))


def iscomplexobj(x: Any) -> bool:
    """Whether the dtype is complex, whatever the values."""
    return x.dtype.kind == "c" if type(x) is Array else np.iscomplexobj(x)


def isrealobj(x: Any) -> bool:
    """Whether the dtype is not complex."""
    return not iscomplexobj(x)


def isfortran(a: Any) -> bool:
    """Whether `a` is contiguous in column-major order, and not in row-major order."""
    return a.flags.fnc


def _make_layout_proxies(a: Any, b: Any) -> list[Any]:
    """Operands that overlap in host addresses as `a` and `b` do in their storage. They must not be read."""
    if type(a) is not Array or type(b) is not Array or a._storage is not b._storage:
        return [np.empty(0) if type(x) is Array else x for x in (a, b)]
    origin = np.empty(16, np.uint8)
    starts = [
        as_strided(origin, (2, x.itemsize), (x._offset * x.itemsize, 1))[1].view(f"V{x.itemsize}")
        for x in (a, b)
    ]
    return [as_strided(start, x.shape, x.strides) for start, x in zip(starts, (a, b))]


def may_share_memory(a: Any, b: Any, /, max_work: int = 0) -> bool:
    """Whether `a` and `b` are views of one array whose address ranges overlap."""
    first, second = _make_layout_proxies(a, b)
    return np.may_share_memory(first, second, max_work=max_work)


def shares_memory(a: Any, b: Any, /, max_work: int = -1) -> bool:
    """Whether `a` and `b` are views of one array with an element in common."""
    first, second = _make_layout_proxies(a, b)
    return np.shares_memory(first, second, max_work=max_work)
