"""The commands of one flush. Consecutive small groups share a launch of the interpreter."""

from collections.abc import Hashable
from typing import Any

from .._backends.bytecode import SLOT_COUNT, pack_operand
from .._core.layout import ceil_div
from .._runtime import Command
from .interpreter import Interpreter
from .launches import Launch


class CommandBuilder:
    """`arguments` has each item's byte offset or scalar, and then a 0. `buffers[None]` has offset 0."""

    def __init__(
        self,
        interpreter: Interpreter,
        buffers: dict[Hashable, Any],
        arguments: list[Any],
        max_bytes: int,
        reason: str,
    ) -> None:
        self.interpreter = interpreter
        self.buffers = buffers
        self.arguments = arguments
        self.max_bytes = max_bytes
        self.reason = reason
        self.commands: list[Command] = []
        self.entries = b""  # of the interpreter's next launch
        self.slots: dict[Any, int] = {}
        self.byte_count = 0

    def add_compiled(self, launch: Launch) -> None:
        if self.entries:
            self._end_batch()
        buffers, arguments = self.buffers, self.arguments
        offsets = [buffers[key].offset + arguments[item] + delta for key, item, delta in launch.sources]
        data = launch.pack(launch.layout, *offsets, *[arguments[item] for item in launch.group.scalars])
        handles = [buffers[key].handle for key in launch.buffers]
        if launch.plan.tables is not None:
            handles.append(launch.tables.handle)
        kernel: Any = launch.jit.kernel
        group_count, is_staged = launch.plan.group_count, launch.has_argument_buffer
        self.commands.append(
            Command(kernel, group_count, handles, data, is_staged, launch.byte_count, self.reason)
        )

    def add_interpreted(self, launch: Launch) -> None:
        buffers, arguments = self.buffers, self.arguments
        for group, entry, group_count in launch.passes or ():
            is_full = len(self.entries) > self.max_bytes or len(self.slots) + len(group.buffers) > SLOT_COUNT
            if self.entries and (is_full or not launch.is_small):
                self._end_batch()
            slots = self.slots
            for _, _, (key, item, delta, _) in group.operands:
                slot = 0 if key is None else slots.setdefault(buffers[key].allocation, len(slots))
                entry += pack_operand(buffers[key].offset | slot, arguments[item] + delta)
            self.entries += entry + b"".join([arguments[item] for item in group.scalars])
            self.byte_count += launch.byte_count
            if not launch.is_small:
                self._end_batch(group_count * launch.work_group_size)

    def finish(self) -> list[Command]:
        if self.entries:
            self._end_batch()
        return self.commands

    def _end_batch(self, work_item_count: int = 1) -> None:
        interpreter = self.interpreter
        kernel: Any = interpreter.kernel
        handles = interpreter.get_handles([allocation.handle for allocation in self.slots])
        # The interpreter may have been built before a resize, and then has larger work-groups.
        group_count = ceil_div(work_item_count, kernel.work_group_size)
        self.commands.append(
            Command(
                kernel,
                group_count,
                handles,
                self.entries,
                True,
                self.byte_count,
                self.reason,
                interpreter.inline_bytes,
            )
        )
        self.entries, self.slots, self.byte_count = b"", {}, 0
