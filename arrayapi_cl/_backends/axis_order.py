"""The order of a map's loops where an operand is transposed."""

from .._core.layout import Axis, merge_axes
from .._ir.group import FusionGroup
from .._ir.steps import LOAD

MIN_TILED_EXTENT = 32


def move_transposed_axis_inward(group: FusionGroup) -> tuple[list[Axis], list[int]]:
    """The axes, with rows that follow the axis along which some loads are contiguous, and those loads."""
    axes = group.axes
    loads = [step.detail for step in group.steps if step.op is LOAD]
    for k in loads if group.displacement is None else ():
        inner = min((x for x in axes if x.strides[k]), key=lambda x: abs(x.strides[k]), default=axes[-1])
        if inner is not axes[-1] and abs(axes[-1].strides[k]) >= 8 and axes[-1].extent >= MIN_TILED_EXTENT:
            axes.remove(inner)
            axes[:-1] = [*merge_axes(axes[:-1], by=[k]), inner]
            return axes, [k for k in loads if 0 < abs(inner.strides[k]) < abs(axes[-1].strides[k])]
    return axes, []
