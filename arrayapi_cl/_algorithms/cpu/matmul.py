"""Matrix products from packed panels and register tiles."""

from ..._array import Array, build
from ..._array.elementwise import apply
from ..._core.dtypes import get_kind, get_real_dtype
from ..._core.layout import ceil_div, round_up
from ..._ops import elementwise as ops, reductions
from ..._runtime import Device
from ..launch import get_stack_strides, launch, make_contiguous
from .chunks import get_work_item_count

PANEL_DEPTH = 256
PACKED_BYTES = 2**18  # of the panels of one tile
MIN_PACKED_STRIDE = 512  # bytes between the columns of a transposed left operand
MIN_TILE_HEIGHT = 192
MIN_TASK_PRODUCTS = 2**18  # that repay a work-item
MAX_SMALL_EXTENT = 16
MIN_SMALL_COUNT = 1024  # matrices in a stack that repays a kernel compiled for their extents


def uses_matrix_units(a: Array, b: Array, count: int) -> bool:
    return False


def multiply_stacks(a: Array, b: Array, is_lower_only: bool = False) -> Array:
    (_, m, k), n = a.shape, b.shape[2]
    if b._strides[1] == 1 and 8 * m <= min(k, n) and k * n >= MIN_TASK_PRODUCTS:
        # As in `batch @ weights.T`: packing would transpose the large operand for a few rows.
        return make_contiguous(multiply_stacks(b.mT, a.mT).mT)
    if get_kind(a.dtype) != "c":
        return _multiply_real(a, b, int(is_lower_only))
    # Both methods are one real product. They differ in the elements that they copy.
    copied_for_rows = 2 * k * n + m * k * (a._strides[2] != 1)
    copied_for_parts = 2 * m * n + m * k * (a._strides[1] != 1) + k * n * (b._strides[2] != 1)
    if 2 * copied_for_parts < copied_for_rows and not is_lower_only:
        return _multiply_parts(a, b)
    return _multiply_doubled_rows(a, b, is_lower_only)


def _view_parts(x: Array) -> Array:
    """Real and imaginary parts, which alternate along the last axis."""
    return (x if x._strides[-1] == 1 else make_contiguous(x)).view(get_real_dtype(x.dtype))


def _multiply_parts(a: Array, b: Array) -> Array:
    """Each element of the result follows from a 2 x 2 block of products of parts."""
    blocks = _multiply_real(_view_parts(a.mT).mT, _view_parts(b), 0)
    upper, lower = blocks[:, ::2], blocks[:, 1::2]
    return apply(ops.complex, upper[..., ::2] - lower[..., 1::2], upper[..., 1::2] + lower[..., ::2])


def _multiply_doubled_rows(a: Array, b: Array, is_lower_only: bool) -> Array:
    """Each row of `b` is followed by i times it."""
    count, k, n = b.shape
    distinct = b[:1] if b._strides[0] == 0 else b
    rows = build.empty((len(distinct), k, 2, n), a.dtype, a.device)
    rows[:, :, 0], rows[:, :, 1] = (
        distinct,
        apply(ops.complex, -apply(ops.imag, distinct), apply(ops.real, distinct)),
    )
    right = build.broadcast(build.reshape(rows, (len(rows), 2 * k, n)), (count, 2 * k, n))
    product = _multiply_real(_view_parts(a), _view_parts(right), 2 * is_lower_only)
    return make_contiguous(product).view(a.dtype)


def _multiply_real(a: Array, b: Array, diagonal_step: int) -> Array:
    """A `diagonal_step` other than 0 leaves out what is above a diagonal that advances so many columns in each row."""
    if a.shape[0] > MIN_SMALL_COUNT and max(*a.shape[1:], b.shape[2]) <= MAX_SMALL_EXTENT:
        return _multiply_small(a, b)
    return _multiply_tiled(a, b, diagonal_step)


def _multiply_small(a: Array, b: Array) -> Array:
    (count, m, k), n = a.shape, b.shape[-1]
    out = build.empty((count, m, n), a.dtype, a.device)
    launch(
        "cpu/small_matmul",
        get_work_item_count(ceil_div(count, MIN_SMALL_COUNT), a.device),
        {"out": out, "x": a, "y": b},
        {"count": count} | get_stack_strides(x=a, y=b),
        lanes=1 << (n - 1).bit_length(),
        m=m,
        k=k,
        n=n,
        has_vector_rows=b._strides[-1] == 1 and b._storage.is_padded,
    )
    return out


def _choose_register_tile(device: Device, itemsize: int, m: int, n: int) -> tuple[int, int, int]:
    """Lanes, rows and vectors, whose sums fill three quarters of the registers."""
    lanes = min(device.lanes, 2 * device.vector_bytes // itemsize)
    register_count = 24 if device.vector_bytes >= 64 else 12
    is_narrow = 4 * n * itemsize <= register_count * device.vector_bytes
    if is_narrow and lanes * itemsize > device.vector_bytes and 0 < n % lanes <= lanes // 2:
        lanes //= 2  # a whole register would be padding
    registers_per_vector = ceil_div(lanes * itemsize, device.vector_bytes)
    vector_count = ceil_div(n, lanes)
    if 4 * vector_count * registers_per_vector > register_count:
        vector_count = register_count // 6 // registers_per_vector
    row_count = min(register_count // (vector_count * registers_per_vector), 10 if m > 4 else 4)
    return lanes, row_count, vector_count


def _multiply_tiled(a: Array, b: Array, diagonal_step: int) -> Array:
    device, dtype = a.device, a.dtype
    (count, m, k), n = a.shape, b.shape[-1]
    lanes, row_count, vector_count = _choose_register_tile(device, dtype.itemsize, m, n)
    panel_width, depth = vector_count * lanes, ceil_div(k, ceil_div(k, PANEL_DEPTH))
    min_tile_count = min(8 * device.compute_unit_count, ceil_div(count * m * k * n, MIN_TASK_PRODUCTS))
    max_panel_count = PACKED_BYTES // (PANEL_DEPTH * panel_width * dtype.itemsize)
    # Tiles get narrower before they get so low that packing their panels dominates.
    column_tiles = max(
        ceil_div(n, max_panel_count * panel_width),
        ceil_div(min_tile_count, count * ceil_div(m, MIN_TILE_HEIGHT)),
    )
    panel_count = ceil_div(n, column_tiles * panel_width)
    column_tiles = count * ceil_div(n, panel_count * panel_width)
    row_tiles = min(ceil_div(min_tile_count, column_tiles), ceil_div(m, MIN_TILE_HEIGHT))
    tile_height = round_up(ceil_div(m, row_tiles), row_count)
    tile_count = column_tiles * ceil_div(m, tile_height)
    # With too few tiles for the cores, the inner axis is split too, and the partial products are summed.
    chunk = round_up(
        ceil_div(k, min(ceil_div(min_tile_count, tile_count), ceil_div(k, 8 * PANEL_DEPTH))), depth
    )
    split_count = ceil_div(k, chunk)
    item_count = min(tile_count * split_count, 4 * min_tile_count if min_tile_count > 1 else 1)
    packs_x = a._strides[1] == 1 and abs(a._strides[2]) * dtype.itemsize >= MIN_PACKED_STRIDE
    scratch_length = depth * (panel_count * panel_width + packs_x * row_count * lanes)
    out = build.empty((split_count, count, m, n), dtype, device)
    fields = {"count": count, "m": m, "k": k, "n": n, "tile_count": tile_count * split_count}
    fields |= {"tile_height": tile_height, "panel_count": panel_count, "chunk": chunk, "depth": depth}
    fields |= {"packs_x": packs_x, "scratch_length": scratch_length, "diagonal_step": diagonal_step}
    launch(
        "cpu/matmul",
        item_count,
        {"out": out, "x": a, "y": b, "scratch": build.empty((item_count * scratch_length,), dtype, device)},
        fields | get_stack_strides(x=a, y=b),
        lanes=lanes,
        height=row_count,
        vectors=vector_count,
    )
    return out[0] if split_count == 1 else build.reduce(reductions.sum, out, (0,), False, dtype)
