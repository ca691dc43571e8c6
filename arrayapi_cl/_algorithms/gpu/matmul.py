"""Matrix products from slices in local memory and register tiles."""

from functools import cache
from itertools import product
from math import isqrt
from typing import NamedTuple

from ..._array import Array, build
from ..._backends.gpu.tiles import get_tiles
from ..._core.dtypes import DType, bool_, get_kind, get_real_dtype, int32
from ..._core.layout import ceil_div, round_up
from ..._ops import reductions
from ..._runtime import Device, cache_until_resize
from ..launch import get_stack_strides, launch
from .matrix_units import TILE_SIZE, has_matrix_units, multiply_on_matrix_units

MIN_CHUNK, MAX_CHUNK = 128, 2**15  # of the inner axis in one work-group; the maximum bounds its loop
MAX_SMALL_OUTPUT = 256  # elements
# Costs are in instructions of one work-item.
LATENCY_COST = 24  # of one step along the inner axis, when no other work-group hides memory latency
STORE_COST = 40  # of one element of the result
LAUNCH_COST = 8000


class Plan(NamedTuple):
    cost: int
    rows_per_item: int
    columns_per_item: int
    depth: int  # of a slice in local memory
    chunk: int
    row_tiles: int
    column_tiles: int


@cache_until_resize(1024)
def _plan_tiles(device: Device, dtype: DType, count: int, m: int, k: int, n: int, may_split: bool) -> Plan:
    """The register tile and split of the inner axis with the lowest estimated cost."""
    tiles, unit_count = get_tiles(device), device.compute_unit_count
    side, word_count = isqrt(tiles.work_group_size), ceil_div(dtype.itemsize, 4)
    product_cost = ceil_div(get_real_dtype(dtype).itemsize, 4) * (4 if get_kind(dtype) == "c" else 1)
    plans = []
    for rows, columns in product((1, 2, 4, 8), repeat=2):
        depth = side if min(rows, columns) * word_count < 8 or min(rows, columns) == 1 else ceil_div(side, 2)
        local_bytes = 2 * depth * ((rows + columns) * side * dtype.itemsize + 32)
        if rows * columns * word_count > tiles.matmul_sum_words or local_bytes > tiles.local_bytes:
            continue
        if (rows == 1 and m > side) or (columns == 1 and n > side):  # too little reuse of each load
            continue
        row_tiles, column_tiles = ceil_div(m, rows * side), ceil_div(n, columns * side)
        tile_count = count * row_tiles * column_tiles
        step_cost = rows * columns * product_cost + 2 * (rows + columns) * word_count
        for max_split_count in (1, max(1, 4 * unit_count // tile_count)) if may_split else (1,):
            chunk = min(round_up(max(ceil_div(k, max_split_count), min(k, MIN_CHUNK)), depth), MAX_CHUNK)
            wave_count = ceil_div(tile_count * ceil_div(k, chunk), unit_count)
            cost = chunk * max(wave_count * step_cost, LATENCY_COST + step_cost)
            cost += wave_count * rows * columns * word_count * STORE_COST + LAUNCH_COST * (chunk < k)
            plans.append(Plan(cost, rows, columns, depth, chunk, row_tiles, column_tiles))
    return min(plans)


@cache
def check_matrix_units(device: Device, dtype: DType) -> str:
    """ "ok" if the matrix units agree with the portable kernel, and otherwise why they are not used."""
    if not has_matrix_units(device, dtype):
        return "absent"
    # Small integers make every sum exact. The extents cross a tile and end inside a slice.
    a, b = (
        build.astype(build.make_coordinates(shape, (0, 7, 3), int32, device) ** 2 % 11 - 5, dtype)
        for shape in ((1, 150, 75), (1, 75, 141))
    )
    expected = build.astype(_multiply_tiled(build.widen(a), build.widen(b), False, False), dtype)
    try:
        actual = multiply_on_matrix_units(a, b, is_lower_only=False)
    except Exception as error:  # a driver may reject inline assembly; `--check` prints the reason
        return f"failed: {error}"
    return (
        "ok" if build.reduce(reductions.all, actual == expected, (0, 1, 2), False, bool_) else "wrong result"
    )


def find_matvec(matrix: Array) -> None:
    return None


def uses_matrix_units(a: Array, b: Array, count: int) -> bool:
    (m, k), n = a.shape[-2:], b.shape[-1]
    # Their kernel does not split the inner axis, so the portable one is faster on few tiles.
    min_output_size = TILE_SIZE**2 * a.device.compute_unit_count * a.itemsize // 32
    is_large = 2 * min(m, k, n) > TILE_SIZE and count * m * n >= min_output_size
    return is_large and check_matrix_units(a.device, a.dtype) == "ok"


def multiply_stacks(a: Array, b: Array, is_lower_only: bool = False, conjugates_a: bool = False) -> Array:
    (count, m, k), n = a.shape, b.shape[-1]
    if uses_matrix_units(a, b, count):
        return multiply_on_matrix_units(a, b, is_lower_only)
    capacity = get_tiles(a.device).staging_bytes // a.dtype.itemsize
    if count > 1 and m * n < MAX_SMALL_OUTPUT and (m + n) * k < capacity and not conjugates_a:
        return _multiply_small(a, b, capacity)
    return _multiply_tiled(a, b, is_lower_only, conjugates_a)


def _multiply_tiled(a: Array, b: Array, is_lower_only: bool, conjugates_a: bool) -> Array:
    (count, m, k), n = a.shape, b.shape[-1]
    plan = _plan_tiles(a.device, a.dtype, count, m, k, n, True)
    out = build.empty((ceil_div(k, plan.chunk) * count, m, n), a.dtype, a.device)
    _launch_tiles(plan, out, a, b, False, is_lower_only, conjugates_a, False)
    if plan.chunk >= k:
        return out
    partial_products = build.reshape(out, (out.shape[0] // count, count, m, n))
    return build.reduce(reductions.sum, partial_products, (0,), False, a.dtype)


def subtract_product(out: Array, a: Array, b: Array, is_hermitian: bool = False) -> None:
    """`out -= a @ b` for stacks of floating-point matrices, where the rows of `out` are contiguous.

    With `is_hermitian`, `b` is conjugated, and elements above the diagonal may be skipped.
    """
    if out.size:
        plan = _plan_tiles(a.device, a.dtype, *a.shape, b.shape[-1], False)
        _launch_tiles(plan, out, a, b, True, is_hermitian, False, is_hermitian)


def _launch_tiles(
    plan: Plan,
    out: Array,
    a: Array,
    b: Array,
    is_update: bool,
    is_lower_only: bool,
    conjugates_a: bool,
    conjugates_b: bool,
) -> None:
    """`out` has one matrix for each chunk of the inner axis and each pair of operands."""
    count, m, k = a.shape
    fields = {"count": count, "m": m, "k": k, "n": b.shape[-1], "chunk": plan.chunk}
    fields |= {"row_tiles": plan.row_tiles, "column_tiles": plan.column_tiles, "is_update": is_update}
    fields |= {"is_lower_only": is_lower_only, "conjugates_x": conjugates_a, "conjugates_y": conjugates_b}
    launch(
        "gpu/matmul",
        out.shape[0] * plan.row_tiles * plan.column_tiles * a.device.work_group_size,
        {"out": out, "x": a, "y": b},
        fields | get_stack_strides(out=out, x=a, y=b),
        rows_per_item=plan.rows_per_item,
        columns_per_item=plan.columns_per_item,
        depth=plan.depth,
    )


def _multiply_small(a: Array, b: Array, capacity: int) -> Array:
    (count, m, k), n, device = a.shape, b.shape[-1], a.device
    pitch = (m + n) * k | 1
    min_matrix_count = ceil_div(device.work_group_size, m * n)
    round_count = max(count // (4 * device.compute_unit_count * min_matrix_count), 1)
    matrices_per_group = min(capacity // pitch, round_count * min_matrix_count)
    out = build.empty((count, m, n), a.dtype, device)
    fields = {
        "count": count,
        "m": m,
        "k": k,
        "n": n,
        "pitch": pitch,
        "matrices_per_group": matrices_per_group,
    }
    launch(
        "gpu/small_matmul",
        ceil_div(count, matrices_per_group) * device.work_group_size,
        {"out": out, "x": a, "y": b},
        fields | get_stack_strides(x=a, y=b),
        capacity=capacity,
    )
    return out
