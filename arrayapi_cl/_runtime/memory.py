"""Device memory: a pool of buffers."""

import ctypes
from collections.abc import Callable, Iterable
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np
import pyopencl as cl

from .._core.layout import round_up

if TYPE_CHECKING:
    from .devices import Device

PADDING = 256  # lets a kernel load a whole vector at the end of an array
PAGE = 4096
CACHE_LINE = 64  # Intel's GPU driver copies host memory whose size is not a multiple of this
MAX_IDLE_HOST_BYTES = 2**31

ALLOCATION_ERRORS = (MemoryError, cl.MemoryError)

type Bytes = np.ndarray[Any, np.dtype[np.uint8]]


def _allocate_host_memory(nbytes: int) -> Bytes:
    """NumPy asks for huge pages, which fault in several times faster than a runtime's own."""
    nbytes = round_up(nbytes, CACHE_LINE)
    host = np.empty(nbytes + PAGE, np.uint8)
    return host[(start := -host.ctypes.data % PAGE) : start + nbytes]


def probe_host_coherence(handle: Any) -> bool:
    """Whether the device and the host see each other's writes to wrapped memory. OpenCL lets a driver keep a copy."""
    context = cl.Context([handle])
    queue, host = cl.CommandQueue(context), _allocate_host_memory(2 * PAGE)
    buffer = cl.Buffer(context, cl.mem_flags.READ_WRITE | cl.mem_flags.USE_HOST_PTR, hostbuf=host)
    for value in (1, 2):  # a driver may make its copy at the first use
        host[:PAGE], host[PAGE:] = value, 0
        cl.enqueue_copy(queue, buffer, buffer, byte_count=PAGE, dst_offset=PAGE)
        queue.finish()
        if (host != value).any():
            return False
    return True


class Allocation:
    """An OpenCL buffer, and the host memory under it on a device that shares that."""

    __slots__ = ("capacity", "handle", "host", "memory", "release_time")
    release_time: int

    def __init__(self, handle: Any, host: Bytes | None, capacity: int) -> None:
        self.handle = handle
        self.host = host
        self.memory = None if host is None else host.data
        self.capacity = capacity


class Buffer:
    """Bytes of an allocation.

    `__del__` is a slot for a built-in callable that hands them back. Python code in a finaliser would swallow Ctrl-C.
    """

    __slots__ = ("__del__", "allocation", "external_references", "handle", "is_padded", "memory", "offset")

    def __init__(self, allocation: Allocation, offset: int = 0, release: Callable[[], object] = int) -> None:
        self.__del__ = release
        self.allocation = allocation
        self.handle = allocation.handle
        self.memory = allocation.memory
        self.offset = offset
        self.is_padded = True
        self.external_references: list[Any] = []  # one for each way in which another library can reach it

    @property
    def address(self) -> int:
        """Where the host sees the memory, on a device that shares it."""
        host = self.allocation.host
        assert host is not None
        return host.ctypes.data + self.offset


class Pool:
    """Recycles buffers, because the page faults of a new one cost ten times a copy. Callers hold the lock."""

    def __init__(self, device: Device) -> None:
        self.device = device
        self.max_idle_bytes = min(MAX_IDLE_HOST_BYTES, device.memory // 4)
        if not device.shares_host_memory:
            self.max_idle_bytes = device.memory // 4
        self.released: list[Allocation] = []  # filled by finalisers
        self.idle: dict[int, list[Allocation]] = {}  # by capacity, the least recently used first
        self.owned: set[Allocation] = set()  # so that no interrupt frees memory under a queued command
        self.idle_bytes = 0
        self.used_bytes = self.peak_bytes = 0
        self.clock = count()
        self.before_release: Callable[[], object] = int  # launches whatever may still name an idle buffer

    def allocate(self, nbytes: int) -> Buffer:
        padded = nbytes + PADDING
        capacity = round_up(padded, max(PADDING, 1 << padded.bit_length() >> 4))
        if capacity > self.device.largest_buffer:
            capacity = padded
            if capacity > self.device.largest_buffer:
                raise MemoryError(
                    f"cannot allocate {nbytes} bytes: "
                    f"a buffer on {self.device} holds at most {self.device.largest_buffer}"
                )
        if self.released:
            self.collect()
        if candidates := self.idle.get(capacity):
            allocation = candidates.pop()
            self.idle_bytes -= capacity
        else:
            allocation = self._create_or_release(capacity)
            self.owned.add(allocation)
        self.used_bytes += capacity
        self.peak_bytes = max(self.peak_bytes, self.used_bytes)
        if self.idle_bytes > self.max_idle_bytes:
            # A program of very large arrays keeps more, as far as that does not raise its peak.
            spare_bytes = min(self.used_bytes, self.peak_bytes - self.used_bytes + self.max_idle_bytes)
            self.release(max(self.max_idle_bytes, spare_bytes))
        return Buffer(allocation, 0, partial(self.released.append, allocation))

    def create_buffer(self, nbytes: int) -> Buffer:
        """Memory that lives as long as the device, and never joins the pool."""
        return Buffer(self._create(nbytes))

    def wrap_host_memory(self, owner: np.ndarray, start: int, stop: int) -> tuple[Buffer, int]:
        """A buffer over the host addresses from `start` to `stop`, and the byte at which they begin in it."""
        first = start - start % PAGE  # runtimes copy memory that is not aligned
        nbytes = round_up(stop - first, CACHE_LINE if self.device.is_gpu else 1)
        host = np.ctypeslib.as_array((ctypes.c_uint8 * nbytes).from_address(first))
        buffer = Buffer(self._wrap(host, nbytes))
        buffer.external_references.append(owner)
        buffer.is_padded = False
        return buffer, start - first

    def disown(self, buffer: Buffer) -> None:
        """Never reuse the allocation of `buffer`, because another library has its handle."""
        if buffer.allocation in self.owned:
            self.owned.remove(buffer.allocation)
            self.used_bytes -= buffer.allocation.capacity
            # That library's kernels may be queued on the host memory under it.
            buffer.__del__ = partial(self.device.queue.uploads.append, buffer.allocation)
        buffer.external_references.append(None)

    def collect(self) -> None:
        """Make the released allocations idle."""
        while self.released:
            allocation = self.released.pop()
            allocation.release_time = next(self.clock)
            self.idle.setdefault(allocation.capacity, []).append(allocation)
            self.idle_bytes += allocation.capacity
            self.used_bytes -= allocation.capacity

    def release(self, max_bytes: int = 0) -> None:
        """Free the least recently used idle allocations, until at most `max_bytes` remain."""
        self.collect()
        if self.idle_bytes > max_bytes:
            self.before_release()
            if self.device.shares_host_memory:
                self.device.queue.finish()  # a driver keeps its own memory for queued commands, but not ours
            self._free(max_bytes, set())

    def release_unreferenced(self, commands: Iterable[Any]) -> bool:
        """Free the idle allocations that `commands` do not name, on an idle queue. False if there were none."""
        self.collect()
        idle_bytes = self.idle_bytes
        self._free(0, {id(handle) for command in commands for handle in command.handles})
        return self.idle_bytes < idle_bytes

    def _free(self, max_bytes: int, exempt: set[int]) -> None:
        idle = [x for each in self.idle.values() for x in each if id(x.handle) not in exempt]
        for allocation in sorted(idle, key=lambda x: x.release_time):
            if self.idle_bytes <= max_bytes:
                break
            self.idle[allocation.capacity].remove(allocation)
            self.idle_bytes -= allocation.capacity
            self.owned.discard(allocation)

    def _create_or_release(self, capacity: int) -> Allocation:
        try:
            return self._create(capacity)
        except MemoryError, cl.Error:
            self.release()
            self.device.queue.finish()
        try:
            return self._create(capacity)
        except (MemoryError, cl.Error) as error:
            raise MemoryError(f"cannot allocate {capacity} bytes on {self.device}") from error

    def _create(self, capacity: int) -> Allocation:
        if self.used_bytes + self.idle_bytes + capacity > self.device.memory:
            raise MemoryError
        if self.device.shares_host_memory:
            return self._wrap(_allocate_host_memory(capacity), capacity)
        handle = cl.Buffer(self.device.context, cl.mem_flags.READ_WRITE, capacity)
        # Drivers allocate when a command first names a buffer, so this brings a failure here without waiting.
        flags = cl.mem_migration_flags.CONTENT_UNDEFINED
        cl.enqueue_migrate_mem_objects(self.device.queue.handle, [handle], flags)
        return Allocation(handle, None, capacity)

    def _wrap(self, host: Bytes, capacity: int) -> Allocation:
        flags = cl.mem_flags.READ_WRITE | cl.mem_flags.USE_HOST_PTR
        return Allocation(cl.Buffer(self.device.context, flags, hostbuf=host), host, capacity)
