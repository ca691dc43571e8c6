## The commonest transcendental functions as Taylor series. A CPU runtime's own are calls, which spill every
## vector register, and differ between devices, which would make random numbers differ too.
<%!
    from fractions import Fraction
    from math import factorial

    import numpy

    HALF_PI = Fraction("1.570796326794896619231321691639751442098584699687552910487472296")
    LN2 = Fraction("0.693147180559945309417232121458176568075500134360255254120680009")
    LN10 = Fraction("2.302585092994045684017991454684364207601101488628772976033327901")

    def horner(variable, coefficients):
        first, *rest = coefficients
        return f"fast_fma({horner(variable, rest)}, {variable}, (T){first!r})" if rest else f"(T){first!r}"

    def reduced(dtype, constant, terms):
        """`x - k * constant`, with the constant split into `terms` floats."""
        code = "x"
        for _ in range(terms):
            part = float(dtype.type(float(constant)))
            code, constant = f"fma(k, (T){-part!r}, {code})", constant - Fraction(part)
        return code
%>
<%
    single, real = bits == 32, numpy.dtype(f"f{bits // 8}")
    mantissa, bias = (23, 127) if single else (52, 1023)
    # Adding this rounds to an integer, and leaves that integer in the low bits.
    rounder = f"{3 << (mantissa - 1)}.0"
    # A constant is the sum of these two floats.
    head = lambda constant: f"(T){float(real.type(float(constant)))!r}"
    tail = lambda constant: f"(T){float(constant - Fraction(float(real.type(float(constant)))))!r}"
    exp_terms = [1 / factorial(n) for n in range(8 if single else 14)]
%>
// exp(x) as a value near 1, and the power of two that scales it.
T exp_parts(T x, M *power) {
    const T rounded = fma(x, (T)1.4426950408889634, (T)${rounder}), k = rounded - ${rounder};
    const T r = ${reduced(real, LN2, 2)};
    *power = as_M(as_U(rounded) - as_U((T)${rounder}));
    return ${horner("r", exp_terms)};
}

// In two factors, because the power of two alone may be out of range.
T scale_near_one(T x, M power) {
    const M first = power >> 1;
    return x * as_T(as_U(first + ${bias}) << ${mantissa}) * as_T(as_U(power - first + ${bias}) << ${mantissa});
}

T real_exp(T x) {
    M power;
    if (ALL(fabs(x) < ${"86.0" if single else "707.0"})) {
        const T near_one = exp_parts(x, &power);
        return as_T(as_U(near_one) + (as_U(power) << ${mantissa}));
    }
    const M vanishes = x < ${"-104.0" if single else "-746.0"};
    if (ALL(vanishes)) return (T)0;
    const T near_one = exp_parts(vanishes ? (T)0 : x > ${"89.0 ? (T)89.0" if single else "710.0 ? (T)710.0"} : x, &power);
    return vanishes ? (T)0 : scale_near_one(near_one, power);
}

// exp(|x|) / 2, which is finite a little beyond exp(|x|).
T halve_exp(T x) {
    M power;
    const T limit = ${"90.0" if single else "711.0"}, near_one = exp_parts(fabs(x) > limit ? limit : fabs(x), &power);
    return scale_near_one(near_one, power - 1);
}

T real_cosh(T x) {
    const T rising = halve_exp(x);
    return rising + 0.25 / rising;
}

T real_sinh(T x) {
    const T rising = halve_exp(x), s = x * x;
    const T series = fma(${horner("s", [1 / factorial(2 * n + 1) for n in range(1, 6 if single else 10)])}, s * x, x);
    return s < 1 ? series : copysign(rising - 0.25 / rising, x);
}

// exp(high + low). The error before the last rounding is so small that a representable result is exact.
T extended_exp(T high, T low) {
    const T limit = ${"104.0" if single else "746.0"};
    const M is_clipped = fabs(high) > limit;
    const T x = is_clipped ? copysign(limit, high) : high;
    const T rounded = fma(x, (T)1.4426950408889634, (T)${rounder}), k = rounded - ${rounder};
    const T r = fma(-k, ${head(LN2)}, x), r_low = is_clipped ? (T)0 : fma(-k, ${tail(LN2)}, low);
    const T linear = 1 + r, rest = r * r * ${horner("r", [*exp_terms[2:], 1 / factorial(len(exp_terms))])};
    const T near_one = linear + fma(r_low, linear + rest, ((1 - linear) + r) + rest);
    return scale_near_one(near_one, as_M(as_U(rounded) - as_U((T)${rounder})));
}

// The sine of `x` plus quadrant_offset * pi / 2, for an offset of 0 or 1.
T real_sine(T x, int quadrant_offset) {
    const T rounded = fma(x, (T)0.6366197723675814, (T)${rounder}), k = rounded - ${rounder};
    const T r = ${reduced(real, HALF_PI, 3)}, s = r * r;
    const T sine = fma(${horner("s", [(-1) ** n / factorial(2 * n + 1) for n in range(1, 5 if single else 9)])}, s * r, r);
    const T cosine = ${horner("s", [(-1) ** n / factorial(2 * n) for n in range(6 if single else 9)])};
    const U quadrant = as_U(rounded) + (U)quadrant_offset;
    T result = as_T(as_U((quadrant & (U)1) != (U)0 ? cosine : sine) ^ ((quadrant & (U)2) << ${bits - 2}));
    if (!quadrant_offset) result = x == 0 ? x : result;
    const M far = fabs(x) > ${"1e5" if single else "1e9"};
    if (ANY(far)) result = far ? (quadrant_offset ? cos(x) : sin(x)) : result;
    return result;
}

// PoCL's vector functions of angles are wrong for a tiny lane in a vector that also has a large one.
T real_tangent(T x) {
    return real_sine(x, 0) / real_sine(x, 1);
}

// m - 1, where x is m * 2 ** k and the significand m is near 1.
T reduce_log_argument(T x, T *k) {
    const U lowest = as_U((T)0.7071067811865476), shifted = as_U(x) - lowest;
    *k = convert_T(as_M(shifted) >> ${mantissa});
    return as_T((shifted & (U)${2 ** mantissa - 1}) + lowest) - 1;
}

// log(m) = 2 atanh(s) for s = (m - 1) / (m + 1).
T normal_log(T x, T extra_power) {
    T k;
    const T f = reduce_log_argument(x, &k), s = f / (f + 2), z = s * s;
    k -= extra_power;
    const T rest = z * ${horner("z", [2 / (2 * n + 1) for n in range(1, 6 if single else 11)])}, half_square = 0.5 * f * f;
    const T small = fma(s, half_square + rest, k * ${tail(LN2)}) - half_square;
    return fma(k, (T)${float(LN2)}, small + f);
}

T real_log(T x) {
    const M normal = x >= ${"FLT_MIN" if single else "DBL_MIN"};
    if (ALL(normal & (x < INFINITY))) return normal_log(x, 0);
    const T result = normal_log(normal ? x : x * ${2 ** mantissa}.0, normal ? (T)0 : (T)${mantissa});
    return x == 0 ? (T)-INFINITY : x < 0 ? (T)NAN : isfinite(x) ? result : x;
}

// log(x) as the result plus `low`, with about 12 more bits than the dtype has.
T extended_log(T x, T *low) {
    const M normal = x >= ${"FLT_MIN" if single else "DBL_MIN"};
    T k;
    const T f = reduce_log_argument(normal ? x : x * ${2 ** mantissa}.0, &k), d = f + 2, reciprocal = 1 / d;
    k -= normal ? (T)0 : (T)${mantissa};
    const T s = f * reciprocal, s_low = fma(-s, (2 - d) + f, fma(-s, d, f)) * reciprocal;
    const T z = s * s, cube = z * s, cube_low = fma(fma(s, s, -z), s, fma(z, s, -cube));
    const T cubic = cube * ${head(Fraction(2, 3))}, scale = k * ${head(LN2)};
    T rest = fma(z, ${horner("z", [2 / (2 * n + 1) for n in range(2, 7 if single else 13)])}, ${tail(Fraction(2, 3))});
    rest = fma(cube, rest, fma(cube_low, ${head(Fraction(2, 3))}, fma(cube, ${head(Fraction(2, 3))}, -cubic)));
    rest += fma(2 * s_low, fma(z, z, 1 + z), fma(k, ${tail(LN2)}, fma(k, ${head(LN2)}, -scale)));
    const T series = 2 * s + cubic, sum = scale + series;
    rest += ((2 * s - series) + cubic) + ((scale - sum) + series);
    const T high = sum + rest;
    *low = (sum - high) + rest;
    return (x > 0) & (x < INFINITY) ? high : x == 0 ? (T)-INFINITY : x < 0 ? (T)NAN : x;
}

// log(x) times a constant in two parts. It is exact at the powers of the base.
T scaled_log(T x, T factor, T factor_low) {
    T low;
    const T high = extended_log(x, &low);
    return isfinite(high) ? fma(high, factor, fma(low, factor, high * factor_low)) : high;
}

T real_log2(T x) {
    return scaled_log(x, ${head(1 / LN2)}, ${tail(1 / LN2)});
}

T real_log10(T x) {
    return scaled_log(x, ${head(1 / LN10)}, ${tail(1 / LN10)});
}

// For y other than 0.
T general_power(T x, T y) {
    T low;
    const T high = extended_log(fabs(x), &low), product = y * high;
    const T magnitude = extended_exp(product, fma(y, low, fma(y, high, -product)));
    if (ALL((x > 0) & isfinite(y))) return magnitude;
    const M is_integer = rint(y) == y, is_odd = is_integer & (rint(0.5 * y) != 0.5 * y);
    const T result = (x < 0) & isfinite(x) & !is_integer ? (T)NAN : is_odd ? copysign(magnitude, x) : magnitude;
    return (x == 1) | ((x == -1) & isinf(y)) ? (T)1 : result;
}

// floor(log2(x)) of a positive finite x, and 0 otherwise.
T get_binary_exponent(T x) {
    const M normal = x >= ${"FLT_MIN" if single else "DBL_MIN"};
    const T biased = convert_T(as_M(normal ? x : x * ${2 ** mantissa}.0) >> ${mantissa});
    return (x > 0) & (x < INFINITY) ? biased - (normal ? (T)${bias} : (T)${bias + mantissa}) : (T)0;
}

// x * 2 ** exponent for an integral exponent, in three factors that are each normal.
T scale_by_exponent(T x, T exponent) {
    _Pragma("unroll") for (int step = 0; step < 3; step++) {
        const T part = clamp(exponent, (T)${1 - bias}, (T)${bias});
        x *= as_T(as_U(part + (${rounder} + ${bias})) << ${mantissa});
        exponent -= part;
    }
    return x;
}
