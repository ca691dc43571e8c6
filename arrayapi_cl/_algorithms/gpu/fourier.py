"""Fourier transforms of a few lines per work-group, with a kernel compiled for each length."""

from functools import lru_cache
from math import prod

from ..._backends.gpu.tiles import get_index_type, get_tiles
from ..._core.dtypes import DType
from ..._core.layout import Axis, ceil_div, merge_axes
from ..._runtime import Device
from ..fourier_lines import PRIMES, LineTransform
from ..launch import launch

MAX_COMPOSITE_RADIX = 16
SECTOR_BYTES = 32  # the least that a global memory transaction moves

ACCEPTS_REAL_LINES = False
ACCEPTS_CHIRPS = False


def get_table_dtype(dtype: DType, device: Device) -> DType:
    return dtype


def _get_capacity(dtype: DType, device: Device) -> int:
    """The points that one work-group can hold, both in registers and in local memory with padding."""
    tiles = get_tiles(device)
    return max(min((tiles.local_bytes - 1024) // dtype.itemsize * 16 // 17, 24 * tiles.work_group_size), 32)


def get_max_line_length(dtype: DType, device: Device, is_contiguous: bool) -> int:
    min_line_count = 1 if is_contiguous else SECTOR_BYTES // dtype.itemsize
    return max(_get_capacity(dtype, device) // min_line_count, PRIMES[-1])


@lru_cache(4096)
def _get_radices(length: int) -> tuple[int, ...]:
    """The fewest and most equal radices. An odd one comes first, since its stores have no bank conflicts."""
    if length == 1:
        return ()
    choices = [radix for radix in (*range(2, MAX_COMPOSITE_RADIX + 1), *PRIMES) if length % radix == 0]
    best = min(
        ((radix, *_get_radices(length // radix)) for radix in choices),
        key=lambda each: (len(each), sum(each)),
    )
    return tuple(sorted(best, key=lambda radix: radix & -radix if length & (length - 1) else -radix))


def transform_lines(transform: LineTransform) -> None:
    x, out, length = transform.x, transform.out, transform.roots.size
    tiles, itemsize = get_tiles(x.device), x.dtype.itemsize
    axes = sorted(transform.get_batch_axes(), key=lambda axis: -min(map(abs, axis.strides[:2])))
    axes = merge_axes(axes) or [Axis(1, (0, 0, 0))]
    loads_by_line, stores_by_line = (
        0 < abs(line_stride) < abs(array._strides[-1])
        for line_stride, array in zip(axes[-1].strides, (x, out))
    )
    is_padded = length & (length - 1) == 0
    pitch = length + length // 16 * is_padded | 1
    line_count = tiles.fft_bytes_per_item * tiles.work_group_size // (itemsize * length)
    if loads_by_line or stores_by_line:
        line_count = max(line_count, 4 * SECTOR_BYTES // itemsize)
    line_count = max(min(line_count, _get_capacity(x.dtype, x.device) // (length | 1)), 1)
    if loads_by_line or stores_by_line:
        line_count = 1 << line_count.bit_length() - 1
    line_count = min(line_count, (tiles.local_bytes - 256) // (pitch * itemsize))
    # A butterfly's points are `length / radix` apart. If that is under a sector, a copy pass coalesces instead.
    radices = _get_radices(length) or (1,)
    if not loads_by_line and length // radices[0] * itemsize < SECTOR_BYTES:
        radices = (1, *radices)
    if (
        not stores_by_line
        and length // radices[-1] * itemsize < SECTOR_BYTES
        and transform.kind != "real_to_complex"
    ):
        radices = (*radices, 1)
    if len(radices) == 1 and loads_by_line != stores_by_line and transform.kind != "real_to_complex":
        radices = (*radices, 1)
    total_line_count = prod(axis.extent for axis in axes)
    launch(
        "gpu/fft",
        ceil_div(total_line_count, line_count) * tiles.work_group_size,
        transform.get_arrays(),
        transform.get_fields(axes) | {"line_count": total_line_count},
        kind=transform.kind,
        length=length,
        radices=radices,
        line_count=line_count,
        pitch=pitch,
        is_padded=is_padded,
        loads_by_line=loads_by_line,
        stores_by_line=stores_by_line,
        rank=len(axes),
        index_type=get_index_type(total_line_count),
    )
