"""Matrix products. Operands are read in place, whatever their strides."""

from math import prod

from .._array import Array, build
from .._array.elementwise import select
from .._core.dtypes import bool_, get_compute_dtype, int32
from .._core.layout import broadcast_shapes, get_reshape_strides
from .._ops import reductions
from .._runtime import retry_on_resize
from .backend import get_backend

MAX_FUSED_PRODUCT_COUNT = 4096  # up to this many scalar products, a launch costs more than the arithmetic
MAX_UNROLLED_LENGTH = 4
MIN_SYMMETRIC_EXTENT = 256  # below this, mirroring a triangle costs what computing only that triangle saves


@retry_on_resize
def multiply_matrices(a: Array, b: Array) -> Array:
    """`a @ b` for operands of one dtype with at least two axes each."""
    batch = broadcast_shapes(a.shape[:-2], b.shape[:-2])
    (m, k), n, count = a.shape[-2:], b.shape[-1], prod(batch)
    if 0 in (m, k, n, count):
        return build.full((*batch, m, n), 0, a.dtype, a.device)
    backend = get_backend(a.device)
    if get_compute_dtype(a.dtype) is not a.dtype and not backend.uses_matrix_units(a, b, count):
        return build.astype(multiply_matrices(build.widen(a), build.widen(b)), a.dtype)
    if count > 1 and 1 in (m, n) and min(k, max(m, n)) > MAX_UNROLLED_LENGTH:
        # Vectors that all meet one matrix are the rows of another.
        vectors, matrix = (a, b) if m == 1 else (b.mT, a.mT)
        if prod(matrix.shape[:-2]) == 1:
            product = multiply_matrices(
                build.reshape(vectors, (count, k)), build.reshape(matrix, matrix.shape[-2:])
            )
            return build.reshape(product, (*batch, m, n))
    is_thin = count == 1 and max(k, min(m, n)) <= MAX_UNROLLED_LENGTH and m * n > MAX_FUSED_PRODUCT_COUNT
    if k == 1 or is_thin or (1 in (m, n) and max(m, k, n) <= MAX_UNROLLED_LENGTH and count > 1024):
        terms = [a[..., :, i, None] * b[..., None, i, :] for i in range(k)]
        return sum(terms[1:], terms[0])
    if m == 1 or n == 1:
        matrix, vector = (a, b) if n == 1 else (b.mT, a.mT)
        if not batch and not matrix._storage.is_lazy and (multiply := backend.find_matvec(matrix)):
            sums = multiply(matrix, vector[:, 0])[:, None]
        else:  # a lazy matrix is computed in the same pass
            products = a * b.mT
            sums = build.reduce(reductions.sum, products, (products.ndim - 1,), True, a.dtype)
        return sums if n == 1 else sums.mT
    if count * m * k * n <= MAX_FUSED_PRODUCT_COUNT:
        products = a[..., :, None, :] * b.mT[..., None, :, :]
        return build.reduce(reductions.sum, products, (products.ndim - 1,), False, a.dtype)
    if a.dtype is bool_:
        return multiply_matrices(build.astype(a, int32), build.astype(b, int32)) != 0

    if min(n, k) >= MIN_SYMMETRIC_EXTENT and _is_same_view(a, b.mT):
        stack = _as_stack(a, batch)
        lower = backend.multiply_stacks(stack, stack.mT, is_lower_only=True)
        product = select(build.make_coordinates((n, n), (1, -1), int32, a.device) >= 0, lower, lower.mT)
    elif prod(b.shape[:-2]) == 1 and get_reshape_strides(a.shape, a._strides, (count * m, k)):
        product = backend.multiply_stacks(build.reshape(a, (1, count * m, k)), build.reshape(b, (1, k, n)))
    else:
        product = backend.multiply_stacks(_as_stack(a, batch), _as_stack(b, batch))
    return build.reshape(product, (*batch, m, n))


def _is_same_view(a: Array, b: Array) -> bool:
    return a._storage is b._storage and (a._shape, a._strides, a._offset) == (b._shape, b._strides, b._offset)


def _as_stack(x: Array, batch: tuple[int, ...]) -> Array:
    return build.reshape(build.broadcast(x, batch + x.shape[-2:]), (prod(batch), *x.shape[-2:]))
