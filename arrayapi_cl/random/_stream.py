"""The stream of random bits, and the uniform and normal draws on which all others build.

A draw is a function of its position in the stream, so it fuses like `arange`.
"""

import builtins
import threading
from math import isfinite, pi, prod
from operator import index
from typing import Any

import ml_dtypes
import numpy as np

from .._api import elementwise
from .._api.keywords import store_result
from .._api.searching import where
from .._array import Array, build
from .._array.elementwise import apply, check_out
from .._array.operands import as_array
from .._core.arguments import Ints, as_shape
from .._core.dtypes import (
    DType,
    as_dtype,
    demote_unsupported_dtype,
    float32,
    float64,
    get_compute_dtype,
    get_integer_range,
    get_kind,
    int32,
    int64,
    uint64,
)
from .._core.layout import Shape, broadcast_shapes, get_row_major_strides
from .._ops import elementwise as ops, special as special_ops
from .._ops.op import Op
from .._runtime import Device
from ._parameters import NON_NEGATIVE, Parameter, as_checkable, check_parameters, is_any_true

type Size = Ints | None

_position_lock = threading.Lock()


class Stream:
    """Philox2x32-10. `_key`, `_position` and `device` are in pickles, so they keep their names."""

    device: Device

    def _set_seed(self, seed: Any) -> None:
        if isinstance(seed, np.random.BitGenerator):
            seed = seed.random_raw(4)
        elif type(seed) is Array:
            seed = seed.tolist()
        self._seed_sequence = (
            seed if isinstance(seed, np.random.SeedSequence) else np.random.SeedSequence(seed)
        )
        key, self._position = self._seed_sequence.generate_state(2, np.uint64).tolist()
        self._key = key % 2**32

    def _draw_bits(self, shape: Shape) -> Array:
        """The next 64-bit words."""
        broadcast_shapes(shape)  # raises for too many elements
        with _position_lock:
            start, self._position = self._position, (self._position + prod(shape)) % 2**64
        counters = build.make_coordinates(shape, get_row_major_strides(shape), int64, self.device)
        return apply(ops.philox, build.astype(counters, uint64) + start, self._key)

    def _draw_fraction(self, shape: Shape, dtype: DType) -> Array:
        """Uniform values in (0, 1]. All 63 bits count near zero, which is where the tails come from."""
        return (build.astype(build.astype(self._draw_bits(shape) >> 1, int64), dtype) + 0.5) * 2.0**-63

    def _draw_open_uniform(self, shape: Shape, dtype: DType) -> Array:
        """Uniform values in (0, 1)."""
        return elementwise.minimum(self._draw_fraction(shape, dtype), 1 - float(np.finfo(dtype).epsneg))

    def _draw_seeds(self, shape: Shape, dtype: DType) -> Array:
        """Finite values with 53 random bits, or 30 in float32, for the samplers in `templates/math/random.mako`."""
        bits = build.astype(self._draw_bits(shape) >> 11, int64)
        if dtype is not float32:
            return build.astype(bits, dtype)
        significands, exponents = (
            build.astype(part, dtype) for part in (bits >> 30 | 2**23, (bits & 127) - 64)
        )
        return apply(special_ops.scale_by_exponent, significands, exponents)

    def _run_sampler(self, sampler: Op, shape: Shape, *parameters: Array) -> Array:
        return apply(sampler, *parameters, self._draw_seeds(shape, parameters[0].dtype))

    def _get_floating_dtype(self, dtype: Any = None, out: Array | None = None) -> DType:
        if dtype is None and out is not None:
            check_out(out, float64)
            dtype = out.dtype
        dtype = demote_unsupported_dtype(float64, self.device.fp64) if dtype is None else as_dtype(dtype)
        if get_kind(dtype) != "f":
            raise TypeError(f"this distribution needs a real floating dtype, not {dtype}")
        self.device.check_dtype(dtype)
        return dtype

    def _as_array(self, value: Any) -> Array:
        array = as_array(value, self.device)
        if array.device is not self.device:
            raise ValueError(
                f"the generator and an array are on different devices, {self.device} and {array.device}"
            )
        return array

    def _convert_parameters(
        self, size: Size, *values: Parameter, dtype: DType | None = None, out: Array | None = None
    ) -> tuple[Shape, list[Array]]:
        """The shape of the result, and the parameters as arrays of `dtype`, by default the widest real one."""
        dtype = self._get_floating_dtype() if dtype is None else dtype
        arrays = [self._as_array(value) for value in values]
        if any(get_kind(x.dtype) == "c" for x in arrays):
            raise TypeError("the parameters of a distribution must be real, not complex")
        shapes = [x.shape for x in arrays]
        size = out.shape if size is None and out is not None else size
        shape = broadcast_shapes((), *shapes) if size is None else as_shape(size)
        if broadcast_shapes(shape, *shapes) != shape:
            raise ValueError(f"parameters of shapes {shapes} do not broadcast to size={size}")
        return shape, [build.astype(x, dtype) for x in arrays]

    def random(self, size: Size = None, dtype: Any = None, out: Array | None = None) -> Array:
        """Uniform values in [0, 1)."""
        dtype = self._get_floating_dtype(dtype, out)
        shape, _ = self._convert_parameters(size, dtype=dtype, out=out)
        digits = ml_dtypes.finfo(dtype).nmant + 1
        integers = build.astype(self._draw_bits(shape) >> 64 - digits, int32 if digits < 32 else int64)
        fractions = build.astype(integers, get_compute_dtype(dtype)) * 2.0**-digits
        return store_result(build.astype(fractions, dtype), out)

    def uniform(
        self, low: Parameter = 0.0, high: Parameter = 1.0, size: Size = None, dtype: Any = None
    ) -> Array:
        """Uniform values in [`low`, `high`), after both are rounded to `dtype`."""
        dtype = self._get_floating_dtype(dtype)
        limit = float(ml_dtypes.finfo(dtype).max)
        bounds = [bound for bound in (low, high) if isinstance(bound, int | float)]
        if not all(isfinite(bound) and abs(bound) <= limit for bound in bounds):
            raise OverflowError(f"low={low} and high={high} must be finite in {dtype}")
        shape, (start, stop) = self._convert_parameters(size, low, high, dtype=dtype)
        fractions = self.random(shape, dtype)
        if len(bounds) == 2 and 0 < high - low < limit / 2:
            values = start + (stop - start) * fractions
            reaches_stop = values >= stop
        else:
            scale = build.astype(where(elementwise.isfinite(stop - start), 1, 2), dtype)
            values = (start / scale + (stop / scale - start / scale) * fractions) * scale
            reaches_stop = where(start < stop, values >= stop, values <= stop)
        # Rounding gives each end half a share of the values, so this makes the share of `low` complete.
        return where(reaches_stop, start, values)

    def standard_normal(self, size: Size = None, dtype: Any = None, out: Array | None = None) -> Array:
        """Normal values of mean 0 and standard deviation 1, by the Box-Muller transform."""
        dtype = self._get_floating_dtype(dtype, out)
        shape, _ = self._convert_parameters(size, dtype=dtype, out=out)
        radius = elementwise.sqrt(-2 * elementwise.log(self._draw_fraction(shape, get_compute_dtype(dtype))))
        values = radius * elementwise.cos(2 * pi * self.random(shape, radius.dtype))
        return store_result(build.astype(values, dtype), out)

    def normal(
        self, loc: Parameter = 0.0, scale: Parameter = 1.0, size: Size = None, dtype: Any = None
    ) -> Array:
        """Normal values of mean `loc` and standard deviation `scale`."""
        dtype = self._get_floating_dtype(dtype)
        check_parameters(NON_NEGATIVE, scale=scale)
        shape, (loc, scale) = self._convert_parameters(size, loc, scale, dtype=dtype)
        return loc + scale * self.standard_normal(shape, dtype)

    def _draw_offsets(self, shape: Shape, count: Any) -> Array:
        """Uniform uint64 values below `count`. In an array of counts, 0 stands for 2**64."""
        bits = self._draw_bits(shape)
        if type(count) is int and count == 2**64:
            return bits
        offsets = apply(ops.high_product, bits, count)
        if type(count) is not int or count > 2**16:  # a second word keeps the bias below 2**-48
            low_word = bits * count
            carries = low_word + apply(ops.high_product, self._draw_bits(shape), count) < low_word
            offsets = where(carries, offsets + 1, offsets)
        return offsets if type(count) is int else where(count == 0, bits, offsets)

    def integers(
        self,
        low: Parameter,
        high: Parameter = None,
        size: Size = None,
        dtype: Any = int64,
        endpoint: bool = False,
    ) -> Array:
        """Uniform integers in [`low`, `high`), or in [0, `low`). With `endpoint`, the upper bound is included."""
        dtype, endpoint = as_dtype(dtype), bool(endpoint)
        if get_kind(dtype) not in "biu":
            raise TypeError(f"integers needs an integer or boolean dtype, not {dtype}")
        bounds = map(as_checkable, (0, low) if high is None else (low, high))
        low, high = (self._as_integers(x) if getattr(x, "ndim", 0) else int(x) for x in bounds)
        if type(low) is type(high) is int:
            shape, first, stop = as_shape(() if size is None else size), low % 2**64, high - low + low % 2**64
        else:
            wrapped = (np.uint64(x % 2**64) if type(x) is int else x for x in (low, high))
            shape, (first, stop) = self._convert_parameters(size, *wrapped, dtype=uint64)  # type: ignore[assignment]
        if 0 in shape:
            return build.full(shape, 0, dtype, self.device)
        allowed = range(2) if get_kind(dtype) == "b" else get_integer_range(dtype)
        is_empty = low > high if endpoint else low >= high
        if is_any_true(is_empty | (low < allowed.start) | (high > allowed.stop - endpoint)):
            raise ValueError(f"low={low} and high={high} must bound a non-empty range of {dtype}")
        return build.astype(self._draw_offsets(shape, stop - first + int(endpoint)) + first, dtype)

    def _as_integers(self, value: Parameter) -> Array:
        array = self._as_array(value)
        return array if get_kind(array.dtype) in "iu" else build.astype(array, int64)

    def bytes(self, length: int) -> builtins.bytes:
        """`length` random bytes, on the host."""
        (length,) = as_shape(index(length))
        return np.asarray(self._draw_bits((-(-length // 8),))).tobytes()[:length]
