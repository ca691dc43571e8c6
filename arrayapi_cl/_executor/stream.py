"""Recording instructions. A small one goes on the tape at once; any other waits in the trace."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from math import prod
from typing import Any

from .._backends.bytecode import encode_upload, resize_entry
from .._core.descriptor import get_descriptor, memoize
from .._core.dtypes import int32, int64, uint8
from .._ir.signature import Signature
from .._ir.steps import LOAD, Step
from .._runtime import Buffer, Device, Profile, lock, profiling
from .._runtime.memory import Bytes
from .._runtime.slab import MAX_CELL, get_cell_size
from .._runtime.transfers import read_buffer, write_buffer
from .flush import Flusher
from .launches import background_builds
from .storage import Location, Observations, Storage, Value

MAX_SAMPLE_COUNT = 8  # small operations on a lazy value before it is stored, so that they can use the tape
MAX_SAMPLED_BYTES = 2**30
MAX_SLICED_BYTES = 2**22  # of a lazy value that takes about as long to store as to schedule
MAX_INLINE_UPLOAD = 2**12
# A write that depends on a larger value runs at once, so that a MemoryError comes at its line.
MAX_DEFERRED_WRITE_BYTES = 2**30
UNTAPED_INSTRUCTION_TIME = 5e-5


class Stream(Flusher):
    def register(self, signature: Signature) -> Signature:
        """Decide whether a new signature is small. Strided elements count double."""
        size, limit = prod(signature.shape), self.max_small_size
        if limit // 2 < size <= limit and any(
            x.size == size and 1 not in x.strides for x in signature.operands
        ):
            size *= 2
        signature.stream, signature.tape = self, self.tape
        signature.is_small = size <= limit or not signature.result.size
        if not signature.is_small:
            arrays = signature.operands[1 : 1 + signature.array_count]
            signature.broadcast_lines = tuple([k for k, x in enumerate(arrays) if 1 < x.size <= size // 16])
        else:
            signature.cells = self.slab.free_cells[get_cell_size(min(signature.result.nbytes, MAX_CELL))]
        return signature

    def resize_signature(self, prototype: Signature, length: int) -> Signature:
        signature = self.register(prototype.resize(length))
        if signature.is_small and prototype.pack is not None and prototype.header:
            signature.header, signature.pack = resize_entry(prototype.header, length), prototype.pack
        return signature

    def create_storage(self, nbytes: int) -> Storage:
        """Uninitialised memory."""
        if nbytes > MAX_CELL or not self.slab.free_pages:
            self.reclaim_memory(nbytes)
        with lock:
            storage = Storage.wrap(buffer := self.allocate(nbytes), nbytes)
            if buffer.allocation is self.slab.buffer.allocation:
                storage.address = buffer.offset
            return storage

    def upload(self, source: Bytes) -> Storage:
        storage = self.create_storage(source.nbytes)
        with lock:
            if source.nbytes <= MAX_INLINE_UPLOAD and storage.address is not None and self.interpreter.kernel:
                profiling.count_upload(source.nbytes)
                self.tape.entries += encode_upload(storage.address, source.tobytes())
                if len(self.tape.entries) > self.tape.max_bytes:
                    self.tape.submit("tape full")
            elif source.nbytes:
                self.tape.submit("upload")
                write_buffer(self.device, storage.value.buffer, source)
        return storage

    def define(self, signature: Signature, arrays: Sequence[Location], scalars: Sequence[bytes]) -> Storage:
        """The storage of an instruction's result."""
        nbytes = signature.result.nbytes
        if not signature.is_small:
            for index in signature.broadcast_lines:
                storage, byte_offset = arrays[index]
                if byte_offset and storage.is_lazy and storage.nbytes <= MAX_SLICED_BYTES:
                    storage.value.is_sliced = True
            self._append_to_trace(signature, storage := Storage(nbytes), None, arrays, scalars)
            return storage
        if signature.pack is not None and signature.cells:
            with suppress(IndexError):  # another thread took the cell
                storage = Storage(nbytes, *signature.cells.pop())
                if self.tape.append(signature, storage, 0, arrays, scalars):
                    return storage
        if not nbytes:
            return self.create_storage(0)
        sample_count = self._count_sample(signature, arrays)
        if not sample_count and self._can_use_tape(signature, arrays):
            self._append_to_tape(signature, storage := self.create_storage(nbytes), 0, arrays, scalars)
            return storage
        self._append_to_trace(signature, storage := Storage(nbytes), None, arrays, scalars, not sample_count)
        storage.value.sample_count = sample_count
        return storage

    def write(
        self,
        signature: Signature,
        target: Storage,
        byte_offset: int,
        arrays: Sequence[Location],
        scalars: Sequence[bytes],
    ) -> None:
        """An instruction whose result is a view of `target`. A small one must not read that storage."""
        if not signature.result.size:
            return
        is_eager = signature.is_small and not self._count_sample(signature, arrays)
        if is_eager and self._can_use_tape(signature, ((target, byte_offset), *arrays)):
            self._append_to_tape(signature, target, byte_offset, arrays, scalars)
            return
        is_whole = signature.result.nbytes == target.nbytes and signature.result.is_dense
        if is_whole and signature.displacement is None and not target.is_shared:
            self._append_to_trace(signature, target, None, arrays, scalars, is_eager)
            return
        if not target.is_exclusive:
            self._copy_if_expanded(target)
        is_eager |= self.trace.max_nbytes > MAX_DEFERRED_WRITE_BYTES
        self._append_to_trace(signature, target, byte_offset, arrays, scalars, is_eager)

    def materialize(self, storages: Sequence[Storage], reason: str) -> list[Buffer]:
        """The buffers of `storages`, once the commands in the queue have run."""
        values = [storage.value or self.get_value(storage) for storage in storages]
        lazy = [value for value in values if value.buffer is None]
        if lazy or self.trace.written:
            if (nbytes := sum([value.nbytes for value in lazy])) > MAX_CELL:
                self.reclaim_memory(nbytes)
            self.flush(lazy, reason)
        if self.tape.entries:
            self.tape.submit(reason)
        return [value.buffer for value in values]

    def read(self, storage: Storage, byte_offset: int, nbytes: int) -> Bytes | bytearray:
        with lock:
            if storage.value is None:  # a result on the tape, which no traced instruction can affect
                self.tape.submit("read")
                return read_buffer(
                    self.device, self.slab.buffer, (storage.address or 0) + byte_offset, nbytes
                )
        (buffer,) = self.materialize((storage,), "read")
        with lock:
            return read_buffer(self.device, buffer, byte_offset, nbytes)

    def share(self, storage: Storage, needs_own_buffer: bool = False) -> Buffer:
        """The buffer of `storage`, idle, for the caller to hand to another library. The caller holds the lock."""
        buffer = storage.value.buffer
        if needs_own_buffer and buffer.allocation is self.slab.buffer.allocation:
            if buffer.external_references:
                raise BufferError(
                    "a small array that NumPy shares cannot also be shared with pyopencl; copy it"
                )
            copy = Storage.wrap(self.device.pool.allocate(storage.nbytes), storage.nbytes)
            self.tape.submit("export")
            self.device.queue.copy(copy.value.buffer, buffer, storage.nbytes)
            storage.address, storage.value = None, Value(storage, buffer := copy.value.buffer)
        storage.address = None
        self.tape.epoch += 1
        self.tape.submit("export")
        self.device.queue.finish()
        return buffer

    def detach_readers(self, storage: Storage, reason: str) -> None:
        """Put `storage` in memory, and leave no traced instruction that reads it."""
        self._copy_if_expanded(storage)
        value = self.get_value(storage)
        value.version, value.observations = value.version + 1, None
        while value.buffer is None or value in self.trace.written or not storage.is_exclusive:
            self.flush([value], reason, [value])
            with lock:
                storage.is_exclusive = not any(storage.value in each[3] for each in self.trace.instructions)
                value = storage.value

    def observe(self, storage: Storage) -> Observations:
        """Where to keep what is read of `storage` from now on. Even a write on the tape discards it."""
        with lock:
            if storage.is_shared:  # another library can write at any time
                return Observations()
            storage.is_exclusive = False
            value = self.get_value(storage)
            value.observations = value.observations or Observations()
            return value.observations

    def get_value(self, storage: Storage) -> Value:
        with lock:
            if storage.value is None:
                value = Value(storage, buffer := Buffer(self.slab.buffer.allocation, storage.address or 0))
                storage.value, buffer.__del__, storage.__del__ = value, storage.__del__, int
        return storage.value

    def _count_sample(self, signature: Signature, arrays: Sequence[Location]) -> int:
        """How many small operations have depended on the same lazy values. 0 if none are lazy, or too many."""
        count = 0
        for (storage, _), descriptor in zip(arrays, signature.operands[1:]):
            if storage.is_lazy:
                value = storage.value
                if value.nbytes > MAX_SAMPLED_BYTES:
                    return 1
                count = max(count, value.sample_count + 1)
                value.sample_count += descriptor.nbytes < value.nbytes
        return count if count <= MAX_SAMPLE_COUNT else 0

    def _can_use_tape(self, signature: Signature, arrays: Sequence[Location]) -> bool:
        self.interpreter.add_debt(UNTAPED_INSTRUCTION_TIME)
        return self.tape.prepare(signature) and not any(storage.is_shared for storage, _ in arrays)

    def _append_to_tape(
        self,
        signature: Signature,
        target: Storage,
        byte_offset: int,
        arrays: Sequence[Location],
        scalars: Sequence[bytes],
    ) -> None:
        storages = [target, *[storage for storage, _ in arrays]]
        while not self.tape.append(signature, target, byte_offset, arrays, scalars):
            if not target.is_exclusive:
                self.detach_readers(target, "small write")
            with lock:
                values = [storage.value for storage in storages if storage.address is None]
                lazy = [value for value in values if value.buffer is None]
                if not lazy and self.trace.written.isdisjoint(values):
                    self.tape.bind(storages)
                    continue
            self.flush(lazy, "small operation")

    def _append_to_trace(
        self,
        signature: Signature,
        target: Storage,
        byte_offset: int | None,
        arrays: Sequence[Location],
        scalars: Sequence[bytes],
        is_eager: bool = False,
    ) -> None:
        """Without a `byte_offset`, the instruction defines a new value of `target`."""
        trace = self.trace
        if len(trace.instructions) >= trace.max_length:
            self.flush((), "trace full", is_cut=True)
        with lock:
            previous = target.value if target.address is None else self.get_value(target)
            is_write, is_shared = byte_offset is not None, False
            result = previous if is_write else Value(target)
            inputs: list[Value] = []
            items: list[Any] = [(result, byte_offset or 0)]
            for storage, offset in arrays:
                storage.is_exclusive = False
                value = storage.value or self.get_value(storage)
                if value.buffer is not None and value.buffer.external_references:
                    is_shared = True
                inputs.append(value)
                items.append((value, offset))
            items += scalars
            target.address = None
            if is_write:
                is_shared |= target.is_shared
                result.version, result.observations = result.version + 1, None
                trace.written.add(result)
            elif result.nbytes > trace.max_nbytes:
                trace.max_nbytes = result.nbytes
            trace.instructions += (instruction := (signature, result, is_write, inputs, items),)
            target.value = result
        if is_shared or is_eager:
            try:
                self.flush([result], "shared memory" if is_shared else "eager operation")
            except BaseException:
                with lock:  # the call fails as a whole, unless it has already taken effect
                    if any(each is instruction for each in trace.instructions):
                        trace.instructions = [each for each in trace.instructions if each is not instruction]
                        target.value = previous
                raise
            finally:
                if is_shared:
                    self.device.queue.finish()

    def _copy_if_expanded(self, storage: Storage) -> None:
        """Before a write, let much larger lazy values keep the old contents, instead of computing them."""
        if storage.is_exclusive or not storage.nbytes:
            return
        with lock:
            old = storage.value
            if not self.trace.has_larger_dependent(old, max(4 * storage.nbytes, MAX_CELL)):
                return
            dtype = next(each for each in (int64, int32, uint8) if storage.nbytes % each.itemsize == 0)
            whole = get_descriptor(self.device, dtype, (storage.nbytes // dtype.itemsize,), (1,))
            signature = whole.views.get(Signature) or memoize(
                whole.views, Signature, Signature([Step(LOAD, dtype, (), 1)], [whole, whole])
            )
            new = Value(storage)
            storage.address = None
            self.tape.epoch += 1
            self.trace.instructions += ((signature, new, False, [old], [(new, 0), (old, 0)]),)
            storage.value, storage.is_exclusive = new, True


_streams: dict[Device, Stream] = {}
_creation_lock = threading.Lock()


def get_stream(device: Device) -> Stream:
    if device not in _streams:
        with _creation_lock:
            if device not in _streams:
                _streams[device] = Stream(device)
    return _streams[device]


def _flush_streams(reason: str) -> None:
    for stream in list(_streams.values()):
        stream.materialize((), reason)


def synchronize_streams() -> None:
    """Run all pending writes, and wait for the devices and for the kernels that are being built."""
    _flush_streams("synchronize")
    for kernel in list(background_builds):
        kernel.finish_build()
    for device in list(_streams):
        device.queue.finish()


@contextmanager
def profile() -> Iterator[Profile]:
    """Count launches, compilations, device time and bytes, by line, and keep each launched kernel's source.

    >>> with xp.profile() as report:
    ...     xp.synchronize(xp.exp(xp.arange(90_000.0)) + 1)
    >>> report.launches
    1
    """
    _flush_streams("profile")
    report = Profile()
    profiling.active.append(report)
    try:
        yield report
        _flush_streams("end of profile")
    finally:
        profiling.active.remove(report)
