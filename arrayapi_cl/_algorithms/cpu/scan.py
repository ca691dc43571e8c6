"""Scans in chunks: total each chunk, scan the totals, then scan each chunk."""

from ..._array import Array, build
from ..._core.dtypes import demote_unsupported_dtype, float64, get_compute_dtype, get_kind, promote
from ..._core.layout import ceil_div
from ..._ops import reductions
from ..._ops.reductions import Reduction
from ..launch import launch
from .chunks import get_chunk_length

MULTIPLIES_IN_ORDER = True
TOTAL, CARRY, WRITE = range(3)
MIN_ELEMENTS_PER_ITEM = 2**12


def scan_lines(
    reduction: Reduction, out: Array, x: Array, extents: tuple[int, int, int], include_initial: bool
) -> None:
    (outer, length, inner), dtype, device = extents, out.dtype, out.device
    is_floating = get_kind(dtype) in "fc"
    lanes = device.lanes if inner > 1 else 1
    line_count = outer * ceil_div(inner, lanes)
    # The product of an inner chunk may overflow though no prefix does.
    is_serial = is_floating and reduction is reductions.prod
    chunk = length if is_serial else get_chunk_length(length, line_count, device)
    chunk_count = ceil_div(length, chunk)
    # A serial sum needs a wider accumulator or, without float64, a compensated one.
    wide = (
        demote_unsupported_dtype(promote(dtype, float64), device.fp64)
        if is_floating
        else get_compute_dtype(dtype)
    )
    is_compensated = reduction.is_compensated(dtype) and not device.fp64
    carries = build.empty((outer, chunk_count, inner) if chunk_count > 1 else (), wide, device)
    batch = ceil_div(MIN_ELEMENTS_PER_ITEM, length)
    fields = {"length": length, "inner": inner, "chunk": chunk, "initial": include_initial, "batch": batch}
    for stage in (TOTAL, CARRY, WRITE) if chunk_count > 1 else (WRITE,):
        task_count = line_count if stage == CARRY else line_count * chunk_count
        launch(
            "cpu/scan",
            ceil_div(task_count, batch),
            {"out": out, "x": x, "carries": carries},
            fields | {"stage": stage, "tasks": task_count},
            lanes=lanes,
            reduction=reduction,
            is_compensated=is_compensated,
        )
