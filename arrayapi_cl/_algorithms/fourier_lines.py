"""What the backends' Fourier kernels share: the description of one launch."""

from typing import Literal, NamedTuple

from .._array import Array
from .._core.dtypes import get_real_dtype
from .._core.layout import Axis, broadcast_strides, make_axes

PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31)


def get_prime_factors(length: int) -> list[int] | None:
    """None if `length` has a factor that is not in `PRIMES`."""
    factors = []
    for prime in PRIMES:
        while length % prime == 0:
            factors.append(prime)
            length //= prime
    return factors if length == 1 else None


class LineTransform(NamedTuple):
    """Transforms along the last axis of the complex array `x`, whose length is that of `roots`.

    With `kind="complex"`, any `weights` multiply the result, conjugated if `is_inverse`. The two real kinds treat each
    complex number as two real samples; their spectrum has one more point, and `weights` untangles it.
    `kind="chirp"` is the whole of Bluestein's algorithm: `roots` has the padded length, and `weights` holds the chirp's
    spectrum followed by the chirp.
    Where the backend accepts a real `x`, `out` has only the non-negative frequencies.
    """

    out: Array
    x: Array
    roots: Array
    is_inverse: bool
    scale: float
    weights: Array | None = None
    kind: Literal["complex", "real_to_complex", "complex_to_real", "chirp"] = "complex"

    def get_arrays(self) -> dict[str, Array]:
        weights = self.roots if self.weights is None else self.weights
        return {"out": self.out, "x": self.x, "roots": self.roots, "weights": weights}

    def get_batch_axes(self) -> list[Axis]:
        """The leading axes, with the strides of `x`, `out` and `weights`."""
        batch, weights = self.x.shape[:-1], self.get_arrays()["weights"]
        weight_strides = broadcast_strides(weights.shape[:-1], weights._strides[:-1], batch)
        return make_axes(batch, [self.x._strides, self.out._strides, weight_strides])

    def get_fields(self, axes: list[Axis]) -> dict[str, int]:
        scale_bits = int.from_bytes(get_real_dtype(self.out.dtype).type(self.scale).tobytes(), "little")
        fields = {"is_inverse": self.is_inverse, "is_weighted": self.weights is not None, "scale": scale_bits}
        fields |= {f"{name}_point": array._strides[-1] for name, array in self.get_arrays().items()}
        for index, axis in enumerate(axes):
            names = f"extent{index}", f"x{index}", f"out{index}", f"weights{index}"
            fields |= dict(zip(names, (axis.extent, *axis.strides)))
        return fields
