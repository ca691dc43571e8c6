"""Making the signatures of instructions."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from struct import Struct
from typing import Any

import numpy as np

from .._core.descriptor import ArrayDescriptor, get_descriptor
from .._core.dtypes import DType, bool_, float64, int64
from .._core.layout import Shape, Strides, get_dense_strides, get_row_major_strides, repeats_elements
from .._executor import get_stream
from .._ir.signature import Signature
from .._ir.steps import COORDINATE, GATHER, LOAD, SCALAR, StepList
from .._ops import elementwise as ops
from .._runtime import Device
from .signature_table import signatures


@cache
def get_scalar_encoder(kind: type, dtype: DType) -> Callable[[Any], bytes]:
    """A function from a scalar of type `kind` to 16 bytes that begin with it in `dtype`."""
    if dtype is float64 and issubclass(kind, float):
        return Struct("d8x").pack

    def encode(value: Any) -> bytes:
        return dtype.type(value).tobytes().ljust(16, b"\0")

    return lru_cache(256)(encode) if issubclass(kind, int | np.integer) else encode


class SignatureBuilder(StepList):
    """Array operands and scalars are passed in the order in which they are added. Coordinates are added last."""

    def __init__(self) -> None:
        self.operands: list[ArrayDescriptor] = []
        self.encoders: list[Callable[[Any], bytes]] = []
        self.coordinates: list[tuple[int, Shape, Strides]] = []

    def load(self, x: ArrayDescriptor) -> int:
        self.operands.append(x)
        return self.add(LOAD, x.dtype, (), len(self.operands))

    def gather(self, x: ArrayDescriptor, displacement: int) -> int:
        self.operands.append(x)
        return self.add(GATHER, x.dtype, (displacement,), len(self.operands))

    def read_scalar(self, kind: type, dtype: DType) -> int:
        self.encoders.append(get_scalar_encoder(kind, dtype))
        return self.add(SCALAR, dtype, (), len(self.encoders) - 1)

    def read(self, operand: ArrayDescriptor | type, dtype: DType) -> int:
        """An array or a scalar, in `dtype`."""
        return (
            self.read_scalar(operand, dtype)
            if isinstance(operand, type)
            else self.cast(self.load(operand), dtype)
        )

    def wrap_negatives(self, index: int) -> int:
        """The int64 step `index` counted from the start. It takes two scalars: 0 and the extent."""
        zero, extent = self.read_scalar(int, int64), self.read_scalar(int, int64)
        is_negative, wrapped = (
            self.add(ops.less, bool_, (index, zero)),
            self.add(ops.add, int64, (index, extent)),
        )
        return self.add(ops.where, int64, (is_negative, wrapped, index))

    def read_coordinate(self, dtype: DType, shape: Shape, strides: Strides) -> int:
        self.coordinates.append((len(self), shape, strides))
        return self.add(COORDINATE, dtype)

    def finish(self, key: tuple[Any, ...] | None, result: ArrayDescriptor, **options: Any) -> Signature:
        """The signature, which is remembered under `key` if there is one."""
        operands = [result, *self.operands]
        for step, shape, strides in self.coordinates:
            self[step] = self[step]._replace(detail=len(operands))
            operands.append(get_descriptor(result.device, self[step].dtype, shape, strides))
        signature = get_stream(result.device).register(Signature(self, operands, self.encoders, **options))
        return signature if key is None else signatures.add(key, signature)


def describe_result(
    device: Device, dtype: DType, shape: Shape, operands: Iterable[ArrayDescriptor], is_scalar: bool = False
) -> ArrayDescriptor:
    """A dense layout in the memory order of the first operand that is not broadcast."""
    strides = (1,) * len(shape)
    if len(shape) > 1:
        model = next(
            (x for x in operands if x.shape == shape and not repeats_elements(shape, x.strides)), None
        )
        strides = get_dense_strides(shape, model.strides) if model else get_row_major_strides(shape)
    return get_descriptor(device, dtype, shape, strides, True, is_scalar and not shape)
