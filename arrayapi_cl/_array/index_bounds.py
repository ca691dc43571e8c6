"""Bounds checks of index arrays. What is known about an array's values lasts until its next write."""

from collections.abc import Sequence
from functools import reduce
from operator import and_
from typing import Any

import numpy as np

from .._core.descriptor import get_descriptor
from .._core.dtypes import bool_, int64, uint64
from .._executor import get_stream
from .._executor.storage import Observations
from .._ir.steps import REDUCE
from .._ops import elementwise as ops, reductions
from .._runtime import Device
from . import build, masked
from .array import Array, make_array
from .operands import as_array
from .signature_table import signatures
from .signatures import SignatureBuilder, describe_result

MAX_VIEW_COUNT = 16  # of one value, whose bounds are kept
MIN_VIEW_CHECK_COUNT = 4  # before all views of a value are checked at once
BYTES_PER_CHECK = 2**18  # that a kernel reads in the time of one wait for the device


def _get_view_key(x: Array) -> Any:
    is_whole = x._descriptor.is_dense and x._descriptor.nbytes == x._storage.nbytes
    return x._dtype if is_whole else (x._descriptor, x._byte_offset)


def _observe(x: Array) -> Observations:
    return get_stream(x.device).observe(masked.compact(x)._storage)


def _store_bounds(observations: Observations, x: Array, bounds: range) -> None:
    if len(observations.bounds) >= MAX_VIEW_COUNT:
        observations.bounds.clear()
    observations.bounds[_get_view_key(x)] = bounds


def declare_bounds(x: Array, bounds: range) -> Array:
    """`x`, whose elements the caller knows to be in `bounds`."""
    _store_bounds(_observe(x), x, bounds)
    return x


def get_known_bounds(x: Array, extent: int) -> range | None:
    """A range that holds every element of `x`, if one is known that is valid for an axis of `extent`."""
    value = x._storage.value  # this compacts a masked array
    if value is not None and (observations := value.observations):
        for key in (x._descriptor.dtype, (x._descriptor, x._byte_offset)):
            if (bounds := observations.bounds.get(key)) and -extent <= bounds.start and bounds.stop <= extent:
                return bounds
    return None


def _get_valid_range(indices: Any, extent: int) -> range:
    return range(0 if indices.dtype.kind == "u" else -extent, extent)


def _check_storage(x: Array, extent: int, observations: Observations) -> None:
    """A loop over slices of one array would wait for the device in each iteration, so check them all at once."""
    observations.check_count += 1
    nbytes = x._storage.nbytes
    if (
        observations.check_count == MIN_VIEW_CHECK_COUNT + nbytes // BYTES_PER_CHECK
        and not x._storage.is_lazy
    ):
        whole = make_array(x._storage, get_descriptor(x.device, x._dtype, (nbytes // x.itemsize,), (1,)))
        if _test_bounds(whole, extent):
            _store_bounds(observations, whole, _get_valid_range(x, extent))


def _raise_if_out_of_bounds(indices: np.ndarray, extent: int) -> None:
    for index in (int(indices.max()), int(indices.min())) if indices.size else ():
        if not -extent <= index < extent:
            raise IndexError(f"index {index} is out of bounds for an axis of size {extent}")


def _wrap_negatives(x: Array, extent: int) -> Array:
    source = x._descriptor
    signature = signatures[key := (_wrap_negatives, source)]
    if signature is None:
        builder = SignatureBuilder()
        builder.wrap_negatives(builder.read(source, int64))
        signature = builder.finish(key, describe_result(source.device, int64, source.shape, [source]))
    return build.record(signature, (x,), (0, extent))


def _test_bounds(x: Array, extent: int) -> Array | bool:
    """Whether every index is valid for an axis of `extent`."""
    source = x._descriptor
    if not source.size:
        return True
    signature = signatures[key := (_test_bounds, source)]
    if signature is None:
        builder, dtype = SignatureBuilder(), uint64 if source.dtype is uint64 else int64
        index = builder.read(source, dtype)
        is_valid = builder.add(ops.less, bool_, (index, builder.read(int, dtype)))
        if dtype is int64:
            is_above = builder.add(ops.greater_equal, bool_, (index, builder.read(int, dtype)))
            is_valid = builder.add(ops.logical_and, bool_, (is_valid, is_above))
        builder.add(REDUCE, bool_, (is_valid,), reductions.all)
        result = describe_result(source.device, bool_, (), ())
        signature = builder.finish(key, result, shape=source.shape, reduced_axes=tuple(range(x.ndim)))
    return build.record(signature, (x,), (extent, -extent))


def check_bounds(items: Sequence[Any], extents: Sequence[int]) -> list[range]:
    """A range that holds each of `items`. Raises unless all are valid for axes of their extents."""
    ranges, unchecked = [], []
    for indices, extent in zip(items, extents):
        bounds = None
        if type(indices) is not Array:
            _raise_if_out_of_bounds(indices, extent)
        elif not (bounds := get_known_bounds(indices, extent)):
            unchecked.append((indices, extent, _observe(indices)))
        ranges.append(bounds or _get_valid_range(indices, extent))
    verdicts = [_test_bounds(x, extent) for x, extent, _ in unchecked]
    has_failed = bool(verdicts) and not reduce(and_, verdicts)
    for x, extent, observations in unchecked:
        if has_failed:
            _raise_if_out_of_bounds(np.asarray(x), extent)
        _store_bounds(observations, x, _get_valid_range(x, extent))
        _check_storage(x, extent, observations)
    return ranges


def check_indices(items: Sequence[Any], extents: Sequence[int], device: Device) -> list[Array]:
    """Each of `items` as non-negative int64 indices into an axis of its extent."""
    ranges, arrays = check_bounds(items, extents), [as_array(x, device) for x in items]
    return [
        build.astype(x, int64) if bounds.start >= 0 else _wrap_negatives(x, extent)
        for x, extent, bounds in zip(arrays, extents, ranges)
    ]
