"""Statistical functions, and the standard's other reductions.

`where` selects the elements that take part, and `initial` is one more element of each reduction.
"""

import builtins
import math
from operator import index
from typing import Any

from .._array import Array, build
from .._array.elementwise import apply, select
from .._array.masked import get_masked_parts
from .._array.operands import as_array, as_arrays
from .._core.arguments import Ints, as_axes, as_axis
from .._core.dtypes import (
    as_dtype,
    bool_,
    get_compute_dtype,
    get_floating_dtype,
    get_kind,
    get_real_dtype,
    int64,
)
from .._core.layout import replace_axis
from .._ops import elementwise as ops, reductions
from .._ops.reductions import Reduction
from . import elementwise
from .keywords import as_mask, store_result
from .manipulation import concat, flatten, slice_axis
from .reduction import accumulate, get_accumulator_dtype, reduce

__all__ = [
    "all", "amax", "amin", "any", "cumprod", "cumsum", "cumulative_prod", "cumulative_sum", "diff", "max",
    "mean", "min", "prod", "std", "sum", "var",
]  # fmt: skip


def count_along(x: Array, axis: Ints | None) -> int:
    return math.prod(x.shape[each] for each in as_axes(axis, x.ndim))


def _unmask(x: Array, axis: Ints | None, keepdims: bool, where: Any) -> tuple[Array, Any]:
    """A whole reduction of `y[mask]` is one of `y` where `mask` holds, which needs no compaction."""
    parts = get_masked_parts(x) if axis is None and not keepdims and where is True else None
    return (parts.values, parts.mask) if parts else (x, where)


def sum(
    a: Any,
    axis: Ints | None = None,
    dtype: Any = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Array:
    """The sum. Integers add in 64 bits; floating-point sums are compensated."""
    x, where = _unmask(as_array(a), axis, keepdims, where)
    return reduce(
        reductions.sum, x, axis, keepdims, get_accumulator_dtype(x, dtype, out), out, initial, where
    )


def prod(
    a: Any,
    axis: Ints | None = None,
    dtype: Any = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Array:
    """The product. Integers multiply in 64 bits; no partial product of floats overflows."""
    x = as_array(a)
    return reduce(
        reductions.prod, x, axis, keepdims, get_accumulator_dtype(x, dtype, out), out, initial, where
    )


def max(
    a: Any,
    axis: Ints | None = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Array:
    """The largest element; NaN if there is one."""
    return reduce(reductions.max, a, axis, keepdims, None, out, initial, where)


def min(
    a: Any,
    axis: Ints | None = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Array:
    """The smallest element; NaN if there is one."""
    return reduce(reductions.min, a, axis, keepdims, None, out, initial, where)


amax, amin = max, min


def all(
    a: Any, axis: Ints | None = None, out: Array | None = None, keepdims: bool = False, *, where: Any = True
) -> Array:
    """Whether every element is true."""
    return reduce(reductions.all, a, axis, keepdims, bool_, out, None, where)


def any(
    a: Any, axis: Ints | None = None, out: Array | None = None, keepdims: bool = False, *, where: Any = True
) -> Array:
    """Whether some element is true."""
    return reduce(reductions.any, a, axis, keepdims, bool_, out, None, where)


def _count_selected(x: Array, axis: Ints | None, keepdims: bool, where: Any, total: Array) -> Array | int:
    """How many elements each sum in `total` has, in a dtype that divides it without promotion."""
    if where is True:
        return count_along(x, axis)
    mask = build.broadcast(as_mask(where, x.device), x.shape)
    count = reduce(reductions.sum, mask, axis, keepdims, int64)
    return build.astype(count, get_real_dtype(get_floating_dtype(total.dtype, x.device.fp64)))


def mean(
    a: Any,
    axis: Ints | None = None,
    dtype: Any = None,
    out: Array | None = None,
    keepdims: bool = False,
    *,
    where: Any = True,
) -> Array:
    """The arithmetic mean."""
    x, where = _unmask(as_array(a), axis, keepdims, where)
    if dtype is None:
        dtype = get_floating_dtype(x.dtype, x.device.fp64)
        dtype = dtype if out is None else get_accumulator_dtype(build.astype(x, dtype), None, out)
    dtype = as_dtype(dtype)
    total = sum(x, axis, get_compute_dtype(dtype), None, keepdims, None, where)
    result = total / _count_selected(x, axis, keepdims, where, total)
    return store_result(build.astype(result, dtype), out, "unsafe")


_compute_mean = mean  # `var` and `std` have a parameter of that name


def square_magnitude(x: Array) -> Array:
    if get_kind(x.dtype) != "c":
        return elementwise.square(x)
    return elementwise.square(apply(ops.real, x)) + elementwise.square(apply(ops.imag, x))


def compute_dispersion(
    x: Array,
    axis: Ints | None,
    dtype: Any,
    out: Array | None,
    ddof: float,
    keepdims: bool,
    where: Any,
    center: Any,
    correction: float | None,
    take_root: bool,
) -> Array:
    """The variance, or its square root. A small dtype is rounded to only once, at the end."""
    if correction is not None and ddof != 0:
        raise ValueError("ddof and correction are aliases: pass only one")
    result_dtype = (
        get_real_dtype(get_floating_dtype(x.dtype, x.device.fp64)) if dtype is None else as_dtype(dtype)
    )
    x, accumulator = build.widen(x), None if dtype is None else get_compute_dtype(result_dtype)
    if center is None:
        center = _compute_mean(
            x, axis, None if get_kind(x.dtype) == "c" else accumulator, None, True, where=where
        )
    total = sum(
        square_magnitude(elementwise.subtract(x, center)), axis, accumulator, None, keepdims, None, where
    )
    freedom = _count_selected(x, axis, keepdims, where, total) - float(
        ddof if correction is None else correction
    )
    # Without degrees of freedom, the standard's `correction` gives NaN, and NumPy's `ddof` divides by zero.
    floor = 0.0 if correction is None else math.nan
    if isinstance(freedom, float):
        variance = total / (freedom if freedom > 0 else floor)
    else:
        variance = total / select(freedom > 0, freedom, floor)
    result = elementwise.sqrt(variance) if take_root else variance
    return store_result(build.astype(result, result_dtype), out, "unsafe")


def var(
    a: Any,
    axis: Ints | None = None,
    dtype: Any = None,
    out: Array | None = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
    mean: Any = None,
    correction: float | None = None,
) -> Array:
    """The squared deviations from the mean, summed and divided by their number less `ddof` or `correction`.

    `mean` is the mean with `keepdims=True`, if it is already known.
    """
    return compute_dispersion(as_array(a), axis, dtype, out, ddof, keepdims, where, mean, correction, False)


def std(
    a: Any,
    axis: Ints | None = None,
    dtype: Any = None,
    out: Array | None = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
    mean: Any = None,
    correction: float | None = None,
) -> Array:
    """The square root of `var`."""
    return compute_dispersion(as_array(a), axis, dtype, out, ddof, keepdims, where, mean, correction, True)


def _accumulate(
    reduction: Reduction,
    x: Array,
    axis: int | None,
    dtype: Any,
    out: Array | None,
    include_initial: bool = False,
) -> Array:
    x = x if x.ndim and axis is not None else flatten(x)
    dtype = get_accumulator_dtype(x, dtype, out)
    result = accumulate(reduction, x, as_axis(axis or 0, x.ndim), dtype, include_initial)
    return store_result(result, out, "unsafe")


def cumsum(a: Any, axis: int | None = None, dtype: Any = None, out: Array | None = None) -> Array:
    """Running sums along an axis, or of the flattened array."""
    return _accumulate(reductions.sum, as_array(a), axis, dtype, out)


def cumprod(a: Any, axis: int | None = None, dtype: Any = None, out: Array | None = None) -> Array:
    """Running products along an axis, or of the flattened array."""
    return _accumulate(reductions.prod, as_array(a), axis, dtype, out)


def _require_axis(function: str, x: Array, axis: int | None) -> Array:
    if axis is None and x.ndim > 1:
        raise ValueError(f"{function} requires an axis for shape={x.shape}")
    return x


def cumulative_sum(
    x: Any,
    /,
    *,
    axis: int | None = None,
    dtype: Any = None,
    out: Array | None = None,
    include_initial: bool = False,
) -> Array:
    """Running sums along an axis, after a leading 0 if `include_initial`."""
    x = _require_axis("cumulative_sum", as_array(x), axis)
    return _accumulate(reductions.sum, x, axis, dtype, out, include_initial)


def cumulative_prod(
    x: Any,
    /,
    *,
    axis: int | None = None,
    dtype: Any = None,
    out: Array | None = None,
    include_initial: bool = False,
) -> Array:
    """Running products along an axis, after a leading 1 if `include_initial`."""
    x = _require_axis("cumulative_prod", as_array(x), axis)
    return _accumulate(reductions.prod, x, axis, dtype, out, include_initial)


def diff(a: Any, n: int = 1, axis: int = -1, prepend: Any = None, append: Any = None) -> Array:
    """Differences of adjacent elements along an axis, taken `n` times. With `n=0`, the array itself."""
    x = as_array(a)
    if index(n) < 0:
        raise ValueError(f"diff requires n >= 0, not n={n}")
    if n == 0:
        return x
    axis = as_axis(axis, x.ndim)
    parts = as_arrays(*(part for part in (prepend, x, append) if part is not None))
    if len(parts) > 1:
        x = concat([p if p.ndim else build.broadcast(p, replace_axis(x.shape, axis, 1)) for p in parts], axis)
    difference = elementwise.not_equal if x.dtype is bool_ else elementwise.subtract
    for _ in range(builtins.min(n, x.shape[axis])):
        x = difference(slice_axis(x, axis, 1, None), slice_axis(x, axis, None, -1))
    return x
