"""Products of a stored real matrix and a vector, which run at the speed of the memory."""

from collections.abc import Callable

from ..._array import Array, build
from ..._core.dtypes import float32, float64
from ..._core.layout import ceil_div, round_up
from ..._runtime import retry_on_resize
from ..launch import launch, make_contiguous
from .chunks import get_work_item_count

MIN_SIZE = 2**18  # elements; a smaller product is faster as a fused reduction
MIN_EXTENT = 64
MIN_STRIP_BYTES = 2**10
MAX_STRIP_BYTES = 2**14  # of partial sums, which stay in the first-level cache
MAX_CHUNK = 8192  # rows that are added in sequence, which bounds the rounding error


def find_matvec(matrix: Array) -> Callable[[Array, Array], Array] | None:
    is_large = matrix.size >= MIN_SIZE and min(matrix.shape) >= MIN_EXTENT
    return (
        _multiply_vector if is_large and matrix.dtype in (float32, float64) and 1 in matrix._strides else None
    )


@retry_on_resize
def _multiply_vector(matrix: Array, vector: Array) -> Array:
    """`matrix @ vector`."""
    if matrix._strides[1] != 1:
        return _add_rows(matrix.T, vector)
    row_count, column_count = matrix.shape
    out = build.empty((row_count,), matrix.dtype, matrix.device)
    chunk = round_up(ceil_div(row_count, get_work_item_count(row_count, matrix.device)), 4)
    _launch_matvec(out, matrix, make_contiguous(vector), chunk, column_count, is_dot=True)
    return out


def _add_rows(matrix: Array, weights: Array | None) -> Array:
    """Columns are divided between the cores before rows, whose partial sums need another launch."""
    (row_count, column_count), device = matrix.shape, matrix.device
    row_bytes, item_count = column_count * matrix.itemsize, 2 * device.compute_unit_count
    strip_count = max(
        ceil_div(row_bytes, MAX_STRIP_BYTES), min(item_count, ceil_div(row_bytes, MIN_STRIP_BYTES))
    )
    chunk = min(max(ceil_div(row_count, ceil_div(item_count, strip_count)), MIN_EXTENT), MAX_CHUNK)
    sums = build.empty((ceil_div(row_count, chunk), column_count), matrix.dtype, device)
    width = round_up(ceil_div(column_count, strip_count), device.lanes)
    _launch_matvec(sums, matrix, weights, chunk, width, is_dot=False)
    return sums[0] if len(sums) == 1 else _add_rows(sums, None)


def _launch_matvec(
    out: Array, matrix: Array, vector: Array | None, chunk: int, width: int, is_dot: bool
) -> None:
    (row_count, column_count), device = matrix.shape, matrix.device
    y = matrix if vector is None else vector
    fields = {"rows": row_count, "columns": column_count, "chunk": chunk, "width": width, "is_dot": is_dot}
    launch(
        "cpu/matvec",
        ceil_div(row_count, chunk) * ceil_div(column_count, width),
        {"out": out, "x": matrix, "y": y},
        fields | {"x_row": matrix._strides[0], "y_step": y._strides[0], "is_weighted": vector is not None},
        lanes=min(device.lanes, 2 * device.vector_bytes // matrix.itemsize),
    )
