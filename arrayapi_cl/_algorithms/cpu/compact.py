"""Compaction, a chunk per work-item. One kernel counts and writes, which saves a compilation."""

from ..._array import Array, build
from ..._core.dtypes import int64
from ..._core.layout import ceil_div
from ..._ops import reductions
from ..launch import launch
from .chunks import get_chunk_length


def count_selected(mask: Array, values: Array | None) -> tuple[Array, Array]:
    chunk_count = ceil_div(mask.size, get_chunk_length(mask.size, 1, mask.device))
    counts = build.empty((chunk_count,), int64, mask.device)
    unused = build.empty((0,), int64 if values is None else values.dtype, mask.device)
    _launch_stage(unused, mask, values, counts, is_counting=True)
    return counts, counts if chunk_count == 1 else build.reduce(reductions.sum, counts, (0,), False, int64)


def write_selected(out: Array, mask: Array, values: Array | None, table: Array) -> None:
    _launch_stage(out, mask, values, table, is_counting=False)


def _launch_stage(out: Array, mask: Array, values: Array | None, counts: Array, is_counting: bool) -> None:
    chunk = get_chunk_length(mask.size, 1, mask.device)
    arrays = {"out": out, "mask": mask, "counts": counts} | ({} if values is None else {"values": values})
    fields = {"length": mask.size, "chunk": chunk, "is_counting": is_counting}
    launch("cpu/compact", ceil_div(mask.size, chunk), arrays, fields)
