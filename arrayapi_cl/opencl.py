"""Running your own kernels: the context and queue of a device, and zero-copy exchange with pyopencl."""

from typing import Any

from ._array import Array, build
from ._array.array import make_array
from ._array.operands import as_array
from ._core.descriptor import get_descriptor
from ._core.dtypes import as_dtype
from ._core.layout import repeats_elements
from ._executor import Storage, get_stream
from ._runtime import Device, as_device, default_device, interop, lock

__all__ = ["context", "from_pyopencl", "queue", "to_pyopencl"]


def context(device: Device | None = None) -> Any:
    """The device's `pyopencl.Context`."""
    return as_device(device).context


def queue(device: Device | None = None) -> Any:
    """The device's in-order `pyopencl.CommandQueue`. Kernels put on it need no waiting."""
    return as_device(device).queue.handle


def to_pyopencl(x: Array, /) -> Any:
    """A `pyopencl.array.Array` over the memory of `x`."""
    x = as_array(x)
    stream = get_stream(x.device)
    stream.detach_readers(x._storage, "export")
    with lock:
        buffer = stream.share(x._storage, needs_own_buffer=True)
        x.device.pool.disown(buffer)  # the bare OpenCL buffer may outlive the array
        return interop.export_buffer(x.device, buffer, x.dtype, x.shape, x.strides, x._byte_offset)


def from_pyopencl(array: Any, /) -> Array:
    """An array over the memory of a `pyopencl.array.Array` in one of our contexts."""
    device, buffer = interop.import_buffer(array, default_device())
    dtype = as_dtype(array.dtype)
    device.check_dtype(dtype)
    if not array.dtype.isnative or any(value % dtype.itemsize for value in (array.offset, *array.strides)):
        raise ValueError("the array's elements must be aligned, and in native byte order")
    shape, strides = (
        tuple(map(int, array.shape)),
        tuple(int(stride) // dtype.itemsize for stride in array.strides),
    )
    if buffer is None:
        return build.empty(shape, dtype, device)
    descriptor = get_descriptor(device, dtype, shape, strides, not repeats_elements(shape, strides))
    return make_array(Storage.wrap(buffer, buffer.allocation.capacity), descriptor, int(array.offset))
