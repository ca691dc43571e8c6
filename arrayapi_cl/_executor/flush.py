"""Running a selection of the trace: schedule it, choose each kernel's tier, allocate, and then commit."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable
from types import SimpleNamespace
from typing import Any

from .._backends.lowering import lower_group
from .._backends.selection import get_backend
from .._runtime import Buffer, Command, Device, cache_until_resize, lock, profiling
from .._runtime.slab import MAX_CELL, Slab
from .._scheduler import Segment, schedule_segment
from .commands import CommandBuilder
from .interpreter import Interpreter
from .launches import JitKernel, Launch, get_temporaries
from .storage import Value
from .tape import Tape
from .trace import Selection, Trace

MEMORY_SLACK = 2**22  # bytes by which memory may always grow before the trace is searched for dead buffers
LARGE_ALLOCATION = 2**26
_NO_BUFFER = SimpleNamespace(offset=0)  # of a coordinate


class Plan:
    def __init__(self, interpreter: Interpreter, segment: Segment) -> None:
        device, backend = interpreter.device, interpreter.backend
        self.schedule = schedule_segment(segment)
        groups = [
            lowered for group in self.schedule.groups for lowered in lower_group(device, backend, group)
        ]
        self.launches = [Launch(interpreter, group) for group in groups]
        self.temporaries = get_temporaries(groups)
        self.is_compiled = False


_get_plan = cache_until_resize(2048)(Plan)


class Flusher:
    """The state that a device's instructions pass through."""

    def __init__(self, device: Device) -> None:
        self.device = device
        self.backend = get_backend(device)
        self.slab = Slab(device)
        self.interpreter = Interpreter(device, self.backend)
        self.tape = Tape(device, self.backend, self.slab, self.interpreter)
        self.trace = Trace(device.largest_buffer - 2**12)
        self.results: list[tuple[Value, Buffer]] = []  # that an interrupt kept from their values
        self.max_small_size = min(device.max_small_size, self.backend.MAX_SMALL_SIZE)
        self.reclaim_threshold = 0
        self.before_growth: Callable[[], object] = int  # lets a higher layer drop what it keeps alive
        device.pool.before_release = self.tape.unbind_all

    def allocate(self, nbytes: int) -> Buffer:
        """The caller holds the lock."""
        for report in profiling.active:
            report.bytes_allocated += nbytes
        if nbytes <= MAX_CELL and (cell := self.slab.take_cell(nbytes)):
            return Buffer(self.slab.buffer.allocation, *cell)
        return self.device.pool.allocate(nbytes)

    def reclaim_memory(self, nbytes: int) -> None:
        """Before memory grows by an eighth, run what keeps dead buffers alive."""
        with lock:
            pool = self.device.pool
            pool.collect()
            self.reclaim_threshold = min(self.reclaim_threshold, pool.used_bytes * 9 // 8 + MEMORY_SLACK)
            if pool.used_bytes + nbytes <= self.reclaim_threshold:
                return
        if nbytes >= LARGE_ALLOCATION:
            self.before_growth()
        with lock:
            self._assign_results()
            holders = self.trace.get_memory_holders()
        self.flush(holders, "memory")
        with lock:
            pool.collect()
            self.reclaim_threshold = (pool.used_bytes + nbytes) * 9 // 8 + MEMORY_SLACK

    def flush(
        self,
        requested: Collection[Value],
        reason: str,
        overwritten: Collection[Value] = (),
        is_cut: bool = False,
    ) -> None:
        """Store `requested`, run the pending writes, and leave nothing lazy that reads `overwritten` values."""
        while True:
            with lock:
                self._assign_results()
                end = None
                if is_cut:
                    if (cut := self.trace.choose_cut()) is None:
                        return
                    end, requested = cut
                missing = self._run(self.trace.select(requested, overwritten, end), reason)
            if not missing:
                return
            for kernel, is_optional in missing:
                kernel.finish_build() if is_optional else kernel.build()
                self.interpreter.add_debt(kernel.compile_time)
                if self.interpreter.kernel is not None:
                    break  # it may now run the others

    def _assign_results(self) -> None:
        for value, buffer in self.results:
            value.buffer = buffer
        self.results = []

    def _run(self, selection: Selection, reason: str) -> list[tuple[JitKernel, bool]]:
        """Gives the kernels that must be built first, and changes nothing if there are any or if it raises."""
        trace, remaining = self.trace, selection.remaining
        results, commands = [], []
        if selection.instructions:
            segment, values, arguments = trace.describe(selection)
            plan = _get_plan(self.interpreter, segment)
            if not plan.is_compiled and (missing := self._get_missing_kernels(plan)):
                return missing
            schedule = plan.schedule
            buffers: dict[Hashable, Any] = {index: value.buffer for index, value in enumerate(values)}
            buffers[None] = _NO_BUFFER
            for key, nbytes in schedule.allocations:
                buffers[key] = self.allocate(nbytes)
            for temporary in plan.temporaries:
                buffers[temporary] = self.allocate(temporary.nbytes)
            commands = self._make_commands(plan, buffers, arguments, reason)
            results = [(values[index], buffers[key]) for index, key in schedule.results]
            remaining = [selection.instructions[index] for index in schedule.deferred] + remaining
            for index in schedule.computed:
                values[index].was_computed = True
            self.tape.submit(reason)
        written = {instruction[1] for instruction in remaining if instruction[2]}
        max_nbytes = max([instruction[1].nbytes for instruction in remaining], default=0)

        # No call comes between these lines, so an interrupt finds all of them done or none.
        queue = self.device.queue
        queue.commands += commands
        self.results, trace.instructions, trace.written, trace.max_nbytes = (
            results,
            remaining,
            written,
            max_nbytes,
        )
        self._assign_results()
        queue.drain()
        return []

    def _get_missing_kernels(self, plan: Plan) -> list[tuple[JitKernel, bool]]:
        """Each with whether the interpreter could replace it."""
        seconds, missing = Counter[JitKernel](), {}
        for launch in plan.launches:
            if not launch.is_always_interpreted and launch.jit.kernel is None:
                seconds[launch.jit] += launch.interpreter_time  # type: ignore[assignment]
                if self.interpreter.kernel is None or launch.passes is None:
                    missing[launch.jit] = False
        plan.is_compiled = not seconds
        if self.device.tier == "auto":
            missing = {
                kernel: True for kernel in seconds if kernel.is_worth_waiting(seconds[kernel])
            } | missing
        return list(missing.items())

    def _make_commands(
        self, plan: Plan, buffers: dict[Hashable, Any], arguments: list[Any], reason: str
    ) -> list[Command]:
        builder = CommandBuilder(self.interpreter, buffers, arguments, self.tape.max_bytes, reason)
        for launch in plan.launches:
            if not launch.is_always_interpreted and launch.jit.kernel is not None:
                builder.add_compiled(launch)
                continue
            for temporary in launch.pass_temporaries:
                if temporary not in buffers:
                    buffers[temporary] = self.allocate(temporary.nbytes)
            builder.add_interpreted(launch)
            if self.device.tier == "auto" and not launch.is_small:
                launch.jit.add_interpreted_time(launch.interpreter_time)
        return builder.finish()
