## The gamma function and its relatives. A CPU runtime's own is computed lane by lane, so it serves only for
## arguments that are negative or extreme.
<%!
    from fractions import Fraction
    from math import fsum, log, pi

    from numpy import euler_gamma, float32

    def zeta_less_one(k, n=200):
        """The sum of i ** -k from i = 2, with the Euler-Maclaurin estimate from n on."""
        tail = [n / (k - 1), 1 / 2, k / (12 * n), -k * (k + 1) * (k + 2) / (720 * n**3)]
        return fsum([i**-k for i in range(2, n)] + [term * n**-k for term in tail])

    TAYLOR = [1 - euler_gamma] + [(-1) ** k * zeta_less_one(k) / k for k in range(2, 28)]
    STIRLING = [1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360, 1 / 156]
    DIGAMMA_ROOT = Fraction("1.461632144968362341262659542325721328468196204006446351295988")
%>
<%namespace file="series.mako" name="series"/>
<%
    horner = series.module.horner
    stirling = STIRLING[: 3 if bits == 32 else None]
    root = float(float32(DIGAMMA_ROOT) if bits == 32 else DIGAMMA_ROOT)
%>
## Defines `slope` as (f(s1) - f(s0)) / (s1 - s0) without cancellation, and `value` as f(s0), for a polynomial f.
<%def name="divided_difference(coefficients)">\
    T slope = 0, value = (T)${coefficients[-1]};
% for coefficient in coefficients[-2::-1]:
    slope = fma(slope, s1, value), value = fma(value, s0, (T)${coefficient});
% endfor
</%def>
// Returns log(gamma(2 + t)) for t = x - rint(x), and the `factor` by which gamma(x) is larger; below 1.5, smaller.
T log_gamma_near_two(T x, T *factor) {
    const T nearest = rint(x), t = x - nearest;
    *factor = nearest == 0 ? fma(x, x, x) : nearest == 1 ? x : (T)1;
    for (T k = nearest - 1; ANY(k >= 2); k -= 1) *factor *= k >= 2 ? k + t : (T)1;
    return t * ${horner("t", TAYLOR[: 12 if bits == 32 else None])};
}

T real_gamma(T x) {
    const M ordinary = (x >= FLT_MIN) & (x < 34);
    T factor;
    const T near_one = real_exp(log_gamma_near_two(ordinary ? x : (T)2, &factor));
    const T result = x < 1.5 ? near_one / factor : near_one * factor;
    if (ALL(ordinary)) return result;
    return ordinary ? result : tgamma(x);
}

T log_gamma(T x) {
    const M small = (x >= FLT_MIN) & (x < 12), large = (x >= 12) & (x < 1e30);
    T factor;
    const T rest = log_gamma_near_two(small ? x : (T)2, &factor), logarithm = real_log(large ? x : factor);
    const T r = 1 / (large ? x : (T)1), s = r * r;
    const T stirling = fma(x - 0.5, logarithm - 1, fma(r, ${horner("s", STIRLING[:6])}, (T)${log(2 * pi) / 2 - 0.5}));
    const T result = large ? stirling : x < 1.5 ? rest - logarithm : rest + logarithm;
    if (ALL(small | large)) return result;
    return small | large ? result : isinf(x) ? x : lgamma(x);
}

// log(gamma(x)) less Stirling's approximation, for x >= 12.
T stirling_error(T x) {
    const T r = 1 / x, s = r * r;
    return r * ${horner("s", stirling)};
}

// k log(k / mean) - (k - mean) for k > 0 and difference = k - mean. A series avoids the cancellation (Loader, 2000).
T poisson_deviance(T k, T mean, T difference) {
    const T v = 0.5 * difference / (0.5 * k + 0.5 * mean), s = v * v, ratio = k / mean;
    const T series = difference * v + k * (2 * v * s) * ${horner("s", [1 / (2 * j + 3) for j in range(6 if bits == 32 else 13)])};
    if (ALL(s < 0.0625)) return series;
    T logarithm = real_log(ratio);
    const M extreme = !((ratio > 1e-37) & (ratio < 1e37));
    if (ANY(extreme)) logarithm = extreme ? real_log(k) - real_log(mean) : logarithm;
    return s < 0.0625 ? series : k * logarithm - difference;
}

// log(gamma(1 + x)) for x in [0, 12], with a small relative error also near 0.
T log_factorial(T x) {
    T factor;
    const T rest = log_gamma_near_two(x <= 0.5 ? (T)2 : x, &factor), t = x <= 0.5 ? x : (T)0;
    const T near_zero = t * ${horner("t", TAYLOR[: 12 if bits == 32 else None])};
    // From 0.5 to 1.5, `factor` is x, which cancels against gamma(1 + x) = x gamma(x).
    return x <= 0.5 ? near_zero - log1p(t) : rest + real_log(x < 1.5 ? (T)1 : x * factor);
}

// log(mean ** k * exp(-mean) / gamma(k + 1)) for k >= 0 and difference = k - mean.
T log_poisson_term(T k, T mean, T difference) {
    const M large = k >= 12;
    T result = 0;
    if (ANY(large)) result = -poisson_deviance(k, mean, difference) - stirling_error(k) - 0.5 * real_log(k) - ${log(2 * pi) / 2};
    if (ALL(large)) return result;
    return large ? result : (k == 0 ? (T)0 : k * real_log(mean)) - mean - log_factorial(k < 12 ? k : (T)0);
}

// log(gamma(x + step) / gamma(x)) for x > 0 and 0 <= step <= max(x, 12), also for a tiny step.
T log_rising_factorial(T x, T step) {
    const T first = x < 12 ? step / x : (T)0;
    T excess = 0;
    x = x < 12 ? x + 1 : x;
    PLAIN_LOOP for (int shift = 0; shift < 11 && ANY(x < 12); shift++) {
        excess = x < 12 ? fma(step / x, 1 + excess, excess) : excess;
        x = x < 12 ? x + 1 : x;
    }
    const T r0 = 1 / x, r1 = 1 / (x + step), s0 = r0 * r0, s1 = r1 * r1;
${divided_difference(stirling)}\
    const T correction = -step * r0 * r1 * fma(slope * r1, r0 + r1, value);
    // log1p(t) / t, so that the product with x survives an underflow of t.
    const T t = step * r0, damping = t < 1e-30 ? (T)1 : log1p(t) / t;
    return step * ((1 - 0.5 * r0) * damping - 1 + real_log(x + step)) + correction - log1p(excess) - log1p(first);
}

M is_gamma_pole(T x) {
    return (x <= 0) & (x == floor(x));
}

M is_odd_integer(T x) {
    return floor(0.5 * x) != 0.5 * x;
}

T gamma_sign(T x) {
    const T negative = x == floor(x) ? (T)NAN : is_odd_integer(floor(x)) ? (T)-1 : (T)1;
    return x >= 0 ? copysign((T)1, x) : x < 0 ? negative : x;
}

// For positive a and b.
T log_positive_beta(T a, T b) {
    const T low = fmin(a, b), high = fmax(a, b);
    return high == INFINITY ? -high : log_gamma(low) - log_rising_factorial(high, low);
}

// log(abs(beta(a, b))). Euler's reflection gives beta = factor * beta(p, q), or factor / beta(p, q), for p, q > 0.
T log_beta(T a, T b, T *sign) {
    const T low = a < b ? a : b, high = a < b ? b : a, sum = a + b;
    const M positive = low > 0, divides = !positive & ((high <= 0) | (sum > 0));
    const T p = positive ? low : divides ? 1 - low : 1 - sum, q = !divides ? high : high <= 0 ? 1 - high : sum;
    const T logarithm = log_positive_beta(p, q);
    *sign = 1;
    if (ALL(positive)) return isnan(sum) ? sum : logarithm;
    const T low_phase = low - 2 * rint(0.5 * low), high_phase = high - 2 * rint(0.5 * high), pi = (T)${pi};
    const T sine = sinpi(low_phase + high_phase);
    const T numerator = !divides ? sine : high > 0 ? pi / high : pi / (1 - sum) * (sine / sinpi(high_phase));
    // A pole of gamma(low) cancels against one of gamma(a + b) if `high` is a positive integer. The value there
    // depends on the direction of the limit, and SciPy takes this one only for a `low` that fits in 32 bits.
    const M is_pole = is_gamma_pole(low) | is_gamma_pole(high);
    const M cancels = is_pole & !divides & (high == floor(high)) & (low >= -2147483648.0);
    const T factor = positive ? (T)1 : cancels ? (is_odd_integer(high) ? (T)-1 : (T)1) : numerator / sinpi(low_phase);
    *sign = copysign((T)1, factor);
    const T result = real_log(fabs(factor)) + (divides ? -logarithm : logarithm);
    return isnan(sum) ? sum : is_pole & !cancels ? (T)INFINITY : result;
}

T log_beta_magnitude(T a, T b) {
    T sign;
    return log_beta(a, b, &sign);
}

T beta_function(T a, T b) {
    T sign;
    const T logarithm = log_beta(a, b, &sign);
    return logarithm == INFINITY ? logarithm : sign * real_exp(logarithm);
}

// A short product where k is a small integer, so that the result is exact while the dtype can hold it.
T binomial_coefficient(T n, T k) {
    const T count = (n == floor(n)) & (n > 0) & (k > 0.5 * n) ? n - k : k;
    const M is_short = (k == floor(k)) & (count >= 0) & (count < 32);
    T result = 1;
    PLAIN_LOOP for (int i = 1; i < 32 && ANY(is_short & (count >= (S)i)); i++) {
        const T factor = n - (S)(i - 1), product = result * factor;
        result = count < (S)i ? result : isinf(product) ? result / (S)i * factor : product / (S)i;
    }
    if (!ALL(is_short)) {
        T sign;
        const T logarithm = log_beta(1 + n - k, 1 + k, &sign) + real_log(fabs(n + 1));
        result = is_short ? result : (n < -1 ? -sign : sign) * real_exp(-logarithm);
    }
    return is_gamma_pole(n + 1) | isnan(n) ? (T)NAN : is_gamma_pole(k + 1) ? (T)0 : result;
}

// digamma(x) - digamma(root), in which every term has the factor x - root, so the root is accurate too.
T real_digamma(T argument) {
    const T x = argument < 0 ? 1 - argument : argument;
    const T distance = x - ${root} - ${float(DIGAMMA_ROOT - Fraction(root))};
    const T r0 = (T)${1 / (root + 10)}, r1 = 1 / (x + 10), s0 = r0 * r0, s1 = r1 * r1;
${divided_difference([0.0] + [(2 * n + 1) * term for n, term in enumerate(stirling)])}\
    T result = log1p(distance * r0) + distance * r1 * r0 * fma(slope, r0 + r1, (T)0.5);
% for k in range(9, -1, -1):
    result = fma(distance / (x + ${k}), (T)${1 / (root + k)}, result);
% endfor
    if (ANY(argument < 0)) {
        const T fraction = argument - rint(argument), pi = (T)${pi};
        result = argument < 0 ? (fraction == 0 ? (T)NAN : result - pi / real_tangent(pi * fraction)) : result;
    }
    return argument == INFINITY ? argument : argument == 0 ? -1 / argument : result;
}
