"""Binary search, one needle per lane."""

from ..._array import Array
from ..._core.layout import ceil_div
from ..launch import launch

NEEDLES_PER_ITEM = 1024


def search_sorted(out: Array, haystack: Array, needles: Array, right: bool) -> None:
    arrays = {"out": out, "haystack": haystack, "needles": needles}
    fields = {"length": haystack.size, "count": needles.size, "chunk": NEEDLES_PER_ITEM}
    launch("cpu/search", ceil_div(needles.size, NEEDLES_PER_ITEM), arrays, fields, right=right)
