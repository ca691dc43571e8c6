"""Binary search."""

from .._array import Array, build
from .._core.dtypes import int64
from .._runtime import retry_on_resize
from .backend import get_backend
from .launch import make_contiguous


@retry_on_resize
def search(haystack: Array, needles: Array, right: bool) -> Array:
    """For each needle, how many elements of the sorted `haystack` precede it or, if `right`, also equal it."""
    if not haystack.size or not needles.size:
        return build.full(needles.shape, 0, int64, haystack.device)
    out = build.empty(needles.shape, int64, haystack.device)
    haystack, needles = make_contiguous(build.widen(haystack)), make_contiguous(build.widen(needles))
    get_backend(out.device).search_sorted(out, haystack, needles, right)
    return out
