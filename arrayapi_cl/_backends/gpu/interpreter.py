"""The interpreter's limits on a GPU, where a register is one element."""

from math import prod

from ..._core.layout import ceil_div
from ..._ir.group import FusionGroup
from ..._runtime import Device
from ..bytecode import SLOT_COUNT

# One work-group runs a whole tape, and llvmpipe stops a work-item after 65,535 loop iterations.
MAX_SMALL_SIZE = 2**11
MAX_TAPE_BYTES = 2**15
MAX_ITERATIONS = 2**12  # llvmpipe counts about seven times the estimate in `get_interpreter_grid`
MAX_INLINE_BYTES = 2**10


def get_interpreter_grid(device: Device, group: FusionGroup) -> int:
    if group.order is None:
        return ceil_div(prod(group.shape), device.work_group_size)
    kept_rank, _, _, chunk, items_per_output = group.order
    iterations = len(group.steps) + (len(group.operands) + 1) * len(group.shape)
    if ceil_div(chunk, items_per_output) * iterations > MAX_ITERATIONS:
        return 0
    return ceil_div(prod(group.shape[:kept_rank]) * items_per_output, device.work_group_size)


def get_interpreter_scratch_bytes(device: Device) -> int:
    return MAX_INLINE_BYTES


def get_max_tape_bytes(device: Device) -> int:
    """llvmpipe runs the interpreter in work-groups of 16, where about four entries reach its limit."""
    return min(MAX_TAPE_BYTES, 2 * device.work_group_size**2)


def get_inline_tape_bytes(device: Device) -> int:
    """What the kernel's arguments have room for, after its buffers and the range."""
    return min(MAX_INLINE_BYTES, (device.argument_bytes // 8 - SLOT_COUNT - 4) * 8)
