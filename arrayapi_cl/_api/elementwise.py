"""Elementwise functions. `_ops/elementwise.py` says what each computes, and for which dtypes."""

import math
from functools import partial
from operator import index
from typing import Any

from .._array import Array, build
from .._array.elementwise import apply, select
from .._array.index_bounds import declare_bounds
from .._array.operands import as_array, classify_operands, get_common_device, promote_operands
from .._core.dtypes import (
    Scalar,
    bool_,
    demote_unsupported_dtype,
    float64,
    get_compute_dtype,
    get_integer_range,
    get_kind,
    get_unsigned_dtype,
    int32,
    int64,
    promote,
    uint8,
)
from .._core.layout import get_dense_strides
from .._ops import elementwise as ops
from .._ops.op import Op, resolve_dtypes
from .ufunc_type import ufunc

__all__ = [
    "abs",
    "absolute",
    "acos",
    "acosh",
    "add",
    "arccos",
    "arccosh",
    "arcsin",
    "arcsinh",
    "arctan",
    "arctan2",
    "arctanh",
    "around",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "bitwise_and",
    "bitwise_count",
    "bitwise_invert",
    "bitwise_left_shift",
    "bitwise_not",
    "bitwise_or",
    "bitwise_right_shift",
    "bitwise_xor",
    "cbrt",
    "ceil",
    "clip",
    "conj",
    "conjugate",
    "copysign",
    "cos",
    "cosh",
    "deg2rad",
    "degrees",
    "divide",
    "divmod",
    "equal",
    "exp",
    "exp2",
    "expm1",
    "fabs",
    "float_power",
    "floor",
    "floor_divide",
    "fmax",
    "fmin",
    "fmod",
    "frexp",
    "gcd",
    "greater",
    "greater_equal",
    "heaviside",
    "hypot",
    "imag",
    "invert",
    "isfinite",
    "isinf",
    "isnan",
    "lcm",
    "ldexp",
    "left_shift",
    "less",
    "less_equal",
    "log",
    "log1p",
    "log2",
    "log10",
    "logaddexp",
    "logaddexp2",
    "logical_and",
    "logical_not",
    "logical_or",
    "logical_xor",
    "maximum",
    "minimum",
    "mod",
    "modf",
    "multiply",
    "negative",
    "nextafter",
    "not_equal",
    "positive",
    "pow",
    "power",
    "rad2deg",
    "radians",
    "real",
    "reciprocal",
    "remainder",
    "right_shift",
    "rint",
    "round",
    "sign",
    "signbit",
    "sin",
    "sinh",
    "spacing",
    "sqrt",
    "square",
    "subtract",
    "tan",
    "tanh",
    "true_divide",
    "trunc",
]  # fmt: skip

type Operand = Array | Scalar


def _classify(op: Op, result_for_integers: bool, x: Any) -> Array:
    if type(x) is Array and get_kind(x._dtype) in "biu":
        return build.full(
            x.shape, result_for_integers, bool_, x.device, get_dense_strides(x.shape, x._strides)
        )
    return apply(op, x)


def _as_real_floating(function: str, x: Any) -> Array:
    x = as_array(x)
    if get_kind(x.dtype) == "c":
        raise TypeError(f"{function} does not accept dtype {x.dtype}")
    return build.astype(x, resolve_dtypes(ops.fabs, x.device.fp64, x.dtype).result)


def _compute_nextafter(x1: Any, x2: Any) -> Array:
    x, y = promote_operands(x1, x2)
    if get_compute_dtype(x.dtype) is x.dtype or get_kind(x.dtype) != "f":
        return apply(ops.nextafter, x, y)
    # A step in the compute dtype would be rounded away, so increment the bits of the magnitude.
    bits = abs(x).view(get_unsigned_dtype(x.dtype))
    stepped = select(((y > x) == (x > 0)) | (x == 0), bits + 1, bits - 1).view(x.dtype)
    signed = copysign(stepped, select(x == 0, y, x))
    return select((x < y) | (x > y), signed, select(x == y, y, x + y))


def _compute_spacing(x: Any) -> Array:
    x = _as_real_floating("spacing", x)
    # NumPy steps towards positive infinity in float16, and away from zero in the other dtypes.
    target = select(x < 0, x * 2, math.inf) if x.dtype.name != "float16" else math.inf
    return select(isinf(x), math.nan, _compute_nextafter(x, target) - x)


def _count_bits(x: Any) -> Array:
    return build.astype(apply(ops.bitwise_count, x), uint8)


def _compute_divmod(x1: Any, x2: Any) -> tuple[Array, Array]:
    x, y = promote_operands(x1, x2)
    return x // y, x % y


def _compute_float_power(x1: Any, x2: Any) -> Array:
    device, values, types = classify_operands((x1, x2))
    dtype = demote_unsupported_dtype(promote(*types, float64), device.fp64)
    return apply(ops.pow, *(build.astype(x, dtype) if type(x) is Array else x + 0.0 for x in values))


def _compute_frexp(x: Any) -> tuple[Array, Array]:
    x = _as_real_floating("frexp", x)
    return apply(ops.mantissa, x), build.astype(apply(ops.exponent, build.widen(x)), int32)


def _compute_ldexp(x1: Any, x2: Any) -> Array:
    device = get_common_device((x1, x2))
    x, exponent = _as_real_floating("ldexp", as_array(x1, device)), as_array(x2, device)
    if get_kind(exponent.dtype) not in "biu":
        raise TypeError(f"ldexp requires an integer x2, not dtype {exponent.dtype}")
    wide = build.widen(x)
    return build.astype(apply(ops.ldexp, wide, build.astype(exponent, wide.dtype)), x.dtype)


def _compute_modf(x: Any) -> tuple[Array, Array]:
    x = _as_real_floating("modf", x)
    return apply(ops.fraction, x), apply(ops.trunc, x)


abs = absolute = ufunc("absolute", 1, "The magnitude of each element.", ops.abs)
acos = arccos = ufunc("arccos", 1, "The angle whose cosine is `x`.", ops.acos)
acosh = arccosh = ufunc("arccosh", 1, "The inverse hyperbolic cosine.", ops.acosh)
add = ufunc("add", 2, "`x1 + x2`.", ops.add, identity=0)
asin = arcsin = ufunc("arcsin", 1, "The angle whose sine is `x`.", ops.asin)
asinh = arcsinh = ufunc("arcsinh", 1, "The inverse hyperbolic sine.", ops.asinh)
atan = arctan = ufunc("arctan", 1, "The angle whose tangent is `x`.", ops.atan)
atan2 = arctan2 = ufunc("arctan2", 2, "The angle of the point (`x2`, `x1`).", ops.atan2)
atanh = arctanh = ufunc("arctanh", 1, "The inverse hyperbolic tangent.", ops.atanh)
bitwise_and = ufunc("bitwise_and", 2, "`x1 & x2`.", ops.bitwise_and, identity=-1)
bitwise_count = ufunc(
    "bitwise_count", 1, "The number of set bits in `abs(x)`.", compute=_count_bits, cast_count=0
)
bitwise_invert = bitwise_not = invert = ufunc("invert", 1, "`~x`.", ops.bitwise_invert)
bitwise_left_shift = left_shift = ufunc("left_shift", 2, "`x1 << x2`.", ops.bitwise_left_shift)
bitwise_or = ufunc("bitwise_or", 2, "`x1 | x2`.", ops.bitwise_or, identity=0)
bitwise_right_shift = right_shift = ufunc("right_shift", 2, "`x1 >> x2`.", ops.bitwise_right_shift)
bitwise_xor = ufunc("bitwise_xor", 2, "`x1 ^ x2`.", ops.bitwise_xor, identity=0)
cbrt = ufunc("cbrt", 1, "The real cube root.", ops.cbrt)
ceil = ufunc("ceil", 1, "Round towards positive infinity.", ops.ceil)
conj = conjugate = ufunc("conjugate", 1, "The complex conjugate.", ops.conj)
copysign = ufunc("copysign", 2, "The magnitude of `x1` with the sign of `x2`.", ops.copysign)
cos = ufunc("cos", 1, "The cosine of an angle in radians.", ops.cos)
cosh = ufunc("cosh", 1, "The hyperbolic cosine.", ops.cosh)
deg2rad = radians = ufunc("deg2rad", 1, "Degrees to radians.", ops.deg2rad)
divide = true_divide = ufunc("divide", 2, "`x1 / x2`.", ops.divide)
divmod: ufunc[tuple[Array, Array]] = ufunc(
    "divmod", 2, "`x1 // x2` and `x1 % x2`.", compute=_compute_divmod, nout=2
)
equal = ufunc("equal", 2, "`x1 == x2`.", ops.equal)
exp = ufunc("exp", 1, "`e ** x`.", ops.exp)
exp2 = ufunc("exp2", 1, "`2 ** x`.", ops.exp2)
expm1 = ufunc("expm1", 1, "`exp(x) - 1`, accurate near zero.", ops.expm1)
fabs = ufunc("fabs", 1, "The magnitude of real numbers, as floats.", ops.fabs)
float_power = ufunc("float_power", 2, "`x1 ** x2` in double precision.", compute=_compute_float_power)
floor = ufunc("floor", 1, "Round towards negative infinity.", ops.floor)
floor_divide = ufunc("floor_divide", 2, "`x1 // x2`. An integer divided by zero gives 0.", ops.floor_divide)
fmax = ufunc("fmax", 2, "The larger of each pair; NaN only if both are.", ops.fmax)
fmin = ufunc("fmin", 2, "The smaller of each pair; NaN only if both are.", ops.fmin)
fmod = ufunc("fmod", 2, "The remainder of truncated division, which has the sign of `x1`.", ops.fmod)
frexp: ufunc[tuple[Array, Array]] = ufunc(
    "frexp",
    1,
    "The mantissa, of magnitude in [0.5, 1), and the exponent to base 2.",
    compute=_compute_frexp,
    nout=2,
)
gcd = ufunc("gcd", 2, "The greatest common divisor.", ops.gcd, identity=0)
greater = ufunc("greater", 2, "`x1 > x2`.", ops.greater)
greater_equal = ufunc("greater_equal", 2, "`x1 >= x2`.", ops.greater_equal)
heaviside = ufunc(
    "heaviside", 2, "0 where `x1` is negative, 1 where it is positive, and `x2` where it is 0.", ops.heaviside
)
hypot = ufunc("hypot", 2, "`sqrt(x1**2 + x2**2)`, without intermediate overflow.", ops.hypot, identity=0)
isfinite = ufunc(
    "isfinite",
    1,
    "True where `x` is neither infinite nor NaN.",
    ops.isfinite,
    compute=partial(_classify, ops.isfinite, True),
)
isinf = ufunc(
    "isinf", 1, "True where `x` is infinite.", ops.isinf, compute=partial(_classify, ops.isinf, False)
)
isnan = ufunc("isnan", 1, "True where `x` is NaN.", ops.isnan, compute=partial(_classify, ops.isnan, False))
lcm = ufunc("lcm", 2, "The least common multiple.", ops.lcm)
ldexp = ufunc("ldexp", 2, "`x1 * 2**x2`, for integer `x2`.", compute=_compute_ldexp, cast_count=1)
less = ufunc("less", 2, "`x1 < x2`.", ops.less)
less_equal = ufunc("less_equal", 2, "`x1 <= x2`.", ops.less_equal)
log = ufunc("log", 1, "The logarithm to base e.", ops.log)
log10 = ufunc("log10", 1, "The logarithm to base 10.", ops.log10)
log1p = ufunc("log1p", 1, "`log(1 + x)`, accurate near zero.", ops.log1p)
log2 = ufunc("log2", 1, "The logarithm to base 2.", ops.log2)
logaddexp = ufunc(
    "logaddexp",
    2,
    "`log(exp(x1) + exp(x2))`, without intermediate overflow.",
    ops.logaddexp,
    identity=-math.inf,
)
logaddexp2 = ufunc(
    "logaddexp2",
    2,
    "`log2(2**x1 + 2**x2)`, without intermediate overflow.",
    ops.logaddexp2,
    identity=-math.inf,
)
logical_and = ufunc("logical_and", 2, "True where both are.", ops.logical_and, identity=True)
logical_not = ufunc("logical_not", 1, "True where `x` is false.", ops.logical_not)
logical_or = ufunc("logical_or", 2, "True where either is.", ops.logical_or, identity=False)
logical_xor = ufunc("logical_xor", 2, "True where exactly one is.", ops.logical_xor, identity=False)
maximum = ufunc("maximum", 2, "The larger of each pair; NaN if either is.", ops.maximum)
minimum = ufunc("minimum", 2, "The smaller of each pair; NaN if either is.", ops.minimum)
modf: ufunc[tuple[Array, Array]] = ufunc(
    "modf",
    1,
    "The fractional and the integral part, both with the sign of `x`.",
    compute=_compute_modf,
    nout=2,
)
multiply = ufunc("multiply", 2, "`x1 * x2`.", ops.multiply, identity=1)
negative = ufunc("negative", 1, "`-x`.", ops.negative)
nextafter = ufunc(
    "nextafter", 2, "The float next to `x1` on the side of `x2`.", ops.nextafter, compute=_compute_nextafter
)
not_equal = ufunc("not_equal", 2, "`x1 != x2`.", ops.not_equal)
positive = ufunc("positive", 1, "`+x`.", ops.positive)
pow = power = ufunc("power", 2, "`x1 ** x2`.", ops.pow)
rad2deg = degrees = ufunc("rad2deg", 1, "Radians to degrees.", ops.rad2deg)
reciprocal = ufunc("reciprocal", 1, "`1 / x`.", ops.reciprocal)
remainder = mod = ufunc("remainder", 2, "`x1 % x2`, which has the sign of `x2`.", ops.remainder)
rint = ufunc("rint", 1, "Round to the nearest integer, ties to even, as floats.", ops.rint)
sign = ufunc("sign", 1, "`x / abs(x)`, and 0 at 0.", ops.sign)
signbit = ufunc("signbit", 1, "True where the sign bit is set, as it is in -0.0.", ops.signbit)
sin = ufunc("sin", 1, "The sine of an angle in radians.", ops.sin)
sinh = ufunc("sinh", 1, "The hyperbolic sine.", ops.sinh)
spacing = ufunc(
    "spacing", 1, "The step from `x` to the next float of larger magnitude.", compute=_compute_spacing
)
sqrt = ufunc("sqrt", 1, "The principal square root.", ops.sqrt)
square = ufunc("square", 1, "`x * x`.", ops.square)
subtract = ufunc("subtract", 2, "`x1 - x2`.", ops.subtract)
tan = ufunc("tan", 1, "The tangent of an angle in radians.", ops.tan)
tanh = ufunc("tanh", 1, "The hyperbolic tangent.", ops.tanh)
trunc = ufunc("trunc", 1, "Round towards zero.", ops.trunc)


def real(val: Any, *, out: Array | None = None) -> Array:
    """The real part, as a view."""
    return as_array(val).real if out is None else apply(ops.real, val, out=out)


def imag(val: Any, *, out: Array | None = None) -> Array:
    """The imaginary part, as a view. That of a real array is read-only."""
    return as_array(val).imag if out is None else apply(ops.imag, val, out=out)


def _compute_clip(x: Array, low: Any, high: Any) -> Array:
    return minimum(maximum(x, low), high)


_clip = ufunc("clip", 3, "", compute=_compute_clip)


def clip(
    a: Any,
    min: Any = None,
    max: Any = None,
    out: Array | None = None,
    *,
    a_min: Any = None,
    a_max: Any = None,
    **keywords: Any,
) -> Array:
    """`a`, raised to at least `min` and lowered to at most `max`. NaN in any of them gives NaN.

    `a_min` and `a_max` are aliases of `min` and `max`. The other keywords are those of a ufunc.
    """
    if a_min is not None or a_max is not None:
        if (min is not None and a_min is not None) or (max is not None and a_max is not None):
            raise ValueError("clip takes each bound once: as min or a_min, and as max or a_max")
        min, max = min if a_min is None else a_min, max if a_max is None else a_max
    x = as_array(a, get_common_device((a, min, max)))
    if get_kind(x.dtype) in "iu":  # a Python integer beyond the dtype's range does not bound
        limits = get_integer_range(x.dtype)
        min = None if type(min) is int and min <= limits[0] else min
        max = None if type(max) is int and max >= limits[-1] else max
    if out is not None:
        keywords["out"] = out
    if min is None:
        return positive(x, **keywords) if max is None else minimum(x, max, **keywords)
    result = maximum(x, min, **keywords) if max is None else _clip(x, min, max, **keywords)
    if type(min) is type(max) is int and min <= max and get_kind(x.dtype) in "iu" and not keywords:
        declare_bounds(result, range(min, max + 1))
    return result


def _round_integers(x: Array, unit: int) -> Array:
    """To the nearest multiple of `unit`, ties to the even multiple."""
    wide = x if x.itemsize == 8 else build.astype(x, int64)
    if unit not in get_integer_range(wide.dtype):
        return x * 0
    quotient, rest = wide // unit, wide % unit
    rounds_up = (rest > unit // 2) | ((rest == unit // 2) & (quotient & 1 == 1))
    return build.astype((quotient + rounds_up) * unit, x.dtype)


def round(a: Any, decimals: int = 0, out: Array | None = None) -> Array:
    """Round to `decimals` digits after the decimal point, ties to even."""
    if index(decimals) == 0:
        return apply(ops.round, a, out=out)
    x, digits = as_array(a), math.fabs(index(decimals))
    if get_kind(x.dtype) == "c":
        parts = (round(apply(part, x), decimals) for part in (ops.real, ops.imag))
        return apply(ops.complex, *parts, out=out)
    if get_kind(x.dtype) != "f":
        return positive(x if decimals > 0 else _round_integers(x, 10 ** int(digits)), out=out)
    scale = 10.0**digits if digits <= 308 else math.inf
    if decimals > 0:
        return apply(ops.divide, rint(x * scale), scale, out=out)
    return apply(ops.multiply, rint(x / scale), scale, out=out)


around = round
