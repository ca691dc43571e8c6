"""The scheduler: statements, fusion groups, dead stores, and then memory."""

from collections.abc import Hashable
from typing import NamedTuple

from .._ir.group import FusionGroup
from .._ir.steps import GATHER
from .fusion import GroupBuilder, place_statement
from .segment import LIVE, REQUESTED, SHARED, STORED, WRITTEN, Segment
from .statements import StatementBuilder


class Schedule(NamedTuple):
    """The groups name a buffer by the first value that occupies it."""

    groups: list[FusionGroup]
    allocations: list[tuple[int, int]]  # each new buffer, and its bytes
    results: list[tuple[int, int]]  # each value that is stored for later, and its buffer
    deferred: list[int]  # the instructions that stay in the trace
    computed: list[int]  # the values that are computed but not stored


def schedule_segment(segment: Segment) -> Schedule:
    program = StatementBuilder(segment)
    builders: list[GroupBuilder] = []
    for statement in program.statements:
        place_statement(builders, statement)

    retained, required = _get_retained_values(program)
    groups: list[FusionGroup] = []
    for builder in reversed(builders):
        if group := builder.build(required):
            groups.insert(0, group)
            required.update(group.buffers)

    lazy_values = (retained - required) & program.definitions.keys()
    results = [program.get_value(arrays[0]) for _, arrays, _ in program.instructions]
    buffers, allocations = _assign_buffers(groups, program, retained)
    return Schedule(
        [_rename_buffers(group, buffers) for group in groups],
        allocations,
        [(value, buffers[value]) for value in program.definitions if value in retained and value in required],
        [index for index, value in enumerate(results) if value in lazy_values],
        sorted(lazy_values & program.computed),
    )


def _get_retained_values(program: StatementBuilder) -> tuple[set[int], set[Hashable]]:
    """The values that outlive the segment, and those of them that need a buffer."""
    states = program.states
    retained = {v for v, state in enumerate(states) if state & (LIVE | REQUESTED)}
    required: set[Hashable] = {v for v, state in enumerate(states) if state & SHARED}
    for _, arrays, _ in reversed(program.instructions):
        value = program.get_value(arrays[0])
        if value not in retained:
            continue
        if states[value] & (REQUESTED | WRITTEN) or (
            value not in program.inlined and (value in program.unstable or program.should_store(value))
        ):
            required.add(value)
        else:
            retained.update(program.get_inputs(arrays))
    return retained, required


def _assign_buffers(
    groups: list[FusionGroup], program: StatementBuilder, retained: set[int]
) -> tuple[dict[Hashable, int], list[tuple[int, int]]]:
    """Give each stored value the buffer of a dead one if there is one, so that a long segment needs few."""
    states, nbytes = program.states, program.nbytes
    buffers: dict[Hashable, int] = {v: v for v, state in enumerate(states) if state & STORED}
    last_uses = {value: index for index, group in enumerate(groups) for value in group.buffers}
    allocations: list[tuple[int, int]] = []
    idle: list[int] = []
    for index, group in enumerate(groups):
        values: list[int] = group.buffers  # type: ignore[assignment]
        dying = [v for v in values if last_uses[v] == index and v not in retained and not states[v] & SHARED]
        for _, operand in group.stores:
            value: int = group.operands[operand].source.buffer  # type: ignore[assignment]
            if value in buffers:
                continue
            size = nbytes[value]
            donors = [v for v in dying if nbytes[v] == size and _can_overwrite(group, operand, v)] + idle[
                ::-1
            ]
            donor = next((v for v in donors if size <= nbytes[buffers[v]] <= size * 9 // 8), None)
            if donor is None:
                allocations.append((value, size))
            else:
                (dying if donor in dying else idle).remove(donor)
            buffers[value] = value if donor is None else buffers[donor]
        idle += dying
    return buffers, allocations


def _can_overwrite(group: FusionGroup, store: int, value: int) -> bool:
    """Whether the group loads each element of `value` only where it then stores operand `store`."""
    target = group.operands[store]
    gathered = {step.detail for step in group.steps if step.op is GATHER}
    return not group.is_row_store(store) and all(
        index >= len(group.stores)
        and index not in gathered
        and (x.dtype.itemsize, x.strides) == (target.dtype.itemsize, target.strides)
        for index, x in enumerate(group.operands)
        if x.source.buffer == value
    )


def _rename_buffers(group: FusionGroup, buffers: dict[Hashable, int]) -> FusionGroup:
    operands = [
        x._replace(source=x.source._replace(buffer=buffers.get(x.source.buffer))) for x in group.operands
    ]
    return group._replace(operands=tuple(operands))
