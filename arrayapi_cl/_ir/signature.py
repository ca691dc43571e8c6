"""The validated form of an operation: its steps, and the descriptors of its operands."""

from collections.abc import Callable, Sequence
from typing import Any

from .._core.descriptor import ArrayDescriptor, get_descriptor
from .._core.layout import Shape, broadcast_strides
from .group import NO_SOURCE, FusionGroup, Operand, Source
from .steps import COORDINATE, Step


class Signature:
    """Stores its last step in operand 0. The array operands follow, and then those of coordinates.

    If there is a `displacement` step, it moves each stored element, and `is_serial` makes the last write win.
    """

    __slots__ = (
        "broadcast_lines",
        *("cells", "displacement", "encoders", "header", "is_local_gather", "is_serial", "is_small"),
        *("operands", "pack", "reduced_axes", "result", "scalar_range", "shape", "steps", "stream", "tape"),
    )
    # Set by the executor.
    stream: Any
    tape: Any
    is_small: bool
    broadcast_lines: tuple[int, ...]  # of a large instruction: the arrays that it repeats many times
    cells: list[Any]

    def __init__(
        self,
        steps: Sequence[Step],
        operands: Sequence[ArrayDescriptor],
        encoders: Sequence[Callable[[Any], bytes]] = (),
        *,
        shape: Shape | None = None,
        reduced_axes: tuple[int, ...] | None = None,
        displacement: int | None = None,
        is_serial: bool = False,
        is_local_gather: bool = False,
    ) -> None:
        self.steps = tuple(steps)
        self.operands = tuple(operands)
        self.encoders = tuple(encoders)  # from each scalar to its bytes
        self.result = operands[0]
        self.shape = self.result.shape if shape is None else shape
        self.reduced_axes = reduced_axes
        self.displacement = displacement
        self.is_serial = is_serial
        self.is_local_gather = is_local_gather  # a gather reads only elements of its operand's view
        self.scalar_range: range | None = None  # the integers for which this signature is right
        self.header: bytes | None = None  # its entry on the tape without the operands, once that is known
        self.pack: Callable[..., bytes] | None = None

    @property
    def array_count(self) -> int:
        """Of the operands after the result."""
        return len(self.operands) - 1 - sum(step.op is COORDINATE for step in self.steps)

    @property
    def is_resizable(self) -> bool:
        """For one axis: whether nothing but extents depends on its length."""
        is_plain_reduction = self.reduced_axes == (0,) and all(x.strides != (0,) for x in self.operands[1:])
        return (
            (self.reduced_axes is None or is_plain_reduction)
            and self.displacement is None
            and all(step.op is not COORDINATE for step in self.steps)
        )

    def resize(self, length: int) -> Signature:
        shape = (length,)
        operands = [
            x if x.size == 1 else get_descriptor(x.device, x.dtype, shape, x.strides, x.is_writable)
            for x in self.operands
        ]
        resized = Signature(self.steps, operands, self.encoders, shape=shape, reduced_axes=self.reduced_axes)
        resized.scalar_range = self.scalar_range
        return resized

    def make_group(self) -> FusionGroup:
        """This instruction alone, with its operands in their order."""
        shape, axes = self.shape, self.reduced_axes
        strides = [broadcast_strides(x.shape, x.strides, shape) for x in self.operands[1:]]
        strides.insert(0, embed_reduced_strides(self.result.shape, self.result.strides, shape, axes))
        coordinates = [step.detail for step in self.steps if step.op is COORDINATE]
        sources = [NO_SOURCE if k in coordinates else _UNBOUND for k in range(len(strides))]
        operands = tuple(map(Operand, [x.dtype for x in self.operands], strides, sources))
        stores = ((len(self.steps) - 1, 0),)
        scalars = tuple(range(len(self.encoders)))
        return FusionGroup(
            shape, axes, self.steps, stores, operands, scalars, self.displacement, self.is_serial
        )


_UNBOUND = Source(0, -1, 0, True)


def embed_reduced_strides(
    shape: Shape, strides: tuple[int, ...], domain: Shape, reduced_axes: tuple[int, ...] | None
) -> tuple[int, ...]:
    """The strides along `domain` of an array of the shape of a reduction's result, with or without keepdims."""
    strides = tuple([stride if extent > 1 else 0 for extent, stride in zip(shape, strides)])
    if reduced_axes is None or len(shape) == len(domain):
        return strides
    kept = iter(strides)
    return tuple([0 if axis in reduced_axes else next(kept) for axis in range(len(domain))])
