"""The OpenCL statements that compute a fusion group's steps.

They use these names from the template around them. For operand `k`: `p{k}` points at its first element, `i{k}`
is the offset of the first lane, `step{k}` the stride between lanes, and `table{k}` the offsets of all lanes
from the first. `staged{k}` points at a private copy of the lanes. `n` counts the lanes in use. `values{k}[slot]` is
an element that is already in a register. Step `s` becomes `v{s}`.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

from .._core.dtypes import DType, bool_, int64
from .._ir.group import KernelIR
from .._ir.steps import (
    CAST,
    COORDINATE,
    GATHER,
    LOAD,
    OPERAND_OPS,
    REDUCE,
    SCALAR,
    get_dependencies,
    get_reduction_depths,
)
from .._ops.elementwise import where
from .._ops.op import HEAVY
from .generator import CodeGenerator

# How the lanes of one vector lie in an operand. "exact" is "unit" without reading past the end.
type Access = Literal[
    "broadcast",
    "unit",
    "exact",
    "reversed",
    "step2",
    "step3",
    "step4",
    "strided",
    "staged",
    "table",
    "register",
]


def get_scalar_word_counts(ir: KernelIR) -> list[int]:
    return [max(step.dtype.itemsize // 8, 1) for step in ir.steps if step.op is SCALAR]


class Phase(NamedTuple):
    """One traversal of a row."""

    reductions: list[int]
    stores: list[tuple[int, int]]
    invariants: list[int]  # steps that follow from earlier reductions alone
    cache_reads: list[int]
    cache_writes: list[int]


class Expression:
    def __init__(self, codegen: CodeGenerator, ir: KernelIR, access: Sequence[Access]) -> None:
        self.codegen = codegen
        self.ir = ir
        self.steps = ir.steps
        self.access = access
        self.scalar_words = list(accumulate(get_scalar_word_counts(ir), initial=0))

    def emit_map(self, stores: Sequence[tuple[int, int]] | None = None) -> list[str]:
        """The statements that compute what `stores` need, by default all."""
        roots = [step for step, _ in stores or self.ir.stores]
        return self.emit(roots + [self.ir.displacement] * (self.ir.displacement is not None))  # type: ignore[list-item]

    def emit(self, roots: Sequence[int], known: Iterable[int] = ()) -> list[str]:
        """The statements that compute `roots`, from the `known` steps and the reductions."""
        done = {*known, *(index for index, step in enumerate(self.steps) if step.op is REDUCE)}
        required = get_dependencies(self.steps, roots, done)
        users: dict[int, list[int]] = {index: [-1] * (index in roots) for index in required}
        for index in required - done:
            for arg in self.steps[index].args:
                users[arg].append(index)
        return [line for root in sorted(roots) for line in self._emit_step(root, done, users)]

    def emit_store(self, step: int, k: int) -> str:
        dtype, value, pointer = self.steps[step].dtype, f"v{step}", f"p{k} + i{k}"
        if (displacement := self.ir.displacement) is not None:
            if self._varies_by_lane(displacement):
                return self.codegen.call(
                    "store_far", dtype, pointer, self._get_offsets(displacement, k), value, "n"
                )
            pointer += f" + {self._get_first_lane(displacement)}"
        if self.access[k] == "table":
            return self.codegen.call("store_table", dtype, pointer, f"table{k}", value, "n")
        if self.access[k] in ("unit", "exact") or self.codegen.lanes == 1:
            return self.codegen.call("store_unit", dtype, pointer, value, "n")
        return self.codegen.call("store_strided", dtype, pointer, f"step{k}", value, "n")

    def get_row_displacements(self) -> list[tuple[int, int]]:
        """Pairs of an operand with contiguous rows, and the operand that holds each row's displacement."""
        displaced = [(step.detail, step.args[0]) for step in self.steps if step.op is GATHER]
        displaced += [(0, self.ir.displacement)] if self.ir.displacement is not None else []
        return [
            (k, self.steps[index].detail)
            for k, index in displaced
            if self.steps[index].op is LOAD and self.access[k] == "unit" and not self._varies_by_lane(index)
        ]

    def get_phases(self, row_stores: Sequence[int], has_cache: bool) -> list[Phase]:
        """Element stores come last, so that every phase loads what was there before."""
        steps, depths = self.steps, get_reduction_depths(self.steps)
        stores = [store for store in self.ir.stores if store[1] not in row_stores]
        phase_count = max([*depths, *(depths[step] + 1 for step, _ in stores)])
        is_invariant: list[bool] = []
        for op, _, args, _ in steps:
            is_invariant.append(
                op is REDUCE or (op not in OPERAND_OPS and all(is_invariant[arg] for arg in args))
            )
        invariants = {index for index in range(len(steps)) if is_invariant[index] and depths[index]}
        phases: list[Phase] = []
        producers: dict[int, Phase] = {}  # of the costly steps that earlier phases compute
        for depth in range(1, phase_count + 1):
            reductions = [i for i, step in enumerate(steps) if step.op is REDUCE and depths[i] == depth]
            phase = Phase(reductions, stores if depth == phase_count else [], [], [], [])
            required = get_dependencies(steps, self.get_roots(phase), {*invariants, *producers})
            phase.invariants.extend(sorted(required & invariants))
            for index in sorted(required - invariants):
                if index in producers:
                    phase.cache_reads.append(index)
                    producers[index].cache_writes.extend({index} - set(producers[index].cache_writes))
                elif has_cache and any(
                    steps[each].op.cost >= HEAVY and each not in invariants
                    for each in get_dependencies(steps, [index], invariants)
                ):
                    producers[index] = phase
            phases.append(phase)
        return phases

    def get_roots(self, phase: Phase) -> list[int]:
        inputs = [arg for index in phase.reductions for arg in self.steps[index].args]
        return [*inputs, *(step for step, _ in phase.stores), *phase.cache_writes]

    def _emit_step(self, index: int, done: set[int], users: dict[int, list[int]]) -> Iterator[str]:
        if index in done:
            return
        op, dtype, args, _ = self.steps[index]
        # A mask made from coordinates holds for long runs, so skip reading what it discards.
        can_skip = op is where and not self._reads_memory(get_dependencies(self.steps, args[:1]))
        names = [f"v{arg}" for arg in args]
        for arg_index, arg in enumerate(args):
            private = self._get_private_steps(arg, done, users) if can_skip and arg_index else set()
            if self._reads_memory(private):
                for shared in sorted(get_dependencies(self.steps, [arg], done) - private):
                    yield from self._emit_step(shared, done, users)
                names[arg_index] = f"kept{arg}"
                yield f"{self.codegen.type(dtype)} kept{arg} = {self.codegen.constant(0, dtype)};"
                yield f"if ({'ANY' if arg_index == 1 else '!ALL'}({names[0]})) {{"
                yield from (f"    {line}" for line in self._emit_step(arg, done, users))
                yield from (f"    kept{arg} = v{arg};", "}")
            else:
                yield from self._emit_step(arg, done, users)
        done.add(index)
        yield f"const {self.codegen.type(dtype)} v{index} = {self._get_value(index, names)};"

    def _get_private_steps(self, branch: int, done: set[int], users: dict[int, list[int]]) -> set[int]:
        """The steps that serve only to compute `branch` for its one user."""
        private = {branch} if len(users[branch]) == 1 and branch not in done else set()
        for index in sorted(get_dependencies(self.steps, private, done) - done, reverse=True):
            if private.issuperset(users[index]):
                private.add(index)
        return private

    def _get_value(self, index: int, names: list[str]) -> str:
        op, dtype, args, k = self.steps[index]
        codegen = self.codegen
        if op is LOAD:
            return self._load(k, dtype, f"p{k} + i{k}")
        if op is SCALAR:
            word = self.scalar_words[k]
            return codegen.from_words([f"a.scalar[{word}]", f"a.scalar[{word + 1}]"], dtype)
        if op is COORDINATE:
            first = f"({codegen.element(dtype)})(p{k} + i{k})"
            return f"({codegen.type(dtype)})({first}) + {self._get_lane_offsets(k, dtype)}"
        if op is GATHER:
            uniform = self._load(k, dtype, f"p{k} + i{k} + {self._get_first_lane(args[0])}")
            if not self._varies_by_lane(args[0]):
                return uniform
            gathered = codegen.call("load_at", dtype, f"p{k} + i{k}", self._get_offsets(args[0], k), "n")
            if self.access[k] in ("unit", "exact"):  # as in a roll, where few vectors hold the wrap-around
                return f"ALL({names[0]} == {names[0]}.s0) ? {uniform} : {gathered}"
            return gathered
        if op is CAST:
            return codegen.cast(names[0], self.steps[args[0]].dtype, dtype)
        return codegen.apply(op, self.steps[args[-1]].dtype, *names, first=bool_ if op is where else None)

    def _load(self, k: int, dtype: DType, pointer: str) -> str:
        match self.access[k]:
            case "broadcast":
                return self.codegen.call("splat", dtype, f"*({pointer})")
            case "register":
                return self.codegen.call("splat", dtype, f"values{k}[slot]")
            case "unit":
                return self.codegen.call("load_unit", dtype, pointer)
            case "strided":
                return self.codegen.call("load_strided", dtype, pointer, f"step{k}", "n")
            case "staged":
                return self.codegen.call("unstaged", dtype, f"staged{k}")
            case "table":
                return self.codegen.call("load_table", dtype, pointer, f"table{k}", "n")
        return self.codegen.call(f"load_{self.access[k]}", dtype, pointer, "n")

    def _get_offsets(self, displacement: int, k: int) -> str:
        return f"convert_{self.codegen.type(int64)}(v{displacement}) + {self._get_lane_offsets(k, int64)}"

    def _get_lane_offsets(self, k: int, dtype: DType) -> str:
        """How far each lane is from the first."""
        vector, lanes = self.codegen.type(dtype), self.codegen.lanes
        if self.access[k] == "broadcast" or lanes == 1:
            return f"({vector})0"
        if self.access[k] == "table":
            return f"convert_{vector}(vload{lanes}(0, table{k}))"
        return f"convert_{vector}(LANE) * ({self.codegen.element(dtype)})step{k}"

    def _get_first_lane(self, index: int) -> str:
        return f"v{index}.s0" if self.codegen.lanes > 1 else f"v{index}"

    def _varies_by_lane(self, index: int) -> bool:
        steps = [self.steps[each] for each in get_dependencies(self.steps, [index])]
        return self.codegen.lanes > 1 and any(
            op is REDUCE or (op in OPERAND_OPS and self.access[k] != "broadcast") for op, _, _, k in steps
        )

    def _reads_memory(self, indices: set[int]) -> bool:
        return any(self.steps[index].op in (LOAD, GATHER, REDUCE) for index in indices)
