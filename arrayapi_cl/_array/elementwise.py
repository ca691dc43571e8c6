"""Applying an elementwise operation to operands."""

from collections.abc import Sequence
from math import inf
from typing import Any

import numpy as np

from .._core.descriptor import ArrayDescriptor
from .._core.dtypes import (
    PYTHON_SCALARS,
    DType,
    as_dtype,
    bool_,
    casts_within_kind,
    demote_unsupported_dtype,
    float32,
    get_integer_range,
    get_kind,
    int8,
    promote,
    uint64,
)
from .._core.layout import broadcast_shapes
from .._ir.signature import Signature
from .._ops import elementwise as ops, reductions
from .._ops.op import Op, resolve_dtypes
from . import build, masked
from .array import Array
from .operands import as_array, get_common_device
from .recording import record_result
from .signature_table import signatures
from .signatures import SignatureBuilder, describe_result

NEGATIVE_POWER_ERROR = "integers cannot be raised to a negative integer power"


def apply(op: Op, *operands: Any, out: Array | None = None) -> Array:
    if out is not None:
        return write_result(_apply_checked(op, operands, out), out)
    x = operands[0]
    if len(operands) == 1 and type(x) is Array and (signature := signatures[op, x._descriptor]):
        return record_result(signature, x._storage, x._byte_offset)
    key: list[Any] = [op]
    arrays, scalars = [], []
    for x in operands:
        if type(x) is Array:
            key.append(x._descriptor)
            arrays.append(x)
        else:
            key.append(type(x))
            scalars.append(x)
    signature = signatures[tuple(key)]
    if signature is None or (signature.scalar_range and int(scalars[0]) not in signature.scalar_range):
        return _apply_checked(op, operands, None)
    return build.record(signature, arrays, scalars)


def select(condition: Any, x1: Any, x2: Any, out: Array | None = None) -> Array:
    return apply(ops.where, condition, x1, x2, out=out)


def write_result(result: Array, out: Array) -> Array:
    check_out(out, result._dtype)
    get_common_device((result, out))
    build.assign(masked.compact(out), masked.compact(result))
    return out


def check_out(out: Any, dtype: Any) -> None:
    if type(out) is not Array:
        raise TypeError(f"out must be an arrayapi_cl array, not {type(out).__name__}")
    if dtype is not out._dtype and not casts_within_kind(dtype, out._dtype):
        raise TypeError(f"cannot store a result of dtype {dtype} in an array of dtype {out._dtype}")


def _is_scalar(x: Any) -> bool:
    return type(x) in PYTHON_SCALARS or isinstance(x, np.generic)


def _apply_checked(op: Op, operands: Sequence[Any], out: Array | None) -> Array:
    """`apply` for what the table of signatures does not settle."""
    device = get_common_device((*operands, out))
    if op is ops.pow and type(operands[1]) is Array and get_kind(operands[1].dtype) == "i":
        masked.compact(operands[1])  # an exponent that is not selected may be negative
    if unmasked := masked.unmask_operands(operands):
        return masked.apply_mask(apply(op, *unmasked[0]), unmasked[1])
    values = [x if type(x) is Array or _is_scalar(x) else as_array(x, device) for x in operands]
    arrays = [x for x in values if type(x) is Array]
    kinds = [x._descriptor if type(x) is Array else type(x) for x in values]
    key = (op, *kinds)
    if op in ops.COMPARISONS and (exact := _make_comparable(values)):
        return apply(op, *exact)
    signature = signatures[key]
    if signature is None:
        types = [
            x.dtype if type(x) is ArrayDescriptor else x if x in PYTHON_SCALARS else as_dtype(x)
            for x in kinds
        ]
        signature = _make_signature(op, kinds, types, device)
    if op is ops.pow and get_kind(signature.result.dtype) in "iu" and _has_negative(values[1]):
        raise ValueError(NEGATIVE_POWER_ERROR)
    return build.record(signature, arrays, [x for x in values if type(x) is not Array])


def _make_signature(op: Op, kinds: list[Any], types: list[DType | type], device: Any) -> Signature:
    descriptors = [x for x in kinds if type(x) is ArrayDescriptor]
    shape = broadcast_shapes(*[x.shape for x in descriptors])
    builder, is_cacheable, scalar_range = SignatureBuilder(), bool(descriptors), None
    if op is ops.where:
        result = demote_unsupported_dtype(promote(*types[1:]), device.fp64)
        builder.add(op, result, tuple(map(builder.read, kinds, (bool_, result, result))))
        descriptors.sort(key=lambda x: x is kinds[0])  # the choices decide the layout
    else:
        dtype, compute_dtype, computed, result = resolve_dtypes(op, device.fp64, *types)
        args = tuple([builder.cast(builder.read(kind, dtype), compute_dtype) for kind in kinds])
        builder.cast(builder.add(op, computed, args), result)
        # Some operands have values that need another signature, or are errors.
        is_integer = [
            issubclass(x, int | np.integer) if isinstance(x, type) else get_kind(x.dtype) in "iu"
            for x in kinds
        ]
        if op in ops.COMPARISONS and all(is_integer) and len(descriptors) == 1:
            scalar_range = (
                get_integer_range(descriptors[0].dtype) if descriptors[0].dtype is not bool_ else None
            )
            is_cacheable = get_kind(dtype) in "iu"
        elif op is ops.pow and get_kind(result) in "iu":
            if isinstance(kinds[1], type):
                scalar_range = range(2**64)
            else:
                is_cacheable &= get_kind(kinds[1].dtype) != "i"
    key = (op, *kinds) if is_cacheable else None
    signature = builder.finish(key, describe_result(device, result, shape, descriptors, is_scalar=True))
    signature.scalar_range = scalar_range
    return signature


def _has_negative(x: Any) -> bool:
    if type(x) is not Array:
        return x < 0
    return get_kind(x._dtype) == "i" and bool(
        build.reduce(reductions.any, x < 0, tuple(range(x.ndim)), False, bool_)
    )


def _make_comparable(values: Sequence[Any]) -> list[Any] | None:
    """Operands that compare the same way, where these are integers that no one dtype holds."""
    for order in (1, -1):
        x, y = values[::order]
        if type(x) is not Array or get_kind(x._dtype) not in "biu":
            continue
        if type(y) is int or isinstance(y, np.integer):
            if int(y) not in (range(2) if x._dtype is bool_ else get_integer_range(x._dtype)):
                return [build.astype(x, float32), inf if y > 0 else -inf][::order]
            if type(y) is not int:
                return [x, int(y)][::order]
        if x._dtype is uint64 and type(y) is Array and get_kind(y._dtype) == "i":
            unsigned = build.astype(y, uint64)
            above, below = (y < 0) | (x > unsigned), (y >= 0) & (x < unsigned)
            return [build.astype(above, int8), build.astype(below, int8)][::order]
    return None
