<% exact_integers = "4194304.0" if bits == 32 else "2251799813685248.0" %>
// These four replace the built-in functions, which PoCL computes lane by lane.
M isnan(T x) {
    return x != x;
}

M isinf(T x) {
    return fabs(x) == INFINITY;
}

M isfinite(T x) {
    return fabs(x) < INFINITY;
}

M signbit(T x) {
    return as_M(x) < 0;
}

L low_64_bits(T x) {
    T top = (T)9223372036854775808.0;
    L low = convert_L(x >= top ? x - top : x);
    return convert_L(x >= top) ? low ^ LONG_MIN : low;
}

// For callers that need speed, not a single rounding. Without CL_FP_FMA, `fma` is a slow software routine.
T fast_fma(T x, T y, T z) {
% if bits == 32:
#ifdef EMULATED_FMA
    return x * y + z;
#endif
% endif
    return fma(x, y, z);
}

// The floor of the quotient is the nearest integer or the one below; the sign of the remainder selects it.
T real_quotient(T x, T y) {
    T quotient = rint(x / y), rest = fma(-quotient, y, x);
% if bits == 32:
    // OpenCL allows float32 division an error of 2.5 ulp, which exceeds 1/2 from 2^21 on.
    const M is_inexact = (fabs(quotient) >= 2097152.0) & isfinite(rest);
    if (ANY(is_inexact)) {
        quotient = is_inexact ? quotient + rint(rest / y) : quotient;
        rest = fma(-quotient, y, x);
    }
% endif
    return isfinite(rest) & (rest != 0) & ((rest < 0) != (y < 0)) & (fabs(quotient) <= 4 * ${exact_integers})
        ? quotient - 1 : quotient;
}

// The exact remainder of positive finite values. PoCL's fmod is wrong for subnormal ones, and takes seconds.
T long_remainder(T x, T y) {
    while (ANY(x >= y)) {
        const T size = x >= y ? x : y, step = ldexp(y, max(ilogb(size) - ilogb(y) - ${19 if bits == 32 else 48}, 0));
        const T rest = fma(-rint(size / step), step, size);
        x = x >= y ? (rest < 0 ? rest + step : rest) : x;
    }
    return x;
}

T real_modulo(T x, T y) {
    T quotient = real_quotient(x, y), rest = fma(-quotient, y, x);
    M needs_slow_path = !(fabs(quotient) < ${exact_integers}) | isinf(y);
    if (ANY(needs_slow_path)) {
        const M needed = needs_slow_path & isfinite(x) & (y != 0) & (fabs(x) >= fabs(y));
        const T size = long_remainder(needed ? fabs(x) : (T)0, needed ? fabs(y) : (T)1);
        const T slow = needed ? copysign(size, x) : fabs(x) < fabs(y) ? x : (T)NAN;
        rest = needs_slow_path ? ((slow != 0) & ((slow < 0) != (y < 0)) ? slow + y : slow) : rest;
    }
    return rest == 0 ? copysign((T)0, y) : rest;
}

// The common exponents need no logarithm.
T real_power(T x, T y) {
    T square = x * x;
    if (ALL(y == 2)) return square;
    T result = y == 2 ? square : y == 3 ? square * x : y == 4 ? square * square : y == 1 ? x : (T)1;
    M done = (y == 0) | (y == 1) | (y == 2) | (y == 3) | (y == 4);
    if (ALL(done)) return result;
    M root = (y == 0.5) & (x >= 0);
    result = root ? sqrt(fabs(x)) : y == -1 ? 1 / x : result;
    done |= root | (y == -1);
    if (ALL(done)) return result;
    return done ? result : general_power(x, y);
}

T next_after(T x, T y) {
    const T neighbour = as_T(as_M(x) + ((x < y) == (x > 0) ? (M)1 : (M)-1));
    return isnan(x) | isnan(y) ? x + y : x == y ? y : x == 0 ? copysign(as_T((M)1), y) : neighbour;
}

T log_add_exp(T x, T y) {
    T larger = x > y ? x : y;
    return x == y ? x + 0.6931471805599453 : larger + log1p(real_exp(-fabs(x - y)));
}

// Only squares near the ends of the range need scaled arguments.
T real_hypot(T x, T y) {
    const T square = fma(x, x, y * y), length = sqrt(square);
    const M is_safe = ((square > ${"1e-28" if bits == 32 else "1e-280"}) & (square < INFINITY)) | ((x == 0) & (y == 0));
    if (ALL(is_safe)) return length;
<% up, down = (2.0**90, 2.0**-70) if bits == 32 else (2.0**600, 2.0**-600) %>\
    const T scale = square < 1 ? (T)${up} : (T)${down}, inverse = square < 1 ? (T)${1 / up} : (T)${1 / down};
    const T scaled_length = sqrt(fma(x * scale, x * scale, (y * scale) * (y * scale))) * inverse;
    return is_safe ? length : isinf(x) | isinf(y) ? (T)INFINITY : scaled_length;
}
