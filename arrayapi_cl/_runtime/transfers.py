"""Copies between the host and a buffer. Callers hold the lock."""

import numpy as np
import pyopencl as cl

from . import profiling
from .devices import Device
from .memory import Buffer, Bytes

MAX_SMALL_TRANSFER = 2**18  # bytes that the host copies in less time than a command takes


def _is_across_bus(device: Device) -> bool:
    """An integrated GPU's driver copies directly, so staging would only add a copy."""
    return not (device.shares_host_memory or (device.is_gpu and device.handle.host_unified_memory))


def write_buffer(device: Device, buffer: Buffer, source: Bytes) -> None:
    profiling.count_upload(source.nbytes)
    queue, is_small = device.queue, source.nbytes <= MAX_SMALL_TRANSFER
    if buffer.memory is not None and is_small:
        queue.finish()
        buffer.memory[buffer.offset : buffer.offset + source.nbytes] = source.data
        return
    queue.drain()
    if is_small or _is_across_bus(device):
        queue.staging.upload(buffer.handle, buffer.offset, source)
    else:
        cl._cl._enqueue_write_buffer(queue.handle, buffer.handle, source, buffer.offset)


def read_buffer(device: Device, buffer: Buffer, start: int, nbytes: int) -> Bytes | bytearray:
    profiling.count_download(nbytes)
    queue, is_small = device.queue, nbytes <= MAX_SMALL_TRANSFER
    start += buffer.offset
    if buffer.memory is not None and is_small:
        queue.finish()
        return bytearray(buffer.memory[start : start + nbytes])
    target = np.empty(nbytes, np.uint8)
    queue.drain()
    if not is_small and _is_across_bus(device):
        queue.staging.download(buffer.handle, start, target)
    else:
        cl._cl._enqueue_read_buffer(queue.handle, buffer.handle, target, start)
    return target
