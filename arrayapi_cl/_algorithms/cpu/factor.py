"""LU and Cholesky factorisations with one small matrix in each vector lane."""

from ..._array import Array, build
from ..._array.elementwise import apply
from ..._core.dtypes import get_kind
from ..._core.layout import ceil_div
from ..._ops import elementwise as ops
from ..launch import get_stack_strides, launch
from .chunks import get_work_item_count
from .matmul import multiply_stacks

MAX_SIZE = 64  # LAPACK's blocked algorithms are faster above this
MIN_BLOCKED_SIZE = 512  # from which Cholesky by matrix products is faster again
MAX_UNROLLED_SIZE = 4  # a long stack of these repays a kernel compiled for its size
MIN_PART_WIDTH = 32  # right-hand sides for one lane
MAX_SCRATCH_BYTES = 2**27


def supports_elimination(size: int, is_cholesky: bool) -> bool:
    return size <= MAX_SIZE or (is_cholesky and size >= MIN_BLOCKED_SIZE)


def solve_systems(x: Array, y: Array) -> tuple[Array, Array]:
    return _eliminate(x, y, is_cholesky=False)


def factor_cholesky(x: Array) -> tuple[Array, Array]:
    """A large matrix is factorised by blocks of columns, each updated by one product of all earlier columns."""
    (count, size, _), device = x.shape, x.device
    if size <= MAX_SIZE:
        return _eliminate(x, x, is_cholesky=True)
    lower, pivots = build.full(x.shape, 0, x.dtype, device), build.empty((count, size), x.dtype, device)
    for start in range(0, size, MAX_SIZE):
        block = slice(start, start + MAX_SIZE)
        panel = x[:, start:, block]
        if start:
            known = lower[:, block, :start]
            known = apply(ops.conj, known) if get_kind(x.dtype) == "c" else known
            panel = panel - multiply_stacks(lower[:, start:, :start], known.mT)
        diagonal = panel[:, :MAX_SIZE]
        factor, pivots[:, block] = _eliminate(diagonal, diagonal, is_cholesky=True)
        if block.stop < size:
            _solve_triangular(lower[:, block.stop :, block], panel[:, MAX_SIZE:], factor)
        lower[:, block, block] = factor
    return lower, pivots


def _solve_triangular(out: Array, x: Array, factor: Array) -> None:
    count, row_count, size = x.shape
    launch(
        "cpu/triangular_solve",
        get_work_item_count(count * ceil_div(row_count, x.device.lanes), x.device),
        {"out": out, "x": x, "factor": factor},
        {"count": count, "row_count": row_count} | get_stack_strides(out=out, x=x, factor=factor),
        size=size,
    )


def _eliminate(x: Array, y: Array, is_cholesky: bool) -> tuple[Array, Array]:
    (count, size, column_count), device = y.shape, x.device
    out, pivots = build.empty(y.shape, x.dtype, device), build.empty((count, size), x.dtype, device)
    part_count = 1 if is_cholesky else ceil_div(column_count, max(size, MIN_PART_WIDTH)) or 1
    part_width = 0 if is_cholesky else ceil_div(column_count, part_count)
    task_count, vector_count = count * part_count, size * (size + part_width)
    lanes = device.lanes if task_count > 2 else 1
    item_count = min(
        get_work_item_count(ceil_div(task_count, lanes), device),
        MAX_SCRATCH_BYTES // (vector_count * lanes * x.dtype.itemsize),
    )
    scratch = build.empty((item_count * vector_count * lanes,), x.dtype, device)
    fields = {"task_count": task_count, "size": size, "column_count": column_count}
    fields |= {"part_width": part_width, "part_count": part_count}
    is_unrolled = max(size, part_width) <= MAX_UNROLLED_SIZE and count >= 2**13
    launch(
        "cpu/factor",
        item_count,
        {"out": out, "pivots": pivots, "x": x, "y": y, "scratch": scratch},
        fields | get_stack_strides(x=x, y=y),
        lanes=lanes,
        is_cholesky=is_cholesky,
        constant_shape=(size, part_width) if is_unrolled else None,
    )
    return out, pivots
