"""The interpreter kernel of a device, and when it is worth building."""

from contextlib import suppress
from functools import cached_property
from typing import Any

from .._backends.bytecode import SLOT_COUNT
from .._backends.interface import Backend
from .._codegen import load_source, render
from .._runtime import Buffer, Device, Kernel, WorkGroupSizeError, build_lock, compile_kernel, load_kernel

# Where the disk lacks the interpreter, a program compiles what it needs until the estimated seconds reach this.
MAX_DEBT = 4.0


class Interpreter:
    def __init__(self, device: Device, backend: Backend) -> None:
        self.device = device
        self.backend = backend
        self.template = f"{device.backend}/interpreter"
        self.kernel: Kernel | None = None
        self.debt = 0.0
        self.inline_bytes = backend.get_inline_tape_bytes(device)
        self.parameters = {"fp64": device.fp64, "inline_bytes": self.inline_bytes}
        if device.tier == "interpreter":
            self.build()
        elif device.tier == "auto":
            self._load()

    def _load(self) -> None:
        while source := load_source(self.template, self.device, self.device.lanes, **self.parameters):
            with suppress(WorkGroupSizeError):  # the next source is for the lower size
                self.kernel = load_kernel(self.device, source, "interpreter")
                return

    @cached_property
    def scratch(self) -> Buffer:
        return self.device.pool.create_buffer(self.backend.get_interpreter_scratch_bytes(self.device))

    def build(self) -> None:
        with build_lock:
            while self.kernel is None and self.device.tier != "jit":
                source = render(self.template, self.device, self.device.lanes, **self.parameters)
                with suppress(WorkGroupSizeError):
                    self.kernel = compile_kernel(self.device, source, "interpreter")

    def add_debt(self, seconds: float) -> None:
        """Count time that the interpreter would have saved."""
        if self.kernel is None and self.device.tier == "auto":
            self.debt += seconds
            if self.debt > MAX_DEBT:
                self.build()

    def get_handles(self, handles: list[Any]) -> list[Any]:
        """The kernel's buffer arguments, given those of the slots in use."""
        return [*handles, *[None] * (SLOT_COUNT - len(handles)), self.scratch.handle]
