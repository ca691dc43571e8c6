"""The operands that a CPU kernel reads in address order, and so can prefetch."""

from collections.abc import Sequence
from math import prod

from ..._core.layout import Axis
from ..._ir.group import FusionGroup
from ..._ir.steps import LOAD

MAX_STREAM_COUNT = 4  # more streams keep the hardware's prefetchers busy
MIN_STREAM_BYTES = 2**21  # a smaller operand is likely to be in a core's own cache
MIN_RUN_BYTES = 2**14  # between gaps, since each gap wastes the lines that were prefetched from it


def find_streams(group: FusionGroup, axes: Sequence[Axis]) -> tuple[tuple[int, ...], bool]:
    """One load of each buffer that the loops `axes` read in order, and whether prefetching them pays.

    The loads follow from the layouts alone, so that arrays of another size use the same kernel.
    """
    loops = [axis for axis in axes if axis.extent > 1]
    loads = [step.detail for step in group.steps if step.op is LOAD]
    by_buffer = {
        group.operands[k].source.buffer: k
        for k in loads
        if axes[-1].strides[k] == 1
        and all(axis.strides[k] > 0 for axis in loops[-2:])
        and group.operands[k].dtype.itemsize >= 4  # narrower vectors are bound by arithmetic
    }
    streams = tuple(by_buffer.values()) if len(by_buffer) <= MAX_STREAM_COUNT else ()
    size = prod(axis.extent for axis in axes)
    return streams, all(_has_long_runs(loops, k, size, group.operands[k].dtype.itemsize) for k in streams)


def _has_long_runs(loops: Sequence[Axis], operand: int, size: int, itemsize: int) -> bool:
    """Gaps of an eighth of a run, such as a stencil's borders, do not end it."""
    run = 1
    for axis in reversed(loops):
        if not run * 7 // 8 <= axis.strides[operand] <= run * 9 // 8:
            break
        run = axis.extent * axis.strides[operand]
    return run * itemsize >= MIN_RUN_BYTES and size * itemsize >= MIN_STREAM_BYTES
