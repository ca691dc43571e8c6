"""Fourier transforms of one line in each vector lane."""

from itertools import accumulate
from math import prod
from operator import mul

from ..._array import build
from ..._core.dtypes import DType, demote_unsupported_dtype, float64, get_complex_dtype
from ..._core.layout import Axis, ceil_div, merge_axes
from ..._runtime import Device
from ..fourier_lines import LineTransform, get_prime_factors
from ..launch import launch
from .chunks import get_work_item_count

BLOCK_BYTES = 2**14  # of points that stay in the first-level cache
ACCEPTS_REAL_LINES = True
ACCEPTS_CHIRPS = True


def get_table_dtype(dtype: DType, device: Device) -> DType:
    return demote_unsupported_dtype(get_complex_dtype(float64), device.fp64)


def get_max_line_length(dtype: DType, device: Device, is_contiguous: bool) -> int:
    return 2**15 // dtype.itemsize


def _get_radices(length: int) -> list[int]:
    factors = get_prime_factors(length) or []
    eight_count, rest = divmod(factors.count(2), 3)
    powers = [8] * eight_count + [1 << rest] * (rest > 0)
    if powers[-2:] == [8, 2]:
        powers[-2:] = 4, 4
    return powers + [factor for factor in factors if factor > 2]


def transform_lines(transform: LineTransform) -> None:
    length, dtype, device = transform.roots.size, transform.out.dtype, transform.x.device
    # The real parts of one point fill a register.
    lanes = min(max(2 * device.vector_bytes // dtype.itemsize, 4), device.lanes)
    axes = merge_axes(transform.get_batch_axes(), by=[0, 1])
    if len(axes) > 1 and axes[-1].extent < lanes // 2:
        axes.sort(key=lambda axis: axis.extent)
    axes[:0] = [Axis(1, (0, 0, 0))] * (2 - len(axes))
    task_count = prod(axis.extent for axis in axes[:-1]) * ceil_div(axes[-1].extent, lanes)
    item_count, radices = get_work_item_count(task_count, device), _get_radices(length)
    point_bytes, is_complex_to_real = lanes * dtype.itemsize, transform.kind == "complex_to_real"
    is_staged = transform.kind in ("complex_to_real", "chirp")  # the input is first loaded in natural order
    order_offset = length * (1 + is_staged) + 1
    scratch_length = order_offset + ceil_div(4 * length, point_bytes)
    fields = {
        "task_count": task_count,
        "length": length,
        "x_length": transform.x.shape[-1],
        "out_length": transform.out.shape[-1],
        "radices": sum(radix << 5 * index for index, radix in enumerate(radices)),
        "last_shift": 5 * (len(radices) - 1),
        "block_length": max(n for n in accumulate(radices, mul, initial=1) if n * point_bytes <= BLOCK_BYTES),
        "order_offset": order_offset,
        "scratch_length": scratch_length,
        "is_real_to_complex": transform.kind == "real_to_complex",
        "is_complex_to_real": is_complex_to_real,
        "is_chirp": transform.kind == "chirp",
        "is_staged": is_staged,
        "swaps_input": transform.is_inverse and not is_complex_to_real,
    }
    arrays = transform.get_arrays() | {
        "scratch": build.empty((item_count * scratch_length * lanes,), dtype, device)
    }
    launch("cpu/fft", item_count, arrays, fields | transform.get_fields(axes), lanes=lanes, rank=len(axes))
