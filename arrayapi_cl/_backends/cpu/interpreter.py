"""The interpreter's limits on a CPU, where a register is a tile of elements in scratch memory."""

from math import prod

from ..._core.layout import ceil_div
from ..._ir.group import FusionGroup
from ..._runtime import Device
from ..bytecode import MAX_REGISTERS
from .maps import GRAIN

MAX_SMALL_SIZE = 2**14
MAX_TAPE_BYTES = 2**15
REGISTER_BYTES = 256 * 16 + 64  # the extra line keeps registers out of each other's cache sets
ACCUMULATOR_REGISTERS = 6  # the totals and the states of a reduction
ITEMS_PER_COMPUTE_UNIT = 4


def get_interpreter_grid(device: Device, group: FusionGroup) -> int:
    size = prod(group.shape[group.order is not None :])
    return (
        1
        if group.is_serial
        else min(ceil_div(size, GRAIN), ITEMS_PER_COMPUTE_UNIT * device.compute_unit_count)
    )


def get_interpreter_scratch_bytes(device: Device) -> int:
    item_bytes = (MAX_REGISTERS + ACCUMULATOR_REGISTERS) * REGISTER_BYTES
    return ITEMS_PER_COMPUTE_UNIT * device.compute_unit_count * item_bytes


def get_max_tape_bytes(device: Device) -> int:
    return MAX_TAPE_BYTES


def get_inline_tape_bytes(device: Device) -> int:
    """The host writes a tape where the kernel reads it, so no transfer is saved."""
    return 0
