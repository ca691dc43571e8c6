"""Creation functions. All but `empty` are lazy."""

import math
from collections.abc import Sequence
from operator import index
from typing import Any, Literal

import numpy as np

from .._array import Array, build
from .._array.elementwise import apply, select
from .._array.operands import as_array, as_arrays, classify_operands, get_common_device
from .._core.arguments import Ints, as_axis, as_shape, check_choice
from .._core.dtypes import (
    PYTHON_SCALARS,
    DType,
    as_dtype,
    demote_unsupported_dtype,
    float64,
    get_compute_dtype,
    get_floating_dtype,
    get_index_dtype,
    get_kind,
    get_real_dtype,
    int64,
    promote,
)
from .._core.layout import Shape, Strides, get_row_major_strides, replace_axis
from .._ops import elementwise as ops
from .._ops.op import Op
from .._runtime import Device, as_device
from .conversion import asarray
from .keywords import Order, ensure_order, get_order_strides, resolve_device, resolve_order
from .manipulation import broadcast_arrays, expand_dims, moveaxis

__all__ = [
    "arange", "empty", "empty_like", "eye", "full", "full_like", "iota", "linspace", "logspace", "meshgrid",
    "ones", "ones_like", "tri", "zeros", "zeros_like",
]  # fmt: skip


def _resolve_target(
    shape: Shape, dtype: Any, device: Device | None, default: DType = float64
) -> tuple[DType, Device]:
    device = as_device(device)
    dtype = demote_unsupported_dtype(default, device.fp64) if dtype is None else as_dtype(dtype)
    build.check_fits(shape, dtype, device)
    return dtype, device


def _as_python_scalar(value: Any) -> Any:
    if type(value) in PYTHON_SCALARS:
        return value
    host = np.asarray(value)
    as_dtype(host.dtype)  # rejects strings and dates
    return host.item()


def empty(
    shape: Ints, dtype: Any = None, order: Order = "C", *, device: Device | None = None, like: Any = None
) -> Array:
    """An array of arbitrary values."""
    shape = as_shape(shape)
    dtype, device = _resolve_target(shape, dtype, resolve_device(device, like))
    return build.empty(shape, dtype, device, get_order_strides(shape, order))


def _fill(shape: Shape, strides: Strides, value: Any, dtype: Any, device: Device | None) -> Array:
    if type(value) in PYTHON_SCALARS:
        is_unsigned = dtype is None and type(value) is int and value >= 2**63
        dtype, device = _resolve_target(
            shape, dtype, device, as_dtype("uint64" if is_unsigned else type(value))
        )
        return build.full(shape, value, dtype, device, strides)
    values = asarray(value, dtype, device=device)
    build.check_fits(shape, values.dtype, values.device)
    return build.copy(build.broadcast(values, shape), strides)


def full(
    shape: Ints,
    fill_value: Any,
    dtype: Any = None,
    order: Order = "C",
    *,
    device: Device | None = None,
    like: Any = None,
) -> Array:
    """An array with `fill_value` everywhere."""
    shape = as_shape(shape)
    return _fill(shape, get_order_strides(shape, order), fill_value, dtype, resolve_device(device, like))


def zeros(
    shape: Ints, dtype: Any = None, order: Order = "C", *, device: Device | None = None, like: Any = None
) -> Array:
    """An array of zeros."""
    return full(shape, 0.0, dtype, order, device=device, like=like)


def ones(
    shape: Ints, dtype: Any = None, order: Order = "C", *, device: Device | None = None, like: Any = None
) -> Array:
    """An array of ones."""
    return full(shape, 1.0, dtype, order, device=device, like=like)


def empty_like(
    prototype: Any,
    dtype: Any = None,
    order: Order = "K",
    subok: bool = True,
    shape: Ints | None = None,
    *,
    device: Device | None = None,
) -> Array:
    """Arbitrary values, by default with the shape, dtype and memory order of `prototype`."""
    x = as_array(prototype)
    shape = x.shape if shape is None else as_shape(shape)
    dtype, device = _resolve_target(shape, x.dtype if dtype is None else dtype, device or x.device)
    return build.empty(shape, dtype, device, get_order_strides(shape, order, x))


def full_like(
    a: Any,
    fill_value: Any,
    dtype: Any = None,
    order: Order = "K",
    subok: bool = True,
    shape: Ints | None = None,
    *,
    device: Device | None = None,
) -> Array:
    """`fill_value` everywhere, by default with the shape, dtype and memory order of `a`."""
    x = as_array(a)
    shape, dtype = x.shape if shape is None else as_shape(shape), x.dtype if dtype is None else dtype
    return _fill(shape, get_order_strides(shape, order, x), fill_value, dtype, device or x.device)


def zeros_like(
    a: Any,
    dtype: Any = None,
    order: Order = "K",
    subok: bool = True,
    shape: Ints | None = None,
    *,
    device: Device | None = None,
) -> Array:
    """Zeros, by default with the shape, dtype and memory order of `a`."""
    return full_like(a, 0, dtype, order, subok, shape, device=device)


def ones_like(
    a: Any,
    dtype: Any = None,
    order: Order = "K",
    subok: bool = True,
    shape: Ints | None = None,
    *,
    device: Device | None = None,
) -> Array:
    """Ones, by default with the shape, dtype and memory order of `a`."""
    return full_like(a, 1, dtype, order, subok, shape, device=device)


def _compare_diagonals(
    comparison: Op, rows: int, columns: int | None, k: int, dtype: Any, device: Device | None
) -> Array:
    """A matrix of `comparison(column - row, k)`."""
    rows, columns = shape = as_shape((rows, rows if columns is None else columns))
    dtype, device = _resolve_target(shape, dtype, device)
    diagonals = build.make_coordinates(shape, (-1, 1), get_index_dtype(rows + columns + 64), device)
    return build.astype(apply(comparison, diagonals, max(-rows, min(index(k), columns))), dtype)


def eye(
    N: int,
    M: int | None = None,
    k: int = 0,
    dtype: Any = None,
    order: Order = "C",
    *,
    device: Device | None = None,
    like: Any = None,
) -> Array:
    """An `N` by `M` matrix with ones on diagonal `k` and zeros elsewhere."""
    return ensure_order(
        _compare_diagonals(ops.equal, N, M, k, dtype, resolve_device(device, like)), resolve_order(order, "C")
    )


def tri(
    N: int,
    M: int | None = None,
    k: int = 0,
    dtype: Any = None,
    *,
    device: Device | None = None,
    like: Any = None,
) -> Array:
    """An `N` by `M` matrix with ones on and below diagonal `k`, and zeros above it."""
    return _compare_diagonals(ops.less_equal, N, M, k, dtype, resolve_device(device, like))


def iota(shape: Ints, axis: int = 0, *, dtype: Any = None, device: Device | None = None) -> Array:
    """An array in which each element is its own index along `axis`.

    >>> print(xp.iota((2, 3), axis=1))
    [[0 1 2]
     [0 1 2]]
    """
    shape = as_shape(shape)
    dtype, device = _resolve_target(shape, dtype, device, int64)
    strides = replace_axis((0,) * len(shape), as_axis(axis, len(shape)), 1)
    return build.astype(build.make_coordinates(shape, strides, int64, device), dtype)


def _make_indices(count: int, device: Device) -> Array:
    return build.make_coordinates((count,), (1,), get_index_dtype(count + 64), device)


def arange(
    start: Any = None,
    stop: Any = None,
    step: Any = 1,
    dtype: Any = None,
    *,
    device: Device | None = None,
    like: Any = None,
) -> Array:
    """Values from `start` up to but excluding `stop`, `step` apart."""
    device = resolve_device(device, like) or get_common_device((start, stop, step))
    start, stop = (None, start) if stop is None else (start, stop)
    if stop is None:
        raise TypeError("arange requires stop")
    start, stop, step = map(
        _as_python_scalar, (0 if start is None else start, stop, 1 if step is None else step)
    )
    if step == 0:
        raise ZeroDivisionError("arange requires a nonzero step")
    is_integral = all(isinstance(value, int) for value in (start, stop, step))
    length = -((start - stop) // step) if is_integral else (stop - start) / step
    if not is_integral and not math.isfinite(length):
        raise ValueError(f"arange({start}, {stop}, {step}) has no finite length")
    count = max(math.ceil(length), int(length == 0 and start != stop and (stop > start) == (step > 0)))
    dtype, device = _resolve_target((count,), dtype, device, int64 if is_integral else float64)
    if get_kind(dtype) in "fc":
        ramp = build.astype(_make_indices(count, device), demote_unsupported_dtype(float64, device.fp64))
        # NumPy takes the step from the first two values, as they are rounded.
        step = float(start + step) - float(start) if dtype is float64 and count > 1 else step
        return build.astype(ramp * float(step) + float(start), dtype)
    first, step = int(start), int(start + step) - int(start)
    if count:
        dtype.type(first)  # refuses a start outside the dtype
    wrapped = ((value + 2**63) % 2**64 - 2**63 for value in (step, first))
    return build.astype(
        build.make_coordinates((count,), (1,), int64, device) * next(wrapped) + next(wrapped), dtype
    )


def _interpolate_scalars(
    start: Any, stop: Any, ramp: Array, gaps: int, dtype: DType
) -> tuple[Array, Any, Any]:
    """The values, the last value and the step of `linspace`. The step is a kernel argument."""
    first, last = dtype.type(start), dtype.type(stop)
    with np.errstate(all="ignore"):
        step = dtype.type(0) if first == last else (last - first) / gaps
        if np.isinf(step):  # the difference may have overflowed
            return (ramp * ((last / 2 - first / 2) / gaps) + first / 2) * 2, last, step
        return ramp * step + first, last, step


def linspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: Any = None,
    axis: int = 0,
    *,
    device: Device | None = None,
) -> Any:
    """`num` evenly spaced values from `start` to `stop`, along a new `axis`; with `retstep`, also their step."""
    device, (num,) = as_device(device or get_common_device((start, stop))), as_shape(index(num))
    promoted = demote_unsupported_dtype(promote(*classify_operands((start, stop))[2]), device.fp64)
    default = get_floating_dtype(promoted, device.fp64)
    wide, (dtype, _) = get_compute_dtype(default), _resolve_target((num,), dtype, device, default)
    indices, gaps = _make_indices(num, device), max(num - bool(endpoint), 1)
    if np.isscalar(start) and np.isscalar(stop):
        values, last, step = _interpolate_scalars(
            start, stop, build.astype(indices, get_real_dtype(wide)), gaps, wide
        )
    else:
        first, last = broadcast_arrays(
            asarray(start, wide, device=device), asarray(stop, wide, device=device)
        )
        indices = build.reshape(indices, (num,) + (1,) * first.ndim)
        step = select(first == last, 0, (last - first) / gaps)
        values = build.astype(indices, get_real_dtype(wide)) * step + first
    values = select(indices == (gaps if endpoint and num > 1 else -1), last, values)
    values = build.astype(apply(ops.floor, values) if get_kind(dtype) in "iu" else values, dtype)
    values = values if axis == 0 else moveaxis(values, 0, axis)
    return (values, asarray(step, device=device) if num > bool(endpoint) else math.nan) if retstep else values


def logspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    base: Any = 10.0,
    dtype: Any = None,
    axis: int = 0,
    *,
    device: Device | None = None,
) -> Array:
    """`base` to the powers that `linspace` gives."""
    if not np.isscalar(base):
        start, stop, base = broadcast_arrays(start, stop, asarray(base, device=device))
        base = expand_dims(base, axis)
    return asarray(
        apply(ops.pow, base, linspace(start, stop, num, endpoint, axis=axis, device=device)), dtype
    )


def meshgrid(
    *arrays: Any, copy: bool = True, sparse: bool = False, indexing: Literal["xy", "ij"] = "xy"
) -> tuple[Array, ...]:
    """Coordinate grids from coordinate vectors. A `sparse` grid has length 1 on every axis but its own."""
    check_choice("indexing", indexing, ("xy", "ij"))
    vectors = [build.reshape(x, (x.size,)) for x in as_arrays(*arrays)]
    axes: Sequence[int] = range(len(vectors))
    if indexing == "xy" and len(vectors) > 1:
        axes = [1, 0, *axes[2:]]
    unit_shape = as_shape((1,) * len(vectors))
    grids = tuple(build.reshape(x, replace_axis(unit_shape, axis, x.size)) for x, axis in zip(vectors, axes))
    grids = grids if sparse else broadcast_arrays(*grids)
    return tuple(build.copy(x, get_row_major_strides(x.shape)) for x in grids) if copy else grids
