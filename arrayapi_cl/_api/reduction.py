"""Reductions and scans with NumPy's keywords, shared by the statistical functions and the ufunc methods."""

import math
from collections.abc import Callable
from typing import Any

from .._algorithms.backend import get_backend
from .._algorithms.scan import scan
from .._array import Array, build
from .._array.elementwise import apply, select
from .._array.operands import as_array
from .._core.arguments import Ints, as_axes
from .._core.dtypes import (
    DType,
    as_dtype,
    demote_unsupported_dtype,
    float32,
    float64,
    get_compute_dtype,
    get_kind,
    int64,
    promote,
    uint64,
)
from .._ops import elementwise as ops, reductions
from .._ops.reductions import Reduction
from .keywords import as_mask, store_result

MAX_FLOAT32_FACTORS = 2**16  # up to which float32 holds the sum of the exponents exactly


def get_accumulator_dtype(x: Array, dtype: Any, out: Array | None = None) -> DType:
    """The dtype of a sum or a product: `dtype`, or that of `x` with integers in 64 bits."""
    if dtype is not None:
        dtype = as_dtype(dtype)
        x.device.check_dtype(dtype)
        return dtype
    dtype = {"b": int64, "i": int64, "u": uint64}.get(get_kind(x._dtype), x._dtype)
    return promote(dtype, out._dtype) if type(out) is Array and get_kind(out._dtype) in "fc" else dtype


def as_reduced_axes(axis: Ints | None, ndim: int) -> tuple[int, ...]:
    """NumPy lets a 0-d array be reduced along axis 0 or -1."""
    return () if not ndim and axis in (0, -1) else as_axes(axis, ndim)


def _multiply_scaled(x: Array, fold: Callable[[Reduction, Array], Array]) -> Array:
    """Products whose exponents are summed apart from the mantissas, so that no partial product overflows."""
    if get_kind(x.dtype) != "c":
        return apply(ops.join_exponent, fold(reductions.scaled_prod, apply(ops.split_exponent, x)))
    direct = fold(reductions.prod, x)
    scaled = _multiply_scaled(apply(ops.abs, x), fold) * fold(reductions.prod, apply(ops.sign, x))
    is_out_of_range = ~apply(ops.isfinite, direct) | (direct == 0)
    return select(is_out_of_range & apply(ops.isfinite, scaled), scaled, direct)


def _reduce_axes(
    reduction: Reduction, x: Array, axes: tuple[int, ...], keepdims: bool, dtype: DType
) -> Array:
    if reduction is not reductions.prod or get_kind(dtype) not in "fc":
        return build.reduce(reduction, x, axes, keepdims, dtype)
    x, count = build.widen(build.astype(x, dtype)), math.prod(x.shape[axis] for axis in axes)
    if count <= 2:
        return build.reduce(reduction, x, axes, keepdims, dtype)
    if count > MAX_FLOAT32_FACTORS and x.dtype is float32:
        x = build.astype(x, demote_unsupported_dtype(float64, x.device.fp64))
    product = _multiply_scaled(x, lambda each, terms: build.reduce(each, terms, axes, keepdims, terms.dtype))
    return build.astype(product, dtype)


def reduce(
    reduction: Reduction,
    x: Any,
    axis: Ints | None,
    keepdims: bool,
    dtype: DType | None = None,
    out: Array | None = None,
    initial: Any = None,
    where: Any = True,
) -> Array:
    x = as_array(x)
    axes, dtype = as_reduced_axes(axis, len(x._shape)), x._dtype if dtype is None else dtype
    if initial is None and where is True:
        result = _reduce_axes(reduction, x, axes, keepdims, dtype)
        return result if out is None else store_result(result, out, "unsafe")
    if reduction.needs_elements and initial is None:
        raise ValueError(f"{reduction.name}: where requires initial, because the reduction has no identity")
    x, wide = build.widen(build.astype(x, dtype)), get_compute_dtype(dtype)
    identity = build.full((), reduction.identity(wide), wide, x.device)
    if where is not True:
        x = select(build.broadcast(as_mask(where, x.device), x.shape), x, identity)
    if any(x.shape[axis] == 0 for axis in axes):
        x = build.broadcast(identity, tuple(1 if i in axes else extent for i, extent in enumerate(x.shape)))
    result = _reduce_axes(reduction, x, axes, keepdims, wide)
    if initial is not None:
        result = apply(reduction.op, result, as_initial(initial, dtype, x))
    return store_result(build.astype(result, dtype), out, "unsafe")


def as_initial(initial: Any, dtype: DType, x: Array) -> Array:
    """The `initial` of a reduction of `x`, as a 0-d array of `dtype`."""
    if isinstance(initial, int | float | complex):
        return build.full((), initial, dtype, x.device)
    value = as_array(initial, x.device)
    if value.ndim:
        raise ValueError(f"initial must be a scalar, not an array of shape={value.shape}")
    return build.astype(value, dtype)


def _may_have_overflowed(products: Array) -> bool:
    """Whether the ratio of two running products, which a parallel scan may compute, can be out of range."""
    magnitudes, axes = apply(ops.abs, build.widen(products)), tuple(range(products.ndim))
    largest = build.reduce(reductions.max, magnitudes, axes, False, magnitudes.dtype)
    smallest = build.reduce(reductions.min, magnitudes, axes, False, magnitudes.dtype)
    ratio_limit = 2.0**126 if magnitudes.dtype is float32 else 2.0**1022
    return not ((largest < 2.0**10) | (largest < smallest * ratio_limit))


def accumulate(
    reduction: Reduction, x: Array, axis: int, dtype: DType, include_initial: bool = False
) -> Array:
    """The running reduction along `axis`."""
    result = scan(reduction, x, axis, dtype, include_initial)
    is_float_product = reduction is reductions.prod and get_kind(dtype) in "fc" and x.size
    if is_float_product and not get_backend(x.device).MULTIPLIES_IN_ORDER and _may_have_overflowed(result):
        factors = build.widen(build.astype(x, dtype))
        result = _multiply_scaled(factors, lambda each, y: scan(each, y, axis, y.dtype, include_initial))
    return build.astype(result, dtype)
