## The regularised incomplete gamma and beta functions, and their inverses.
##
## A tail probability is returned as a ratio and a `log_scale`, so that the inverses can use its logarithm where it
## underflows. Masks select each lane's method, and a converged lane stops changing, so no lane depends on another.
<%
    epsilon = 2.0 ** (-24 if bits == 32 else -53)
    max_terms, max_newton_steps, order = 300, 40, 8 if bits == 32 else 16
    newton_tolerance = 2e-4 if bits == 32 else 1e-8
%>
// The sum over n >= 1 of (1 - b)_n x ** n / (n! (a + n)). For the gamma function, x is 0 and b * x its argument.
T sum_small_shape_series(M active, T a, T x, T bx) {
    T term = 1, sum = 0;
    PLAIN_LOOP for (int n = 1; n < ${max_terms} && ANY(active); n++) {
        term *= x - bx * (1 / (S)n);
        sum = active ? sum + term / (a + (S)n) : sum;
        active &= fabs(term) > ${epsilon} * (S)n * fabs(sum);
    }
    return sum;
}

// One step of Steed's algorithm for the continued fraction `value`. Returns the lanes that have not converged.
M advance_fraction(M active, T numerator, T denominator, T *quotient, T *change, T *value) {
    const T product = numerator * *quotient;
    *quotient = 1 / (denominator + product);
    *change *= -product * *quotient;
    *value = active ? *value + *change : *value;
    return active & (fabs(*change) > ${epsilon / 4} * fabs(*value));
}

// Temme's uniform expansion of a tail near the mean, divided by exp(-deviance). `a` is the smaller shape, and
// p = a / (a + b), which is 0 for the gamma function. The variable w(eta) obeys w w' = eta (1 + c w - p w^2).
// `h`, `square` and `d` are the Taylor coefficients of w / eta, its square and its reciprocal.
T expand_tail_uniformly(T a, T p, T deviance, M upper) {
    T h[${order + 1}], square[${order + 1}], d[${order + 3}];
    const T c = (1 - 2 * p) / sqrt(1 - p), root = sqrt(deviance), eta = (upper ? root : -root) * sqrt(2 / a);
    h[0] = square[0] = d[0] = 1;
    PLAIN_LOOP for (int n = 1; n <= ${order}; n++) {
        square[n] = (c * h[n - 1] - (n > 1 ? p * square[n - 2] : (T)0)) * (2 / (S)(n + 2));
        T cross = 0, reciprocal = 0;
        PLAIN_LOOP for (int i = 1; i < n; i++) cross += h[i] * h[n - i], reciprocal += h[i] * d[n - i];
        h[n] = 0.5 * (square[n] - cross);
        d[n] = -reciprocal - h[n];
    }
    d[${order + 1}] = d[${order + 2}] = 0;
    T sum = 0;
    PLAIN_LOOP for (int n = ${order}; n > 0; n--) {  // repeated integration by parts
        d[n] += (S)(n + 1) * d[n + 2] / a;
        sum = fma(sum, eta, d[n]);
    }
    return 0.5 * scaled_erfc(root) + (upper ? sum : -sum) * 0.3989422804014327 / ((1 + d[2] / a) * sqrt(a));
}

// Replaces a tail with the opposite one in the lanes of `mask`.
T complement_tail(M mask, T ratio, T *log_scale) {
    const T complement = 1 - ratio * real_exp(*log_scale);
    *log_scale = mask ? (T)0 : *log_scale;
    return mask ? complement : ratio;
}

// The lower tail exp(log_scale) * (1 + excess), or where `upper` its complement, which may be tiny.
T finish_small_shape_tail(M upper, T excess, T *log_scale) {
    const T change = expm1(*log_scale);
    *log_scale = upper ? (T)0 : *log_scale;
    return upper ? -change - (1 + change) * excess : 1 + excess;
}

// For positive finite a and x. `log_density` is that of log(x).
T compute_gamma_tail(M active, T a, T x, M upper, T *log_scale, T *log_density) {
    const M small = active & (a < 1) & (x < 1.25), uniform = active & (a >= 50) & (fabs(x - a) < 0.25 * a);
    const M above = x >= fmax(a, (T)1.25), regular = active & !small & !uniform;
    *log_scale = log_poisson_term(a, x, a - x);
    *log_density = *log_scale + real_log(a);
    T term = 1, ratio = 1;
    M unconverged = regular & !above;
    PLAIN_LOOP for (int n = 1; n < ${max_terms} && ANY(unconverged); n++) {
        term *= x / (a + (S)n);
        ratio = unconverged ? ratio + term : ratio;
        unconverged &= term > ${epsilon / 4} * ratio;
    }
    T quotient = 1 / (x - a + 1), change = quotient, fraction = quotient;
    unconverged = regular & above;
    PLAIN_LOOP for (int n = 1; n < ${max_terms} && ANY(unconverged); n++) {
        unconverged = advance_fraction(unconverged, (S)n * (a - (S)n), x - a + (S)(2 * n + 1), &quotient, &change, &fraction);
    }
    ratio = above ? a * fraction : ratio;
    if (ANY(uniform)) {
        const T deviance = poisson_deviance(a, x, a - x);
        ratio = uniform ? expand_tail_uniformly(a, 0, deviance, above) : ratio;
        *log_scale = uniform ? -deviance : *log_scale;
    }
    ratio = complement_tail(above ^ upper, ratio, log_scale);
    if (ANY(small)) {
        T exponent = a * real_log(x) - log_factorial(small ? a : (T)0);
        const T tail = finish_small_shape_tail(upper, a * sum_small_shape_series(small, a, 0, x), &exponent);
        ratio = small ? tail : ratio;
        *log_scale = small ? exponent : *log_scale;
    }
    return ratio;
}

T gamma_tail(T a, T x, int upper) {
    const M ordinary = (a > 0) & (x > 0) & isfinite(a) & isfinite(x);
    T log_scale, log_density;
    const T ratio = compute_gamma_tail(ordinary, a, x, upper ? !(M)0 : (M)0, &log_scale, &log_density);
    const T limit = !((a >= 0) & (x >= 0)) | (a == x) ? (T)NAN : x > a ? (T)!upper : (T)upper;
    return ordinary ? fmin(ratio * real_exp(log_scale), (T)1) : limit;
}

// The Newton step towards log(tail) = log_p, in the variable whose density is given. That density is log-concave,
// so from a start in the tail the iteration converges monotonically. Returns the lanes that need another step.
M get_newton_step(M active, T ratio, T log_scale, T log_density, T log_p, T *step) {
    const T log_ratio = real_log(ratio), residual = log_p - log_ratio - log_scale;
    *step = residual * real_exp(log_ratio + log_scale - log_density);
    active &= !isnan(*step);
    *step = active ? *step : (T)0;
    return active & (fabs(residual) > ${newton_tolerance}) & (fabs(*step) > ${2 * epsilon});
}

T gamma_quantile(T a, T probability, int is_upper) {
    const M upper = is_upper ? probability <= 0.5 : probability > 0.5;
    const T p = fmin(probability, 1 - probability), log_p = real_log(p), deviation = sqrt(-2 * log_p) * sqrt(a);
    const M ordinary = (a > 0) & isfinite(a) & (p > 0);
    // Chernoff's bounds, and the bound x ** a / gamma(a + 1) on the lower tail.
    T x = upper ? a + deviation - log_p : fmax(a - deviation, real_exp((log_p + log_gamma(fmin(a, (T)1e4) + 1)) / a));
    M active = ordinary;
    PLAIN_LOOP for (int iteration = 0; iteration < ${max_newton_steps}; iteration++) {
        active &= (x > 0) & isfinite(x);
        if (!ANY(active)) break;
        T log_scale, log_density, step;
        const T ratio = compute_gamma_tail(active, a, x, upper, &log_scale, &log_density);
        active = get_newton_step(active, ratio, log_scale, log_density, log_p, &step);
        x *= real_exp(upper ? -step : step);
    }
    return ordinary ? x : (a >= 0) & (p == 0) ? (upper ? (T)INFINITY : (T)0) : (T)NAN;
}

// For positive finite a, b, x and y = 1 - x, of which the smaller is accurate. `log_density` is that of log(x / y).
T compute_beta_tail(M active, T a, T b, T x, T y, M upper, T *log_scale, T *log_density) {
    const T total = a + b, low = fmin(a, b), distance = x < y ? fma(-total, x, a) : fma(total, y, -b);
    // The symmetry I(a, b, x) = 1 - I(b, a, y) makes the lower tail the one that converges quickly.
    const M swap = distance < (low >= 1 ? (T)0 : x - y);
    const T shapes[3] = {swap ? b : a, swap ? a : b, total}, lambda = swap ? -distance : distance;
    const T means[3] = {total * (swap ? y : x), total * (swap ? x : y), total}, differences[3] = {lambda, -lambda, (T)0};
    a = shapes[0], b = shapes[1], x = swap ? y : x, upper ^= swap;
    const M small = active & (a < 1), uniform = active & (low >= 50) & (lambda < 0.25 * low);
    *log_scale = 0;
    PLAIN_LOOP for (int i = 2; i >= 0; i--) *log_scale += (S)(i == 2 ? -1 : 1) * log_poisson_term(shapes[i], means[i], differences[i]);
    const T weight = low * (fmax(a, b) / total);
    *log_density = *log_scale + real_log(weight);
    // DiDonato and Morris (1992), equation 40.
    T quotient = (a + 1) / a / (lambda + 1), change = quotient, fraction = quotient;
    M unconverged = active & !small & !uniform;
    PLAIN_LOOP for (int n = 1; n < ${max_terms} && ANY(unconverged); n++) {
        const T m = (S)n, r = 1 / (a + (2 * m - 1)), w = m * ((b - m) * x * r);
        const T denominator = m + w + (a + m) / (a + (2 * m + 1)) * (lambda + 1 + m * (2 - x));
        const T numerator = (a + (m - 1)) * r * ((total + (m - 1)) * x) * w;
        unconverged = advance_fraction(unconverged, numerator, denominator, &quotient, &change, &fraction);
    }
    T ratio = weight * fraction;
    if (ANY(uniform)) {
        T deviance = 0;
        PLAIN_LOOP for (int i = 0; i < 2; i++) deviance += poisson_deviance(shapes[i], means[i], differences[i]);
        ratio = uniform ? expand_tail_uniformly(low, low / total, deviance, b < a) : ratio;
        *log_scale = uniform ? -deviance : *log_scale;
    }
    ratio = complement_tail(upper, ratio, log_scale);
    if (ANY(small)) {
        T exponent = a * real_log(x) + log_rising_factorial(b, a) - log_factorial(small ? a : (T)0);
        const T tail = finish_small_shape_tail(upper, a * sum_small_shape_series(small, a, x, b * x), &exponent);
        ratio = small ? tail : ratio;
        *log_scale = small ? exponent : *log_scale;
    }
    return ratio;
}

// A shape of 0 or infinity puts all of the mass at one end.
T beta_tail(T a, T b, T x, T y, int upper) {
    const M ordinary = (a > 0) & (b > 0) & isfinite(a + b) & (x > 0) & (y > 0);
    T log_scale, log_density;
    const T ratio = compute_beta_tail(ordinary, a, b, x, y, upper ? !(M)0 : (M)0, &log_scale, &log_density);
    const M valid = (a >= 0) & (b >= 0) & (x >= 0) & (y >= 0) & !((a == b) & ((a == 0) | isinf(a)));
    const M is_past_mass = (y == 0) | ((x > 0) & (a < b));
    return ordinary ? fmin(ratio * real_exp(log_scale), (T)1) : !valid ? (T)NAN : is_past_mass ? (T)!upper : (T)upper;
}

// odds / (1 + odds)
T get_probability_from_odds(T odds) {
    return odds == INFINITY ? (T)1 : odds / (1 + odds);
}

// The probability that x / (1 - x) is below `odds`, or above it, for a beta variable x.
T beta_prime_tail(T a, T b, T odds, int upper) {
    return beta_tail(a, b, get_probability_from_odds(odds), 1 / (1 + odds), upper);
}

// The odds at which the lower `beta_prime_tail` is `probability`.
T beta_prime_quantile(T first_shape, T second_shape, T probability) {
    const M swap = probability > 0.5;
    const T a = swap ? second_shape : first_shape, b = swap ? first_shape : second_shape;
    const T p = fmin(probability, 1 - probability), log_p = real_log(p), bound = 0.6931471805599453 - log_p;
    const M valid = (a > 0) & (b > 0) & isfinite(a + b) & (p >= 0);
    // Chernoff's bounds for the two gamma variables whose ratio is the odds, and the bound odds ** a / (a beta(a, b)).
    const T deviation = sqrt(2 * bound), chernoff = (a - deviation * sqrt(a)) / (b + deviation * sqrt(b) + bound);
    T odds = fmax(chernoff, real_exp((log_p + real_log(a) + log_positive_beta(a, b)) / a));
    M active = valid;
    PLAIN_LOOP for (int iteration = 0; iteration < ${max_newton_steps}; iteration++) {
        active &= (odds > 0) & isfinite(odds);
        if (!ANY(active)) break;
        T log_scale, log_density, step;
        const T ratio = compute_beta_tail(active, a, b, get_probability_from_odds(odds), 1 / (1 + odds), (M)0, &log_scale, &log_density);
        active = get_newton_step(active, ratio, log_scale, log_density, log_p, &step);
        odds *= real_exp(step);
    }
    return !valid ? (T)NAN : swap ? 1 / odds : odds;
}

// Beyond this many degrees of freedom, Student's distribution equals the normal one to rounding.
T limit_degrees(T df) {
    return df > 1e22 ? (T)1e22 : df;
}

// Beyond `limit`, before the odds t * t / df can overflow, the tail is a power law to rounding.
T student_probability(T degrees, T t) {
    const T df = limit_degrees(degrees), limit = 1e15 * sqrt(df), magnitude = fabs(t) > limit ? limit : fabs(t);
    T tail = 0.5 * beta_prime_tail(0.5, 0.5 * df, magnitude / df * magnitude, 1);
    if (ANY(fabs(t) > limit)) tail *= fabs(t) > limit ? real_exp(df * (real_log(limit) - real_log(fabs(t)))) : (T)1;
    return !(df > 0) ? (T)NAN : t > 0 ? 1 - tail : tail;
}

T student_quantile(T degrees, T p) {
    const T df = limit_degrees(degrees);
    return copysign(sqrt(df) / sqrt(beta_prime_quantile(0.5 * df, 0.5, 2 * fmin(p, 1 - p))), p - 0.5);
}

T fisher_tail(T numerator_df, T denominator_df, T x, int upper) {
    const T tail = beta_prime_tail(0.5 * numerator_df, 0.5 * denominator_df, numerator_df / denominator_df * x, upper);
    return (numerator_df > 0) & (denominator_df > 0) & isfinite(numerator_df + denominator_df) & (x >= 0) ? tail : (T)NAN;
}
