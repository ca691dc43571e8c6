"""Resolving repeated scatter indices with `atomic_max`, so that the last write wins as in NumPy."""

from math import prod

from ..._array import Array, build
from ..._array.gather import Selection
from ..._backends.gpu.tiles import get_index_type
from ..._core.dtypes import get_index_dtype, uint32
from ..._core.layout import get_span
from ..._runtime import retry_on_resize
from ..launch import launch, make_contiguous
from .counters import allocate_counters

MAX_WRITER_COUNT = 2**32 - 1  # a table entry has 32 bits, and 0 marks an empty one


@retry_on_resize
def select_last_values(selection: Selection, value: Array) -> Array:
    """`value` broadcast to the selection, where all writers of one element have the last one's value."""
    base, element_offsets, whole = selection[:3]
    element_offsets = build.broadcast(element_offsets, base._shape)
    # Elements along a sliced axis have the same last writer, so they form one row and share a table entry.
    row_axes = [k for k in range(base.ndim) if base._strides[k] and not element_offsets._strides[k]]
    writer_axes = [k for k in range(base.ndim) if k not in row_axes]
    shape = tuple(base._shape[k] for k in writer_axes)
    if prod(shape) > MAX_WRITER_COUNT:
        raise ValueError(
            f"an assignment on a GPU takes at most {MAX_WRITER_COUNT} indices, not shape={shape}"
        )

    start, stop = get_span(whole._shape, whole._strides, whole._offset - base._offset)
    dtype, strides = get_index_dtype(stop - start), tuple(base._strides[k] for k in writer_axes)
    targets = element_offsets._view(shape, tuple(element_offsets._strides[k] for k in writer_axes))
    targets = build.astype(targets, dtype) + build.make_coordinates(
        shape, strides, dtype, base.device, -start
    )

    axes = (*writer_axes, *row_axes)
    rows = build.broadcast(value, base._shape)._permuted(axes)
    return _select_last_rows(targets, stop - start, rows)._permuted(tuple(map(axes.index, range(base.ndim))))


def _select_last_rows(targets: Array, target_count: int, rows: Array) -> Array:
    """`targets` are below `target_count`. A hash table bounds the memory where few of those occur."""
    out = build.empty(rows._shape, rows._dtype, rows.device)
    slot_bits = (2 * targets.size).bit_length()
    is_hashed = target_count > 2 << slot_bits
    table = allocate_counters(1 << slot_bits if is_hashed else target_count, uint32, rows.device)
    arrays = {"table": table, "targets": make_contiguous(targets)}
    fields = {"slot_bits": slot_bits, "row_length": rows.size // targets.size}
    launch("gpu/scatter_claim", targets.size, arrays, fields, is_hashed=is_hashed)
    arrays |= {"out": out, "rows": make_contiguous(rows)}
    launch(
        "gpu/scatter_resolve", out.size, arrays, fields, is_hashed=is_hashed, index=get_index_type(out.size)
    )
    return out
