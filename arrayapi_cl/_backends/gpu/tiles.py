"""Every tile size of the GPU kernels, derived from the device's limits."""

from typing import NamedTuple

from ..._core.dtypes import DType
from ..._runtime import Device, cache_until_resize


class Tiles(NamedTuple):
    work_group_size: int  # 1, 4, 16, 64 or 256
    local_bytes: int  # the local memory that one work-group may use
    min_group_count: int  # work-groups that occupy every compute unit
    vector_bytes: int  # of the widest load or store
    max_slot_count: int  # elements that a work-item of a fused kernel holds at once
    max_slot_bytes: int  # registers of one work-item that hold those elements
    max_unrolled_code_size: int
    column_count: int  # adjacent results of a work-group that reduces along an outer axis
    max_reduced_per_item: int  # bounds the loop of a work-item over elements
    max_serial_tiles: int  # bounds the loop of a work-group that processes several tiles
    cheap_serial_tiles: int  # tiles that one work-group scans in the time of two launches
    min_scan_width: int  # adjacent columns that a work-group scans
    radix_digit_bits: int  # 4 or 8
    max_radix_keys_per_item: int  # odd, and below 16
    needles_per_item: int
    bincount_elements_per_item: int
    local_bin_counts: tuple[int, ...]  # the sizes of a histogram in local memory
    segment_fanout_bits: int  # of the tree that sums sorted weights
    concat_words_per_item: int
    staging_bytes: (
        int  # local memory for stacks of small matrices, low enough for several resident work-groups
    )
    matmul_sum_words: int  # 32-bit registers of one work-item that hold sums
    panel_row_bytes: int  # registers of one work-item that hold a row or a column of a panel
    fft_bytes_per_item: int

    def get_panel_width(self, dtype: DType) -> int:
        """The most columns that a work-group factorises; it then has four times as many rows."""
        return max(min(self.work_group_size // 4, self.panel_row_bytes // dtype.itemsize), 1)

    def get_merge_elements_per_item(self, itemsize: int, length: int) -> int:
        """Odd, which avoids bank conflicts."""
        fits = 17 * (self.work_group_size + 2) * itemsize <= self.local_bytes
        return 17 if fits and length > 9 * self.work_group_size else 9

    def get_radix_keys_per_item(self, itemsize: int) -> int:
        table_bytes = 8 * (2 * self.work_group_size + 256) + 256
        capacity = (self.local_bytes - table_bytes) // (self.work_group_size * itemsize)
        return min(self.max_radix_keys_per_item, (capacity - 1) | 1)

    def get_scan_elements_per_item(self, itemsize: int, length: int) -> int:
        return 4 if itemsize > 8 or length <= 4 else 8


@cache_until_resize(64)
def get_tiles(device: Device) -> Tiles:
    local_bytes = min(device.handle.local_mem_size, 48 * 1024)
    return Tiles(
        work_group_size=device.work_group_size,
        local_bytes=local_bytes,
        min_group_count=4 * device.compute_unit_count,
        vector_bytes=16,
        max_slot_count=16,
        max_slot_bytes=192,
        max_unrolled_code_size=384,
        column_count=min(32, device.work_group_size),
        max_reduced_per_item=2**10,
        max_serial_tiles=256,
        cheap_serial_tiles=4,
        min_scan_width=32,
        radix_digit_bits=8 if device.work_group_size >= 64 else 4,
        max_radix_keys_per_item=15,
        needles_per_item=2,
        bincount_elements_per_item=16,
        local_bin_counts=(1024, local_bytes // 4 - 256),
        segment_fanout_bits=6,
        concat_words_per_item=8,
        staging_bytes=min(device.handle.local_mem_size // 2, 20 * 1024),
        matmul_sum_words=64,
        panel_row_bytes=512,
        fft_bytes_per_item=128,
    )


def get_index_type(size: int) -> str:
    """The OpenCL type for indices below `size`. GPUs emulate 64-bit arithmetic."""
    return "uint" if size < 2**31 else "ulong"
