"""Sorts by a bitonic network, or by radix or counting where that takes fewer passes."""

from ..._array import Array, build
from ..._array.elementwise import apply
from ..._core.dtypes import bool_, get_index_dtype, get_kind, int64, uint32, uint64
from ..._core.layout import ceil_div
from ..._ops import elementwise as ops, reductions
from ..launch import launch, make_contiguous
from .chunks import get_chunk_length, get_work_item_count
from .scan import scan_lines

MAX_LENGTH_PER_LANE = 256  # rows up to this length each get a lane
MIN_INSPECTED_SIZE = 2**13  # fewer elements are sorted in the time of a readback
MIN_SAMPLED_SIZE = 2**18
CACHE_BYTES = 2**18  # of keys that one work-item sorts on its own
MAX_DIGIT_BITS = 11
MAX_COUNTED_KEYS = 2**16  # their counters stay in the cache
MEASURE, COUNT, MOVE = range(3)


def sort_rows(x: Array, descending: bool, indices: bool, stable: bool) -> Array:
    rows = make_contiguous(build.widen(x))
    # Allocate first, so that an oversized expression is refused before a kernel traverses it.
    out = build.empty(x.shape, int64 if indices else rows.dtype, x.device)
    # The network's time, which grows as the square of the length's logarithm, in passes of a radix sort.
    max_passes = x.shape[-1].bit_length() ** 2 * max(rows.itemsize, 4) // (500 if indices else 1000)
    result = None
    if x.size > MIN_INSPECTED_SIZE and _may_need_few_passes(rows, max_passes):
        result = sort_by_radix(out, rows, descending, indices, max_passes)
    if result is None:
        result = out
        _sort_by_network(out, rows, descending, indices, indices or (stable and _may_reorder_zeros(rows)))
    return result if indices else build.astype(result, x.dtype)


def _may_need_few_passes(x: Array, max_passes: int) -> bool:
    """Floats differ in nearly all their bits, unless they hold integers."""
    if get_kind(x.dtype) != "f":
        return max_passes >= 1
    if max_passes >= ceil_div(8 * x.itemsize, MAX_DIGIT_BITS):
        return True
    if max_passes < 2 or x.size < MIN_SAMPLED_SIZE:
        return False
    sample = build.reshape(x, (x.size,))[:: x.size // 64]
    return bool(build.reduce(reductions.all, sample == apply(ops.floor, sample), (0,), False, bool_))


def _may_reorder_zeros(x: Array) -> bool:
    """A network that does not track indices puts -0 before 0."""
    if get_kind(x.dtype) != "f":
        return False
    if x.size <= MIN_INSPECTED_SIZE:
        return True
    is_negative_zero = (x == 0) & apply(ops.signbit, x)
    return bool(build.reduce(reductions.any, is_negative_zero, tuple(range(x.ndim)), False, bool_))


def _sort_by_network(out: Array, x: Array, descending: bool, indices: bool, tracks_indices: bool) -> None:
    device, length = x.device, x.shape[-1]
    rows, is_long = x.size // length, length > MAX_LENGTH_PER_LANE
    lines, vectors = (
        (rows, ceil_div(length, device.lanes)) if is_long else (ceil_div(rows, device.lanes), length)
    )
    key = uint64 if x.itemsize > 4 else uint32
    phases = max((vectors - 1).bit_length(), 3)
    cached_vectors = CACHE_BYTES // (device.lanes * key.itemsize * (1 + tracks_indices))
    local_bits = min(cached_vectors.bit_length() - 1, phases)  # their stages need no other work-item
    blocks_per_line = 1 << (phases - local_bits)
    is_scratch_reused = blocks_per_line == 1
    item_count = get_work_item_count(lines, device) if is_scratch_reused else lines * blocks_per_line
    scratch_shape = (item_count if is_scratch_reused else lines, vectors * device.lanes)
    arrays = {"out": out, "x": x, "key_scratch": build.empty(scratch_shape, key, device)}
    if tracks_indices:
        arrays["index_scratch"] = build.empty(scratch_shape, get_index_dtype(scratch_shape[1]), device)
    common = {
        "rows": rows,
        "length": length,
        "descending": descending,
        "is_scratch_reused": is_scratch_reused,
    }
    common |= {
        "tasks": lines * blocks_per_line,
        "blocks_per_line": blocks_per_line,
        "groups_per_block": 1 << (local_bits - 3),
    }

    def run_stages(phase: int, last_phase: int, bit: int, last_bit: int) -> None:
        fields = common | {"phase": phase, "last_phase": last_phase, "bit": bit, "last_bit": last_bit}
        fields["is_last"] = last_phase == phases - 1 and not last_bit
        launch("cpu/network_sort", item_count, arrays, fields, is_long=is_long, indices=indices)

    run_stages(2, local_bits - 1, 2, 0)
    for phase in range(local_bits, phases):
        for bit in range(phase, local_bits - 4, -3):
            run_stages(phase, phase, bit, bit if bit >= local_bits else 0)


def sort_by_radix(out: Array, x: Array, descending: bool, indices: bool, max_passes: int) -> Array | None:
    """The result, which may be in `out`; or None if the keys need more than `max_passes`."""
    device, length = x.device, x.shape[-1]
    rows = x.size // length
    chunk = min(get_chunk_length(length, rows, device), 2**30)
    chunks = ceil_div(length, chunk)

    def run_stage(stage: int, table: Array, **fields: int) -> None:
        arrays = {"table": table, "x": values[0], "moved": values[1]}
        arrays |= {"order": orders[0], "moved_order": orders[1]} if indices else {}
        digit = {"min_key": 0, "shift": 0, "bits": 0, "first": 0, "last": 0} | fields
        common = {"stage": stage, "length": length, "chunk": chunk, "descending": descending}
        launch("cpu/radix_sort", rows * chunks, arrays, common | digit, lanes=1, max_bits=MAX_DIGIT_BITS)

    values = [x, build.empty(x.shape, x.dtype, device) if indices else out]
    orders = [out, out] if indices else []
    # Only the bits in which keys differ from the minimum need sorting: few, for labels and counts.
    extremes = build.empty((rows * chunks, 3), int64, device)
    run_stage(MEASURE, extremes)
    min_key, inverted_max_key, low_bit = build.reduce(reductions.min, extremes, (0,), False, uint64).tolist()
    key_count = 2**64 - inverted_max_key - min_key
    min_key -= 2**64 * (min_key >> 63)  # kernel fields are signed
    is_countable = key_count <= min(MAX_COUNTED_KEYS, min(chunk, length) // 4)
    if is_countable and rows == 1 and not indices and get_kind(x.dtype) in "iu":
        _sort_by_counting(out, x, descending, min_key, key_count, chunk)
        return out
    low_shift = low_bit.bit_length() - 1  # floats that hold small integers end in zeros
    width = max((key_count - 1).bit_length() - low_shift, 1)
    passes = ceil_div(width, min(MAX_DIGIT_BITS, max(6, min(chunk, length).bit_length() - 3)))
    if passes > max_passes:
        return None
    bits = ceil_div(width, passes)

    counts = build.empty((rows, chunks << bits), int64, device)
    for done in range(passes):
        digit = {"min_key": min_key, "shift": low_shift + done * bits, "bits": bits}
        run_stage(COUNT, counts, **digit)
        starts = build.empty((rows, (chunks << bits) + 1), int64, device)
        scan_lines(reductions.sum, starts, counts, (rows, chunks << bits, 1), True)
        run_stage(MOVE, starts, **digit, first=done == 0, last=done == passes - 1)
        values, orders = values[::-1], orders[::-1]
        if done == 0 and passes > 1:
            values[1] = build.empty(x.shape, x.dtype, device)
            orders[1:] = [build.empty(x.shape, int64, device)] if indices else []
    return orders[0] if indices else values[0]


def _sort_by_counting(
    out: Array, x: Array, descending: bool, min_key: int, key_count: int, chunk: int
) -> None:
    histograms = build.empty((ceil_div(x.size, chunk), key_count), int64, x.device)
    fields = {
        "length": x.size,
        "chunk": chunk,
        "descending": descending,
        "min_key": min_key,
        "key_count": key_count,
    }

    def run_stage(table: Array, is_counting: bool) -> None:
        arrays = {"out": out, "x": x, "table": table}
        launch("cpu/counting_sort", len(histograms), arrays, fields | {"is_counting": is_counting}, lanes=1)

    run_stage(histograms, is_counting=True)
    counts = make_contiguous(build.reduce(reductions.sum, histograms, (0,), False, int64))
    starts = build.empty((key_count + 1,), int64, x.device)
    scan_lines(reductions.sum, starts, counts, (1, key_count, 1), True)
    run_stage(starts, is_counting=False)
