"""The scheduler, with no device: segments are written by hand."""

import itertools
import random

import numpy as np
import pytest

from arrayapi_cl._core.descriptor import get_descriptor
from arrayapi_cl._core.dtypes import float64
from arrayapi_cl._core.layout import get_row_major_strides
from arrayapi_cl._ir.signature import Signature
from arrayapi_cl._ir.steps import LOAD, REDUCE, Step
from arrayapi_cl._ops import elementwise as ops, reductions
from arrayapi_cl._scheduler import Segment, schedule_segment
from arrayapi_cl._scheduler.overlap import Region, may_overlap
from arrayapi_cl._scheduler.segment import LIVE, REQUESTED, STORED, WRITTEN


def describe(shape, strides=None):
    return get_descriptor(None, float64, shape, strides or get_row_major_strides(shape))


class Program:
    """A view is the index of a value, a descriptor and an offset in elements."""

    def __init__(self):
        self.instructions, self.states, self.sizes = [], [], []

    def add_input(self, *shape, state=STORED | LIVE):
        self.states.append(state)
        self.sizes.append(describe(shape).nbytes)
        return len(self.states) - 1, describe(shape), 0

    def record(self, op, result, views, detail=None, **options):
        steps = [Step(LOAD, float64, (), k) for k in range(1, len(views) + 1)]
        steps += [Step(op, float64, tuple(range(len(views))), detail)] if op else []
        signature = Signature(steps, [x[1] for x in (result, *views)], **options)
        self.instructions.append((signature, (result, *views)))
        return result

    def apply(self, op, *views):
        return self.record(
            op, self.add_input(*np.broadcast_shapes(*(x[1].shape for x in views)), state=0), views
        )

    def reduce(self, reduction, x, axis):
        result = self.add_input(*x[1].shape[:axis], 1, *x[1].shape[axis + 1 :], state=0)
        return self.record(REDUCE, result, [x], reduction, shape=x[1].shape, reduced_axes=(axis,))

    def assign(self, target, x):
        self.states[target[0]] |= WRITTEN
        self.record(None, target, [x])

    def schedule(self, *requested, live=(), max_buffer_bytes=2**40):
        for flag, views in ((LIVE | REQUESTED, requested), (LIVE, live)):
            for value, _, _ in views:
                self.states[value] |= flag
        references = [(value, 8 * offset) for _, views in self.instructions for value, _, offset in views]
        distinct = list(dict.fromkeys(references))
        is_read_only = [state & (STORED | WRITTEN) == STORED for state in self.states]
        items = tuple((value, None if is_read_only[value] else offset) for value, offset in distinct)
        values = tuple((x, size) if x & STORED else x for x, size in zip(self.states, self.sizes))
        signatures = tuple(signature for signature, _ in self.instructions)
        code = tuple(map(distinct.index, references))
        return schedule_segment(Segment(signatures, code, items, values, max_buffer_bytes))


@pytest.fixture
def program():
    return Program()


def count_steps(schedule, op):
    return sum(step.op is op for group in schedule.groups for step in group.steps)


def test_dead_temporaries_get_no_memory(program):
    x = program.add_input(1000)
    y = program.apply(ops.exp, x)
    result = program.apply(ops.add, program.apply(ops.sin, y), y)
    schedule = program.schedule(result)
    assert len(schedule.groups) == 1 and schedule.allocations == [(result[0], 8000)] and not schedule.deferred


def test_outputs_share_a_kernel_and_their_common_subexpressions(program):
    x = program.add_input(1000)
    results = [program.apply(op, program.apply(ops.exp, x), x) for op in (ops.add, ops.subtract)]
    schedule = program.schedule(*results)
    assert [len(group.stores) for group in schedule.groups] == [2]
    assert count_steps(schedule, ops.exp) == count_steps(schedule, LOAD) == 1


@pytest.mark.parametrize(
    ("shape", "axis", "group_count"), [((50, 1000), 1, 1), ((2, 10**6), 1, 3), ((5000, 50), 0, 3)]
)
def test_softmax_is_one_group_while_a_row_fits_the_cache(program, shape, axis, group_count):
    x = program.add_input(*shape)
    weights = program.apply(ops.exp, program.apply(ops.subtract, x, program.reduce(reductions.max, x, axis)))
    schedule = program.schedule(
        program.apply(ops.divide, weights, program.reduce(reductions.sum, weights, axis))
    )
    assert len(schedule.groups) == group_count


def test_reductions_over_the_same_axes_share_a_pass(program):
    x = program.add_input(5000, 50)
    results = [
        program.reduce(each, x, axis)
        for each, axis in ((reductions.sum, 0), (reductions.sum, 1), (reductions.max, 0))
    ]
    assert sorted(len(group.stores) for group in program.schedule(*results).groups) == [1, 2]


def test_a_light_live_value_stays_in_the_trace_and_a_costly_one_is_stored(program):
    x = program.add_input(100, 100)
    light, costly = program.apply(ops.negative, x), program.apply(ops.exp, x)
    total = program.reduce(reductions.sum, program.apply(ops.add, light, costly), 1)
    schedule = program.schedule(total, live=(light, costly))
    assert schedule.deferred == [0] and {value for value, _ in schedule.results} == {costly[0], total[0]}


def test_a_value_that_no_buffer_holds_is_recomputed(program):
    x = program.apply(ops.exp, program.apply(ops.add, program.add_input(1000, 1), program.add_input(1000)))
    schedule = program.schedule(
        *(program.reduce(reductions.sum, x, axis) for axis in (0, 1)), max_buffer_bytes=10**5
    )
    assert (
        count_steps(schedule, ops.exp) == 2 and [nbytes for _, nbytes in schedule.allocations] == [8000] * 2
    )


def test_an_overlapping_write_goes_through_a_temporary(program):
    value, _, _ = program.add_input(1000)
    head, tail = (value, describe((999,)), 0), (value, describe((999,)), 1)
    program.assign(head, program.apply(ops.negative, head))
    assert len(program.schedule().groups) == 1
    program.assign(tail, program.apply(ops.negative, head))
    assert [nbytes for _, nbytes in program.schedule().allocations] == [8 * 999]


def test_writes_to_columns_share_a_kernel(program):
    (value, _, _), x = program.add_input(1000, 9), program.add_input(1000)
    for column in range(9):
        program.assign((value, describe((1000,), (9,)), column), program.apply(ops.exp, x))
    assert [len(group.stores) for group in program.schedule().groups] == [9]


def test_a_lazy_reader_is_stored_before_a_write_changes_its_input(program):
    x, other = program.add_input(1000), program.add_input(500)
    reader = program.apply(ops.negative, x)
    program.assign((x[0], describe((500,)), 0), other)
    schedule = program.schedule(live=[reader])
    assert [group.shape for group in schedule.groups] == [(1000,), (500,)] and not schedule.deferred


def test_a_long_chain_reuses_the_buffer_of_its_dead_input(program):
    x = program.add_input(1000, state=STORED)
    for _ in range(300):
        x = program.apply(ops.sin, x)
    schedule = program.schedule(x)
    assert len(schedule.groups) > 1 and not schedule.allocations and schedule.results == [(x[0], 0)]


def test_regions_that_share_a_byte_are_never_called_disjoint():
    rng, disjoint_count = random.Random(0), 0

    def list_bytes(region):
        indices = itertools.product(*map(range, region.shape))
        starts = {region.byte_offset + region.itemsize * np.dot(index, region.strides) for index in indices}
        return {start + byte for start in starts for byte in range(region.itemsize)}

    for _ in range(3000):
        first, second = (
            Region(
                size * rng.randrange(12),
                (rng.randint(1, 4), 2),
                (rng.choice([-6, 6, 12, 5]), rng.randint(-2, 2)),
                size,
            )
            for size in rng.choices([2, 4], k=2)
        )
        if not may_overlap(first, second):
            disjoint_count += 1
            assert list_bytes(first).isdisjoint(list_bytes(second))
    assert disjoint_count > 500
