"""What a backend decides. Its templates are in the directory of its name."""

from typing import Any, NamedTuple, Protocol

import numpy as np

from .._codegen.expression import Access
from .._core.layout import Axis, Strides
from .._ir.group import FusionGroup
from .._runtime import Device


class KernelPlan(NamedTuple):
    """`templates/common/fused.mako` declares the arguments that follow from it."""

    template: str
    lanes: int
    axes: list[Axis]
    access: list[Access]  # of each operand
    group_count: int
    fields: dict[str, int]  # further arguments
    parameters: dict[str, Any]  # these specialise the source
    tables: np.ndarray | None = None  # a further buffer


class ReductionLayout(NamedTuple):
    is_inner: bool
    split_count: int
    block: int


class Backend(Protocol):
    MAX_SMALL_SIZE: int  # elements of an operation that runs at once, in one work-group of the interpreter

    def get_repacked_layouts(self, group: FusionGroup) -> dict[int, Strides]:
        """Loads that are worth copying first, each with strides that order its axes."""

    def choose_reduction_layout(
        self, device: Device, group: FusionGroup, kept: list[Axis], reduced: list[Axis], can_split: bool
    ) -> ReductionLayout:
        """This fixes the order in which both tiers combine elements."""

    def plan_map(self, device: Device, group: FusionGroup) -> KernelPlan: ...

    def plan_reduction(self, device: Device, group: FusionGroup) -> KernelPlan: ...

    def get_interpreter_grid(self, device: Device, group: FusionGroup) -> int:
        """The work-groups that interpret a group that has one pass. 0 if the interpreter cannot run it."""

    def get_interpreter_scratch_bytes(self, device: Device) -> int: ...

    def get_max_tape_bytes(self, device: Device) -> int: ...

    def get_inline_tape_bytes(self, device: Device) -> int:
        """The longest tape that the interpreter takes as a kernel argument."""
