"""Diagonal and triangular matrices, and their indices."""

from collections.abc import Callable
from operator import index
from typing import Any

from .._array import Array, build
from .._array.elementwise import select
from .._array.operands import as_array, get_common_device
from .._core.arguments import as_shape
from .._core.dtypes import bool_, demote_unsupported_dtype, int64, promote
from .._runtime import Device, default_device
from .creation import arange, eye, ones
from .editing import resize
from .keywords import resolve_device
from .linear_algebra import diagonal
from .manipulation import concat, flatten, flip
from .searching import nonzero
from .selection import check_destination
from .statistical import cumulative_prod
from .triangular import tril, triu

__all__ = [
    "diag",
    "diag_indices",
    "diag_indices_from",
    "diagflat",
    "fill_diagonal",
    "identity",
    "mask_indices",
    "tril_indices",
    "tril_indices_from",
    "triu_indices",
    "triu_indices_from",
    "vander",
]


def identity(n: int, dtype: Any = None, *, like: Any = None) -> Array:
    """The `n` x `n` identity matrix."""
    return eye(n, dtype=dtype, device=resolve_device(None, like))


def diag(v: Any, k: int = 0) -> Array:
    """A matrix with the vector `v` on diagonal `k`, or a view of diagonal `k` of the matrix `v`."""
    x, k = as_array(v), index(k)
    if x.ndim == 2:
        return diagonal(x, k)
    if x.ndim != 1:
        raise ValueError(f"diag: v must have 1 or 2 axes, not shape={x.shape}")
    size = x.size + abs(k)
    padded = concat([x, build.full((abs(k),), 0, x.dtype, x.device)]) if k else x
    mask = eye(size, k=k, dtype=bool_, device=x.device)
    return select(mask, padded[:, None] if k > 0 else padded, build.full((), 0, x.dtype, x.device))


def diagflat(v: Any, k: int = 0) -> Array:
    """A matrix with the flattened `v` on diagonal `k`."""
    return diag(flatten(as_array(v)), k)


def _check_hypercube(function: str, x: Array) -> None:
    if x.ndim < 2 or len(set(x.shape)) > 1:
        raise ValueError(
            f"{function}: the array must have 2 or more axes of equal length, not shape={x.shape}"
        )


def fill_diagonal(a: Array, val: Any, wrap: bool = False) -> None:
    """Write `val`, repeated as needed, to the main diagonal. With `wrap`, it restarts in a tall matrix."""
    check_destination("fill_diagonal", "a", a)
    if a.ndim != 2:
        _check_hypercube("fill_diagonal", a)
    period = a.shape[1] + 1
    full_count, remainder = divmod(a.shape[0], period) if wrap and a.ndim == 2 else (0, min(a.shape))
    step, block_step, length = sum(a._strides), period * a._strides[0], a.shape[1]
    values = build.astype(as_array(val, a.device), a.dtype)
    if not values.size:
        return
    values = resize(values, full_count * length + remainder)
    if full_count:
        blocks = a._view((full_count, length), (block_step, step))
        blocks[...] = build.reshape(values[: blocks.size], blocks.shape)
    a._view((remainder,), (step,), full_count * block_step if remainder else 0)[...] = values[
        full_count * length :
    ]


def diag_indices(n: int, ndim: int = 2) -> tuple[Array, ...]:
    """The indices of the main diagonal of an array with `ndim` axes of length `n`."""
    return (arange(n),) * ndim


def diag_indices_from(arr: Any) -> tuple[Array, ...]:
    """The indices of the main diagonal of `arr`."""
    x = as_array(arr)
    _check_hypercube("diag_indices_from", x)
    return (arange(len(x), device=x.device),) * x.ndim


def mask_indices(n: int, mask_func: Callable[..., Any], k: int = 0) -> tuple[Array, ...]:
    """The indices that `mask_func(matrix, k)` leaves nonzero in an `n` x `n` matrix of ones."""
    return nonzero(as_array(mask_func(ones((n, n), dtype=int64), k)))


def _make_triangle_indices(shape: tuple[int, ...], k: int, upper: bool, device: Device) -> tuple[Array, ...]:
    if len(shape) != 2:
        raise ValueError(f"arr must have 2 axes, not shape={shape}")
    return nonzero((triu if upper else tril)(ones(shape, dtype=bool_, device=device), k))


def tril_indices(n: int, k: int = 0, m: int | None = None) -> tuple[Array, ...]:
    """The row and column indices on and below diagonal `k` of an `n` x `m` matrix."""
    return _make_triangle_indices((n, n if m is None else m), k, False, default_device())


def triu_indices(n: int, k: int = 0, m: int | None = None) -> tuple[Array, ...]:
    """The row and column indices on and above diagonal `k` of an `n` x `m` matrix."""
    return _make_triangle_indices((n, n if m is None else m), k, True, default_device())


def tril_indices_from(arr: Array, k: int = 0) -> tuple[Array, ...]:
    """`tril_indices` for the shape of `arr`."""
    return _make_triangle_indices(arr.shape, k, False, get_common_device((arr,)))


def triu_indices_from(arr: Array, k: int = 0) -> tuple[Array, ...]:
    """`triu_indices` for the shape of `arr`."""
    return _make_triangle_indices(arr.shape, k, True, get_common_device((arr,)))


def vander(x: Any, N: int | None = None, increasing: bool = False) -> Array:
    """The Vandermonde matrix, whose columns are the powers of `x` from `N - 1` down to 0."""
    x = as_array(x)
    if x.ndim != 1:
        raise ValueError(f"vander: x must be a vector, not shape={x.shape}")
    shape = as_shape((x.size, x.size if N is None else N))
    x = build.astype(x, demote_unsupported_dtype(promote(x.dtype, int64), x.device.fp64))
    factors = select(arange(shape[1], device=x.device) == 0, 1, x[:, None])
    powers = cumulative_prod(factors, axis=1)
    return powers if increasing else build.copy(flip(powers, axis=1))
