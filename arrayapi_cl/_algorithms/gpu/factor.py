"""LU and Cholesky factorisations: in local memory if a matrix fits, and otherwise in blocks that do."""

from ..._array import Array, build
from ..._array.elementwise import select
from ..._backends.gpu.tiles import get_tiles
from ..._core.dtypes import DType, int32
from ..._core.layout import ceil_div, get_row_major_strides
from ..._runtime import Device, cache_until_resize
from ..launch import get_stack_strides, launch
from .matmul import subtract_product

ROWS_PER_ITEM = 4
MIN_PART_WIDTH = 16  # right-hand sides that fit in local memory beside a block
MAX_UPDATE_BLOCKS = 8  # of the inner axis of one Cholesky update


def supports_elimination(size: int, is_cholesky: bool) -> bool:
    return True


def _get_max_capacity(device: Device, dtype: DType) -> int:
    """The elements that fit in local memory beside the pivot keys."""
    tiles = get_tiles(device)
    return (tiles.local_bytes - 8 * tiles.work_group_size - 256) // dtype.itemsize


@cache_until_resize(64)
def _get_block_size(device: Device, dtype: DType) -> int:
    size = get_tiles(device).get_panel_width(dtype)
    while size * (size + MIN_PART_WIDTH + 2) >= _get_max_capacity(device, dtype):
        size = size * 3 // 4
    return size


@cache_until_resize(1024)
def _plan_elimination(
    device: Device, dtype: DType, count: int, size: int, column_count: int
) -> tuple[int, int, frozendict[str, int]]:
    """The work-item count, the elements of local memory, and the fields of the `factor` kernel."""
    tiles, min_group_count = get_tiles(device), 2 * device.compute_unit_count
    capacity = tiles.staging_bytes // dtype.itemsize
    if size * (size + min(column_count, max(size, MIN_PART_WIDTH)) + 2) >= capacity:
        capacity = _get_max_capacity(device, dtype)
    max_part_width = max(MIN_PART_WIDTH, ceil_div(count * column_count, min_group_count))
    part_count = ceil_div(column_count, min(max_part_width, (capacity - 1) // size - size - 2)) or 1
    part_width = ceil_div(column_count, part_count)
    # Odd pitches keep a column, and the same element of adjacent matrices, in different banks.
    pitch = size + part_width + 1 | 1
    matrix_pitch = size * pitch | 1
    y_bits = (ceil_div(size, ROWS_PER_ITEM) - 1).bit_length()
    max_matrix_count = min(
        capacity // matrix_pitch, tiles.work_group_size >> y_bits, count // min_group_count
    )
    matrix_bits = max(max_matrix_count, 1).bit_length() - 1
    fields = frozendict(
        count=count,
        size=size,
        column_count=column_count,
        part_count=part_count,
        part_width=part_width,
        pitch=pitch,
        matrix_pitch=matrix_pitch,
        matrices_per_group=1 << matrix_bits,
        x_bits=tiles.work_group_size.bit_length() - 1 - matrix_bits - y_bits,
        y_bits=y_bits,
    )
    return ceil_div(count, 1 << matrix_bits) * part_count * tiles.work_group_size, capacity, fields


def _eliminate(out: Array, pivots: Array, x: Array, y: Array, **cholesky_factor: Array) -> None:
    """Launch the `factor` kernel on matrices of at most the block size. `out` may be `y`."""
    item_count, capacity, fields = _plan_elimination(x.device, x.dtype, *y.shape)
    stacks = {"out": out, "x": x, "y": y} | cholesky_factor
    launch(
        "gpu/factor",
        item_count,
        stacks | {"pivots": pivots},
        {**fields, **get_stack_strides(**stacks), "pivots_matrix": pivots._strides[0]},
        capacity=capacity,
        rows_per_item=ROWS_PER_ITEM,
    )


def get_block(x: Array, top: int, bottom: int, left: int, right: int) -> Array:
    """`x[:, top:bottom, left:right]` without the cost of parsing an index."""
    strides = x._strides
    return x._view((x._shape[0], bottom - top, right - left), strides, top * strides[1] + left * strides[2])


def factor_cholesky(x: Array) -> tuple[Array, Array]:
    (count, size, _), block_size = x.shape, _get_block_size(x.device, x.dtype)
    lower, pivots = build.empty(x.shape, x.dtype, x.device), build.empty((count, size), x.dtype, x.device)
    if size > block_size:
        x, lower[...] = build.copy(x, get_row_major_strides(x.shape)), 0
    for step, start in enumerate(range(0, size, block_size), 1):
        end = min(start + block_size, size)
        diagonal, below = (start, end, start, end), (end, size, start, end)
        _eliminate(
            get_block(lower, *below).mT,
            pivots[:, start:],
            get_block(x, *diagonal).mT,
            get_block(x, *below).mT,
            upper=get_block(lower, *diagonal).mT,
        )
        if end < size:
            # The order of a recursive factorisation: the last `span` columns update the next `span`, or
            # periodically all the rest, so that most arithmetic is in products with a long inner axis.
            block_count = min(step & -step, MAX_UPDATE_BLOCKS)
            span = block_count * block_size
            right = size if block_count == MAX_UPDATE_BLOCKS else min(end + span, size)
            subtract_product(
                get_block(x, end, size, end, right),
                get_block(lower, end, size, end - span, end),
                get_block(lower, end, right, end - span, end).mT,
                is_hermitian=True,
            )
    return lower, pivots


def solve_systems(x: Array, y: Array) -> tuple[Array, Array]:
    """Block LU of [x | y], whose multipliers are each panel divided by the block of its pivot rows."""
    (count, size, column_count), device = y.shape, x.device
    out, pivots = build.empty(y.shape, x.dtype, device), build.empty((count, size), x.dtype, device)
    block_size, width = _get_block_size(device, x.dtype), size + column_count
    if size <= block_size:
        _eliminate(out, pivots, x, y)
        return out, pivots
    work, distances = (
        build.empty((count, size, width), x.dtype, device),
        build.empty(pivots.shape, int32, device),
    )
    starts = range(0, size, block_size)
    work[..., :size], work[..., size:], distances[:, starts[-1] :] = x, y, 0
    for start in starts:
        end = min(start + block_size, size)
        if end < size:
            _swap_pivot_rows(get_block(work, start, size, start, width), distances[:, start:], block_size)
        multipliers = get_block(work, end, size, start, end)
        transposed = multipliers.mT
        _eliminate(transposed, pivots[:, start:], get_block(work, start, end, start, end).mT, transposed)
        subtract_product(
            get_block(work, end, size, end, width), multipliers, get_block(work, start, end, end, width)
        )
    # The substitution factorises each diagonal block again, so it may find a zero pivot of its own.
    pivots = select(distances != 0, -pivots, pivots)
    if not column_count:
        return out, pivots
    block_pivots = build.empty(pivots.shape, x.dtype, device)
    for start in reversed(starts):
        end = min(start + block_size, size)
        solution, diagonal = (
            get_block(out, start, end, 0, column_count),
            get_block(work, start, end, start, end),
        )
        _eliminate(solution, block_pivots[:, start:], diagonal, get_block(work, start, end, size, width))
        subtract_product(
            get_block(work, 0, start, size, width), get_block(work, 0, start, start, end), solution
        )
    return out, select(block_pivots == 0, block_pivots, pivots)


def _swap_pivot_rows(x: Array, distances: Array, block_size: int) -> None:
    """Move the pivot rows for the first `block_size` columns to the top, and record each swap's distance."""
    (count, candidate_count, column_count), device = x.shape, x.device
    rows_per_item = ceil_div(4 * block_size, device.work_group_size)
    candidates = distances
    while True:
        group_count = ceil_div(candidate_count, rows_per_item * device.work_group_size)
        out = distances if group_count == 1 else build.empty((count, group_count * block_size), int32, device)
        fields = {
            "candidate_count": candidate_count,
            "group_count": group_count,
            "out_matrix": out._strides[0],
        }
        launch(
            "gpu/select_pivots",
            count * group_count * device.work_group_size,
            {"out": out, "x": x, "candidates": candidates},
            fields | {"is_first_round": candidates is distances} | get_stack_strides(x=x),
            width=block_size,
            rows_per_item=rows_per_item,
        )
        if group_count == 1:
            break
        candidates, candidate_count = out, group_count * block_size
    launch(
        "gpu/swap_rows",
        count * block_size * column_count,
        {"x": x, "distances": distances},
        {"column_count": column_count, "distances_matrix": distances._strides[0]} | get_stack_strides(x=x),
        row_count=block_size,
    )
