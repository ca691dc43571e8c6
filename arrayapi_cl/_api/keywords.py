"""The keywords that many of NumPy's functions share: `order`, `casting`, `like`, `where` and `out`."""

from typing import Any, Literal

import numpy as np

from .._array import Array, build
from .._array.elementwise import check_out
from .._array.operands import as_array, get_common_device
from .._core.arguments import check_choice
from .._core.dtypes import DType, as_dtype, bool_, casts_within_kind, get_kind
from .._core.layout import Shape, Strides, get_dense_strides, get_row_major_strides, is_row_major
from .._runtime import Device

type Order = Any  # "C", "F", "A", "K" or None
type Casting = Literal["no", "equiv", "safe", "same_kind", "unsafe"]


def is_contiguous(x: Array, order: str) -> bool:
    """Whether `x` has no gaps, in row-major ("C") or column-major ("F") order."""
    step = 1 if order == "C" else -1
    return 0 in x._shape or is_row_major(x._shape[::step], x._strides[::step])


def resolve_order(order: Order, default: str, x: Array | None = None, choices: str = "CFAK") -> str:
    """One of "C", "F" and "K". Without an `x` to follow, only the first two are accepted."""
    order = default if order is None else order.upper() if isinstance(order, str) else order
    check_choice("order", order, tuple("CF" if x is None else choices))
    if order == "A" and x is not None:
        return "F" if is_contiguous(x, "F") and not is_contiguous(x, "C") else "C"
    return order


def get_order_strides(shape: Shape, order: Order, x: Array | None = None) -> Strides:
    """The strides of a new array. `order` "A" and "K", which is then the default, follow `x`."""
    order = resolve_order(order, "C" if x is None else "K", x)
    if order == "K" and x is not None and x.ndim == len(shape):
        return get_dense_strides(shape, x._strides)
    return get_row_major_strides(shape[::-1])[::-1] if order == "F" else get_row_major_strides(shape)


def ensure_order(x: Array, order: Order) -> Array:
    """`x` itself, unless `order` is "C" or "F" and `x` is not contiguous in it."""
    if order is None or (resolved := resolve_order(order, "K", x)) == "K" or order in "Aa":
        return x
    return x if is_contiguous(x, resolved) else build.copy(x, get_order_strides(x._shape, resolved))


def check_casting(function: str, source: DType, target: DType, casting: Casting) -> None:
    # NumPy does not know the kinds of `ml_dtypes`.
    if not (
        casts_within_kind(source, target) if casting == "same_kind" else np.can_cast(source, target, casting)
    ):
        raise TypeError(f"{function}: cannot cast dtype {source} to {target} with casting={casting!r}")


def cast_operand(function: str, x: Any, dtype: DType, casting: Casting, device: Device) -> Array:
    """An array or a Python scalar as an array of `dtype`. A scalar has only a kind, and no signedness."""
    if type(x) is Array:
        check_casting(function, x._dtype, dtype, casting)
        return build.astype(x, dtype)
    source = as_dtype(type(x))
    if not (casts_within_kind(source, dtype) or (type(x) is int and get_kind(dtype) == "u")):
        check_casting(function, source, dtype, casting)
    return build.full((), x, dtype, device)


def resolve_device(device: Device | None, like: Any) -> Device | None:
    """`device`, or that of the array `like`."""
    if like is None:
        return device
    if type(like) is not Array:
        raise TypeError(f"like must be an arrayapi_cl array, not {type(like).__name__}")
    return device or like.device


def as_mask(where: Any, device: Device) -> Array:
    """The keyword `where` as a boolean array. Only Python's numbers and lists are converted."""
    mask = as_array(where, device)
    if hasattr(where, "dtype") and mask._dtype is not bool_:
        raise TypeError(f"where must have dtype bool, not {mask._dtype}")
    return build.astype(mask, bool_)


def store_result(result: Array, out: Array | None, casting: Casting = "same_kind") -> Array:
    """`result`, or `out` with its values. `out` must have exactly its shape."""
    if out is None:
        return result
    check_out(out, getattr(out, "dtype", None))
    check_casting("out", result._dtype, out._dtype, casting)
    get_common_device((result, out))
    if out._shape != result._shape:
        raise ValueError(f"out has shape={out._shape}, but the result has shape={result._shape}")
    out[...] = result
    return out
