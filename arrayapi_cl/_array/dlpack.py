"""Sharing memory with other libraries. NumPy makes and reads the capsules."""

from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds

from .._core.descriptor import get_descriptor
from .._core.dtypes import as_dtype
from .._core.layout import repeats_elements
from .._executor import Storage, get_stream
from .._runtime import Buffer, Device, devices, lock
from . import transfer
from .array import Array, make_array

CPU = (1, 0)
OPENCL = 4


class _Export:
    """Marks a buffer as shared for as long as NumPy holds this description of it."""

    __slots__ = ("__array_interface__", "__del__", "buffer")

    def __init__(self, x: Array, buffer: Buffer) -> None:
        self.buffer = buffer
        buffer.external_references.append(None)
        self.__del__ = buffer.external_references.pop
        self.__array_interface__ = {
            "version": 3,
            "data": (buffer.address + x._byte_offset, not x._writable),
            "typestr": f"|V{x.itemsize}",
            "shape": x._shape,
            "strides": x.strides,
        }


def check_no_stream(stream: Any) -> None:
    if stream is not None:
        raise ValueError(f"stream must be None, because arrayapi_cl has no streams, not {stream!r}")


def get_device(x: Array) -> tuple[int, int]:
    if x.device.shares_host_memory:
        return CPU
    return OPENCL, [device.handle for device in devices()].index(x.device.handle)


def is_host_visible(x: Array) -> bool:
    buffer = x._storage.value and x._storage.value.buffer
    return x.device.shares_host_memory and (not buffer or buffer.memory is not None)


def share_with_numpy(x: Array, error_type: type[Exception]) -> np.ndarray:
    if not is_host_visible(x):
        raise error_type(f"the host cannot see this memory of {x.device} without a copy")
    stream = get_stream(x.device)
    stream.detach_readers(x._storage, "export")
    with lock:
        return np.asarray(_Export(x, stream.share(x._storage))).view(x._dtype)


def export(
    x: Array, max_version: tuple[int, int] | None, dl_device: tuple[int, int] | None, copy: bool | None
) -> Any:
    if (get_device(x) if dl_device is None else tuple(dl_device)) != CPU:
        raise BufferError(f"arrays on {x.device} are exported only to the host: ask for the CPU device")
    must_copy = bool(copy) or (copy is None and not is_host_visible(x))
    host = transfer.download(x) if must_copy else share_with_numpy(x, BufferError)
    # Before version 1, a capsule has no flags: neither for read-only memory nor for a copy.
    has_flags = (max_version or (0, 0))[0] >= 1
    # NumPy sets the flag of a copy only if it makes one itself.
    copies_again = must_copy if has_flags else copy is None and not host.flags.writeable
    return host.__dlpack__(max_version=max_version, copy=copies_again or None)


def wrap_host_memory(host: np.ndarray, device: Device) -> Array | None:
    """An array over the memory of `host`, if the device can work there."""
    dtype, itemsize = as_dtype(host.dtype), host.itemsize
    device.check_dtype(dtype)
    if not host.size:
        return transfer.upload(host, device)
    misaligned = any(value % itemsize for value in (host.ctypes.data, *host.strides))
    cannot_pin = device.is_gpu and not host.flags.writeable  # its pages may be read-only
    if misaligned or cannot_pin or not device.shares_host_memory or not host.dtype.isnative:
        return None
    low, high = byte_bounds(host)
    buffer, start = device.pool.wrap_host_memory(host, low, high)
    strides = tuple(stride // itemsize for stride in host.strides)
    is_writable = host.flags.writeable and not repeats_elements(host.shape, strides)
    descriptor = get_descriptor(device, dtype, host.shape, strides, is_writable)
    return make_array(Storage.wrap(buffer, start + high - low), descriptor, start + host.ctypes.data - low)
