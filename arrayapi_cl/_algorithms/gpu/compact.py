"""Compaction, a tile per work-group."""

from ..._array import Array, build
from ..._backends.gpu.tiles import get_tiles
from ..._core.dtypes import int64
from ..._core.layout import ceil_div
from ..._ops import reductions
from ..launch import launch
from .scan import scan_lines

FLAGS_PER_ITEM = 16  # the bytes of one vector load


def count_selected(mask: Array, values: Array | None) -> tuple[Array, Array]:
    group = get_tiles(mask.device).work_group_size
    counts = build.empty((ceil_div(mask.size, group * FLAGS_PER_ITEM),), int64, mask.device)
    launch("gpu/compact_count", counts.size * group, {"counts": counts, "mask": mask}, {"length": mask.size})
    starts = build.empty((counts.size + 1,), int64, mask.device)
    scan_lines(reductions.sum, starts, counts, (1, counts.size, 1), include_initial=True)
    return starts, starts[-1:]


def write_selected(out: Array, mask: Array, values: Array | None, table: Array) -> None:
    arrays = {"out": out, "mask": mask, "starts": table} | ({} if values is None else {"values": values})
    launch(
        "gpu/compact",
        (table.size - 1) * get_tiles(mask.device).work_group_size,
        arrays,
        {"length": mask.size},
    )
