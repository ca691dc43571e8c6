## A float as a mantissa, of magnitude from 0.5 up to 1, and a power of two.
<% fraction_bits, bias, smallest = (23, 127, "FLT_MIN") if bits == 32 else (52, 1023, "DBL_MIN") %>
// Zero, infinity and NaN are their own mantissa.
T get_mantissa(T x) {
    const T normal = fabs(x) < ${smallest} ? x * ${2 ** fraction_bits}.0 : x;
    const U exponent_mask = as_U((T)INFINITY);
    return isfinite(x) & (x != 0) ? as_T((as_U(normal) & ~exponent_mask) | as_U((T)0.5)) : x;
}

T get_exponent(T x) {
    const M is_subnormal = fabs(x) < ${smallest};
    const T biased = convert_T(as_M(fabs(is_subnormal ? x * ${2 ** fraction_bits}.0 : x)) >> ${fraction_bits});
    return isfinite(x) & (x != 0) ? biased - (is_subnormal ? (T)${bias - 1 + fraction_bits} : (T)${bias - 1}) : (T)0;
}

// `exponent` is an integer. Only the second multiplication rounds.
T scale_mantissa(T mantissa, T exponent) {
    const M power = convert_M(clamp(exponent, (T)${-bias - fraction_bits - 3}, (T)${bias + 3})), first = power >> 1;
    return mantissa * as_T(as_U(first + ${bias}) << ${fraction_bits}) * as_T(as_U(power - first + ${bias}) << ${fraction_bits});
}

// The product of two numbers whose `re` is a mantissa and whose `im` is an exponent.
C multiply_scaled(C x, C y) {
    const T product = x.re * y.re, exponent = x.im + y.im;
    const M is_small = fabs(product) < 0.5;
    return pair(is_small ? product + product : product, is_small ? exponent - 1 : exponent);
}
