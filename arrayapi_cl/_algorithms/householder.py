"""QR factorisations of stacks of matrices, by Householder reflections."""

from math import prod

from .._array import Array, build
from .backend import get_backend


def is_supported(x: Array, q_column_count: int = 0) -> bool:
    """Whether the device's kernels factorise `x`. If not, LAPACK does."""
    return x.size > 0 and get_backend(x.device).supports_qr(x.shape[-2], x.shape[-1], q_column_count)


class QRFactors:
    """The triangular factor `r`, and the first `q_column_count` columns of the orthonormal one."""

    def __init__(self, x: Array, q_column_count: int) -> None:
        self.batch = x.shape[:-2]
        self.factors = get_backend(x.device).factor_qr(self._as_stack(x), q_column_count)
        self.r = self._as_batch(self.factors.r)

    def multiply_q(self, right: Array | None = None) -> Array:
        """`Q @ right`, or `Q` itself."""
        return self._as_batch(self.factors.multiply_q(None if right is None else self._as_stack(right)))

    def _as_stack(self, x: Array) -> Array:
        return build.reshape(x, (prod(self.batch), *x.shape[-2:]))

    def _as_batch(self, x: Array) -> Array:
        return build.reshape(x, (*self.batch, *x.shape[-2:]))
