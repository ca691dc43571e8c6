"""Recording an instruction of at most two arrays and one scalar, which is most of what programs do.

These inline `Stream.define`, `Stream.write` and `Tape.append` for a small instruction, whose time is all in
Python calls. An array is a storage and a byte offset, since the signature has its descriptor.
"""

from typing import Any

from .._executor import Storage
from .._ir.signature import Signature
from .array import Array

_new = object.__new__


def record_result(
    signature: Signature,
    first: Storage,
    first_offset: int,
    second: Storage | None = None,
    second_offset: int = 0,
    scalar: bytes = b"",
) -> Array:
    result = _new(Array)
    result._descriptor = descriptor = signature.result
    result._byte_offset = 0
    if (pack := signature.pack) is not None:
        tape = signature.tape
        epoch, address = tape.epoch, first.address
        second_address = 0 if second is None else second.address
        if address is not None and second_address is not None and len(tape.entries) < tape.max_bytes:
            result._storage = storage = _new(Storage)
            try:
                cell, storage.__del__ = signature.cells.pop()
                if second is None:
                    entry = pack(signature.header, cell, 0, address, first_offset) + scalar
                else:
                    entry = pack(
                        signature.header, cell, 0, address, first_offset, second_address, second_offset
                    )
            except IndexError:
                pass
            else:
                storage.address = cell
                storage.nbytes = descriptor.nbytes
                storage.value = None
                storage.is_exclusive = True
                if epoch == tape.epoch:
                    tape.entries += entry
                    return result
    arrays = ((first, first_offset),) if second is None else ((first, first_offset), (second, second_offset))
    result._storage = signature.stream.define(signature, arrays, (scalar,) if scalar else ())
    return result


def record_write(
    signature: Signature,
    target: Storage,
    target_offset: int,
    source: Storage | None,
    source_offset: int,
    scalar: bytes = b"",
) -> None:
    """A copy of one array, which has another storage than `target`, or of one scalar."""
    if (pack := signature.pack) is not None:
        tape = signature.tape
        epoch, address = tape.epoch, target.address
        source_address = 0 if source is None else source.address
        if (
            address is not None
            and source_address is not None
            and target.is_exclusive
            and len(tape.entries) < tape.max_bytes
        ):
            if source is None:
                entry = pack(signature.header, address, target_offset) + scalar
            else:
                entry = pack(signature.header, address, target_offset, source_address, source_offset)
            if epoch == tape.epoch:
                tape.entries += entry
                return
    arrays: Any = () if source is None else ((source, source_offset),)
    signature.stream.write(signature, target, target_offset, arrays, (scalar,) if scalar else ())


def record_update(signature: Signature, x: Array, other: Any) -> bool:
    """`x op= other`, with `x` as both the result and the first operand. False unless it can go on the tape at once."""
    tape, target, byte_offset = signature.tape, x._storage, x._byte_offset
    epoch, address, pack = tape.epoch, target.address, signature.pack
    if pack is None or address is None or not target.is_exclusive or len(tape.entries) >= tape.max_bytes:
        return False
    if type(other) is not Array:
        entry = pack(signature.header, address, byte_offset, address, byte_offset) + signature.encoders[0](
            other
        )
    elif (source := other._storage) is target or (source_address := source.address) is None:
        return False
    else:
        entry = pack(
            signature.header, address, byte_offset, address, byte_offset, source_address, other._byte_offset
        )
    if epoch != tape.epoch:
        return False
    tape.entries += entry
    return True
