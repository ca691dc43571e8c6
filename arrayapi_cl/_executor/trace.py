"""The instructions that have been recorded and have not run, in program order."""

from collections.abc import Collection, Iterable
from itertools import accumulate, chain, count
from operator import itemgetter
from typing import Any, NamedTuple

from .._ir.signature import Signature
from .._scheduler.segment import LIVE, REQUESTED, SHARED, STORED, UNPADDED, WAS_COMPUTED, WRITTEN, Segment
from .storage import Value

MAX_LENGTH = 1024
# At a cut, a large value with a short expression stays lazy, since it may never be needed whole.
MIN_DEFERRED_BYTES = 2**26
MAX_DEFERRED_LENGTH = 24

# A signature; the value that it defines or writes; whether it writes; the values that it reads; and its items,
# which are a value and a byte offset for each view, and bytes for each scalar.
type Instruction = tuple[Signature, Value, bool, list[Value], list[Any]]


_get_signature, _get_items = itemgetter(0), itemgetter(4)


class Selection(NamedTuple):
    instructions: list[Instruction]  # what a flush needs
    remaining: list[Instruction]  # what it leaves, without the dead instructions
    requested: set[Value]
    retained: set[Value]  # what the remaining instructions refer to


class Trace:
    def __init__(self, max_buffer_bytes: int) -> None:
        self.max_buffer_bytes = max_buffer_bytes
        self.instructions: list[Instruction] = []
        self.written: set[Value] = set()  # the targets of pending writes
        self.max_nbytes = 0  # at least those of any lazy value
        self.max_length = MAX_LENGTH
        self.latest_cut: list[Signature] = []

    def select(self, requested: Iterable[Value], overwritten: Iterable[Value], end: int | None) -> Selection:
        """What `requested` and the writes before `end` need, and whatever still reads what they overwrite."""
        instructions = self.instructions
        tail = [] if end is None else instructions[end:]
        roots, written = set(requested), set(overwritten)
        needed, retained = set(roots), set[Value]()
        for _, result, _, inputs, _ in tail:
            retained.add(result)
            retained.update(inputs)
        selected, remaining = [], []
        for instruction in reversed(instructions[:end]):
            _, result, is_write, inputs, _ = instruction
            if is_write:
                written.add(result)
                needed.add(result)
            elif result not in needed:
                if result not in retained and not result.is_live():
                    continue
                if written.isdisjoint(inputs):
                    retained.update(inputs)
                    remaining.append(instruction)
                    continue
                roots.add(result)
            needed.update(inputs)
            selected.append(instruction)
        selected.reverse()
        remaining.reverse()
        return Selection(selected, remaining + tail, roots, retained)

    def describe(self, selection: Selection) -> tuple[Segment, list[Value], list[Any]]:
        """The scheduler's input, the values that it numbers, and each item's byte offset or scalar."""
        instructions = selection.instructions
        references = list(chain.from_iterable(map(_get_items, instructions)))
        item_indices = dict(zip(dict.fromkeys(references), count()))
        written, requested, retained = self.written, selection.requested, selection.retained
        value_indices: dict[Value, int] = {}
        origins: dict[Value, int] = {}  # the first offset into each written value
        items: list[Any] = []
        arguments: list[Any] = []
        states: list[Any] = []
        for item in item_indices:
            if type(item) is bytes:
                items.append(None)
                arguments.append(item)
                continue
            value, byte_offset = item
            buffer = value.buffer
            arguments.append(byte_offset)
            if value not in value_indices:
                value_indices[value] = len(states)
                storage = value.storage()
                state = LIVE if (storage is not None and storage.value is value) or value in retained else 0
                if value in written:
                    state |= WRITTEN
                if buffer is None:
                    if value in requested:
                        state |= REQUESTED
                    states.append(state | WAS_COMPUTED if value.was_computed else state)
                else:
                    if buffer.external_references:
                        state |= SHARED if buffer.is_padded else SHARED | UNPADDED
                    states.append((state | STORED, value.nbytes))
            if buffer is not None:
                byte_offset = (
                    byte_offset - origins.setdefault(value, byte_offset) if value in written else None
                )
            elif value.is_sliced and byte_offset and value not in written:
                byte_offset = None
            items.append((value_indices[value], byte_offset))
        arguments.append(0)
        signatures, code = (
            tuple(map(_get_signature, instructions)),
            tuple(map(item_indices.__getitem__, references)),
        )
        return (
            Segment(signatures, code, tuple(items), tuple(states), self.max_buffer_bytes),
            list(value_indices),
            arguments,
        )

    def choose_cut(self) -> tuple[int, list[Value]] | None:
        """Where to end a segment of a long trace, and which values to store there.

        The cut is where the fewest lazy values cross, which in a loop is the same point of every iteration.
        """
        instructions, end = self.instructions, len(self.latest_cut)
        if end and list(map(_get_signature, instructions[:end])) == self.latest_cut:
            self.max_length = min(2 * end, MAX_LENGTH)
        elif len(instructions) < MAX_LENGTH:
            self.max_length = MAX_LENGTH
            return None
        else:
            end = self._find_narrowest_cut()
            self.latest_cut = list(map(_get_signature, instructions[:end]))

        used_later = {
            value for instruction in instructions[end:] for value in (instruction[1], *instruction[3])
        }
        if self.max_nbytes < min(MIN_DEFERRED_BYTES, self.max_buffer_bytes):
            return end, [x for _, x, _, _, _ in instructions[:end] if x in used_later or x.is_live()]
        lengths: dict[Value, int] = {}
        unstorable: set[Value] = set()
        stored, deferred = list[Value](), list[Value]()
        for signature, result, is_write, inputs, _ in instructions[:end]:
            if is_write:
                continue
            lengths[result] = 1 + sum([lengths.get(value, 0) for value in inputs])
            is_oversized = result.nbytes > self.max_buffer_bytes
            if (is_oversized and signature.reduced_axes is not None) or not unstorable.isdisjoint(inputs):
                unstorable.add(result)
            elif not is_oversized and (result in used_later or result.is_live()):
                can_wait = result.nbytes >= MIN_DEFERRED_BYTES and lengths[result] <= MAX_DEFERRED_LENGTH
                (deferred if can_wait else stored).append(result)
        return end, stored + deferred * (sum(lengths[value] for value in deferred) > end // 2)

    def _find_narrowest_cut(self) -> int:
        instructions = self.instructions
        last_uses = {value: index for index, each in enumerate(instructions) for value in each[3]}
        changes = [0] * (len(instructions) + 1)
        for index, (_, result, is_write, _, _) in enumerate(instructions):
            if not is_write:
                changes[index] += 1
                changes[-1 if result.is_live() else last_uses.get(result, index)] -= 1
        crossing = list(accumulate(changes, initial=0))
        return min(range(MAX_LENGTH // 16, MAX_LENGTH * 3 // 4), key=crossing.__getitem__)

    def has_larger_dependent(self, value: Value, nbytes: int) -> bool:
        """Whether a lazy value of more than `nbytes` is computed from `value`."""
        if self.max_nbytes <= nbytes:
            return False
        dependents = {value}
        for _, result, is_write, inputs, _ in self.instructions:
            if not is_write and not dependents.isdisjoint(inputs):
                if result.nbytes > nbytes:
                    return True
                dependents.add(result)
        return False

    def get_memory_holders(self) -> Collection[Value]:
        """The live lazy values that are smaller than the dead buffers that they keep."""
        held: dict[Value, set[Value]] = {}
        for _, result, is_write, inputs, _ in self.instructions:
            if not is_write:
                held[result] = {x for x in inputs if x.buffer is not None and not x.is_live()}
                held[result].update(*[held.get(x, ()) for x in inputs])
        return [x for x, dead in held.items() if sum(each.nbytes for each in dead) > x.nbytes and x.is_live()]
