"""Expressions over stored values. Their leaves broadcast against each other as arrays do."""

from math import prod
from typing import Any, NamedTuple

from .._core.descriptor import ArrayDescriptor
from .._core.dtypes import DType
from .._core.layout import Shape, Strides, broadcast_strides, make_axes, merge_axes
from .._ir.group import Source
from .._ir.steps import get_code_size
from .._ops.op import HEAVY, Op
from .overlap import Region

MAX_LIGHT_SIZE = 10


class Access(NamedTuple):
    """A view that an expression loads or a statement stores, or the strides of a coordinate."""

    source: Source
    dtype: DType
    shape: Shape
    strides: Strides
    region: Region | None  # None if any element of the buffer may be touched
    is_displaced: bool = False


class Node:
    __slots__ = ("access", "accesses", "args", "code_size", "detail", "dtype", "is_heavy", "op")

    def __init__(
        self,
        op: Op,
        dtype: DType,
        args: tuple[Node, ...] = (),
        detail: Any = None,
        access: Access | None = None,
    ) -> None:
        self.op = op
        self.dtype = dtype
        self.args = args
        self.detail = detail
        self.access = access
        self.accesses: dict[Access, None] = {access: None} if access else {}  # ordered, unlike a set
        self.code_size: int = get_code_size(op)
        self.is_heavy: bool = op.cost >= HEAVY
        for arg in dict.fromkeys(args):
            self.accesses |= arg.accesses
            self.code_size += arg.code_size
            self.is_heavy |= arg.is_heavy

    @property
    def loads(self) -> list[Access]:
        return [access for access in self.accesses if access.source.buffer is not None]

    @property
    def is_cheap(self) -> bool:
        """Whether it is a little arithmetic on no memory, which costs less than a load."""
        return not self.is_heavy and self.code_size <= MAX_LIGHT_SIZE and not self.loads

    def is_light(self, nbytes: int) -> bool:
        """Whether recomputing it costs about as much as loading `nbytes` of results."""
        if self.is_heavy or self.code_size > MAX_LIGHT_SIZE:
            return False
        return sum(count_bytes(access) for access in self.loads) <= 1.25 * nbytes


def count_bytes(access: Access) -> int:
    return access.dtype.itemsize * prod(n for n, stride in zip(access.shape, access.strides) if stride)


def push_view(root: Node, layout: ArrayDescriptor, view: ArrayDescriptor, byte_offset: int) -> Node | None:
    """The expression of a view of `root`, whose result would have `layout`: the same view of each leaf.

    None if some leaf's strides cannot express it.
    """
    if view.dtype is not layout.dtype:
        return None
    leaves = list(root.accesses)
    strides = [layout.strides, *(broadcast_strides(x.shape, x.strides, layout.shape) for x in leaves)]
    axes = merge_axes(make_axes(layout.shape, strides), by=[0])

    # Express the view's start, and each of its strides, in steps along those axes.
    start = [byte_offset // view.itemsize // axis.strides[0] % axis.extent for axis in axes]
    low, high, moves = list(start), list(start), []
    for extent, stride in zip(view.shape, view.strides):
        rest, move = abs(stride) * (extent > 1), []
        for index, axis in enumerate(axes):
            count, rest = divmod(rest, axis.strides[0])
            move.append(count if stride > 0 else -count)
            (high if stride > 0 else low)[index] += move[index] * (extent - 1)
        moves.append(move)
    if any(first < 0 or last >= axis.extent for first, last, axis in zip(low, high, axes)):
        return None

    accesses: dict[Access | None, Access] = {}
    for k, leaf in enumerate(leaves, 1):
        shift, *steps = (sum(n * axis.strides[k] for n, axis in zip(move, axes)) for move in [start, *moves])
        itemsize = 1 if leaf.source.buffer is None else leaf.dtype.itemsize
        source = leaf.source._replace(delta=leaf.source.delta + shift * itemsize)
        region = (
            leaf.region if leaf.is_displaced else Region(source.delta, view.shape, tuple(steps), itemsize)
        )
        accesses[leaf] = Access(source, leaf.dtype, view.shape, tuple(steps), region, leaf.is_displaced)
    return _replace_accesses(root, accesses, {})


def _replace_accesses(node: Node, accesses: dict[Access | None, Access], memo: dict[Node, Node]) -> Node:
    if node.accesses and node not in memo:
        args = tuple([_replace_accesses(arg, accesses, memo) for arg in node.args])
        memo[node] = Node(node.op, node.dtype, args, node.detail, accesses.get(node.access))
    return memo.get(node, node)
