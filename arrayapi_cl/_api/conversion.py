"""Conversion of host data and of other arrays to arrays, and back."""

from operator import index
from typing import Any

import numpy as np

from .._array import Array, build, dlpack, transfer
from .._array.operands import as_array, get_common_device
from .._core.arguments import check_rank
from .._core.dtypes import DType, as_dtype, demote_unsupported_dtype
from .._runtime import Device, as_device
from .keywords import Order, ensure_order, get_order_strides, resolve_device
from .manipulation import stack

__all__ = [
    "array",
    "asanyarray",
    "asarray",
    "ascontiguousarray",
    "asfortranarray",
    "asnumpy",
    "copy",
    "from_dlpack",
]


def _contains_arrays(obj: Any) -> bool:
    if not isinstance(obj, list | tuple) or not obj:
        return False
    return Array in set(map(type, obj)) or _contains_arrays(obj[0])


def _convert_array(x: Array, dtype: DType | None, device: Device | None) -> Array:
    if dtype is not None and not (x.device.fp64 or dtype is demote_unsupported_dtype(dtype, False)):
        x = transfer.to_device(x, device)
        x.device.check_dtype(dtype)
    return transfer.to_device(x if dtype is None else build.astype(x, dtype), device)


def _convert_host_data(obj: Any, dtype: DType | None, device: Device | None) -> Array:
    if _contains_arrays(obj):
        parts = [_convert_host_data(part, dtype, device) if _contains_arrays(part) else part for part in obj]
        device = device or get_common_device(parts)
        return ensure_order(stack([asarray(part, dtype, device=device) for part in parts]), "C")
    device = as_device(device)
    if dtype is not None:
        device.check_dtype(dtype)
    return transfer.upload(transfer.to_host_array(obj, dtype, device, strict=True), device)


def asarray(
    a: Any,
    dtype: Any = None,
    order: Order = None,
    *,
    device: Device | None = None,
    copy: bool | None = None,
    like: Any = None,
) -> Array:
    """An array from an array, a scalar, nested sequences or a buffer.

    Host data is copied, unless `copy=False` asks to share it.
    """
    dtype, device = None if dtype is None else as_dtype(dtype), resolve_device(device, like)
    if type(a) is Array:
        if a._descriptor.is_scalar:  # an element is a value, so an array of it is a new one
            a = a if copy is False else build.copy(a)
        converted = _convert_array(a, dtype, device)
        if copy and (converted is a or order is not None):
            return build.copy(converted, get_order_strides(a._shape, order, a))
        result = ensure_order(converted, order)
        if copy is False and result is not a:
            raise ValueError("changing the dtype, device or order requires a copy, but copy=False")
        return result
    if copy is False:
        shared = dlpack.wrap_host_memory(np.asarray(a, dtype, order, copy=False), as_device(device))
        if shared is None:
            raise ValueError(f"{as_device(device)} cannot use this memory without a copy, but copy=False")
        return shared
    return ensure_order(_convert_host_data(a, dtype, device), order)


asanyarray = asarray  # `Array` has no subclasses


def array(
    object: Any,
    dtype: Any = None,
    *,
    copy: bool | None = True,
    order: Order = "K",
    subok: bool = False,
    ndmin: int = 0,
    ndmax: int = 0,
    like: Any = None,
    device: Device | None = None,
) -> Array:
    """As `asarray`, but a copy by default, with leading axes of length 1 up to `ndmin` axes."""
    x = asarray(object, dtype, order, device=device, copy=copy, like=like)
    if ndmax and x.ndim > ndmax:
        raise ValueError(f"array: shape={x.shape} has more than ndmax={ndmax} axes")
    check_rank(index(ndmin))
    return x[(None,) * (ndmin - x.ndim) + (...,)] if ndmin > x.ndim else x


def ascontiguousarray(a: Any, dtype: Any = None, *, like: Any = None) -> Array:
    """`a` with at least one axis, contiguous in row-major order. Copies only if needed."""
    return array(a, dtype, copy=None, order="C", ndmin=1, like=like)


def asfortranarray(a: Any, dtype: Any = None, *, like: Any = None) -> Array:
    """`a` with at least one axis, contiguous in column-major order. Copies only if needed."""
    return array(a, dtype, copy=None, order="F", ndmin=1, like=like)


def copy(a: Any, order: Order = "K", subok: bool = False) -> Array:
    """A copy of `a`, in its memory order by default."""
    x = as_array(a)
    return build.copy(x, get_order_strides(x._shape, order, x))


def asnumpy(a: Any, *, order: Order = "C", out: np.ndarray | None = None) -> np.ndarray:
    """A writable NumPy copy of an array, in `out` if given. Other data goes through `numpy.asarray`."""
    host = np.asarray(transfer.download(a) if type(a) is Array else a, order=order)
    if out is None:
        return host
    if (out.shape, out.dtype) != (host.shape, host.dtype):
        raise ValueError(
            f"out must have shape={host.shape} and dtype={host.dtype}, not {out.shape} and {out.dtype}"
        )
    out[...] = host
    return out


def from_dlpack(x: Any, /, *, device: Device | None = None, copy: bool | None = None) -> Array:
    """An array from any DLPack producer, sharing its memory where the device can."""
    if type(x) is Array:
        return asarray(x[...], device=device, copy=copy)
    on_host = tuple(x.__dlpack_device__()) == dlpack.CPU
    host = np.from_dlpack(x) if on_host else np.from_dlpack(x, device="cpu", copy=copy)
    shared = None if copy else dlpack.wrap_host_memory(host, as_device(device))
    if shared is None and copy is False:
        raise BufferError(f"{as_device(device)} cannot use this memory without a copy, but copy=False")
    return asarray(host, device=device) if shared is None else shared
