"""Fusion groups: one loop nest, with the steps inside it and the stores that they feed."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .._core.dtypes import DType
from .._core.layout import Axis, Shape, Strides, make_axes
from .steps import OPERAND_OPS, REDUCE, SCALAR, Step, get_dependencies

CHUNK_MULTIPLE = 16  # a chunk of a reduction holds whole vectors


@dataclass(eq=False)
class Temporary:
    """A buffer that only the kernels of one fusion group use."""

    nbytes: int


class Source(NamedTuple):
    """Where an operand starts: `delta` bytes after the offset in argument `item`, if that is not -1."""

    buffer: Hashable  # the index of a value, a `Temporary`, or None for a coordinate, which counts elements
    item: int
    delta: int
    is_padded: bool  # whether a kernel may read past the last element


NO_SOURCE = Source(None, -1, 0, False)


class Operand(NamedTuple):
    dtype: DType
    strides: Strides  # along the group's shape
    source: Source


class ReductionOrder(NamedTuple):
    """The order in which both tiers combine elements. Axis 0 counts chunks; the reduced axes come last."""

    kept_rank: int
    is_inner: bool  # whether lanes or neighbouring work-items run along the reduced axes
    element_count: int  # of each result
    chunk: int
    block: int  # on a CPU, rows between compensations; on a GPU, work-items per result


class KernelIR(NamedTuple):
    """The part of a fusion group that its source code depends on."""

    steps: tuple[Step, ...]
    stores: tuple[tuple[int, int], ...]
    displacement: int | None
    dtypes: tuple[DType, ...]  # of each operand
    pointers: tuple[int | None, ...]  # the buffer parameter of each operand; None for a coordinate


class FusionGroup(NamedTuple):
    shape: Shape
    reduced_axes: tuple[int, ...] | None
    steps: tuple[Step, ...]
    stores: tuple[tuple[int, int], ...]  # pairs of a step and an operand
    operands: tuple[Operand, ...]
    scalars: tuple[int, ...]  # the argument that holds each scalar
    displacement: int | None = None
    is_serial: bool = False
    order: ReductionOrder | None = None

    @property
    def axes(self) -> list[Axis]:
        return make_axes(self.shape, [operand.strides for operand in self.operands])

    @property
    def buffers(self) -> list[Hashable]:
        """The distinct buffers, in the order of the kernel's parameters."""
        return [key for key in dict.fromkeys(x.source.buffer for x in self.operands) if key is not None]

    def get_ir(self) -> KernelIR:
        pointers = {key: index for index, key in enumerate(self.buffers)}
        return KernelIR(
            self.steps,
            self.stores,
            self.displacement,
            tuple([operand.dtype for operand in self.operands]),
            tuple([pointers.get(operand.source.buffer) for operand in self.operands]),
        )

    def with_axes(self, axes: Sequence[Axis], order: ReductionOrder | None = None) -> FusionGroup:
        columns = zip(*[axis.strides for axis in axes])
        operands = tuple([Operand(x.dtype, strides, x.source) for x, strides in zip(self.operands, columns)])
        reduced_axes = order and tuple(range(order.kept_rank, len(axes)))
        shape = tuple([axis.extent for axis in axes])
        return self._replace(shape=shape, reduced_axes=reduced_axes, operands=operands, order=order)

    def is_row_store(self, operand: int) -> bool:
        """Whether a store writes once for each result of the reductions, not once for each element."""
        strides = self.operands[operand].strides
        return self.reduced_axes is not None and not any(strides[axis] for axis in self.reduced_axes)

    def prune(self, stores: Sequence[tuple[int, int]]) -> FusionGroup:
        """Only what `stores` need, renumbered with their operands first."""
        roots = [step for step, _ in stores] + [self.displacement] * (self.displacement is not None)
        operands = [self.operands[operand] for _, operand in stores]
        scalars: list[int] = []
        steps: list[Step] = []
        renumbered: dict[int | None, int] = {}
        for index in sorted(get_dependencies(self.steps, roots)):  # type: ignore[arg-type]
            op, dtype, args, detail = self.steps[index]
            if op in OPERAND_OPS:
                operands.append(self.operands[detail])
                detail = len(operands) - 1
            elif op is SCALAR:
                scalars.append(self.scalars[detail])
                detail = len(scalars) - 1
            renumbered[index] = len(steps)
            steps.append(Step(op, dtype, tuple([renumbered[arg] for arg in args]), detail))
        return self._replace(
            reduced_axes=self.reduced_axes if any(step.op is REDUCE for step in steps) else None,
            steps=tuple(steps),
            stores=tuple([(renumbered[step], index) for index, (step, _) in enumerate(stores)]),
            operands=tuple(operands),
            scalars=tuple(scalars),
            displacement=renumbered.get(self.displacement),
        )
