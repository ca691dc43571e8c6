"""Joining arrays. Large pieces that lie in memory as rows are copied many to a launch; others are assigned."""

from functools import lru_cache
from math import prod

from .._array import Array, build
from .._core.layout import Shape, Strides, get_dense_strides, get_reshape_strides, sort_axes
from .._runtime import retry_on_resize
from .backend import get_backend
from .row_sources import RowSource

MIN_ROW_COPY_BYTES = 2**18  # of a result; the pieces of a smaller one go on the tape


@retry_on_resize
def concatenate_pieces(pieces: list[Array], axis: int, shape: Shape, out: Array | None = None) -> Array:
    descriptors = dict.fromkeys([x._descriptor for x in pieces])
    row_sources: list[RowSource] = []
    row_strides = {}
    if out is None:
        orders = {_get_memory_order(shape, x.shape, x.strides) for x in descriptors}
        out = build.empty(
            shape, pieces[0]._dtype, pieces[0].device, orders.pop() if len(orders) == 1 else None
        )
        if out.nbytes >= MIN_ROW_COPY_BYTES:
            order = sort_axes(out._strides)
            row_count = prod(shape[each] for each in order[: order.index(axis)])
            row_strides = {x: _get_row_stride(x.shape, x.strides, order, row_count) for x in descriptors}
    else:
        build.check_writable(out)
        is_shared = out._storage.is_shared  # two shared buffers may be the same memory
        pieces = [
            build.copy(x) if x._storage is out._storage or (is_shared and x._storage.is_shared) else x
            for x in pieces
        ]

    targets = {x.shape: out._view(x.shape, out._strides)._descriptor for x in descriptors}
    storage, itemsize, start = out._storage, out.itemsize, out._byte_offset
    step = out._strides[axis] * itemsize
    assignments = []
    for x in pieces:
        descriptor = x._descriptor
        width, row_stride = descriptor.shape[axis] * step, row_strides.get(descriptor)
        if row_stride is None or x._storage.is_lazy:
            assignments.append((targets[descriptor.shape], start, x))
        else:
            row_sources.append((x, row_stride * itemsize, width, start))
        start += width
    if row_sources:
        get_backend(out.device).copy_rows(out, row_sources, row_count)
    for target, start, x in assignments:
        build.assign_view(storage, target, start, x)
    return out


def _get_memory_order(shape: Shape, piece: Shape, strides: Strides) -> Strides:
    return get_dense_strides(
        shape, tuple(stride if extent > 1 else 0 for extent, stride in zip(piece, strides))
    )


@lru_cache(256)
def _get_row_stride(shape: Shape, strides: Strides, order: tuple[int, ...], row_count: int) -> int | None:
    """The stride between rows, if the array is `row_count` evenly spaced contiguous runs."""
    width = prod(shape) // row_count
    merged = get_reshape_strides(
        tuple(shape[i] for i in order), tuple(strides[i] for i in order), (row_count, width)
    )
    return merged[0] if width and merged and (merged[1] == 1 or width == 1) else None
