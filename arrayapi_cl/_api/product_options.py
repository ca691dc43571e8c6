"""The `dtype`, `order` and `axes` keywords of the tensor products."""

from collections.abc import Callable, Sequence
from typing import Any

from .._array import Array, build
from .._array.operands import get_common_device, promote_operands
from .._core.arguments import as_axes, as_ints
from .._core.dtypes import as_dtype
from .keywords import Casting, Order, check_casting, ensure_order, is_contiguous, store_result
from .manipulation import moveaxis


def cast_operands(operands: Sequence[Array], dtype: Any, casting: Casting) -> list[Array]:
    """The operands in `dtype`, which defaults to their promoted dtype."""
    dtype = promote_operands(*operands)[0].dtype if dtype is None else as_dtype(dtype)
    get_common_device(operands).check_dtype(dtype)
    for operand in operands:
        check_casting("operand", operand.dtype, dtype, casting)
    return [build.astype(operand, dtype) for operand in operands]


def apply_order(result: Array, order: Order, operands: Sequence[Array]) -> Array:
    """`result` in the memory order `order`, where "A" follows the operands."""
    if order in ("A", "a"):
        order = "F" if all(is_contiguous(operand, "F") for operand in operands) else "C"
    return ensure_order(result, order)


def apply_gufunc(
    function: Callable[[Array, Array], Array],
    operands: Sequence[Array],
    core_ranks: tuple[int, int, int],
    out: Any,
    *,
    axes: Sequence[Any] | None = None,
    keepdims: bool = False,
    casting: Casting = "same_kind",
    order: Order = "K",
    dtype: Any = None,
    subok: bool = True,  # Array has no subclasses, so both values give the same result
) -> Array:
    """Call `function`, whose two operands and result have `core_ranks` trailing core axes, as a generalised ufunc."""
    if keepdims and core_ranks != (1, 1, 0):
        raise TypeError("keepdims=True needs a function that reduces two vectors to a scalar")
    ranks = (*core_ranks[:2], core_ranks[2] + bool(keepdims))
    core_axes = [tuple(range(-rank, 0)) for rank in ranks]
    if axes is not None:
        if len(axes) != 3 and (len(axes) != 2 or core_ranks[2]):
            raise ValueError(f"axes={axes} needs one entry for each operand and one for the result")
        core_axes[: len(axes)] = map(as_ints, axes)
    if tuple(map(len, core_axes)) != ranks:
        raise ValueError(f"the entries of axes={axes} must have lengths {ranks}")
    if any(x.ndim < rank for x, rank in zip(operands, ranks)):
        shapes = [x.shape for x in operands]
        raise ValueError(f"operands of shapes {shapes} need at least {ranks[0]} and {ranks[1]} axes")
    a, b = (
        moveaxis(x, as_axes(source, x.ndim), range(-len(source), 0))
        for x, source in zip(cast_operands(operands, dtype, casting), core_axes)
    )
    result = function(a, b)
    if ranks[2]:
        result = moveaxis(result[..., None] if keepdims else result, range(-ranks[2], 0), core_axes[2])
    (out,) = out if isinstance(out, tuple) else (out,)
    return store_result(apply_order(result, order, operands), out, casting)
