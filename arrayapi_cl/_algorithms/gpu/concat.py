"""Copying the rows of many arrays per launch, in the order of the result, so that stores coalesce."""

from itertools import batched
from math import gcd

from ..._array import Array
from ..._backends.gpu.tiles import get_index_type, get_tiles
from ..._core.layout import ceil_div
from ..launch import launch
from ..row_sources import MAX_SOURCES, RowSource, pack_sources

MAX_WORD_BYTES = 16


def copy_rows(out: Array, sources: list[RowSource], row_count: int) -> None:
    tiles, pitch = get_tiles(out.device), out.size * out.itemsize // row_count
    group, per_item = tiles.work_group_size, tiles.concat_words_per_item
    for batch in batched(sources, MAX_SOURCES, strict=False):
        _, _, widths, starts = zip(*batch)
        word_bytes = gcd(MAX_WORD_BYTES, pitch, *widths, *starts)
        column_count = sum(widths) // word_bytes
        slots = 2 if len(batch) <= 2 else 4 if len(batch) <= 4 else MAX_SOURCES
        arrays, fields = pack_sources(batch, slots)
        fields |= {"row_count": row_count, "column_count": column_count, "pitch": pitch}
        fields["row_step"], fields["column_step"] = divmod(group, column_count)
        launch(
            "gpu/concat",
            ceil_div(row_count * column_count, group * per_item) * group,
            {"out": out} | arrays,
            fields,
            as_bytes=True,
            slots=slots,
            per_item=per_item,
            word_bytes=word_bytes,
            alignment=min(out.itemsize, 4),
            index=get_index_type(row_count * pitch),
        )
