"""Rewriting a fusion group into groups that are one launch each, with merged axes and a fixed order."""

from collections.abc import Sequence
from math import prod

from .._core.dtypes import DType
from .._core.layout import Axis, Shape, Strides, ceil_div, get_dense_strides, merge_axes, round_up
from .._ir.group import CHUNK_MULTIPLE, FusionGroup, Operand, ReductionOrder, Source, Temporary
from .._ir.steps import GATHER, LOAD, REDUCE, Step, get_reduction_depths
from .._ops import reductions
from .._runtime import Device
from .interface import Backend

EXTREMES = frozendict({reductions.argmax: reductions.max, reductions.argmin: reductions.min})


def lower_group(device: Device, backend: Backend, group: FusionGroup) -> list[FusionGroup]:
    copies = []
    for index, strides in backend.get_repacked_layouts(group).items():
        old = group.operands[index]
        shape = tuple([extent if stride else 1 for extent, stride in zip(group.shape, old.strides)])
        new = _make_temporary(old.dtype, shape, strides)
        copy = FusionGroup(shape, None, (Step(LOAD, old.dtype, (), 1),), ((0, 0),), (new, old), ())
        copies.append(merge_loops(device, backend, copy))
        group = group._replace(operands=(*group.operands[:index], new, *group.operands[index + 1 :]))
    group = merge_loops(device, backend, group)
    if group.order is None or group.shape[0] == 1:
        return [*copies, group]
    first, second = _split_reduction(group)
    return [*copies, first, *lower_group(device, backend, second)]


def merge_loops(device: Device, backend: Backend, group: FusionGroup) -> FusionGroup:
    """The fewest loops, in memory order. A reduction gets its order."""
    axes, unit = group.axes, Axis(1, (0,) * len(group.operands))
    if group.reduced_axes is None:
        if len(axes) != 1:
            axes = merge_axes(axes, by=[0] if group.displacement is None else [])
        return group.with_axes(axes or [unit])
    loads = [step.detail for step in group.steps if step.op in (LOAD, GATHER)]
    is_idempotent = all(step.detail.is_idempotent for step in group.steps if step.op is REDUCE)
    kept = merge_axes([x for i, x in enumerate(axes) if i not in group.reduced_axes], [*loads, 0]) or [unit]
    reduced = [axes[i] for i in group.reduced_axes if any(axes[i].strides) or not is_idempotent]
    reduced = merge_axes(reduced, loads) or [unit]
    count = prod(axis.extent for axis in reduced)
    can_split = get_phase_count(group) == 1
    is_inner, split_count, block = backend.choose_reduction_layout(device, group, kept, reduced, can_split)
    chunk = round_up(ceil_div(count, split_count), CHUNK_MULTIPLE)
    order = ReductionOrder(len(kept) + 1, is_inner, count, chunk, block)
    return group.with_axes([Axis(ceil_div(count, chunk), unit.strides), *kept, *reduced], order)


def get_phase_count(group: FusionGroup) -> int:
    """How many times a kernel traverses each row."""
    depths = get_reduction_depths(group.steps)
    element_depths = [depths[step] + 1 for step, operand in group.stores if not group.is_row_store(operand)]
    return max([*depths, *element_depths])


def _make_temporary(dtype: DType, shape: Shape, strides: Strides) -> Operand:
    """Dense over the axes of `shape` that are longer than 1, in the order of `strides`."""
    dense = tuple([stride * (n > 1) for n, stride in zip(shape, get_dense_strides(shape, strides))])
    return Operand(dtype, dense, Source(Temporary(prod(shape) * dtype.itemsize), -1, 0, True))


def _make_row_temporary(group: FusionGroup, dtype: DType) -> Operand:
    """One element for each chunk of each result."""
    assert group.order
    shape = (*group.shape[: group.order.kept_rank], *[1] * (len(group.shape) - group.order.kept_rank))
    return _make_temporary(dtype, shape, (0,) * len(shape))


def _partition_stores(group: FusionGroup) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """Those for each element, and those for each row."""
    rows = [store for store in group.stores if group.is_row_store(store[1])]
    return [store for store in group.stores if store not in rows], rows


def _select_axes(
    group: FusionGroup, axes: Sequence[int], reduced_axes: tuple[int, ...] | None
) -> FusionGroup:
    all_axes = group.axes
    return group.with_axes([all_axes[axis] for axis in axes])._replace(reduced_axes=reduced_axes)


def _split_reduction(group: FusionGroup) -> tuple[FusionGroup, FusionGroup]:
    """A group that stores the result of each chunk, and one that reduces those and stores what follows."""
    assert group.order
    first_stores, row_stores = _partition_stores(group)
    first_steps, operands = list(group.steps), list(group.operands)
    loads: list[Step] = []
    sources: dict[int, tuple[int, ...]] = {}
    for index, step in enumerate(group.steps):
        if step.op is REDUCE:
            partials = [index]
            if step.detail.locates:
                first_steps.append(
                    Step(REDUCE, group.steps[step.args[0]].dtype, step.args[:1], EXTREMES[step.detail])
                )
                partials.insert(0, len(first_steps) - 1)
            sources[index] = tuple(range(len(loads), len(loads) + len(partials)))
            for partial in partials:
                first_stores.append((partial, len(operands)))
                loads.append(Step(LOAD, first_steps[partial].dtype, (), len(operands)))
                operands.append(_make_row_temporary(group, first_steps[partial].dtype))
    group = group._replace(operands=tuple(operands))
    first = group._replace(steps=tuple(first_steps)).prune(first_stores)

    shifted = [
        step._replace(args=sources.get(index) or tuple([arg + len(loads) for arg in step.args]))
        for index, step in enumerate(group.steps)
    ]
    second = _select_axes(group._replace(steps=(*loads, *shifted)), range(first.order.kept_rank), (0,))  # type: ignore[union-attr]
    return first, second.prune([(step + len(loads), operand) for step, operand in row_stores])


def split_passes(group: FusionGroup) -> list[FusionGroup]:
    """The same work for the interpreter, which runs a map, or one reduction and what follows from its result."""
    indices = [index for index, step in enumerate(group.steps) if step.op is REDUCE]
    element_stores, row_stores = _partition_stores(group)
    if group.order is None or (len(indices) == 1 and not element_stores and _is_epilogue(group, indices[0])):
        return [group]
    passes = []
    for index in indices:
        dtype, operand = group.steps[index].dtype, len(group.operands)
        group = group._replace(operands=(*group.operands, _make_row_temporary(group, dtype)))
        passes.append(group.prune([(index, operand)]))
        load = Step(LOAD, dtype, (), operand)
        group = group._replace(steps=(*group.steps[:index], load, *group.steps[index + 1 :]))
    kept_rank = passes[0].order.kept_rank  # type: ignore[union-attr]
    for stores, axes in ((element_stores, range(1, len(group.shape))), (row_stores, range(kept_rank))):
        if stores:
            pruned = _select_axes(group, axes, None).prune(stores)
            passes.append(pruned.with_axes(merge_axes(pruned.axes, by=[0]) or pruned.axes[:1]))
    return passes


def _is_epilogue(group: FusionGroup, reduction: int) -> bool:
    return all(step >= reduction for step, _ in group.stores)
