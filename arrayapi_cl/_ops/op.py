"""What a row of the operation tables holds, and which dtypes it computes in."""

from dataclasses import dataclass, field
from functools import cache
from typing import Literal, NamedTuple

from .._core.dtypes import (
    DType,
    bool_,
    demote_unsupported_dtype,
    float32,
    get_complex_dtype,
    get_compute_dtype,
    get_floating_dtype,
    get_kind,
    get_real_dtype,
    int8,
    promote,
)

HEAVY = 2**24  # the cost of anything that is not worth computing twice
ITERATIVE = 2 * HEAVY  # the cost of a function with loops, whose code is too large to unroll


@dataclass(frozen=True, eq=False)
class Op:
    """An elementwise operation.

    `code` maps dtype kinds to an OpenCL expression in `x`, `y` and `z`, written with the type letters
    and functions of `templates/math`.
    """

    name: str
    code: dict[str, str] = field(default_factory=dict)
    result: Literal["same", "bool", "real", "complex"] = "same"
    # What an operand becomes when `code` lacks its kind.
    others: Literal["widen", "refuse", "quotient", "truth"] = "widen"
    cost: int = 1
    # If set, `code` is the body of a scalar function of `operand_0`, `operand_1` and so on, and is not rewritten.
    is_verbatim: bool = False

    def get_expression(self, kind: str) -> str | None:
        return next((code for kinds, code in self.code.items() if kind in kinds), None)


class OpDTypes(NamedTuple):
    """The dtypes that values pass through. Only the small dtypes make each step differ from the last."""

    operands: DType
    computed_in: DType
    computed: DType
    result: DType


@cache
def resolve_dtypes(op: Op, fp64: bool, *operands: DType | type) -> OpDTypes:
    dtype = given = demote_unsupported_dtype(promote(*operands), fp64)
    if op.others == "truth":
        dtype = bool_
    elif op.others == "quotient":
        dtype = get_floating_dtype(dtype, fp64)
    elif op.others == "widen" and not op.get_expression(get_kind(dtype)):
        dtype = (
            int8
            if dtype is bool_ and op.get_expression("i")
            else demote_unsupported_dtype(promote(dtype, float32), fp64)
        )
    if not op.get_expression(get_kind(dtype)):
        raise TypeError(f"{op.name} does not accept dtype {given}")

    def get_result_dtype(operand_dtype: DType) -> DType:
        return {
            "same": operand_dtype,
            "bool": bool_,
            "real": get_real_dtype(operand_dtype),
            "complex": get_complex_dtype(operand_dtype),
        }[op.result]

    return OpDTypes(
        dtype, get_compute_dtype(dtype), get_result_dtype(get_compute_dtype(dtype)), get_result_dtype(dtype)
    )
