"""Stream compaction: keeping the elements that a mask selects."""

from .._array import Array, build
from .._core.dtypes import int64
from .._runtime import retry_on_resize
from .backend import get_backend
from .launch import make_contiguous


@retry_on_resize
def compact(mask: Array, values: Array | None = None) -> Array:
    """The `values` where the boolean vector `mask` is true; without `values`, those indices."""
    device, dtype = mask.device, int64 if values is None else values.dtype
    if not mask.size:
        return build.empty((0,), dtype, device)
    backend = get_backend(device)
    mask, values = make_contiguous(mask), None if values is None else make_contiguous(values)
    table, total = backend.count_selected(mask, values)
    out = build.empty((int(total),), dtype, device)
    if out.size:
        backend.write_selected(out, mask, values, table)
    return out
