"""Dividing work between the cores of a CPU."""

from ..._core.layout import ceil_div
from ..._runtime import Device

MIN_CHUNK_LENGTH = 2**15


def get_chunk_length(length: int, line_count: int, device: Device) -> int:
    """How many elements of a line one work-item takes, so that `line_count` lines occupy every core."""
    return max(MIN_CHUNK_LENGTH, ceil_div(length, ceil_div(4 * device.compute_unit_count, line_count)))


def get_work_item_count(task_count: int, device: Device) -> int:
    """How many work-items share the tasks, where each needs scratch memory."""
    return min(task_count, 8 * device.compute_unit_count)
