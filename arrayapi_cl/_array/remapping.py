"""`roll` and `pad` as one gather each, whose displacement is arithmetic on coordinates, so that they fuse."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

from .._core.descriptor import ArrayDescriptor, get_descriptor
from .._core.dtypes import DType, bool_, get_index_dtype
from .._core.layout import Strides, get_span, replace_axis
from .._ops import elementwise as ops
from . import build
from .array import Array
from .signature_table import signatures
from .signatures import SignatureBuilder, describe_result


def _get_displacement_dtype(x: ArrayDescriptor) -> DType:
    low, high = get_span(x.shape, x.strides, 0)
    return get_index_dtype(max(high - low, *x.shape) + 64)


def _read_index(builder: SignatureBuilder, dtype: DType, x: ArrayDescriptor, axis: int) -> int:
    ones = (1,) * len(x.shape)
    return builder.read_coordinate(dtype, replace_axis(ones, axis, x.shape[axis]), ones)


def _add_steps(builder: SignatureBuilder, steps: Sequence[int], op: ops.Op = ops.add) -> int:
    return reduce(lambda first, second: builder.add(op, builder[first].dtype, (first, second)), steps)


def rotate(x: Array, starts: dict[int, int]) -> Array:
    """Along each axis in `starts`, the elements from that index on, and then those before it."""
    source = x._descriptor
    signature = signatures[key := (rotate, source, *starts)]
    if signature is None:
        builder, dtype, displacements = SignatureBuilder(), _get_displacement_dtype(source), []
        for axis in starts:
            index = _read_index(builder, dtype, source, axis)
            limit, before, after = (builder.read_scalar(int, dtype) for _ in range(3))
            is_before = builder.add(ops.less, bool_, (index, limit))
            displacements.append(builder.add(ops.where, dtype, (is_before, before, after)))
        builder.gather(source, _add_steps(builder, displacements))
        result = describe_result(source.device, source.dtype, source.shape, [source])
        signature = builder.finish(key, result, is_local_gather=True)
    scalars: list[int] = []
    for axis, start in starts.items():
        extent, stride = source.shape[axis], source.strides[axis]
        scalars += extent - start, start * stride, (start - extent) * stride
    return build.record(signature, (x,), scalars)


def extend(x: Array, widths: Sequence[Sequence[int]], strides: Strides, fill_value: Any) -> Array:
    """`x` with borders of `widths`, not all 0, that hold a scalar `fill_value`, or the edge if that is None."""
    shape = tuple(extent + sum(pair) for extent, pair in zip(x.shape, widths))
    base = x._view(shape, x._strides, -sum(pair[0] * stride for pair, stride in zip(widths, x._strides)))
    source, axes = base._descriptor, [axis for axis, pair in enumerate(widths) if any(pair)]
    signature = signatures[key := (extend, source, strides, type(fill_value), *axes)]
    if signature is None:
        builder, dtype, displacements, tests = SignatureBuilder(), _get_displacement_dtype(source), [], []
        for axis in axes:
            index = _read_index(builder, dtype, source, axis)
            first, last, stride = (builder.read_scalar(int, dtype) for _ in range(3))
            nearest = builder.add(ops.minimum, dtype, (builder.add(ops.maximum, dtype, (index, first)), last))
            distance = builder.add(ops.subtract, dtype, (nearest, index))
            displacements.append(builder.add(ops.multiply, dtype, (distance, stride)))
            if fill_value is not None:
                tests.append(builder.add(ops.equal, bool_, (nearest, index)))
        value = builder.gather(source, _add_steps(builder, displacements))
        if tests:
            choices = (
                _add_steps(builder, tests, ops.logical_and),
                value,
                builder.read(type(fill_value), x.dtype),
            )
            builder.add(ops.where, x.dtype, choices)
        signature = builder.finish(key, get_descriptor(x.device, x.dtype, shape, strides))
    scalars = [
        each
        for axis in axes
        for each in (widths[axis][0], widths[axis][0] + x.shape[axis] - 1, x._strides[axis])
    ]
    return build.record(signature, (base,), [*scalars, fill_value])
