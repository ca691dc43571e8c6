"""Making arrays: constants, copies, casts, views and reductions."""

from collections.abc import Sequence
from math import prod
from typing import Any

from .._core.descriptor import ArrayDescriptor, get_descriptor, memoize
from .._core.dtypes import DType, Scalar, get_compute_dtype, get_index_dtype, get_real_dtype, int64
from .._core.layout import (
    Shape,
    Strides,
    broadcast_shapes,
    broadcast_strides,
    get_dense_strides,
    get_reshape_strides,
    get_row_major_strides,
    repeats_elements,
)
from .._executor import Storage, get_stream
from .._ir.signature import Signature
from .._ir.steps import REDUCE
from .._ops import elementwise as ops, reductions
from .._ops.reductions import Reduction
from .._runtime import Device
from .array import Array, make_array
from .recording import record_result, record_write
from .signature_table import signatures
from .signatures import SignatureBuilder, describe_result

READ_ONLY_ERROR = "cannot write to a broadcast view or to read-only memory; copy the array first"


def record(signature: Signature, arrays: Sequence[Array], scalars: Sequence[Any] = ()) -> Array:
    """The result of an instruction."""
    encoded = [encode(scalar) for encode, scalar in zip(signature.encoders, scalars)] if scalars else ()
    if len(arrays) == 1 and len(encoded) < 2:
        return record_result(signature, arrays[0]._storage, arrays[0]._byte_offset, None, 0, *encoded)
    if len(arrays) == 2 and not encoded:
        x, y = arrays
        return record_result(signature, x._storage, x._byte_offset, y._storage, y._byte_offset)
    locations = [(x._storage, x._byte_offset) for x in arrays]
    return make_array(signature.stream.define(signature, locations, encoded), signature.result)


def check_fits(shape: Shape, dtype: DType, device: Device) -> None:
    device.check_dtype(dtype)
    if prod(filter(None, shape)) * dtype.itemsize >= 2**63:
        raise ValueError(f"shape {shape} has too many elements")
    if prod(shape) * dtype.itemsize > device.memory:
        raise MemoryError(f"shape {shape} of {dtype} does not fit in the {device.memory} bytes of {device}")


def empty(shape: Shape, dtype: DType, device: Device, strides: Strides | None = None) -> Array:
    descriptor = get_descriptor(device, dtype, shape, strides or get_row_major_strides(shape))
    return make_array(get_stream(device).create_storage(descriptor.nbytes), descriptor)


def get_copy_signature(target: ArrayDescriptor, source: ArrayDescriptor | type) -> Signature:
    """That of converting and broadcasting an array, or a scalar of type `source`, to `target`."""
    signature = signatures[key := (target, source)]
    if signature is None:
        if not isinstance(source, type):
            broadcast_strides(source.shape, source.strides, target.shape)  # refuses another shape
        builder = SignatureBuilder()
        builder.read(source, target.dtype)
        signature = builder.finish(key, target)
    return signature


def full(shape: Shape, value: Scalar, dtype: DType, device: Device, strides: Strides | None = None) -> Array:
    descriptor = get_descriptor(device, dtype, shape, strides or get_row_major_strides(shape))
    return record(get_copy_signature(descriptor, type(value)), (), (value,))


def make_coordinates(shape: Shape, strides: Strides, dtype: DType, device: Device, offset: int = 0) -> Array:
    """At each index, `offset` plus the dot product of that index with `strides`."""
    signature = signatures[key := (make_coordinates, device, dtype, shape, strides, not offset)]
    if signature is None:
        builder = SignatureBuilder()
        step = builder.read_coordinate(dtype, shape, strides)
        if offset:
            builder.add(ops.add, dtype, (step, builder.read_scalar(int, dtype)))
        signature = builder.finish(key, describe_result(device, dtype, shape, ()))
    return record(signature, (), (offset,) if offset else ())


def copy(x: Array, strides: Strides | None = None) -> Array:
    old = x._descriptor
    new = (
        old
        if strides is None and old.strides == (1,) and old.is_writable
        else get_descriptor(
            old.device, old.dtype, old.shape, strides or get_dense_strides(old.shape, old.strides)
        )
    )
    return record_result(get_copy_signature(new, old), x._storage, x._byte_offset)


def astype(x: Array, dtype: DType) -> Array:
    """`x` itself if it has that dtype."""
    old = x._descriptor
    if old.dtype is dtype:
        return x
    signature = signatures[key := (astype, old, dtype)] or memoize(
        signatures,
        key,
        get_copy_signature(describe_result(old.device, dtype, old.shape, [old], old.is_scalar), old),
    )
    return record_result(signature, x._storage, x._byte_offset)


def widen(x: Array) -> Array:
    return astype(x, get_compute_dtype(x._dtype))


def make_view(
    x: Array, dtype: DType, shape: Shape, strides: Strides, byte_shift: int = 0, is_writable: bool = True
) -> Array:
    if is_writable and x._descriptor.is_scalar:  # as in `Array._view`
        x = copy(x)
    descriptor = get_descriptor(x.device, dtype, shape, strides, is_writable and x._writable)
    return make_array(x._storage, descriptor, x._byte_offset + byte_shift)


def broadcast(x: Array, shape: Shape) -> Array:
    if x._shape == shape:
        return x
    strides = broadcast_strides(x._shape, x._strides, shape)
    return make_view(x, x._dtype, shape, strides, 0, not repeats_elements(shape, strides))


def reshape(x: Array, shape: Shape) -> Array:
    """A view if there can be one."""
    strides = get_reshape_strides(x._shape, x._strides, shape)
    if strides is None:
        x, strides = copy(x, get_row_major_strides(x._shape)), get_row_major_strides(shape)
    return x._view(shape, strides)


def reinterpret(x: Array, dtype: DType) -> Array | None:
    """A view of the same bytes. None if the last axis must change its length, and cannot."""
    old, new = x._dtype.itemsize, dtype.itemsize
    if old == new:
        return make_view(x, dtype, x._shape, x._strides)
    if not x._shape or (x._strides[-1] != 1 and x._shape[-1] > 1):
        return None
    outer = [stride * (extent > 1) for extent, stride in zip(x._shape[:-1], x._strides)]
    sizes = [x._offset, x._shape[-1], *outer]
    if x.size and any(size * old % new for size in sizes):
        return None
    _, extent, *strides = (size * old // new for size in sizes)
    return make_view(x, dtype, (*x._shape[:-1], extent), (*strides, 1))


def split_complex(x: Array) -> tuple[Array, Array]:
    """Views of the real and the imaginary parts of a complex array."""
    dtype, strides = get_real_dtype(x._dtype), tuple(2 * stride for stride in x._strides)
    return make_view(x, dtype, x._shape, strides), make_view(x, dtype, x._shape, strides, dtype.itemsize)


def reduce(reduction: Reduction, x: Array, axes: tuple[int, ...], keepdims: bool, dtype: DType) -> Array:
    """The reduction of `x` converted to `dtype`. One that locates an element gives int64."""
    source = x._descriptor
    signature = signatures[key := (reduction, source, axes, keepdims, dtype)]
    if signature is not None:
        return record_result(signature, x._storage, x._byte_offset)
    kept = [axis for axis in range(len(source.shape)) if keepdims or axis not in axes]
    shape = tuple([1 if axis in axes else source.shape[axis] for axis in kept])
    strides = get_dense_strides(shape, tuple([source.strides[axis] for axis in kept]))
    result = get_descriptor(
        source.device, int64 if reduction.locates else dtype, shape, strides, True, not shape
    )
    extents = tuple([extent if axis in axes else 1 for axis, extent in enumerate(source.shape)])
    if not source.size:
        if reduction.needs_elements and 0 in extents:
            raise ValueError(
                f"{reduction.name}: cannot reduce zero-size axis={axes} of shape={source.shape}; "
                "the reduction has no identity"
            )
        identity = 0 if reduction.locates else reduction.identity(dtype)
        return record(get_copy_signature(result, type(identity)), (), (identity,))
    builder = SignatureBuilder()
    args = [builder.cast(builder.load(source), dtype, get_compute_dtype(dtype))]
    if reduction.locates:
        args.append(
            builder.read_coordinate(
                get_index_dtype(prod(extents) + 64), extents, get_row_major_strides(extents)
            )
        )
    builder.cast(builder.add(REDUCE, builder[args[-1]].dtype, tuple(args), reduction), result.dtype)
    return record(builder.finish(key, result, shape=source.shape, reduced_axes=tuple(sorted(axes))), (x,))


def check_writable(x: Array) -> None:
    if not x._descriptor.is_writable:
        raise ValueError(READ_ONLY_ERROR)


def assign(target: Array, value: Any) -> None:
    """`target[...] = value`, for an array on its device or a scalar."""
    assign_view(target._storage, target._descriptor, target._byte_offset, value)


def assign_view(storage: Storage, descriptor: ArrayDescriptor, byte_offset: int, value: Any) -> None:
    if not descriptor.is_writable:
        raise ValueError(READ_ONLY_ERROR)
    if type(value) is not Array:
        signature = signatures[descriptor, type(value)] or get_copy_signature(descriptor, type(value))
        record_write(signature, storage, byte_offset, None, 0, signature.encoders[0](value))
    elif value._storage is not storage:
        signature = signatures[descriptor, value._descriptor] or get_copy_signature(
            descriptor, value._descriptor
        )
        record_write(signature, storage, byte_offset, value._storage, value._byte_offset)
    elif value._descriptor is not descriptor or value._byte_offset != byte_offset:
        assign_view(storage, descriptor, byte_offset, copy(value))


def sum_products(a: Array, b: Array, key: Any) -> Array:
    """The sums of `a * b` over its last axis, as one instruction, whose signature is remembered under `key`."""
    left, right = a._descriptor, b._descriptor
    *shape, _ = domain = broadcast_shapes(left.shape, right.shape)
    builder, dtype = SignatureBuilder(), left.dtype
    product = builder.add(ops.multiply, dtype, (builder.load(left), builder.load(right)))
    builder.add(REDUCE, dtype, (product,), reductions.sum)
    result = describe_result(left.device, dtype, tuple(shape), (), is_scalar=True)
    signature = builder.finish(key, result, shape=domain, reduced_axes=(len(shape),))
    return record_result(signature, a._storage, a._byte_offset, b._storage, b._byte_offset)


def materialize(x: Array) -> Array:
    """`x`, computed into memory, so that lazy expressions load it instead of recomputing it."""
    get_stream(x.device).materialize([x._storage], "table")
    return x


def pick(vector: Array, indices: Array, is_natural: bool = True) -> Array:
    """`vector[indices]`, for indices that are known to be in bounds and, if `is_natural`, not negative."""
    source, descriptor = vector._descriptor, indices._descriptor
    is_strided = source.strides != (1,)
    signature = signatures[key := (pick, source.dtype, is_strided, is_natural, descriptor)]
    if signature is None:
        builder, shape = SignatureBuilder(), descriptor.shape
        offsets = builder.read(descriptor, int64)
        if not is_natural:
            offsets = builder.wrap_negatives(offsets)
        if is_strided:
            offsets = builder.add(ops.multiply, int64, (offsets, builder.read_scalar(int, int64)))
        builder.gather(get_descriptor(source.device, source.dtype, shape, (0,) * len(shape)), offsets)
        signature = builder.finish(key, describe_result(source.device, source.dtype, shape, (), True))
    return record(
        signature, (indices, vector), source.strides if is_natural else (0, source.size, *source.strides)
    )
