"""The elementwise operations. Signed arithmetic goes through `U`, because its overflow is undefined."""

import math

from .op import HEAVY, Op


def _format_wrapping(symbol: str) -> str:
    return f"as_T((U)(as_U(x) {symbol} as_U(y)))"


def _make_analytic_op(name: str, real: str = "") -> Op:
    return Op(name, {"f": real or f"{name}(x)", "c": f"complex_{name}(x)"}, cost=HEAVY)


def _make_rounding_op(name: str) -> Op:
    return Op(name, {"biu": "x", "f": f"{name}(x)"})


def _make_ordering_op(name: str, symbol: str) -> Op:
    """True is -1 in a vector lane. Complex numbers are ordered by real part first, as in NumPy."""
    code = {
        "b": f"(x & (T)1) {symbol} (y & (T)1)",
        "iuf": f"x {symbol} y",
        "c": f"!complex_isnan(x) & !complex_isnan(y) & (x.re == y.re ? x.im {symbol} y.im : x.re {symbol} y.re)",
    }
    return Op(name, code, "bool")


def _make_extremum_op(name: str, boolean: str, symbol: str, nan_wins: bool = True) -> Op:
    """Where `wins` is NaN the result is `x`, and where `loses` is, it is `y`."""
    wins, loses = "xy" if nan_wins else "yx"
    code = {
        "b": f"x {boolean} y",
        "iu": f"x {symbol} y ? x : y",
        "f": f"(x {symbol} y) | isnan({wins}) ? x : y",
        "c": f"choose(complex_isnan({wins}) | (!complex_isnan({loses}) & "
        f"(x.re == y.re ? x.im {symbol} y.im : x.re {symbol} y.re)), x, y)",
    }
    return Op(name, code)


# Arithmetic
add = Op(
    "add", {"b": "x | y", "iu": _format_wrapping("+"), "f": "x + y", "c": "pair(x.re + y.re, x.im + y.im)"}
)
subtract = Op(
    "subtract",
    {"iu": _format_wrapping("-"), "f": "x - y", "c": "pair(x.re - y.re, x.im - y.im)"},
    others="refuse",
)
multiply = Op("multiply", {"b": "x & y", "iu": "times(x, y)", "f": "x * y", "c": "complex_times(x, y)"})
divide = Op("divide", {"f": "x / y", "c": "complex_divide(x, y)"}, others="quotient")
floor_divide = Op("floor_divide", {"iu": "integer_quotient(x, y)", "f": "real_quotient(x, y)"}, cost=HEAVY)
remainder = Op("remainder", {"iu": "integer_modulo(x, y)", "f": "real_modulo(x, y)"}, cost=HEAVY)
fmod = Op(
    "fmod",
    {
        "iu": "x - times(truncated_quotient(x, safe_divisor(y)), safe_divisor(y))",
        "f": "copysign(real_modulo(fabs(x), fabs(y)), x)",
    },
    cost=HEAVY,
)
gcd = Op("gcd", {"iu": "greatest_common_divisor(x, y)"}, others="refuse", cost=HEAVY)
lcm = Op("lcm", {"iu": "least_common_multiple(x, y)"}, others="refuse", cost=HEAVY)
pow = Op(
    "pow", {"iu": "integer_power(x, y)", "f": "real_power(x, y)", "c": "complex_power(x, y)"}, cost=HEAVY
)
negative = Op("negative", {"iu": "negated(x)", "f": "-x", "c": "pair(-x.re, -x.im)"}, others="refuse")
positive = Op("positive", {"biufc": "x"})
square = Op("square", {"iu": "times(x, x)", "f": "x * x", "c": "complex_times(x, x)"})
reciprocal = Op("reciprocal", {"f": "1 / x", "c": "complex_divide(pair(1, 0), x)"}, others="quotient")
abs = Op(
    "abs",
    {"bu": "x", "i": "x < (T)0 ? negated(x) : x", "f": "fabs(x)", "c": "real_hypot(x.re, x.im)"},
    "real",
)
fabs = Op("fabs", {"f": "fabs(x)"})
heaviside = Op("heaviside", {"f": "x == 0 ? y : x > 0 ? (T)1 : x < 0 ? (T)0 : x"})
sign = Op(
    "sign",
    {
        "iu": "x > (T)0 ? (T)1 : x < (T)0 ? (T)-1 : x",
        "f": "x > 0 ? (T)1 : x < 0 ? (T)-1 : x + 0",
        "c": "complex_sign(x)",
    },
    others="refuse",
)
maximum = _make_extremum_op("maximum", "|", ">")
minimum = _make_extremum_op("minimum", "&", "<")
fmax = _make_extremum_op("fmax", "|", ">", nan_wins=False)
fmin = _make_extremum_op("fmin", "&", "<", nan_wins=False)

# Parts of a number
real = Op("real", {"biuf": "x", "c": "x.re"}, "real")
imag = Op("imag", {"biuf": "(T)0", "c": "x.im"}, "real")
complex = Op("complex", {"f": "{x, y}"}, "complex")
conj = Op("conj", {"biuf": "x", "c": "pair(x.re, -x.im)"})
copysign = Op("copysign", {"f": "copysign(x, y)"})
nextafter = Op("nextafter", {"f": "next_after(x, y)"})
ceil = _make_rounding_op("ceil")
floor = _make_rounding_op("floor")
trunc = _make_rounding_op("trunc")
round = Op("round", {"biu": "x", "f": "rint(x)", "c": "pair(rint(x.re), rint(x.im))"})
rint = Op("rint", {"f": "rint(x)", "c": "pair(rint(x.re), rint(x.im))"})
fraction = Op("fraction", {"f": "copysign(isinf(x) ? (T)0 : x - trunc(x), x)"})
mantissa = Op("mantissa", {"f": "get_mantissa(x)"})
exponent = Op("exponent", {"f": "get_exponent(x)"})
ldexp = Op("ldexp", {"f": "scale_mantissa(get_mantissa(x), get_exponent(x) + y)"})

# Numbers of unlimited range, held in a complex dtype as a mantissa and an exponent
split_exponent = Op("split_exponent", {"f": "{get_mantissa(x), get_exponent(x)}"}, "complex")
multiply_scaled = Op("multiply_scaled", {"c": "multiply_scaled(x, y)"})
join_exponent = Op("join_exponent", {"c": "scale_mantissa(x.re, x.im)"}, "real")

# Powers, logarithms and angles
sqrt = _make_analytic_op("sqrt")
cbrt = Op("cbrt", {"f": "cbrt(x)"}, cost=HEAVY)
exp2 = Op(
    "exp2",
    {"f": "exp2(x)", "c": f"complex_exp(pair(x.re * {math.log(2)}, x.im * {math.log(2)}))"},
    cost=HEAVY,
)
exp = _make_analytic_op("exp", "real_exp(x)")
expm1 = _make_analytic_op("expm1")
log = _make_analytic_op("log", "real_log(x)")
log1p = _make_analytic_op("log1p")
log2 = _make_analytic_op("log2", "real_log2(x)")
log10 = _make_analytic_op("log10", "real_log10(x)")
sin = _make_analytic_op("sin", "real_sine(x, 0)")
cos = _make_analytic_op("cos", "real_sine(x, 1)")
tan = _make_analytic_op("tan", "real_tangent(x)")
asin = _make_analytic_op("asin")
acos = _make_analytic_op("acos")
atan = _make_analytic_op("atan")
sinh = _make_analytic_op("sinh", "real_sinh(x)")
cosh = _make_analytic_op("cosh", "real_cosh(x)")
tanh = _make_analytic_op("tanh")
asinh = _make_analytic_op("asinh")
acosh = _make_analytic_op("acosh")
atanh = _make_analytic_op("atanh")
atan2 = Op("atan2", {"f": "atan2(x, y)"}, cost=HEAVY)
hypot = Op("hypot", {"f": "real_hypot(x, y)"}, cost=HEAVY)
logaddexp = Op("logaddexp", {"f": "log_add_exp(x, y)"}, cost=HEAVY)
logaddexp2 = Op(
    "logaddexp2",
    {"f": f"x == y ? x + 1 : (x > y ? x : y) + log1p(exp2(-fabs(x - y))) * {1 / math.log(2)}"},
    cost=HEAVY,
)
deg2rad = Op("deg2rad", {"f": f"x * {math.pi / 180}"})
rad2deg = Op("rad2deg", {"f": f"x * {180 / math.pi}"})

# Tests
equal = Op("equal", {"biuf": "x == y", "c": "(x.re == y.re) & (x.im == y.im)"}, "bool")
not_equal = Op("not_equal", {"biuf": "x != y", "c": "(x.re != y.re) | (x.im != y.im)"}, "bool")
less = _make_ordering_op("less", "<")
less_equal = _make_ordering_op("less_equal", "<=")
greater = _make_ordering_op("greater", ">")
greater_equal = _make_ordering_op("greater_equal", ">=")
COMPARISONS = (equal, not_equal, less, less_equal, greater, greater_equal)
isnan = Op("isnan", {"biu": "(M)0", "f": "isnan(x)", "c": "complex_isnan(x)"}, "bool")
isinf = Op("isinf", {"biu": "(M)0", "f": "isinf(x)", "c": "isinf(x.re) | isinf(x.im)"}, "bool")
isfinite = Op(
    "isfinite", {"biu": "!(M)0", "f": "isfinite(x)", "c": "isfinite(x.re) & isfinite(x.im)"}, "bool"
)
signbit = Op("signbit", {"f": "signbit(x)"}, "bool")

# Logic and bits
logical_and = Op("logical_and", {"b": "x & y"}, others="truth")
logical_or = Op("logical_or", {"b": "x | y"}, others="truth")
logical_xor = Op("logical_xor", {"b": "x ^ y"}, others="truth")
logical_not = Op("logical_not", {"b": "!x"}, others="truth")
bitwise_and = Op("bitwise_and", {"biu": "x & y"})
bitwise_or = Op("bitwise_or", {"biu": "x | y"})
bitwise_xor = Op("bitwise_xor", {"biu": "x ^ y"})
bitwise_invert = Op("bitwise_invert", {"b": "!x", "iu": "~x"})
bitwise_count = Op("bitwise_count", {"iu": "as_T(popcount(abs(x)))"})
bitwise_left_shift = Op("bitwise_left_shift", {"iu": "shifted_left(x, y)"})
bitwise_right_shift = Op("bitwise_right_shift", {"iu": "shifted_right(x, y)"})

# Random numbers
philox = Op("philox", {"u": "philox_bits(x, y)"}, cost=HEAVY)
high_product = Op("high_product", {"u": "mul_hi(x, y)"})

# `x` is a boolean, whatever the other two are.
where = Op("where", {"biuf": "convert_M(x) ? y : z", "c": "choose(convert_M(x), y, z)"})
