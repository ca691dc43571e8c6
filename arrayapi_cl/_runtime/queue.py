"""Launching kernels, in order, without letting the host run far ahead."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from struct import Struct
from typing import TYPE_CHECKING, Any, NamedTuple

import pyopencl as cl

from . import profiling
from .compiler import Kernel
from .locks import lock
from .memory import ALLOCATION_ERRORS, Buffer
from .staging import StagingArea

if TYPE_CHECKING:
    from .devices import Device

RING_BYTES = 2**21
# The host waits for one window of launches when the next is full, so that Ctrl-C and exit are prompt.
WINDOW_LAUNCHES = 128
WINDOW_BYTES_PER_COMPUTE_UNIT = 2**24

_pack_range = Struct("2q").pack


def _set_buffers(kernel_handle: Any, handles: Sequence[Any]) -> None:
    kernel_handle._set_arg_multi(tuple(chain.from_iterable(enumerate(handles))))


class Command(NamedTuple):
    """A launch. If `is_staged`, the kernel gets `arguments` as a buffer and a range of its 8-byte words."""

    kernel: Kernel
    group_count: int
    handles: Sequence[Any]
    arguments: bytes
    is_staged: bool
    byte_count: int  # that it reads and writes
    reason: str
    inline_bytes: int = 0  # follow the range. They replace the buffer for one work-group, if `arguments` fit.


class CommandQueue:
    """`commands` have taken effect as far as arrays can tell, so an interrupt leaves them for the next `drain`."""

    def __init__(self, device: Device) -> None:
        self.device = device
        self.handle = cl.CommandQueue(device.context)
        self.commands: list[Command] = []
        self.ring_offset = 0
        self.staged_handles: Any = (
            None  # of the latest staged command, if they are a tuple that may come again
        )
        self.uploads: list[Any] = []  # events that keep host memory alive
        self.window_event: Any = None
        self.window_fill = 0.0
        self.window_bytes = WINDOW_BYTES_PER_COMPUTE_UNIT * device.compute_unit_count

    @cached_property
    def ring(self) -> Buffer:
        return self.device.pool.create_buffer(RING_BYTES)

    @cached_property
    def staging(self) -> StagingArea:
        return StagingArea(self.handle)

    @cached_property
    def profiling_handle(self) -> Any:
        return cl.CommandQueue(self.device.context, properties=cl.command_queue_properties.PROFILING_ENABLE)

    def check_grid(self, group_count: int) -> None:
        if (size := group_count * self.device.work_group_size) > self.device.max_global_size:
            raise MemoryError(
                f"{self.device} runs at most {self.device.max_global_size} work-items, not {size}"
            )

    def run(self, command: Command) -> None:
        """Launch `command` now or never."""
        self.check_grid(command.group_count)
        with lock:
            try:
                self.commands.append(command)
                self.drain()
            finally:
                if self.commands and self.commands[-1] is command:
                    del self.commands[-1]

    def copy(self, target: Buffer, source: Buffer, nbytes: int) -> None:
        self.drain()
        if nbytes:
            cl._cl._enqueue_copy_buffer(
                self.handle, source.handle, target.handle, nbytes, source.offset, target.offset
            )

    def finish(self) -> None:
        with lock:
            if self.commands:
                self.drain()
            self._wait()

    def _wait(self) -> None:
        self.handle.finish()
        self.ring_offset, self.window_fill, self.window_event = 0, 0, None
        self.uploads.clear()

    def drain(self) -> None:
        """Enqueue `commands`. If the driver runs out of memory, the rest stay for a later attempt."""
        while self.commands:
            try:
                self._enqueue_first()
            except ALLOCATION_ERRORS as error:
                self._wait()
                if not self.device.pool.release_unreferenced(self.commands):
                    raise MemoryError(f"{self.device} has too little memory to launch a kernel") from error
        if self.device.is_gpu:
            self.handle.flush()

    def _enqueue_first(self) -> None:
        commands = self.commands
        kernel, group_count, handles, arguments, is_staged, byte_count, reason, inline_bytes = command = (
            commands[0]
        )
        handle, size = kernel.handle, kernel.work_group_size
        if not is_staged:
            _set_buffers(handle, handles)
        else:
            if group_count == 1 and len(arguments) <= inline_bytes:
                arguments = _pack_range(-1, len(arguments) >> 3) + arguments.ljust(inline_bytes, b"\0")
            else:
                arguments = self._stage(arguments) + bytes(inline_bytes)
            if handles is not self.staged_handles:  # the tape's are many, and seldom change
                self.staged_handles = None
                _set_buffers(handle, (*handles, self.ring.handle))
                self.staged_handles = handles if type(handles) is tuple else None
        handle._set_arg_buf(len(handles) + is_staged, arguments)
        queue = self.handle
        if profiling.active:
            queue.finish()
            queue = self.profiling_handle
        try:
            del commands[0]  # Python checks for signals only after the next call
            event = cl.enqueue_nd_range_kernel(queue, handle, (group_count * size,), (size,))
        except cl.Error:
            commands.insert(0, command)
            raise
        finally:
            if queue is not self.handle:
                queue.finish()
        if queue is not self.handle:
            seconds = (event.profile.end - event.profile.start) * self.device.nanoseconds_per_tick * 1e-9
            profiling.count_launch(kernel.source, kernel.tier, seconds, byte_count, reason)
        self.window_fill += 1 / WINDOW_LAUNCHES + byte_count / self.window_bytes
        if self.window_fill >= 1:
            previous, self.window_event, self.window_fill = self.window_event, event, 0
            if previous is not None:
                previous.wait()

    def _stage(self, data: bytes) -> bytes:
        if self.ring_offset + len(data) > RING_BYTES:
            self._wait()
        start, ring = self.ring_offset, self.ring
        end = self.ring_offset = start + len(data)
        if ring.memory is not None:
            ring.memory[start:end] = data
        else:
            self.uploads.append(
                cl._cl._enqueue_write_buffer(self.handle, ring.handle, data, start, None, False)
            )
        return _pack_range(start >> 3, end >> 3)
