"""Copies between the host and a device."""

from typing import Any

import numpy as np

from .._core.descriptor import get_descriptor
from .._core.dtypes import DType, as_dtype, demote_unsupported_dtype
from .._core.layout import get_dense_strides, sort_axes
from .._executor import get_stream
from .._runtime import Device, as_device
from . import build
from .array import Array, make_array


def to_host_array(obj: Any, dtype: DType | None, device: Device, strict: bool = False) -> np.ndarray:
    """`obj` as a NumPy array of a dtype that `device` has. If `strict`, an array's own dtype is not narrowed."""
    if isinstance(obj, np.ma.MaskedArray) and np.ma.is_masked(obj):
        raise TypeError("arrayapi_cl has no masked arrays: fill the masked values first")
    host = np.asarray(obj, dtype)
    dtype = as_dtype(host.dtype)
    if not (strict and hasattr(obj, "dtype")):
        dtype = demote_unsupported_dtype(dtype, device.fp64)
    device.check_dtype(dtype)
    return host.astype(dtype, copy=False)


def upload(host: np.ndarray, device: Device) -> Array:
    """A copy of `host`, in the same memory order."""
    dtype = as_dtype(host.dtype)
    if host.size == 1:
        return build.full(host.shape, host.reshape(-1)[0], dtype, device)
    build.check_fits(host.shape, dtype, device)
    strides = get_dense_strides(host.shape, host.strides)
    in_memory_order = host.transpose(sort_axes(strides))
    storage = get_stream(device).upload(np.ascontiguousarray(in_memory_order).reshape(-1).view(np.uint8))
    return make_array(storage, get_descriptor(device, dtype, host.shape, strides))


def download(x: Array) -> np.ndarray:
    """A NumPy copy of `x`."""
    descriptor = x._descriptor
    if not descriptor.size:
        return np.empty(descriptor.shape, descriptor.dtype)
    if not descriptor.is_dense or (descriptor.nbytes < x._storage.nbytes and x._storage.is_lazy):
        x = build.copy(x)
        descriptor = x._descriptor
    memory = get_stream(descriptor.device).read(x._storage, x._byte_offset, descriptor.nbytes)
    if len(descriptor.shape) < 2:
        return np.ndarray(descriptor.shape, descriptor.dtype, memory)
    strides = [
        stride * descriptor.itemsize for stride in get_dense_strides(descriptor.shape, descriptor.strides)
    ]
    return np.ndarray(descriptor.shape, descriptor.dtype, memory, 0, strides)


def to_device(x: Array, device: Device | None) -> Array:
    if device is None or as_device(device) is x.device:
        return x
    device.check_dtype(x._dtype)
    return upload(download(x), device)
