"""Placing statements in fusion groups.

A statement joins a group if every element that they both touch is touched at the same index of the loop.
A load of what the group stores then takes the stored step, so the store may turn out to be dead.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from math import prod
from typing import Any

from .._core.layout import Shape, Strides, broadcast_strides, get_dense_strides
from .._ir.group import FusionGroup, Operand
from .._ir.signature import embed_reduced_strides
from .._ir.steps import GATHER, LOAD, REDUCE, SCALAR, StepList, get_code_size
from .expression import Access, Node
from .overlap import may_overlap

MAX_CODE_SIZE = 480
MAX_LOADS = 48
MAX_STORES = 64
MAX_BUFFERS = 28  # apart from optional stores, so that the interpreter has a slot for each
MAX_REDUCTIONS = 8
MAX_ROW_LENGTH = 2**15  # of a reduction that shares a kernel with its consumers, so that a row stays in cache
MAX_STRIDED_ROW_LENGTH = 64
SEARCH_DEPTH = 24  # groups that a statement may move back over


@dataclass
class Statement:
    """`target[...] = node`, over `shape`. Only a statement's root can be a reduction."""

    shape: Shape
    target: Access
    node: Node
    reduced_axes: tuple[int, ...] | None = None
    has_short_rows: bool = False  # whether the reduction's consumers can share its kernel
    displacement: Node | None = None
    is_serial: bool = False
    is_optional: bool = False  # the store is needed only if another group loads it

    @property
    def loads(self) -> list[Access]:
        return self.node.loads + (self.displacement.loads if self.displacement else [])


def has_short_rows(shape: Shape, strides: Strides, reduced_axes: tuple[int, ...]) -> bool:
    count = prod(shape[axis] for axis in reduced_axes)
    layout = get_dense_strides(shape, strides)
    is_innermost = all(
        layout[axis] >= count for axis, n in enumerate(shape) if n > 1 and axis not in reduced_axes
    )
    return count <= (MAX_ROW_LENGTH if is_innermost else MAX_STRIDED_ROW_LENGTH)


class GroupBuilder:
    def __init__(self, first: Statement) -> None:
        self.first = first
        self.shape = first.shape
        self.reduced_axes: tuple[int, ...] | None = None
        self.has_short_rows = True
        self.steps = StepList()
        self.operands: list[Operand] = []
        self.scalars: list[int] = []
        self.stores: dict[Operand, int] = {}  # the step that each gets
        self.row_stores: set[Operand] = set()
        self.buffers: set[Hashable] = set()
        self.step_indices: dict[Any, int] = {}  # by what the step computes
        self.accesses: dict[
            Hashable, dict[tuple[Access, Operand, bool], None]
        ] = {}  # by value; True for a store
        self.displacement: int | None = None
        self.code_size = self.load_count = self.reduction_count = 0

    def get_dependencies(self, statement: Statement) -> list[tuple[Access, Access, Operand, bool]]:
        """The pairs of the statement's accesses and the group's that must keep their order."""
        return [
            (access, other, operand, is_stored)
            for access, is_store in [(statement.target, True), *((load, False) for load in statement.loads)]
            for other, operand, is_stored in self.accesses.get(access.source.buffer, ())
            if (is_store or is_stored) and may_overlap(access.region, other.region)
        ]

    def can_add(self, statement: Statement, dependencies: list[tuple[Access, Access, Operand, bool]]) -> bool:
        if statement.displacement or self.first.displacement or not self._has_capacity(statement):
            return False
        is_row_statement = statement.shape != self.shape
        if is_row_statement:
            if (
                statement.reduced_axes is not None
                or not dependencies
                or not self._is_row_shape(statement.shape)
            ):
                return False
        elif (
            None not in (statement.reduced_axes, self.reduced_axes)
            and statement.reduced_axes != self.reduced_axes
        ):
            return False
        for access, other, operand, is_stored in dependencies:
            if access.is_displaced or other.is_displaced or self._embed(access, statement) != operand:
                return False
            if is_row_statement and not is_stored:
                return False  # other work-items of the row may still load the element
            if not is_row_statement and operand in self.row_stores and not self.has_short_rows:
                return False
        return bool(dependencies) or self._benefits_from(statement)

    def _has_capacity(self, statement: Statement) -> bool:
        is_same_shape = statement.shape == self.shape
        loads = [
            x
            for x in statement.loads
            if not is_same_shape or self._embed(x, statement) not in self.step_indices
        ]
        accesses = loads if statement.is_optional else [*loads, statement.target]
        return (
            self.code_size + statement.node.code_size <= MAX_CODE_SIZE
            and self.load_count + len(loads) <= MAX_LOADS
            and len(self.buffers | {x.source.buffer for x in accesses}) <= MAX_BUFFERS
            and len(self.stores) < MAX_STORES
            and self.reduction_count + (statement.reduced_axes is not None) <= MAX_REDUCTIONS
        )

    def _is_row_shape(self, shape: Shape) -> bool:
        axes = self.reduced_axes
        return axes is not None and shape in (
            tuple([1 if axis in axes else extent for axis, extent in enumerate(self.shape)]),
            tuple([extent for axis, extent in enumerate(self.shape) if axis not in axes]),
        )

    def _benefits_from(self, statement: Statement) -> bool:
        """Independent maps share a launch if their layouts agree; a reduction only shares a pass over its input."""
        if statement.reduced_axes is not None or self.reduced_axes is not None:
            return any(self._embed(load, statement) in self.step_indices for load in statement.loads)
        ours, theirs = (
            get_dense_strides(self.shape, each.target.strides) for each in (self.first, statement)
        )
        return ours == theirs

    def _embed(self, access: Access, statement: Statement) -> Operand:
        """An access of `statement` as an operand over this group's shape."""
        if access is statement.target and statement.reduced_axes is not None:
            strides = embed_reduced_strides(access.shape, access.strides, self.shape, statement.reduced_axes)
        else:
            strides = broadcast_strides(access.shape, access.strides, statement.shape)
            if statement.shape != self.shape:
                strides = embed_reduced_strides(statement.shape, strides, self.shape, self.reduced_axes)
        return Operand(access.dtype, strides, access.source)

    def add(self, statement: Statement) -> None:
        if statement.reduced_axes is not None:
            self.reduced_axes = statement.reduced_axes
            self.has_short_rows &= statement.has_short_rows
        memo: dict[Node, int] = {}
        step = self._add_node(statement.node, statement, memo)
        if statement.displacement:
            self.displacement = self._add_node(statement.displacement, statement, memo)
        target = self._embed(statement.target, statement)
        self.stores[target] = self.step_indices[target] = step
        self._add_access(statement.target, target, True)
        if not statement.is_optional:
            self.buffers.add(target.source.buffer)
        if statement.reduced_axes is not None or statement.shape != self.shape:
            self.row_stores.add(target)

    def _add_access(self, access: Access, operand: Operand, is_store: bool) -> None:
        if access.source.buffer is not None:
            self.accesses.setdefault(access.source.buffer, {})[access, operand, is_store] = None

    def _add_node(self, node: Node, statement: Statement, memo: dict[Node, int]) -> int:
        if node in memo:
            return memo[node]
        # A scalar gets a step for each consumer, so that a kernel does not depend on which scalars are equal.
        args = [arg if arg.op is SCALAR else self._add_node(arg, statement, memo) for arg in node.args]
        operand = node.access and self._embed(node.access, statement)
        arg_keys = [(arg.dtype, arg.detail) if isinstance(arg, Node) else arg for arg in args]
        key = operand if node.op is LOAD else (node.op, node.dtype, node.detail, operand, *arg_keys)
        index = None if node.op is SCALAR else self.step_indices.get(key)
        if index is None:
            indices = tuple(
                [self._add_node(arg, statement, {}) if isinstance(arg, Node) else arg for arg in args]
            )
            detail = node.detail
            if node.op is SCALAR:
                self.scalars.append(detail)
                detail = len(self.scalars) - 1
            elif node.access and operand:
                self.operands.append(operand)
                self._add_access(node.access, operand, False)
                self.buffers.add(operand.source.buffer)
                detail = len(self.operands) - 1
            index = self.step_indices[key] = self.steps.add(node.op, node.dtype, indices, detail)
            self.code_size += get_code_size(node.op)
            self.load_count += node.op in (LOAD, GATHER)
            self.reduction_count += node.op is REDUCE
        memo[node] = index
        return index

    def build(self, required: set[Hashable]) -> FusionGroup | None:
        """The group that stores the `required` values. None if it has none of them."""
        stores = [(step, x) for x, step in self.stores.items() if x.source.buffer in required]
        if not stores:
            return None
        group = FusionGroup(
            self.shape,
            self.reduced_axes,
            tuple(self.steps),
            (),
            (*self.operands, *(operand for _, operand in stores)),
            tuple(self.scalars),
            self.displacement,
            self.first.is_serial,
        )
        return group.prune([(step, index) for index, (step, _) in enumerate(stores, len(self.operands))])


def place_statement(groups: list[GroupBuilder], statement: Statement) -> None:
    """An optional store goes as late as it can, where its consumers will follow. Others go as early as they can."""
    chosen = None
    for group in reversed(groups[-SEARCH_DEPTH:]):
        dependencies = group.get_dependencies(statement)
        if group.can_add(statement, dependencies):
            chosen = group
        if dependencies or (chosen and statement.is_optional):
            break
    if chosen is None:
        groups.append(chosen := GroupBuilder(statement))
    chosen.add(statement)
