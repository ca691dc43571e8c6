"""The operations and dtypes that the interpreter has. Each costs compile time, so rare ones are left to the JIT."""

from functools import cache
from typing import NamedTuple

from .._core.dtypes import (
    SINGLE_OF,
    DType,
    bool_,
    complex64,
    complex128,
    float32,
    float64,
    get_kind,
    int8,
    int16,
    int32,
    int64,
    uint8,
    uint16,
    uint32,
    uint64,
)
from .._ir.steps import CAST
from .._ops import elementwise as ops, reductions, special
from .._ops.op import Op, resolve_dtypes
from .._ops.reductions import Reduction

# The steps that move data come first.
LOAD_OPCODE, GATHER_OPCODE, STORE_OPCODE, COORDINATE_OPCODE, SCALAR_OPCODE, FIRST_OPCODE = range(6)


class Operation(NamedTuple):
    op: Op | Reduction
    dtype: DType
    operands: tuple[DType, ...]


_REALS = float64, float32
_INTEGERS = int64, int32
_COMPLEXES = complex128, complex64
_ARITHMETIC = ops.add, ops.subtract, ops.multiply
_ORDERINGS = *ops.COMPARISONS, ops.maximum, ops.minimum
_DIVISIONS = ops.floor_divide, ops.remainder, ops.pow
_BITS = ops.bitwise_and, ops.bitwise_or, ops.bitwise_xor, ops.bitwise_left_shift, ops.bitwise_right_shift
_ROUNDINGS = ops.floor, ops.ceil, ops.round, ops.trunc

# The arity, the operations and the dtypes of each row.
_ELEMENTWISE = (
    (2, (*_ARITHMETIC, *_ORDERINGS, *_DIVISIONS), (*_REALS, *_INTEGERS)),
    (1, (ops.negative, ops.abs, ops.sign, ops.square), (*_REALS, *_INTEGERS)),
    (2, (ops.divide, ops.copysign), _REALS),
    (1, (ops.sqrt, ops.exp, ops.log, ops.sin, ops.cos, ops.tanh, ops.log1p, ops.reciprocal), _REALS),
    (1, (ops.isnan, ops.isinf, ops.isfinite, ops.signbit, *_ROUNDINGS, special.expit), _REALS),
    (1, (ops.expm1, ops.log2, ops.log10, ops.tan, ops.asin, ops.acos, ops.atan), (float64,)),
    (1, (special.erf, special.ndtr, ops.positive), (float64,)),
    (1, (ops.isnan, ops.isfinite, ops.real, ops.conj), (int64,)),
    (1, (ops.real, ops.conj), _REALS),
    (1, (ops.exp, ops.join_exponent), (complex128,)),
    (1, (ops.split_exponent,), (float64,)),
    (2, (ops.atan2, ops.hypot, ops.fmax, ops.fmin), (float64,)),
    (2, _BITS, (*_INTEGERS, uint64)),
    (2, (ops.add, ops.multiply, ops.less, ops.philox, ops.high_product), (uint64,)),
    (2, (ops.logical_and, ops.logical_or, ops.logical_xor, ops.equal, ops.not_equal, *_BITS[:3]), (bool_,)),
    (2, (ops.add, ops.multiply), (bool_,)),
    (1, (ops.logical_not, ops.bitwise_invert), (bool_,)),
    (2, (*_ARITHMETIC, ops.divide), _COMPLEXES),
    (1, (ops.negative, ops.conj, ops.abs, ops.real, ops.imag), _COMPLEXES),
    (2, (ops.complex,), _REALS),
)
_REDUCTIONS = (
    ((reductions.sum,), (*_REALS, int64, complex128, complex64)),
    ((reductions.max, reductions.min), (*_REALS, *_INTEGERS)),
    ((reductions.prod, reductions.nanmax, reductions.nanmin), (float64,)),
    ((reductions.any, reductions.all), (bool_,)),
    ((reductions.prod,), (int64,)),
    ((reductions.scaled_prod,), (complex128,)),
)
_CAST_FAMILIES = (
    (bool_, *_INTEGERS, *_REALS),
    (uint8, *_INTEGERS, *_REALS),
    *((dtype, int64) for dtype in (int8, int16, uint16, uint32)),
    (int8, bool_),
    (uint64, *_INTEGERS),
    (*_REALS, *_COMPLEXES),
)


@cache
def get_opcodes(fp64: bool) -> frozendict[Operation, int]:
    operations = [
        Operation(op, resolve_dtypes(op, True, *[dtype] * arity).computed, (dtype,) * arity)
        for arity, row, dtypes in _ELEMENTWISE
        for op in row
        for dtype in dtypes
    ]
    for dtype in (bool_, *_INTEGERS, uint64, *_REALS, *_COMPLEXES):
        operations.append(Operation(ops.where, dtype, (bool_, dtype, dtype)))
    for family in _CAST_FAMILIES:
        operations += [
            Operation(CAST, b, (a,)) for a in family for b in family if a is not b and get_kind(a) != "c"
        ]
    operations += [Operation(CAST, a, (b,)) for a, b in (_COMPLEXES, _COMPLEXES[::-1])]
    operations += [
        Operation(each, dtype, (dtype,)) for row, dtypes in _REDUCTIONS for each in row for dtype in dtypes
    ]
    for dtype in (*_REALS, int64):
        operations += [
            Operation(each, int32, (dtype, int32)) for each in (reductions.argmax, reductions.argmin)
        ]
    supported = [
        x for x in dict.fromkeys(operations) if fp64 or SINGLE_OF.keys().isdisjoint((x.dtype, *x.operands))
    ]
    return frozendict({operation: opcode for opcode, operation in enumerate(supported, FIRST_OPCODE)})
