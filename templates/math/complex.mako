## Special values follow Annex G of C99. The inverse functions use the formulae of Kahan's
## "Branch Cuts for Complex Elementary Functions".
<%
    single = bits == 32
    huge, tiny, epsilon = ("FLT_MAX", "FLT_MIN", "FLT_EPSILON") if single else ("DBL_MAX", "DBL_MIN", "DBL_EPSILON")
    exp_overflows = "88.0" if single else "709.0"
    half_pi, ln2 = "1.5707963267948966", "0.6931471805599453"
%>
C pair(T re, T im) {
    C z = {re, im};
    return z;
}

C choose(M condition, C a, C b) {
    return pair(condition ? a.re : b.re, condition ? a.im : b.im);
}

C swapped(C z) {
    return pair(z.im, z.re);
}

M complex_isnan(C z) {
    return isnan(z.re) | isnan(z.im);
}

M has_large_part(C z) {
    return (fabs(z.re) > 1 / ${epsilon}) | (fabs(z.im) > 1 / ${epsilon});
}

C complex_times(C a, C b) {
    return pair(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

// Smith's method, which squares nothing.
C complex_divide(C a, C b) {
    M flat = fabs(b.re) >= fabs(b.im);
    T large = flat ? b.re : b.im, small = flat ? b.im : b.re;
    T ratio = small / large, norm = large + small * ratio;
    T re = flat ? a.re + a.im * ratio : a.re * ratio + a.im;
    T im = flat ? a.im - a.re * ratio : a.im * ratio - a.re;
    M by_zero = (b.re == 0) & (b.im == 0);
    norm = by_zero ? (T)0 : norm;
    return pair((by_zero ? a.re : re) / norm, (by_zero ? a.im : im) / norm);
}

C complex_sign(C z) {
    T larger = fmax(fabs(z.re), fabs(z.im));
    T scale = larger > ${huge} / 2 ? (T)0.5 : larger < ${tiny} ? (T)(1 / ${epsilon}) : (T)1;
    T re = z.re * scale, im = z.im * scale, length = hypot(re, im);
    C unit = pair(isinf(re) ? copysign((T)1, re) : re / length, isinf(im) ? copysign((T)1, im) : im / length);
    unit = choose(complex_isnan(z) | (isinf(re) & isinf(im)), pair((T)NAN, (T)NAN), unit);
    return choose(length == 0, pair(0, 0), unit);
}

C complex_sqrt(C z) {
    T x = fabs(z.re), y = fabs(z.im), larger = fmax(x, y);
    T scale = larger > ${huge} / 4 ? (T)0.5 : larger < ${tiny} * 4 ? (T)(1 / ${epsilon}) : (T)1;
    T a = x * scale * scale, b = y * scale * scale;
    T large = sqrt((a + hypot(a, b)) * 0.5) / scale;
    T small = large == 0 ? (T)0 : y / (2 * large);
    C root = choose(z.re >= 0, pair(large, small), pair(small, large));
    root = choose(isinf(y), pair(y, y), root);
    return pair(root.re, copysign(root.im, z.im));
}

C complex_exp(C z) {
    M halved = z.re > ${exp_overflows};
    T e = exp(halved ? z.re * 0.5 : z.re), rest = halved ? e : (T)1;
    C w = pair(e * real_sine(z.im, 1) * rest, z.im == 0 ? z.im : e * real_sine(z.im, 0) * rest);
    return choose(isinf(z.re) & !isfinite(z.im), choose(z.re < 0, pair(0, 0), pair(z.re, (T)NAN)), w);
}

C complex_expm1(C z) {
    C w = complex_exp(z);
    T s = real_sine(z.im * 0.5, 0);
    return pair(fabs(z.re) < 1 ? expm1(z.re) * real_sine(z.im, 1) - 2 * s * s + 0 : w.re - 1, w.im);
}

T log_of_length(C z) {
    T x = fabs(z.re), y = fabs(z.im), large = x > y ? x : y, small = x > y ? y : x;
    T scale = large > ${huge} / 2 ? (T)0.5 : large < ${tiny} ? (T)(1 / ${epsilon}) : (T)1;
    T shift = large > ${huge} / 2 ? (T)${ln2} : large < ${tiny} ? (T)(-${23 if single else 52} * ${ln2}) : (T)0;
    T near_one = 0.5 * log1p(fma(small, small, (large - 1) * (large + 1)));
    return (large > 0.5) & (large < 2) ? near_one : log(hypot(x * scale, y * scale)) + shift;
}

C complex_log(C z) {
    return pair(log_of_length(z), atan2(z.im, z.re));
}

C complex_log2(C z) {
    C w = complex_log(z);
    return pair(w.re * 1.4426950408889634, w.im * 1.4426950408889634);
}

C complex_log10(C z) {
    C w = complex_log(z);
    return pair(w.re * 0.4342944819032518, w.im * 0.4342944819032518);
}

C complex_log1p(C z) {
    C w = complex_log(pair(1 + z.re, z.im));
    M small = (fabs(z.re) < 0.5) & (fabs(z.im) < 0.5);
    return pair(small ? 0.5 * log1p(z.re * (2 + z.re) + z.im * z.im) : w.re, w.im);
}

// Small whole exponents multiply, as in NumPy, so that 1j ** 2 is exactly -1.
C complex_power(C z, C p) {
    if (ALL((p.re == 2) & (p.im == 0))) return choose((z.re == 0) & (z.im == 0), pair(0, 0), complex_times(z, z));
    M whole = (p.im == 0) & (p.re == rint(p.re)) & (fabs(p.re) < 100);
    C result = pair(1, 0), base = z;
    M started = 0;
    for (M left = convert_M(whole ? fabs(p.re) : (T)0); ANY(left != 0); left >>= 1) {
        M odd = (left & 1) != 0;
        result = choose(odd, choose(started, complex_times(result, base), base), result);
        started |= odd;
        base = complex_times(base, base);
    }
    if (ANY(p.re < 0)) result = choose(p.re < 0, complex_divide(pair(1, 0), result), result);
    if (!ALL(whole)) result = choose(whole, result, complex_exp(complex_times(p, complex_log(z))));
    M of_zero = (z.re == 0) & (z.im == 0) & ((p.re != 0) | (p.im != 0));
    return choose(of_zero, choose(p.re > 0, pair(0, 0), pair((T)NAN, (T)NAN)), result);
}

// (sinh(x) * a, cosh(x) * b), which may be finite where sinh(x) is not.
C hyperbolic_products(T x, T a, T b) {
    T e = exp(fabs(x) * 0.5);
    C far = pair(copysign(e, x) * 0.5 * a * e, e * 0.5 * b * e);
    return choose(fabs(x) > ${exp_overflows}, far, pair(real_sinh(x) * a, real_cosh(x) * b));
}

C complex_sinh(C z) {
    C w = hyperbolic_products(z.re, real_sine(z.im, 1), real_sine(z.im, 0));
    return pair(!isfinite(z.im) & ((z.re == 0) | isinf(z.re)) ? z.re : w.re, z.im == 0 ? z.im : w.im);
}

C complex_cosh(C z) {
    C w = swapped(hyperbolic_products(z.re, real_sine(z.im, 0), real_sine(z.im, 1)));
    w.im = z.im == 0 ? copysign((T)0, z.re) * z.im : (z.re == 0) & !isfinite(z.im) ? z.re : w.im;
    return pair(isinf(z.re) & !isfinite(z.im) ? (T)INFINITY : w.re, w.im);
}

C complex_tanh(C z) {
    T t = real_tangent(z.im), secant2 = 1 + t * t, s = sinh(z.re), norm = 1 + secant2 * s * s;
    C w = pair(secant2 * sqrt(1 + s * s) * s / norm, t / norm);
    C far = pair(isnan(t) ? t : copysign((T)1, z.re), 4 * t / secant2 * exp(-2 * fabs(z.re)));
    w = choose(fabs(z.re) > ${"11.0" if single else "22.0"}, far, w);
    w = choose(isinf(z.re), pair(copysign((T)1, z.re), copysign((T)0, z.im)), w);
    return pair(z.re == 0 ? z.re : w.re, z.im == 0 ? z.im : w.im);
}

C complex_sin(C z) {
    return swapped(complex_sinh(swapped(z)));
}

C complex_cos(C z) {
    return complex_cosh(pair(-z.im, z.re));
}

C complex_tan(C z) {
    return swapped(complex_tanh(swapped(z)));
}

C complex_asin(C z) {
    C a = complex_sqrt(pair(1 - z.re, -z.im)), b = complex_sqrt(pair(1 + z.re, z.im));
    M vast = has_large_part(z);
    T re = atan2(z.re, vast ? fabs(z.im) : a.re * b.re - a.im * b.im);
    T im = vast ? log_of_length(z) + ${ln2} : asinh(a.re * b.im - a.im * b.re);
    return pair(z.re == 0 ? z.re : re, copysign(im, z.im));
}

C complex_acos(C z) {
    C a = complex_sqrt(pair(1 - z.re, -z.im)), b = complex_sqrt(pair(1 + z.re, z.im));
    M vast = has_large_part(z);
    T re = vast ? atan2(fabs(z.im), z.re) : 2 * atan2(a.re, b.re);
    T im = vast ? log_of_length(z) + ${ln2} : asinh(b.re * a.im - b.im * a.re);
    return pair(z.re == 0 ? (T)${half_pi} : re, -copysign(im, z.im));
}

C complex_asinh(C z) {
    return swapped(complex_asin(swapped(z)));
}

C complex_acosh(C z) {
    C w = complex_acos(z);
    return pair(fabs(w.im), copysign(w.re, z.im));
}

C complex_atanh(C z) {
    T x = fabs(z.re), y = fabs(z.im), length = hypot(x * 0.5, y * 0.5);
    T re = 0.25 * log1p(4 * x / ((1 - x) * (1 - x) + y * y));
    re = (x == 1) & (y < ${epsilon}) ? 0.5 * (${ln2} - log(y)) : re;
    T im = 0.5 * atan2(2 * y, (1 - x) * (1 + x) - y * y);
    im = (x == 1) & (y > 0) & (y < ${epsilon}) ? (T)(${half_pi} / 2) : im;
    C far = pair(isinf(length) ? (T)0 : x * 0.25 / length / length, isnan(y) | (isnan(x) & !isinf(y)) ? (T)NAN : (T)${half_pi});
    C w = choose(has_large_part(z), far, pair(re, im));
    return pair(copysign(x == 0 ? x : w.re, z.re), copysign(w.im, z.im));
}

C complex_atan(C z) {
    return swapped(complex_atanh(swapped(z)));
}
