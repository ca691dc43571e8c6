"""The tensor products and diagonals of the main namespace."""

from collections.abc import Sequence
from math import prod
from operator import index
from typing import Any

from .._algorithms.backend import get_backend
from .._algorithms.matmul import MAX_UNROLLED_LENGTH, multiply_matrices
from .._array import Array, build
from .._array.operands import as_array, as_arrays, promote_operands
from .._array.recording import record_result
from .._array.signature_table import signatures
from .._core.arguments import as_axes, as_axis
from .._core.dtypes import STANDARD, get_kind
from .._ops import reductions
from . import statistical
from .elementwise import conj
from .keywords import store_result
from .manipulation import flatten, moveaxis, stack, unstack
from .product_options import apply_gufunc

__all__ = [
    "cross", "diagonal", "dot", "inner", "kron", "matmul", "matrix_transpose", "matvec", "outer", "tensordot",
    "trace", "vdot", "vecdot", "vecmat",
]  # fmt: skip

# Up to this many matrix elements, the Python overhead of a matrix-vector product exceeds its kernel time.
MAX_DIRECT_SIZE = 2**14
_COMPUTE_DTYPES = frozenset(STANDARD)


def _conjugate(x: Array) -> Array:
    return conj(x) if get_kind(x._dtype) == "c" else x


def _multiply_directly(a: Array, b: Array) -> Array | None:
    """`a @ b` without the general dispatch, if it is a product with a vector or a tiny one."""
    left, right = a._shape, b._shape
    if a._dtype is not b._dtype or a._dtype not in _COMPUTE_DTYPES or a.device is not b.device:
        return None
    if not (0 < len(left) <= 2 and 0 < len(right) <= 2 and left[-1] == right[0] and a.size and b.size):
        return None
    count = a.size * b.size // left[-1]
    if count > MAX_DIRECT_SIZE:
        larger, smaller = (a, b) if a.size > b.size else (b.T, a)
        if count > larger.size or left[-1] <= MAX_UNROLLED_LENGTH:
            return None
        if larger.ndim == 2 and (multiply := get_backend(a.device).find_matvec(larger)):
            return multiply(larger, smaller) if smaller.ndim == 1 and not larger._storage.is_lazy else None
    if a.ndim == b.ndim == 2:
        rows = a._view((left[0], 1, left[1]), (a._strides[0], 0, a._strides[1]))
    else:
        rows = a
    return build.sum_products(rows, b.T, ("matmul", a._descriptor, b._descriptor))


def _matmul(a: Any, b: Any) -> Array:
    if type(a) is Array and type(b) is Array:
        if signature := signatures["matmul", a._descriptor, b._descriptor]:
            return record_result(signature, a._storage, a._byte_offset, b._storage, b._byte_offset)
        if (product := _multiply_directly(a, b)) is not None:
            return product
    a, b = promote_operands(a, b)
    left, right = a._shape, b._shape
    if not left or not right or left[-1] != right[-2 if len(right) > 1 else 0]:
        raise ValueError(f"matmul cannot multiply shapes {left} and {right}")
    if len(left) > 1 < len(right):
        return multiply_matrices(a, b)
    product = multiply_matrices(a if a.ndim > 1 else a[None, :], b if b.ndim > 1 else b[:, None])
    return product._permuted((*range(product.ndim - 2), *[-2] * (a.ndim > 1), *[-1] * (b.ndim > 1)))


def matmul(x1: Array, x2: Array, /, out: Array | None = None, **options: Any) -> Array:
    """`x1 @ x2`: products of matrices, with the leading axes broadcast. A vector is a row or a column.

    The options are `axes`, `dtype`, `casting`, `order` and `subok`, as for NumPy's generalised ufuncs.
    """
    if out is None and not options:
        return _matmul(x1, x2)
    operands = as_arrays(x1, x2)
    left_rank, right_rank = (2 if x.ndim > 1 else 1 for x in operands)
    return apply_gufunc(
        _matmul, operands, (left_rank, right_rank, left_rank + right_rank - 2), out, **options
    )


def matvec(x1: Array, x2: Array, /, out: Array | None = None, **options: Any) -> Array:
    """Matrix-vector products, with the leading axes broadcast. The options are those of `matmul`."""
    a, b = as_arrays(x1, x2)
    if out is None and not options and (a.ndim, b.ndim) == (2, 1):
        return _matmul(a, b)
    return apply_gufunc(lambda a, b: _matmul(a, b[..., None])[..., 0], (a, b), (2, 1, 1), out, **options)


def vecmat(x1: Array, x2: Array, /, out: Array | None = None, **options: Any) -> Array:
    """Vector-matrix products, with `x1` conjugated. The options are those of `matmul`."""
    a, b = as_arrays(x1, x2)
    if out is None and not options and (a.ndim, b.ndim) == (1, 2):
        return _matmul(_conjugate(a), b)
    return apply_gufunc(
        lambda a, b: _matmul(_conjugate(a)[..., None, :], b)[..., 0, :], (a, b), (1, 2, 1), out, **options
    )


def _vecdot(a: Array, b: Array) -> Array:
    if a.shape[-1] != b.shape[-1]:
        raise ValueError(f"vecdot needs vectors of equal length, not {a.shape[-1]} and {b.shape[-1]}")
    products = build.widen(_conjugate(a)) * build.widen(b)
    sums = build.reduce(reductions.sum, products, (products.ndim - 1,), False, products.dtype)
    return build.astype(sums, a.dtype)


def vecdot(x1: Array, x2: Array, /, out: Array | None = None, *, axis: int = -1, **options: Any) -> Array:
    """Dot products along `axis`, with `x1` conjugated. The options are `keepdims` and those of `matmul`."""
    if axis != -1:
        if "axes" in options:
            raise TypeError(f"vecdot cannot take both axis={axis} and axes={options['axes']}")
        options["axes"] = [axis] * (3 if options.get("keepdims") else 2)
    elif out is None and not options:
        a, b = promote_operands(x1, x2)
        if a.ndim and b.ndim:
            return _vecdot(a, b)
    return apply_gufunc(_vecdot, as_arrays(x1, x2), (1, 1, 0), out, **options)


def matrix_transpose(x: Array, /) -> Array:
    """A view with the last two axes swapped."""
    return as_array(x).mT


def tensordot(a: Array, b: Array, axes: int | Sequence[Any] = 2) -> Array:
    """Sums of products over pairs of axes: the last `axes` of `a` with the first of `b`, or those listed."""
    a, b = promote_operands(*as_arrays(a, b))
    is_pair = isinstance(axes, Sequence) or bool(getattr(axes, "shape", None))
    first, second = axes if is_pair else (range(-index(axes), 0), range(index(axes)))  # type: ignore[misc, arg-type]
    summed_a, summed_b = as_axes(first, a.ndim), as_axes(second, b.ndim)
    inner = [a.shape[axis] for axis in summed_a]
    if inner != [b.shape[axis] for axis in summed_b]:
        raise ValueError(f"cannot contract axes={axes} of shapes {a.shape} and {b.shape}")
    a, b = moveaxis(a, summed_a, range(-len(inner), 0)), moveaxis(b, summed_b, range(len(inner)))
    rows, columns = a.shape[: a.ndim - len(inner)], b.shape[len(inner) :]
    a, b = build.reshape(a, (prod(rows), prod(inner))), build.reshape(b, (prod(inner), prod(columns)))
    return build.reshape(multiply_matrices(a, b), rows + columns)


def dot(a: Array, b: Array, out: Array | None = None) -> Array:
    """Sums of products over the last axis of `a` and the second-to-last, or only, axis of `b`."""
    if type(a) is not Array or type(b) is not Array:
        a, b = as_arrays(a, b)
    elif out is None and (signature := signatures["matmul", a._descriptor, b._descriptor]):
        return record_result(signature, a._storage, a._byte_offset, b._storage, b._byte_offset)
    if not a._shape or not b._shape:
        result = a * b
    elif len(b._shape) <= 2:
        result = _matmul(a, b)
    else:
        result = tensordot(a, b, (-1, -2))
    return result if out is None else store_result(result, out)


def vdot(a: Array, b: Array, /) -> Array:
    """The dot product of the flattened arrays, with `a` conjugated."""
    a, b = as_arrays(a, b)
    if a.size != b.size:
        raise ValueError(f"vdot needs arrays of equal size, not shapes {a.shape} and {b.shape}")
    return _matmul(_conjugate(flatten(a)), flatten(b))


def inner(a: Array, b: Array, /) -> Array:
    """Sums of products over the last axis of each array."""
    a, b = as_arrays(a, b)
    return dot(a, b.mT if b.ndim > 1 and a.ndim else b)


def outer(a: Array, b: Array, out: Array | None = None) -> Array:
    """The matrix of all products of the elements of the flattened arrays."""
    a, b = as_arrays(a, b)
    return store_result(flatten(a)[:, None] * flatten(b), out)


def kron(a: Array, b: Array) -> Array:
    """The Kronecker product: a block for each element of `a`, which is that element times `b`."""
    a, b = as_arrays(a, b)
    rank = max(a.ndim, b.ndim)
    a, b = (x[(*[None] * (rank - x.ndim), ...)] for x in (a, b))
    blocks = a[(*[slice(None), None] * rank, ...)] * b[(*[None, slice(None)] * rank, ...)]
    return build.reshape(blocks, tuple(m * n for m, n in zip(a.shape, b.shape)))


def cross(
    a: Array, b: Array, axisa: int = -1, axisb: int = -1, axisc: int = -1, axis: int | None = None
) -> Array:
    """Cross products of the 3-vectors along `axisa` and `axisb`, along `axisc`. `axis` sets all three."""
    if axis is not None:
        axisa = axisb = axisc = axis
    a, b = promote_operands(a, b)
    lengths = a.shape[as_axis(axisa, a.ndim, "axisa")], b.shape[as_axis(axisb, b.ndim, "axisb")]
    if lengths != (3, 3):
        raise ValueError(f"cross needs vectors of length 3, not {lengths[0]} and {lengths[1]}")
    u, v = unstack(a, axis=axisa), unstack(b, axis=axisb)
    return stack([u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2] for i in range(3)], axis=axisc)


def diagonal(a: Array, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
    """A view whose last axis is the diagonal of `axis1` and `axis2`, `offset` above the main one."""
    a = as_array(a)
    if a.ndim < 2:
        raise ValueError(f"diagonal needs at least 2 axes, not shape {a.shape}")
    matrices = moveaxis(a, as_axes((axis1, axis2), a.ndim), (-2, -1))
    corner = matrices[..., max(-index(offset), 0) :, max(index(offset), 0) :]
    shape, strides = corner._shape, corner._strides
    return corner._view((*shape[:-2], min(shape[-2:])), (*strides[:-2], sum(strides[-2:])))


def trace(
    a: Array, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: Any = None, out: Array | None = None
) -> Array:
    """The sum of each `diagonal`."""
    return store_result(
        statistical.sum(diagonal(a, offset, axis1, axis2), axis=-1, dtype=dtype), out, "unsafe"
    )
