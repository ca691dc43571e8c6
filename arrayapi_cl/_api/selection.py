"""Reading and writing elements by condition or by flat index."""

from collections.abc import Sequence
from math import prod
from typing import Any

from .._algorithms.compact import compact
from .._array import Array, build, elementwise as fused, gather
from .._array.operands import as_array, as_arrays, get_common_device, promote_operands
from .._core.arguments import Ints, as_shape, check_choice
from .._core.dtypes import PYTHON_SCALARS, bool_, get_kind, int64
from .._core.layout import broadcast_shapes, get_reshape_strides
from . import elementwise, statistical
from .conversion import asarray
from .editing import resize, resolve_axis
from .joining import is_sequence
from .keywords import Casting, check_casting, store_result
from .manipulation import broadcast_arrays, flatten, slice_axis, stack
from .searching import nonzero
from .unchecked_indexing import select_slices, take_elements, take_slices

__all__ = [
    "argwhere",
    "choose",
    "compress",
    "copyto",
    "flatnonzero",
    "piecewise",
    "place",
    "put",
    "putmask",
    "ravel_multi_index",
    "select",
]

MAX_FUSED_CHOICES = 8  # with more, one gather is faster than reading every choice


def check_destination(function: str, parameter: str, destination: Any) -> None:
    """A write to an uploaded copy of host data would be lost."""
    if type(destination) is not Array:
        raise TypeError(
            f"{function}: {parameter} must be an arrayapi_cl array, not {type(destination).__name__}"
        )


def flatnonzero(a: Any) -> Array:
    """The row-major indices of the nonzero elements."""
    return compact(flatten(build.astype(as_array(a), bool_)))


def argwhere(a: Any) -> Array:
    """A matrix with the index of one nonzero element in each row."""
    x = as_array(a)
    return stack(nonzero(x)).T if x.ndim else build.empty((int(bool(x)), 0), int64, x.device)


def _apply_mode(
    function: str, indices: Array, extent: int, mode: str, error: type[Exception], min_index: int = 0
) -> Array:
    """int64 indices in `range(extent)`. With `mode="raise"`, those from `min_index` up are valid."""
    check_choice("mode", mode, ("raise", "wrap", "clip"))
    if indices.size and get_kind(indices.dtype) not in "biu":
        raise TypeError(f"{function}: indices must be integers, not {indices.dtype}")
    wide = build.astype(indices, int64)
    if (wide.size and not extent) or (
        mode == "raise" and statistical.any((indices < min_index) | (indices >= extent))
    ):
        raise error(f"{function}: an index is out of bounds for size {extent} with mode={mode!r}")
    if mode == "raise":
        return fused.select(wide < 0, wide + extent, wide) if min_index else wide
    return wide % max(extent, 1) if mode == "wrap" else elementwise.clip(wide, 0, max(extent - 1, 0))


def ravel_multi_index(
    multi_index: Sequence[Any], dims: Ints, mode: str | Sequence[str] = "raise", order: str = "C"
) -> Array:
    """The flat indices, in an array of shape `dims`, of one index array per axis."""
    check_choice("order", order, ("C", "F"))
    shape, arrays = as_shape(dims), as_arrays(*multi_index)
    modes = [mode] * len(shape) if isinstance(mode, str) else mode
    if not len(arrays) == len(modes) == len(shape):
        raise ValueError(
            f"ravel_multi_index: multi_index and mode must have one entry per axis of dims={shape}"
        )
    if prod(shape) >= 2**63:
        raise ValueError(f"ravel_multi_index: dims={shape} has too many elements")
    result = build.full((), 0, int64, get_common_device(arrays))
    for indices, extent, axis_mode in list(zip(arrays, shape, modes))[:: 1 if order == "C" else -1]:
        result = result * extent + _apply_mode("ravel_multi_index", indices, extent, axis_mode, ValueError)
    return result


def select(condlist: Sequence[Any], choicelist: Sequence[Any], default: Any = 0) -> Array:
    """For each element, the choice of the first true condition, or `default` if there is none."""
    if not len(condlist) == len(choicelist) > 0:
        raise ValueError(
            f"select: condlist and choicelist must have one nonzero length, not {len(condlist)} and {len(choicelist)}"
        )
    device = get_common_device((*condlist, *choicelist, default))
    # A boolean operand on the device leaves the promoted dtype unchanged, and sets the device of the scalars.
    *choices, result, _ = promote_operands(*choicelist, default, build.full((), False, bool_, device))
    for condition, choice in reversed(list(zip(condlist, choices))):
        mask = as_array(condition, device)
        if mask.dtype is not bool_:
            raise TypeError(f"select: condlist must contain boolean arrays, not {mask.dtype}")
        result = fused.select(mask, choice, result)
    return result


def choose(a: Any, choices: Any, out: Array | None = None, mode: str = "raise") -> Array:
    """For each element, that of `choices[a]`, with `a` and all choices broadcast together."""
    if not len(choices):
        raise ValueError("choose: choices must not be empty")
    is_stacked = hasattr(choices, "shape")
    indices = as_array(a, get_common_device((a, *([choices] if is_stacked else choices))))
    indices = _apply_mode("choose", indices, len(choices), mode, ValueError)
    options = as_array(choices, indices.device) if is_stacked else promote_operands(*choices)
    if len(options) > MAX_FUSED_CHOICES:
        table = options if isinstance(options, Array) else stack(broadcast_arrays(*options))
        return store_result(
            take_elements(table._permuted((*range(1, table.ndim), 0)), indices[..., None], -1)[..., 0], out
        )
    result = options[0]
    for i, option in enumerate(options):
        result = fused.select(indices == i, option, result)
    return store_result(result, out)


def compress(condition: Any, a: Any, axis: int | None = None, out: Array | None = None) -> Array:
    """The slices along `axis` for which the vector `condition` is true."""
    mask, x = as_arrays(condition, a)
    x, axis = resolve_axis(x, axis)
    if mask.ndim != 1:
        raise ValueError(f"compress: condition must be a vector, not shape={mask.shape}")
    extent = x.shape[axis]
    if mask.size > extent and statistical.any(mask[extent:]):
        raise IndexError(f"compress: condition is true beyond the size {extent} of axis={axis}")
    mask, x = build.astype(mask[:extent], bool_), slice_axis(x, axis, None, mask.size)
    return store_result(compact(mask, x) if x.ndim == 1 else take_slices(x, compact(mask), axis), out)


def piecewise(x: Any, condlist: Any, funclist: Sequence[Any], *args: Any, **kw: Any) -> Array:
    """Each function or constant of `funclist` where its condition is true. An additional one is the default."""
    x = as_array(x)
    is_nested = is_sequence(condlist) and getattr(condlist, "shape", None) != x.shape
    is_nested = is_nested and (not x.ndim or is_sequence(condlist[0]))
    masks = [asarray(mask, dtype=bool_, device=x.device) for mask in (condlist if is_nested else [condlist])]
    if len(funclist) == len(masks) + 1:
        masks.append(~sum(masks[1:], masks[0]))
    if len(funclist) != len(masks):
        raise ValueError(
            f"piecewise: funclist must have {len(masks)} or {len(masks) + 1} entries, not {len(funclist)}"
        )
    result = build.full(x.shape, 0, x.dtype, x.device)
    for mask, function in zip(masks, funclist):
        if not callable(function):
            result[mask] = function
        elif (values := x[mask]).size:
            result[mask] = function(values, *args, **kw)
    return result


def copyto(dst: Array, src: Any, casting: Casting = "same_kind", where: Any = True) -> None:
    """Write `src`, broadcast to the shape of `dst`, to the elements for which `where` is true."""
    check_destination("copyto", "dst", dst)
    device = get_common_device((dst, src, where))
    values = (
        promote_operands(build.full((), 0, dst.dtype, device), src)[1]
        if type(src) in PYTHON_SCALARS
        else as_array(src, device)
    )
    check_casting("copyto", values.dtype, dst.dtype, casting)
    values = build.astype(values, dst.dtype)
    while values.ndim > dst.ndim and len(values) == 1:
        values = values[0, ...]
    if where is True:
        dst[...] = values
        return
    mask = as_array(where, device)
    if mask.dtype is not bool_ and hasattr(where, "dtype"):
        raise TypeError(f"copyto: where must be boolean, not {mask.dtype}")
    if broadcast_shapes(mask.shape, values.shape, dst.shape) != dst.shape:
        raise ValueError(
            f"copyto: cannot broadcast src {values.shape} and where {mask.shape} to dst {dst.shape}"
        )
    fused.select(mask, values, dst, out=dst)


def _read_masked_write(function: str, destination: Array, mask: Any, values: Any) -> tuple[Array, Array]:
    check_destination(function, "the first argument", destination)
    device = get_common_device((destination, mask, values))
    mask = asarray(mask, dtype=bool_, device=device)
    if mask.size != destination.size:
        raise ValueError(f"{function}: mask must have size {destination.size}, not shape={mask.shape}")
    return build.reshape(mask, destination.shape), flatten(
        asarray(values, dtype=destination.dtype, device=device)
    )


def putmask(a: Array, /, mask: Any, values: Any) -> None:
    """Where `mask` is true at flat index `i`, write `values[i % len(values)]`."""
    mask, values = _read_masked_write("putmask", a, mask, values)
    if values.size:
        fused.select(mask, values[0] if values.size == 1 else resize(values, a.shape), a, out=a)


def place(arr: Array, mask: Any, vals: Any) -> None:
    """Write `vals` in order, repeated as needed, to the elements for which `mask` is true."""
    mask, values = _read_masked_write("place", arr, mask, vals)
    if values.size == 1:
        fused.select(mask, values[0], arr, out=arr)
    elif values.size and arr.size:
        ranks = statistical.cumulative_sum(flatten(mask), include_initial=True)[:-1]
        fused.select(mask, build.reshape(build.pick(values, ranks % values.size), arr.shape), arr, out=arr)
    elif statistical.any(mask):
        raise ValueError("place: vals must not be empty")


def put(a: Array, ind: Any, v: Any, mode: str = "raise") -> None:
    """Write `v`, repeated as needed, at the row-major indices `ind`."""
    check_destination("put", "a", a)
    device = get_common_device((a, ind, v))
    indices = _apply_mode("put", flatten(as_array(ind, device)), a.size, mode, IndexError, -a.size)
    values = flatten(asarray(v, dtype=a.dtype, device=device))
    if not (values.size and indices.size):
        return
    values = values if values.size in (1, indices.size) else resize(values, indices.size)
    if get_reshape_strides(a.shape, a._strides, (a.size,)) is not None:
        gather.assign(select_slices(flatten(a), indices, 0), values)
        return
    offsets: Any = 0
    for extent, stride in zip(a.shape[::-1], a._strides[::-1]):
        offsets, indices = offsets + indices % extent * stride, indices // extent
    gather.assign(gather.Selection(a._view(offsets.shape, (0,)), offsets, a), values)
