"""Small instructions, already encoded, that one launch of the interpreter will run in order."""

from collections.abc import Sequence
from functools import cache
from struct import Struct
from typing import Any
from weakref import ref

from .._backends.bytecode import SLOT_COUNT, encode_group
from .._backends.interface import Backend
from .._backends.lowering import merge_loops
from .._ir.signature import Signature
from .._ir.steps import COORDINATE
from .._runtime import Buffer, Command, Device, lock
from .._runtime.slab import Slab
from .interpreter import Interpreter
from .storage import Location, Storage


class Tape:
    """Slot 0 of the interpreter's buffers is the slab. Larger buffers are bound to the others as they are needed.

    Appending takes no lock: it is one statement without a call, and happens only if no address has expired.
    """

    def __init__(self, device: Device, backend: Backend, slab: Slab, interpreter: Interpreter) -> None:
        self.device = device
        self.backend = backend
        self.slab = slab
        self.interpreter = interpreter
        self.max_bytes = backend.get_max_tape_bytes(device)
        self.entries = bytearray()
        self.epoch = 0  # changes when addresses expire
        self.slots: dict[Any, int] = {slab.buffer.allocation: 0}
        self.bound: list[ref[Storage]] = []
        self.handles: tuple[Any, ...] | None = None  # the kernel's arguments for `slots`

    def prepare(self, signature: Signature) -> bool:
        """Encode a small signature, if the interpreter can run it."""
        if signature.header is None and self.interpreter.kernel is not None:
            # The build may have resized work-groups.
            self.max_bytes = self.backend.get_max_tape_bytes(self.device)
            group = merge_loops(self.device, self.backend, signature.make_group())
            header = encode_group(group, self.device.fp64) or b""
            coordinate_count = sum(step.op is COORDINATE for step in signature.steps)
            word_count = 2 * (len(signature.operands) - coordinate_count)
            pack = _get_packer(len(header), word_count, coordinate_count) if header else None
            signature.header, signature.pack = header, pack
        return signature.pack is not None

    def append(
        self,
        signature: Signature,
        target: Storage,
        byte_offset: int,
        arrays: Sequence[Location],
        scalars: Sequence[bytes],
    ) -> bool:
        """False if a storage has no address."""
        epoch = self.epoch
        words = [target.address, byte_offset]
        for storage, offset in arrays:
            words += storage.address, offset
        if None in words or not target.is_exclusive:
            return False
        entry = signature.pack(signature.header, *words)  # type: ignore[misc]
        for scalar in scalars:
            entry += scalar
        if epoch != self.epoch:
            return False
        self.entries += entry
        if len(self.entries) > self.max_bytes:
            self.submit("tape full")
        return True

    def bind(self, storages: Sequence[Storage]) -> None:
        """Give addresses to storages that are in memory, with no write pending. The caller holds the lock."""
        if len(self.slots) + len(storages) > SLOT_COUNT or len(self.bound) > 64 * SLOT_COUNT:
            self.unbind_all()
        for storage in storages:
            if storage.address is None:
                buffer: Buffer = storage.value.buffer
                if buffer.allocation not in self.slots:
                    self.handles = None
                if slot := self.slots.setdefault(buffer.allocation, len(self.slots)):
                    self.bound.append(ref(storage))
                storage.address = buffer.offset | slot

    def unbind_all(self) -> None:
        for reference in self.bound:
            if (storage := reference()) is not None and storage.address:
                storage.address = None
        self.epoch += 1
        self.submit("memory")
        self.slots, self.bound, self.handles = {self.slab.buffer.allocation: 0}, [], None
        self.device.queue.staged_handles = None

    def submit(self, reason: str) -> None:
        with lock:
            queue = self.device.queue
            if self.entries:
                if self.handles is None:
                    self.handles = tuple(self.interpreter.get_handles([each.handle for each in self.slots]))
                data = bytes(self.entries)
                kernel, inline_bytes = self.interpreter.kernel, self.interpreter.inline_bytes
                command = Command(kernel, 1, self.handles, data, True, 0, reason, inline_bytes)  # type: ignore[arg-type]
                del self.entries[: len(data)]
                queue.commands += (command,)  # no call comes between these lines, so no interrupt does
            if queue.commands:
                queue.drain()


@cache
def _get_packer(header_length: int, word_count: int, coordinate_count: int) -> Any:
    return Struct(f"{header_length}s{word_count}q{16 * coordinate_count}x").pack
