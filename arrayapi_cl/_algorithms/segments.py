"""Reductions over segments, which are ranges of the rows of a matrix. All are deterministic."""

from .._array import Array, build
from .._array.elementwise import apply
from .._core.dtypes import int64
from .._ops import elementwise as ops
from .._ops.op import Op, resolve_dtypes
from .._ops.reductions import Reduction
from .._runtime import retry_on_resize
from .launch import launch, make_contiguous

BLOCK_LENGTH = 128
MAX_GPU_STEPS = 512  # per work item and launch; an operation may have a loop of its own


@retry_on_resize
def fold_segments(
    op: Op,
    initial: Array,
    x: Array,
    starts: Array,
    stops: Array,
    max_length: int,
    operand_count: int = 2,
    keep_partials: bool = False,
) -> Array:
    """Each row of `initial`, combined in order with the rows of `x` from its start up to its stop.

    `x` has the dtype that `op` computes in, and each step is cast to the dtype of `initial`. With
    `keep_partials`, the result has a row for each row of `x`: the value after that step.
    """
    device = x.device
    arrays = {"x": make_contiguous(x), "starts": make_contiguous(starts), "stops": make_contiguous(stops)}
    if keep_partials:
        arrays["partials"] = build.empty(x.shape, initial.dtype, device)
    computed = resolve_dtypes(op, device.fp64, x.dtype).computed
    limit = max(max_length, 1) if device.backend == "cpu" else MAX_GPU_STEPS
    result = initial
    for skip in range(0, max_length if x.size else 0, limit):
        previous, result = make_contiguous(result), build.empty(initial.shape, initial.dtype, device)
        launch(
            "common/fold",
            result.size,
            {"out": result, "initial": previous} | arrays,
            {"width": x.shape[1], "skip": skip, "limit": limit},
            lanes=1,
            op=op,
            operand_count=operand_count,
            computed=computed,
        )
    return arrays["partials"] if keep_partials else result


def fold_rows(op: Op, initial: Array, x: Array, keep_partials: bool = False) -> Array:
    """`fold_segments` for one segment that holds every row."""
    starts, stops = (build.full((1,), bound, int64, x.device) for bound in (0, len(x)))
    return fold_segments(op, initial, x, starts, stops, len(x), keep_partials=keep_partials)


@retry_on_resize
def reduce_segments(reduction: Reduction, initial: Array, x: Array, starts: Array, stops: Array) -> Array:
    """`fold_segments` in any order, so that the whole blocks inside a long segment are reduced in parallel."""
    if len(x) <= MAX_GPU_STEPS:
        return fold_segments(reduction.op, initial, x, starts, stops, len(x))
    x, block_count = make_contiguous(x), len(x) // BLOCK_LENGTH
    blocks = build.reshape(x[: block_count * BLOCK_LENGTH], (block_count, BLOCK_LENGTH, x.shape[1]))
    totals = build.reduce(reduction, blocks, (1,), False, x.dtype)
    first = (starts + (BLOCK_LENGTH - 1)) // BLOCK_LENGTH
    last = apply(ops.maximum, stops // BLOCK_LENGTH, first)
    head_stops = apply(ops.minimum, first * BLOCK_LENGTH, stops)
    result = fold_segments(reduction.op, initial, x, starts, head_stops, BLOCK_LENGTH)
    result = reduce_segments(reduction, result, totals, first, last)
    return fold_segments(reduction.op, result, x, last * BLOCK_LENGTH, stops, BLOCK_LENGTH)
