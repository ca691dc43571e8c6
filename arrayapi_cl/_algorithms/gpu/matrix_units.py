"""Matrix products on a vendor's matrix units. NVIDIA's are the only ones so far."""

from ..._array import Array, build
from ..._core.dtypes import DType, bfloat16, float16, float64
from ..._core.layout import ceil_div, round_up
from ..._runtime import Device
from ..launch import get_stack_strides, launch

TILE_SIZE = 128
SLICE_BYTES, WORD_BYTES = 64, 16
# The major compute capability that has each instruction. float32 is absent, because it would be rounded to TF32.
MIN_CAPABILITIES = frozendict({float16: 8, bfloat16: 8, float64: 9})


def has_matrix_units(device: Device, dtype: DType) -> bool:
    return (
        dtype in MIN_CAPABILITIES
        and device.work_group_size == 256
        and "cl_nv_device_attribute_query" in device.handle.extensions
        and device.handle.compute_capability_major_nv >= MIN_CAPABILITIES[dtype]
    )


def multiply_on_matrix_units(a: Array, b: Array, is_lower_only: bool) -> Array:
    (count, m, _), n = a.shape, b.shape[-1]
    x, y, out = _align_rows(a), _align_rows(b.mT), build.empty((count, m, n), a.dtype, a.device)
    row_tiles, column_tiles = ceil_div(m, TILE_SIZE), ceil_div(n, TILE_SIZE)
    fields = {"m": m, "n": n, "slice_count": x.shape[-1] * x.itemsize // SLICE_BYTES}
    fields |= {"row_tiles": row_tiles, "column_tiles": column_tiles, "is_lower_only": is_lower_only}
    item_count = count * row_tiles * column_tiles * a.device.work_group_size
    launch(
        "gpu/nvidia/matrix_units",
        item_count,
        {"out": out, "x": x, "y": y},
        fields | get_stack_strides(x=x, y=y),
    )
    return out


def _align_rows(x: Array) -> Array:
    """`x` with contiguous, aligned rows of whole slices. A copy is padded with zeros."""
    (count, row_count, length), (matrix_stride, row_stride, column_stride) = x.shape, x._strides
    padded_length = round_up(length, SLICE_BYTES // x.itemsize)
    is_aligned = all(size * x.itemsize % WORD_BYTES == 0 for size in (x._offset, matrix_stride, row_stride))
    if column_stride == 1 and length == padded_length and is_aligned:
        return x
    padded = build.empty((count, row_count, padded_length), x.dtype, x.device)
    padded[..., :length], padded[..., length:] = x, 0
    return padded
