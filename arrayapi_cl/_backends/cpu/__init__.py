"""A work-item traverses thousands of elements in vectors."""

from .interpreter import (
    MAX_SMALL_SIZE,
    get_inline_tape_bytes,
    get_interpreter_grid,
    get_interpreter_scratch_bytes,
    get_max_tape_bytes,
)
from .maps import get_repacked_layouts, plan_map
from .reductions import choose_reduction_layout, plan_reduction
