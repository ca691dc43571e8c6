"""Coordinate grids and sequences, and the objects that build arrays from slice notation."""

import math
from collections.abc import Callable, Sequence
from operator import index
from typing import Any

import numpy as np
from numpy import index_exp, s_

from .._array import Array, build
from .._array.elementwise import select
from .._array.operands import as_array, as_arrays, get_common_device, promote_operands
from .._core.arguments import as_shape
from .._core.dtypes import (
    PYTHON_SCALARS,
    DType,
    as_dtype,
    bool_,
    demote_unsupported_dtype,
    float64,
    get_real_dtype,
    int64,
    promote,
)
from .._core.layout import Shape, replace_axis
from .._runtime import Device, as_device, default_device
from . import elementwise, statistical
from .creation import arange, iota, linspace
from .joining import prepend_axes
from .keywords import resolve_device
from .manipulation import concat, moveaxis, stack
from .searching import nonzero

__all__ = ["c_", "fromfunction", "geomspace", "index_exp", "indices", "ix_", "mgrid", "ogrid", "r_", "s_"]


def _resolve_dtype(dtype: Any, device: Device) -> DType:
    """Python's `float` and `complex` mean the widest dtype of their kind that `device` has."""
    resolved = as_dtype(dtype)
    return demote_unsupported_dtype(resolved, device.fp64) if dtype is float or dtype is complex else resolved


def _make_coordinates(shape: Shape, dtype: Any, sparse: bool, device: Device) -> list[Array]:
    ones, dtype = (1,) * len(shape), _resolve_dtype(dtype, device)
    return [
        iota(replace_axis(ones, axis, extent) if sparse else shape, axis, dtype=dtype, device=device)
        for axis, extent in enumerate(shape)
    ]


def indices(dimensions: Sequence[int], dtype: Any = int, sparse: bool = False) -> Any:
    """The index along each axis of a grid: one stacked array, or a tuple of broadcastable arrays if `sparse`."""
    coordinates = _make_coordinates(as_shape(dimensions), dtype, sparse, default_device())
    if sparse:
        return tuple(coordinates)
    return stack(coordinates) if coordinates else arange(0, dtype=dtype)


def fromfunction(
    function: Callable[..., Any], shape: Sequence[int], *, dtype: Any = float, like: Any = None, **kwargs: Any
) -> Any:
    """The result of one call of `function`, with the index array of each axis as its arguments."""
    return function(
        *_make_coordinates(as_shape(shape), dtype, False, as_device(resolve_device(None, like))), **kwargs
    )


def ix_(*args: Any) -> tuple[Array, ...]:
    """Index vectors or masks, reshaped so that together they select their Cartesian product."""
    results = []
    for axis, (argument, x) in enumerate(zip(args, as_arrays(*args))):
        if x.ndim != 1:
            raise ValueError(f"ix_: argument {axis} must be a vector, not shape={x.shape}")
        if x.dtype is bool_:
            (x,) = nonzero(x)
        elif not x.size and not hasattr(argument, "dtype"):
            x = build.astype(x, int64)
        results.append(build.reshape(x, replace_axis((1,) * len(args), axis, x.size)))
    return tuple(results)


def _read_slice(key: slice) -> tuple[Any, Any, Any, int | None]:
    """Start, stop and step on the host, and the point count if the step is imaginary."""
    if not isinstance(key, slice):
        raise TypeError(f"a grid index must be a slice, not {type(key).__name__}")
    start, stop, step = (
        np.asarray(value)[()] if type(value) is Array else value for value in (key.start, key.stop, key.step)
    )
    start, step = 0 if start is None else start, 1 if step is None else step
    if np.iscomplexobj(step):
        return start, stop, abs(step), int(abs(step))
    return start, stop, step, None


class Grid:
    """Indexing with slices gives their coordinates. A step of `5j` means 5 points, with the stop included."""

    def __init__(self, sparse: bool) -> None:
        self.sparse = sparse

    def __getitem__(self, key: slice | tuple[slice, ...]) -> Any:
        if isinstance(key, slice) and not np.iscomplexobj(key.step):
            return arange(*_read_slice(key)[:3])
        ranges = [_read_slice(item) for item in (key if isinstance(key, tuple) else (key,))]
        device = default_device()
        dtype = as_dtype(np.result_type(0, *(value for item in ranges for value in item[:3])))
        dtype = demote_unsupported_dtype(dtype, device.fp64)
        shape = as_shape(
            [
                math.ceil((stop - start) / step) if count is None else count
                for start, stop, step, count in ranges
            ]
        )
        grids = []
        for x, (start, stop, step, count) in zip(
            _make_coordinates(shape, dtype, self.sparse, device), ranges
        ):
            spacing = step if count is None else (stop - start) / max(count - 1, 1)
            grids.append(build.astype(x * spacing + start, dtype))
        if isinstance(key, slice):
            return grids[0]
        return tuple(grids) if self.sparse else stack(grids)


class Concatenator:
    """Indexing concatenates arrays, scalars and slices.

    A leading string "axis,ndmin,start_axis" sets the concatenation axis, the minimum number of axes, and the
    axis at which the axes of an operand with fewer begin.
    """

    def __init__(self, axis: int, ndmin: int, start_axis: int) -> None:
        self.defaults = axis, ndmin, start_axis

    def _parse_directive(self, directive: str) -> tuple[int, ...]:
        fields = [field.strip() for field in directive.split(",")]
        if len(fields) > 3 or not all(field.removeprefix("-").isdecimal() for field in fields):
            raise ValueError(f"the directive must be 1 to 3 comma-separated integers, not {directive!r}")
        return (*map(int, fields), *self.defaults[len(fields) :])

    def __getitem__(self, key: Any) -> Array:
        items = list(key) if isinstance(key, tuple) else [key]
        has_directive = bool(items) and isinstance(items[0], str)
        axis, ndmin, start_axis = self._parse_directive(items.pop(0)) if has_directive else self.defaults
        if not items or any(isinstance(item, str) for item in items):
            raise ValueError(
                "the index must contain at least one operand, and a string only as its first item"
            )
        device = get_common_device(items)
        operands = [_expand_slice(item, device) if isinstance(item, slice) else item for item in items]
        arrays = []
        for x in promote_operands(*operands):
            missing_count = max(ndmin - x.ndim, 0)
            expanded = prepend_axes(x, ndmin)
            if missing_count and x.ndim:
                start = start_axis + (missing_count + 1) * (start_axis < 0)
                expanded = moveaxis(expanded, range(missing_count, ndmin), range(start, start + x.ndim))
            arrays.append(expanded)
        return concat(arrays, axis=axis)


def _expand_slice(key: slice, device: Device) -> Array:
    start, stop, step, count = _read_slice(key)
    if count is None:
        return arange(start, stop, step, device=device)
    return linspace(start, stop, count, device=device)


mgrid, ogrid = Grid(sparse=False), Grid(sparse=True)
r_, c_ = Concatenator(0, 1, -1), Concatenator(-1, 2, 0)


def geomspace(
    start: Any, stop: Any, num: int = 50, endpoint: bool = True, dtype: Any = None, axis: int = 0
) -> Array:
    """`num` values from `start` to `stop` with a constant ratio."""
    for name, bound in (("start", start), ("stop", stop)):
        if bound == 0 if type(bound) in PYTHON_SCALARS else statistical.any(as_array(bound) == 0):
            raise ValueError(f"geomspace: {name} must not contain zero")
    first, last = as_arrays(start, stop)
    device, (count,) = first.device, as_shape(index(num))
    requested = float64 if dtype is None else as_dtype(dtype)
    exact = demote_unsupported_dtype(promote(first.dtype, last.dtype, requested, float), device.fp64)
    first, last = build.astype(first, exact), build.astype(last, exact)
    sign = elementwise.sign(first)
    low, high = elementwise.log10(first / sign), elementwise.log10(last / sign)
    steps = iota((count, *[1] * max(first.ndim, last.ndim)), device=device)
    increment = (high - low) / max(count - bool(endpoint), 1)
    values = 10.0 ** (build.astype(steps, get_real_dtype(exact)) * increment + low) * sign
    values = select(steps == 0, first, select(steps == (count - 1 if endpoint else -1), last, values))
    return build.astype(moveaxis(values, 0, axis), exact if dtype is None else _resolve_dtype(dtype, device))
