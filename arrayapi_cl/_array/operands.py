"""Reading the operands of a function: arrays, scalars, and whatever NumPy can make an array of."""

from collections.abc import Iterable, Sequence
from typing import Any

from .._core.dtypes import PYTHON_SCALARS, DType, demote_unsupported_dtype, promote
from .._runtime import Device, default_device
from . import build, transfer
from .array import Array


def get_common_device(operands: Iterable[Any]) -> Device:
    device = None
    for operand in operands:
        if type(operand) is Array and operand._descriptor.device is not device:
            if device is not None:
                raise ValueError(
                    f"arrays are on different devices, {device} and {operand.device}: use to_device"
                )
            device = operand._descriptor.device
    return device or default_device()


def as_array(x: Any, device: Device | None = None) -> Array:
    if type(x) is Array:
        return x
    device = device or default_device()
    return transfer.upload(transfer.to_host_array(x, None, device), device)


def as_arrays(*operands: Any) -> list[Array]:
    device = get_common_device(operands)
    return [as_array(operand, device) for operand in operands]


def classify_operands(
    operands: Sequence[Any], out: Any = None
) -> tuple[Device, Sequence[Any], list[DType | type]]:
    """Their device, each operand as an array or a Python scalar, and its dtype or Python type."""
    device, plain = None, out is None
    types: list[DType | type] = []
    for operand in operands:
        kind = type(operand)
        if kind is Array:
            types.append(operand._dtype)
            device = device or operand._descriptor.device
            plain = plain and operand._descriptor.device is device
        else:
            types.append(kind)
            plain = plain and kind in PYTHON_SCALARS
    if plain and device:
        return device, operands, types
    device = get_common_device((*operands, out))
    values = [each if type(each) in PYTHON_SCALARS else as_array(each, device) for each in operands]
    return device, values, [each._dtype if type(each) is Array else type(each) for each in values]


def promote_operands(*operands: Any) -> list[Array]:
    """The operands as arrays of one dtype."""
    device, values, types = classify_operands(operands)
    distinct = set(types)
    dtype = demote_unsupported_dtype(promote(*distinct), device.fp64)
    if len(distinct) == 1 and types[0] is dtype:
        return list(values)
    return [build.astype(v, dtype) if type(v) is Array else build.full((), v, dtype, device) for v in values]
