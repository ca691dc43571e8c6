"""A fusion group as launches, in either tier."""

import threading
import traceback
import warnings
from contextlib import suppress
from functools import cached_property
from math import prod
from struct import Struct
from typing import Any

import numpy as np

from .._backends.bytecode import SLOT_COUNT, encode_group
from .._backends.interface import Backend
from .._backends.lowering import get_phase_count, split_passes
from .._codegen import build_kernel
from .._codegen.expression import get_scalar_word_counts
from .._ir.group import FusionGroup, Temporary
from .._ir.steps import get_code_size
from .._runtime import (
    Buffer,
    Device,
    Kernel,
    WorkGroupSizeError,
    build_lock,
    cache_until_resize,
    lock,
)
from .._runtime.transfers import write_buffer
from .interpreter import Interpreter

# Estimates, in seconds. They choose the tier from the work alone, so that every process chooses alike.
INTERPRETER_LAUNCH_TIME = 4e-6
INTERPRETER_BYTE_TIME = 5e-11  # for a byte of one step's results, on one compute unit
INTERPRETER_ROW_TIME = 1e-8  # for one step on one row of the innermost loop
MAX_SMALL_TIME = 2e-5  # of a group that stays in the interpreter
COMPILE_TIME = 0.1
COMPILE_STEP_TIME = 2e-3
# The shares of its compile time that a kernel spends in the interpreter before it is built, and waited for.
BACKGROUND_THRESHOLD = 0.04
BLOCKING_THRESHOLD = 0.25

_background_lock = threading.Lock()  # builds take turns, so that a foreground build waits for only one
background_builds: set[JitKernel] = set()


class JitKernel:
    """A specialised kernel, which the interpreter replaces until it is built."""

    def __init__(self, device: Device, template: str, lanes: int, parameters: dict[str, Any]) -> None:
        self.arguments = f"{device.backend}/{template}", device, lanes
        self.parameters = parameters
        self.work_group_size = device.work_group_size
        self.kernel: Kernel | None = None
        self.interpreted_time = 0.0
        self.has_failed = False
        code_size = sum(get_code_size(step.op) for step in parameters["ir"].steps)
        self.compile_time = COMPILE_TIME + COMPILE_STEP_TIME * code_size

    def build(self) -> None:
        """After a resize it builds nothing, and the next flush makes another plan."""
        with build_lock, suppress(WorkGroupSizeError):
            if self.kernel is None and self.work_group_size == self.arguments[1].work_group_size:
                self.kernel = build_kernel(*self.arguments, **self.parameters)

    def is_worth_waiting(self, seconds: float) -> bool:
        return (
            not self.has_failed and self.interpreted_time + seconds >= BLOCKING_THRESHOLD * self.compile_time
        )

    def add_interpreted_time(self, seconds: float) -> None:
        threshold = BACKGROUND_THRESHOLD * self.compile_time
        previous, self.interpreted_time = self.interpreted_time, self.interpreted_time + seconds
        if previous < threshold <= self.interpreted_time:
            background_builds.add(self)
            threading.Thread(target=self._build_in_background, name="arrayapi_cl build", daemon=True).start()

    def _build_in_background(self) -> None:
        with _background_lock:
            self.finish_build()

    def finish_build(self) -> None:
        """Build a kernel that the interpreter can go on replacing, so that a failure is only a warning."""
        with build_lock:
            try:
                if not self.has_failed:
                    self.build()
            except Exception:
                self.has_failed = True
                message = f"a kernel failed to build, so its work stays in the interpreter:\n{traceback.format_exc()}"
                warnings.warn(message, RuntimeWarning, stacklevel=1)
            background_builds.discard(self)


@cache_until_resize(2048)
def _get_jit_kernel(device: Device, template: str, lanes: int, **parameters: Any) -> JitKernel:
    return JitKernel(device, template, lanes, parameters)


def get_temporaries(groups: list[FusionGroup]) -> list[Temporary]:
    return list({key: None for group in groups for key in group.buffers if type(key) is Temporary})


class Launch:
    """A lowered group, with all that follows from its shapes and strides."""

    def __init__(self, interpreter: Interpreter, group: FusionGroup) -> None:
        self.interpreter = interpreter
        self.device = device = interpreter.device
        self.backend = backend = interpreter.backend
        self.work_group_size = device.work_group_size
        self.group = group
        shape = group.shape[group.order is not None :]
        self.byte_count = sum(
            x.dtype.itemsize * prod(n for n, stride in zip(group.shape, x.strides) if stride)
            for x in group.operands
            if x.source.buffer is not None
        )
        step_bytes = sum(max(get_code_size(step.op), 1) * max(step.dtype.itemsize, 4) for step in group.steps)
        step_bytes *= get_phase_count(group) if group.order else 1
        row_length = group.shape[
            -1 if group.order is None or group.order.is_inner else group.order.kept_rank - 1
        ]
        row_time = (len(group.steps) + 1) * INTERPRETER_ROW_TIME
        seconds = prod(shape) * ((step_bytes + 8) * INTERPRETER_BYTE_TIME + row_time / row_length)
        self.interpreter_time = INTERPRETER_LAUNCH_TIME + seconds / device.compute_unit_count
        # A launch of its own would cost more than interpreting it.
        self.is_small = (
            device.tier != "jit"
            and prod(shape) <= min(device.max_small_size, backend.MAX_SMALL_SIZE)
            and seconds <= MAX_SMALL_TIME
            and self.passes is not None
        )
        if not self.is_always_interpreted:
            self._plan_kernel(device, backend, group)

    @property
    def is_always_interpreted(self) -> bool:
        is_chosen = self.is_small or (self.device.tier == "interpreter" and self.passes is not None)
        return is_chosen and self.interpreter.kernel is not None

    def _plan_kernel(self, device: Device, backend: Backend, group: FusionGroup) -> None:
        self.plan = plan = (backend.plan_reduction if group.order else backend.plan_map)(device, group)
        device.queue.check_grid(plan.group_count)
        ir, operands = group.get_ir(), range(len(group.operands))
        words = [axis.extent for axis in plan.axes] + [
            axis.strides[k] for k in operands for axis in plan.axes
        ]
        words += plan.fields.values()
        self.layout = Struct(f"{len(words)}q").pack(*words)
        scalar_formats = "".join(f"{8 * count}s" for count in get_scalar_word_counts(ir))
        arguments = Struct(f"{len(self.layout)}s{len(operands)}q{scalar_formats}")
        self.pack = arguments.pack
        self.buffers = group.buffers
        self.sources = [operand.source[:3] for operand in group.operands]
        self.has_argument_buffer = arguments.size + 8 * (len(self.buffers) + 2) > device.argument_bytes
        self.jit = _get_jit_kernel(
            device,
            plan.template,
            plan.lanes,
            ir=ir,
            rank=len(plan.axes),
            access=tuple(plan.access),
            fields=tuple(plan.fields),
            has_argument_buffer=self.has_argument_buffer,
            **plan.parameters,
        )

    @cached_property
    def tables(self) -> Buffer:
        tables: Any = self.plan.tables
        with lock:
            buffer = self.device.pool.allocate(tables.nbytes)
            write_buffer(self.device, buffer, tables.reshape(-1).view(np.uint8))
        return buffer

    @cached_property
    def passes(self) -> list[tuple[FusionGroup, bytes, int]] | None:
        """Each pass of the interpreter, with its entry and its work-group count. None if it cannot run them."""
        passes = [
            (
                each,
                encode_group(each, self.device.fp64) or b"",
                self.backend.get_interpreter_grid(self.device, each),
            )
            for each in split_passes(self.group)
        ]
        fits = all(entry and grid and len(each.buffers) <= SLOT_COUNT for each, entry, grid in passes)
        return passes if fits else None

    @cached_property
    def pass_temporaries(self) -> list[Temporary]:
        return get_temporaries([group for group, _, _ in self.passes or ()])
