"""Buffers as `pyopencl.array.Array`, and the reverse."""

from functools import partial
from typing import Any

import pyopencl as cl
lazy import pyopencl.array as cl_array

from .._core.dtypes import DType
from .._core.layout import Shape, Strides
from .devices import Device, devices
from .memory import Allocation, Buffer


def _allocate(context: Any, owner: Buffer, nbytes: int) -> Any:
    return cl.Buffer(context, cl.mem_flags.READ_WRITE, nbytes)


def export_buffer(
    device: Device, buffer: Buffer, dtype: DType, shape: Shape, strides: Strides, offset: int
) -> Any:
    """`strides` and `offset` count bytes."""
    # pyopencl hands an array's allocator on to its views, so this holds `buffer` while any of them lives.
    allocator = partial(_allocate, device.context, buffer)
    return cl_array.Array(
        device.queue.handle,
        shape,
        dtype,
        allocator=allocator,
        data=buffer.handle,
        offset=offset,
        strides=strides,
    )


def import_buffer(array: Any, preferred: Device) -> tuple[Device, Buffer | None]:
    """The device of `array`, and its buffer unless it is empty."""
    if not isinstance(array, cl_array.Array):
        raise TypeError(f"expected a pyopencl.array.Array, not {type(array).__name__}")
    device = next(
        (each for each in (preferred, *devices()) if vars(each).get("context") == array.context), None
    )
    if device is None:
        raise ValueError("the array is in another OpenCL context: make it with arrayapi_cl.opencl.queue()")
    if array.base_data is None:
        return device, None
    array.finish()
    buffer = Buffer(Allocation(array.base_data, None, array.base_data.size))
    buffer.external_references.append(array)
    buffer.is_padded = False
    return device, buffer
