"""Zeroed arrays for kernels that update them with atomics."""

from ..._array import Array, build
from ..._core.dtypes import DType
from ..._core.layout import ceil_div
from ..._runtime import Device
from ..launch import launch


def allocate_counters(count: int, dtype: DType, device: Device) -> Array:
    counters = build.empty((count,), dtype, device)
    word_count = count * dtype.itemsize // 4
    launch("gpu/clear", ceil_div(word_count, 4), {"out": counters}, {"word_count": word_count}, as_bytes=True)
    return counters
