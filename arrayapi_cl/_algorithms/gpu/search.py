"""Binary search, with several independent loads in flight per work-item."""

from ..._array import Array
from ..._backends.gpu.tiles import get_index_type, get_tiles
from ..._core.layout import ceil_div
from ..launch import launch


def search_sorted(out: Array, haystack: Array, needles: Array, right: bool) -> None:
    per_item = get_tiles(out.device).needles_per_item
    launch(
        "gpu/search",
        ceil_div(needles.size, per_item),
        {"out": out, "haystack": haystack, "needles": needles},
        {"length": haystack.size, "count": needles.size},
        right=right,
        per_item=per_item,
        index=get_index_type(haystack.size),
    )
