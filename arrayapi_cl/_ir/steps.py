"""Straight-line code for one element. Instructions and fusion groups are both lists of steps."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from .._core.dtypes import DType
from .._ops.op import HEAVY, Op

LOAD = Op("load")  # of operand `detail`
COORDINATE = Op("coordinate", cost=0)  # the element offset at which a load of operand `detail` would read
GATHER = Op("gather", cost=HEAVY)  # a load of operand `detail`, displaced by its argument
SCALAR = Op("scalar", cost=0)  # scalar argument number `detail`
CAST = Op("cast")
REDUCE = Op("reduce", cost=HEAVY)  # of its arguments, by the `Reduction` in `detail`

OPERAND_OPS = frozenset((LOAD, COORDINATE, GATHER))


class Step(NamedTuple):
    """`args` are indices of earlier steps."""

    op: Op
    dtype: DType
    args: tuple[int, ...] = ()
    detail: Any = None


class StepList(list[Step]):
    def add(self, op: Op, dtype: DType, args: tuple[int, ...] = (), detail: Any = None) -> int:
        self.append(Step(op, dtype, args, detail))
        return len(self) - 1

    def cast(self, step: int, *dtypes: DType) -> int:
        """The index of `step` converted to each of `dtypes` in turn."""
        for dtype in dtypes:
            if self[step].dtype is not dtype:
                step = self.add(CAST, dtype, (step,))
        return step


def get_dependencies(steps: Sequence[Step], roots: Iterable[int], known: Iterable[int] = ()) -> set[int]:
    """`roots` and the steps that they use, without looking through the `known` ones."""
    required, opaque = set(roots), set(known)
    for index in range(max(required, default=-1), -1, -1):
        if index in required and index not in opaque:
            required.update(steps[index].args)
    return required


def get_reduction_depths(steps: Sequence[Step]) -> list[int]:
    """For each step, the length of the longest chain of reductions that ends at it."""
    depths: list[int] = []
    for step in steps:
        depths.append(max((depths[arg] for arg in step.args), default=0) + (step.op is REDUCE))
    return depths


def get_code_size(op: Op) -> int:
    """Roughly the machine code of a step, in additions."""
    return 6 if op.cost >= HEAVY else op.cost
