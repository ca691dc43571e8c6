"""Encoding a fusion group for the interpreter. `templates/common/bytecode.mako` declares the format.

An entry is a header, extents, strides and instructions, and then 16 bytes for each operand and each scalar.
An operand's are an address, whose low bits are the number of a buffer parameter, and a byte offset.
"""

from functools import lru_cache
from math import prod
from struct import Struct, pack

from .._core.dtypes import int64
from .._core.layout import round_up
from .._ir.group import CHUNK_MULTIPLE, FusionGroup
from .._ir.steps import COORDINATE, GATHER, LOAD, REDUCE, SCALAR, Step, StepList
from . import opcodes
from .opcodes import Operation, get_opcodes

SLOT_COUNT = 32  # buffer parameters
MAX_REGISTERS = 48
MAX_RANK = 8
NONE = 255
NEVER, WHOLE_VECTORS, ALWAYS = range(3)  # when a load may leave its elements where they are

_HEADER = Struct("8i3q")
_INSTRUCTION = Struct("H6B")
pack_operand = Struct("2q").pack
_MEMORY_OPCODES = frozendict(
    {LOAD: opcodes.LOAD_OPCODE, GATHER: opcodes.GATHER_OPCODE, COORDINATE: opcodes.COORDINATE_OPCODE}
)


def encode_group(group: FusionGroup, fp64: bool) -> bytes | None:
    """An entry without its operands and scalars. None if the interpreter lacks something that it needs."""
    shape, operands, order = group.shape, group.operands, group.order
    argument_count = len(operands) + len(group.scalars)
    if len(shape) > MAX_RANK or argument_count >= NONE:
        return None
    is_padded = tuple([operand.source.is_padded for operand in operands])
    code = _encode_steps(group.steps, group.stores, group.displacement, is_padded, fp64)
    if code is None:
        return None
    words = list(shape)
    for dtype, strides, source in operands:
        itemsize = 1 if source.buffer is None else dtype.itemsize
        words += [stride * itemsize for stride in strides]
    length = (_HEADER.size + len(code)) // 8 + len(words) + 2 * argument_count
    kept_rank, is_inner, count, chunk, block = order or (0, 0, 1, 1, 1)
    size = prod(shape[: kept_rank or None])
    header = _HEADER.pack(
        length, len(shape), len(operands), len(code) // 8, kept_rank, is_inner, block, 0, size, count, chunk
    )
    return header + pack(f"{len(words)}q", *words) + code


def resize_entry(entry: bytes, length: int) -> bytes:
    """The entry of a map or a reduction over one axis, with `length` elements."""
    *fields, size, count, chunk = _HEADER.unpack_from(entry)
    rank, is_reduction = fields[1], fields[4]
    counts = (size, length, round_up(length, CHUNK_MULTIPLE)) if is_reduction else (length, count, chunk)
    end = _HEADER.size + 8 * rank
    return _HEADER.pack(*fields, *counts) + entry[_HEADER.size : end - 8] + pack("q", length) + entry[end:]


def encode_upload(address: int, data: bytes) -> bytes:
    """An entry of rank 0 copies the words that follow its operand."""
    word_count = -(-len(data) // 8)
    header = _HEADER.pack(_HEADER.size // 8 + 2 + word_count, 0, 1, 0, 0, 0, 1, 0, word_count, 0, 0)
    return header + pack_operand(address, 0) + data.ljust(8 * word_count, b"\0")


@lru_cache(4096)
def _encode_steps(
    original: tuple[Step, ...],
    stores: tuple[tuple[int, int], ...],
    displacement: int | None,
    is_padded: tuple[bool, ...],
    fp64: bool,
) -> bytes | None:
    steps, indices = StepList(), list[int]()
    for op, dtype, args, detail in original:
        args = tuple([steps.cast(indices[arg], int64) if op is GATHER else indices[arg] for arg in args])
        indices.append(steps.add(op, dtype, args, detail))
    stored = [indices[step] for step, _ in stores]
    if displacement is not None:
        displacement = steps.cast(indices[displacement], int64)
    last_uses = {arg: index for index, step in enumerate(steps) for arg in step.args}
    last_uses |= dict.fromkeys([*stored, displacement], len(steps))  # type: ignore[list-item]
    # With one store, the last operation can write to the destination.
    is_direct = stored == [len(steps) - 1] and displacement is None

    code, registers, free = b"", list[int](), list(reversed(range(MAX_REGISTERS)))
    for index, (op, dtype, args, detail) in enumerate(steps):
        if not free:
            return None
        registers.append(free.pop())
        inputs = [registers[arg] for arg in args]
        if op is SCALAR:
            opcode, fields = (
                opcodes.SCALAR_OPCODE,
                [len(is_padded) + detail, NONE, NEVER, dtype.itemsize, NONE],
            )
        elif op in _MEMORY_OPCODES:
            mode = ALWAYS if is_padded[detail] else WHOLE_VECTORS
            if op is not LOAD or (index in stored and not is_direct):  # another store may overwrite it first
                mode = NEVER
            opcode, fields = _MEMORY_OPCODES[op], [detail, *(inputs or [NONE]), mode, dtype.itemsize, NONE]
        else:
            operation = Operation(
                detail if op is REDUCE else op, dtype, tuple([steps[arg].dtype for arg in args])
            )
            if (opcode := get_opcodes(fp64).get(operation, 0)) == 0:
                return None
            destination = stores[0][1] if is_direct and index == stored[0] and op is not REDUCE else NONE
            fields = [*(inputs * 3)[:3], dtype.itemsize, destination]
        code += _INSTRUCTION.pack(opcode, registers[index], *fields)
        free += [registers[arg] for arg in dict.fromkeys(args) if last_uses[arg] == index]
    for step, (_, operand) in zip(stored, stores):
        moved = NONE if displacement is None else registers[displacement]
        code += _INSTRUCTION.pack(
            opcodes.STORE_OPCODE, registers[step], operand, moved, NEVER, steps[step].dtype.itemsize, NONE
        )
    return code
