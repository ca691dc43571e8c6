<% signed = kind == "i" %>
T negated(T x) {
    return as_T((U)((U)0 - as_U(x)));
}

T times(T x, T y) {
% if lanes == 1 and bits < 32:
    return (T)((uint)x * (uint)y);
% else:
    return as_T(as_U(x) * as_U(y));
% endif
}

// Division by 0, and of the lowest value by -1, can trap; those lanes divide by 1.
T safe_divisor(T y) {
    return (y == (T)0)${" | (y == (T)-1)" if signed else ""} ? (T)1 : y;
}

// Processors have no vector instruction for integer division, but floats do it exactly while they can.
T truncated_quotient(T x, T y) {
% if lanes > 1 and bits <= 16:
    return convert_T(convert_F(x) / convert_F(y));
% else:
% if lanes > 1 and fp64:
    if (${"1" if bits == 32 else "ALL((abs(x) | abs(y)) < (U)(1L << 52))"}) {
        return convert_T(convert_double${lanes}(x) / convert_double${lanes}(y));
    }
% endif
    return x / y;
% endif
}

T integer_quotient(T x, T y) {
    T divisor = safe_divisor(y), quotient = truncated_quotient(x, divisor);
% if signed:
    quotient = (times(quotient, divisor) != x) & ((x ^ y) < (T)0) ? quotient - (T)1 : quotient;
    quotient = y == (T)-1 ? negated(x) : quotient;
% endif
    return y == (T)0 ? (T)0 : quotient;
}

T integer_modulo(T x, T y) {
    T divisor = safe_divisor(y), rest = x - times(truncated_quotient(x, divisor), divisor);
% if signed:
    rest = (rest != (T)0) & ((rest ^ y) < (T)0) ? rest + y : rest;
% endif
    return rest;
}

// A negative exponent gives the true power, truncated.
T integer_power(T x, T y) {
    T result = (T)1, base = x;
    for (U left = as_U(y); ANY(left != (U)0); left >>= 1) {
        result = (left & (U)1) != (U)0 ? times(result, base) : result;
        base = times(base, base);
    }
% if signed:
    result = (y < (T)0) & (x != (T)1) & (x != (T)-1) ? (T)0 : result;
% endif
    return result;
}

T shifted_left(T x, T y) {
    return as_U(y) < (U)${bits} ? as_T((U)(as_U(x) << as_U(y))) : (T)0;
}

T shifted_right(T x, T y) {
    return as_U(y) < (U)${bits} ? (T)(x >> y) : ${f"(T)(x >> {bits - 1})" if signed else "(T)0"};
}

// Philox2x32-10 (Salmon et al., 2011) of a 64-bit counter. The high halves of the words are ignored.
T philox_bits(T counter, T key) {
    const T low = (T)0xffffffffUL;
    T first = counter, second = counter >> 32;
    _Pragma("unroll") for (int round = 0; round < 10; round++, key += (T)0x9E3779B9UL) {
        const T wide = (first & low) * (T)0xD256D193UL;
        first = (wide >> 32) ^ key ^ second;
        second = wide;
    }
    return (first & low) | (second << 32);
}

T greatest_common_divisor(T x, T y) {
    U first = abs(x), second = abs(y);
    while (ANY(second != (U)0)) {
        const U rest = first % (second != (U)0 ? second : (U)1);
        first = second != (U)0 ? second : first;
        second = rest;
    }
    return as_T(first);
}

T least_common_multiple(T x, T y) {
    const U divisor = as_U(greatest_common_divisor(x, y));
    return times(as_T((U)(abs(x) / (divisor != (U)0 ? divisor : (U)1))), as_T(abs(y)));
}
