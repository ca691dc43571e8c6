"""Elementwise functions that users define by an OpenCL C expression."""

import hashlib
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from .._algorithms.launch import launch
from .._array import Array, build
from .._array.elementwise import apply
from .._array.operands import as_array, get_common_device
from .._core.dtypes import (
    FORMATS,
    PYTHON_SCALARS,
    DType,
    as_dtype,
    bool_,
    float64,
    get_compute_dtype,
    get_kind,
    get_unsigned_dtype,
    int8,
    promote,
    uint32,
    uint64,
)
from .._ops.op import HEAVY, Op
from .._runtime import Device, retry_on_resize
from .keywords import cast_operand
from .ufunc_type import ufunc

__all__ = ["make_ufunc"]

IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")

type Parameters = tuple[tuple[str, DType], ...]


def _get_c_type(dtype: DType) -> str:
    return "bool" if dtype is bool_ else FORMATS[get_compute_dtype(dtype)].c_type


def _choose_carrier(dtypes: list[DType]) -> DType:
    """The one dtype in which the engine passes every operand and the result.

    Floats beside wide integers are passed as their bits, since no dtype that every device has holds both.
    """
    wide = [int8 if dtype is bool_ else get_compute_dtype(dtype) for dtype in dtypes]
    promoted = promote(*wide)
    if promoted is not float64 or all(
        get_kind(d) == "f" or (d.itemsize < 8 and float64 in wide) for d in wide
    ):
        return promoted
    return uint64 if any(dtype.itemsize == 8 for dtype in wide) else uint32


def _is_passed_as_bits(dtype: DType, carrier: DType) -> bool:
    return get_kind(dtype) == "f" and get_kind(carrier) != "f"


def _write_body(expression: str, parameters: Parameters, output: DType, carrier: DType) -> str:
    """The statements of a scalar function, which unpack the operands and pack the result."""
    lines = []
    for i, (name, dtype) in enumerate(parameters):
        c_type, value = _get_c_type(dtype), f"operand_{i}"
        if _is_passed_as_bits(dtype, carrier):
            value = f"as_{c_type}(({_get_c_type(get_unsigned_dtype(get_compute_dtype(dtype)))}){value})"
        lines.append(f"const {c_type} {name} = {value};")
    result = f"({_get_c_type(output)})(\n{expression}\n)"
    if _is_passed_as_bits(output, carrier):
        result = f"as_{_get_c_type(get_unsigned_dtype(get_compute_dtype(output)))}({result})"
    return "\n".join([*lines, f"return {result};"])


@lru_cache(256)
def _compile_op(
    name: str, expression: str, parameters: Parameters, output: DType, device: Device
) -> tuple[Op, DType]:
    """The operation and its carrier dtype, once the device's compiler has accepted the expression."""
    dtypes = [*(dtype for _, dtype in parameters), output]
    for dtype in dtypes:
        device.check_dtype(dtype)
    carrier = _choose_carrier(dtypes)
    body = _write_body(expression, parameters, output, carrier)
    # Functions of one name may be fused into one kernel, so the digest tells them apart.
    digest = hashlib.sha256(body.encode()).hexdigest()[:16]
    op = Op(f"{name}_{digest}", {"iuf": body}, cost=HEAVY, is_verbatim=True)
    arrays = {"out": build.empty((1,), carrier, device)}
    try:
        retry_on_resize(launch)(
            "common/verbatim_check", 1, arrays, {"operand": 1}, lanes=1, op=op, operand_count=len(parameters)
        )
    except MemoryError:
        raise
    except Exception as error:  # the class of a compiler's error belongs to the runtime
        log = "\n".join(getattr(error, "__notes__", [str(error)]))
        raise ValueError(
            f"{name}: cannot compile the expression {expression!r} for {device}:\n{log}"
        ) from error
    return op, carrier


class UserFunction(ufunc):
    """The result of `make_ufunc`."""

    def __init__(self, expression: str, parameters: Parameters, output: DType, name: str) -> None:
        super().__init__(name, len(parameters), f"`{expression}`.", compute=self._evaluate, cast_count=0)
        self._expression, self._parameters, self._output = expression, parameters, output

    def __reduce__(self) -> tuple[Any, ...]:
        return make_ufunc, (self._expression, dict(self._parameters), self._output, self.__name__)

    def _evaluate(self, *operands: Any) -> Array:
        device = get_common_device(operands)
        op, carrier = _compile_op(self.__name__, self._expression, self._parameters, self._output, device)
        encoded = []
        for operand, (name, dtype) in zip(operands, self._parameters):
            x = operand if type(operand) in PYTHON_SCALARS else as_array(operand, device)
            x = build.widen(cast_operand(f"{self.__name__}({name})", x, dtype, "same_kind", device))
            x = x.view(get_unsigned_dtype(x.dtype)) if _is_passed_as_bits(dtype, carrier) else x
            encoded.append(build.astype(x, carrier))
        result, wide = apply(op, *encoded), get_compute_dtype(self._output)
        if _is_passed_as_bits(wide, carrier):
            result = build.astype(result, get_unsigned_dtype(wide)).view(wide)
        return build.astype(result, self._output)


def make_ufunc(expression: str, inputs: Mapping[str, Any], output: Any, name: str = "user_function") -> ufunc:
    """A function that computes a scalar OpenCL C `expression` for each element. It broadcasts and fuses.

    `inputs` maps the expression's variables to real dtypes, in the order of the function's operands, and
    `output` is the dtype of the result. The first call raises `ValueError` if the expression does not compile.

    >>> leaky_relu = xp.make_ufunc("x > 0 ? x : slope * x", {"x": xp.float32, "slope": xp.float32}, xp.float32)
    >>> print(leaky_relu(xp.arange(-2, 2), 0.5))
    [-1.  -0.5  0.   1. ]
    """
    if not isinstance(expression, str) or not isinstance(inputs, Mapping):
        raise TypeError(
            "make_ufunc requires a string as expression, and a mapping of names to dtypes as inputs"
        )
    if not inputs:
        raise ValueError("make_ufunc requires at least one entry in inputs")
    for identifier in (name, *inputs):
        if not IDENTIFIER.fullmatch(identifier):
            raise ValueError(f"make_ufunc: {identifier!r} is not a C identifier")
    parameters, output = tuple((key, as_dtype(dtype)) for key, dtype in inputs.items()), as_dtype(output)
    if any(get_kind(dtype) == "c" for dtype in (output, *dict(parameters).values())):
        raise TypeError("make_ufunc does not support complex dtypes: pass the real and imaginary parts")
    return UserFunction(expression, parameters, output, name)


make_ufunc.__module__ = "arrayapi_cl"  # pickles hold this path
