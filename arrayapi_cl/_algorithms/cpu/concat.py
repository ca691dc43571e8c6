"""Copying the rows of many arrays per launch, a tile of the result per work-item."""

from itertools import batched

from ..._array import Array
from ..._core.layout import ceil_div
from ..launch import launch
from ..row_sources import MAX_SOURCES, RowSource, pack_sources

TILE_BYTES = 2**14  # of a tile of narrow rows
MAX_TILE_WIDTH = 2**16


def copy_rows(out: Array, sources: list[RowSource], row_count: int) -> None:
    nbytes = out.size * out.itemsize
    pitch = nbytes // row_count
    tile_height = max(TILE_BYTES // pitch, 1)
    for batch in batched(sources, MAX_SOURCES, strict=False):
        arrays, fields = pack_sources(batch, MAX_SOURCES)
        tiles_per_row = ceil_div(max([source[2] for source in batch]), MAX_TILE_WIDTH)
        fields |= {
            "count": len(batch),
            "row_count": row_count,
            "pitch": pitch,
            "tile_height": tile_height,
            "tile_width": MAX_TILE_WIDTH,
            "tiles_per_row": tiles_per_row,
            "use_nontemporal_stores": nbytes >= out.device.min_nontemporal_bytes,
        }
        item_count = ceil_div(row_count, tile_height) * tiles_per_row
        launch("cpu/concat", item_count, {"out": out} | arrays, fields, as_bytes=True, slots=MAX_SOURCES)
