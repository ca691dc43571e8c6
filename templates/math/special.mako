<%!
    from math import factorial, prod

    # Wichura (1988), algorithm AS 241: numerator and denominator for the centre, the tail and the far tail.
    QUANTILE = [
        [3.3871328727963665, 133.14166789178438, 1971.5909503065513, 13731.69376550946, 45921.95393154987,
         67265.7709270087, 33430.57558358813, 2509.0809287301227],
        [1.0, 42.31333070160091, 687.1870074920579, 5394.196021424751, 21213.794301586597, 39307.89580009271,
         28729.085735721943, 5226.495278852854],
        [1.4234371107496835, 4.630337846156546, 5.769497221460691, 3.6478483247632045, 1.2704582524523684,
         0.2417807251774506, 0.022723844989269184, 0.0007745450142783414],
        [1.0, 2.053191626637759, 1.6763848301838038, 0.6897673349851, 0.14810397642748008, 0.015198666563616457,
         0.0005475938084995345, 1.0507500716444169e-09],
        [6.657904643501103, 5.463784911164114, 1.7848265399172913, 0.29656057182850487, 0.026532189526576124,
         0.0012426609473880784, 2.7115555687434876e-05, 2.0103343992922881e-07],
        [1.0, 0.599832206555888, 0.1369298809227358, 0.014875361290850615, 0.0007868691311456133,
         1.8463183175100548e-05, 1.421511758316446e-07, 2.0442631033899397e-15],
    ]
%>
<%namespace file="series.mako" name="series"/>
<%
    horner, single = series.module.horner, bits == 32
    erfcx_switch, bessel_switch = (9, 9) if single else (25, 20)

    def rational(variable, part):
        return f"({horner(variable, QUANTILE[2 * part])} / {horner(variable, QUANTILE[2 * part + 1])})"

    def bessel_series(order):
        return horner("s", [1 / (factorial(k) * factorial(k + order)) for k in range(17 if single else 36)])

    def bessel_expansion(order):
        ratios = [((2 * k - 1) ** 2 - 4 * order**2) / (8 * bessel_switch * k) for k in range(1, 12 if single else 26)]
        return horner("r", [float(prod(ratios[:k])) for k in range(len(ratios) + 1)])
%>
T logistic(T x) {
    const T small = real_exp(-fabs(x));
    return (x < 0 ? small : (T)1) / (1 + small);
}

// Near p = 0.5 the logarithm is small, and the rounding error of the quotient would dominate it.
T log_odds(T p) {
    return (p > 0.3) & (p < 0.7) ? log1p((2 * p - 1) / (1 - p)) : real_log(p / (1 - p));
}

// The tail of erfc magnifies the rounding error of its argument, so a first-order term compensates it.
T normal_probability(T x) {
    const T z = x * -0.7071067811865476, tail = erfc(z);
    const T error = fma(x, (T)-0.7071067811865476, -z) - x * ${"1.2101617104478973e-08" if bits == 32 else "-4.833646656726457e-17"};
    return 0.5 * ((z > 1) & (z < 30) ? fma(-2 * z * error, tail, tail) : tail);
}

T relative_entropy(T x, T y) {
    const T ratio = x / y;
    T logarithm = (ratio > 0.5) & (ratio < 2) ? log1p((x - y) / y) : real_log(ratio);
    const M extreme = !isnormal(ratio);
    if (ANY(extreme)) logarithm = extreme ? real_log(x) - real_log(y) : logarithm;
    const T edge = isnan(x) | isnan(y) ? (T)NAN : (x == 0) & (y >= 0) ? (T)0 : (T)INFINITY;
    return (x > 0) & (y > 0) ? x * logarithm : edge;
}

// exp(x * x) * erfc(x). The rounding error of the square is restored.
T scaled_erfc(T x) {
    const T square = x * x, r = 1 / square, growth = real_exp(square);
    const T expansion = 0.5641895835477563 / x * ${horner("r", [prod(0.5 - j for j in range(1, k + 1)) * 1.0 for k in range(8)])};
    return x >= ${erfcx_switch} ? expansion : isinf(growth) ? growth : growth * (1 + fma(x, x, -square)) * erfc(x);
}

T log_normal_probability(T x) {
    T result = log1p(-normal_probability(-x));
    if (ANY(x < -1)) result = x < -1 ? real_log(0.5 * scaled_erfc(x * -0.7071067811865476)) - 0.5 * x * x : result;
    return result;
}

// The normal quantile of 0.5 + `offset`, given also the smaller tail probability, 0.5 - abs(offset).
T normal_quantile(T offset, T tail) {
    const T s = 0.180625 - offset * offset, central = offset * ${rational("s", 0)};
    if (ALL(fabs(offset) <= 0.425)) return central;
    const T r = sqrt(-real_log(tail)), near = r - 1.6, far = r - 5;
    const T magnitude = r <= 5 ? ${rational("near", 1)} : r < INFINITY ? ${rational("far", 2)} : r;
    return fabs(offset) <= 0.425 ? central : copysign(magnitude, offset);
}

// The modified Bessel function of the first kind of order 0 or 1, times exp(-abs(x)) if `scaled`.
T modified_bessel(T x, int order, int scaled) {
    const T magnitude = fabs(x), s = 0.25 * x * x, r = ${bessel_switch} / magnitude;
    const M small = magnitude < ${bessel_switch};
    const T series = order ? 0.5 * magnitude * ${bessel_series(1)} : ${bessel_series(0)};
    const T expansion = (order ? ${bessel_expansion(1)} : ${bessel_expansion(0)}) * 0.3989422804014327 / sqrt(magnitude);
    // The exponential is applied in halves, because it overflows before the result does.
    const T factor = real_exp(scaled ? -magnitude : 0.5 * magnitude);
    const T result = scaled ? (small ? series * factor : expansion) : small ? series : expansion * factor * factor;
    return order ? copysign(result, x) : result;
}

// (exp(lambda * logarithm) - 1) / lambda, without an intermediate overflow.
T box_cox(T logarithm, T lambda) {
    const T exponent = lambda * logarithm;
    T result = expm1(exponent) / lambda;
    if (ANY(exponent > 80)) {
        const T root = real_exp(0.5 * exponent);
        result = exponent > 80 ? root / lambda * root : result;
    }
    return (lambda == 0) | (fabs(exponent) < 1e-19) ? logarithm : result;
}

// The logarithm that `box_cox` maps to x.
T inverse_box_cox(T x, T lambda) {
    const T product = lambda * x;
    T logarithm = log1p(product);
    if (ANY(product == INFINITY)) logarithm = product == INFINITY ? real_log(fabs(x)) + real_log(fabs(lambda)) : logarithm;
    return (lambda == 0) | (fabs(product) < 1e-19) ? x : logarithm / lambda;
}

T huber_loss(T delta, T residual) {
    const T magnitude = fabs(residual);
    return delta < 0 ? (T)INFINITY : magnitude <= delta ? 0.5 * residual * residual : delta * (magnitude - 0.5 * delta);
}

T pseudo_huber_loss(T delta, T residual) {
    const T loss = residual * (residual / (1 + hypot((T)1, residual / delta)));
    return delta < 0 ? (T)INFINITY : (delta == 0) | (residual == 0) ? (T)0 : isinf(residual) ? delta * INFINITY : loss;
}

T kullback_leibler_term(T x, T y) {
    const T edge = isnan(x) | isnan(y) ? (T)NAN : (x == 0) & (y >= 0) ? y : (T)INFINITY;
    return (x > 0) & (y > 0) ? poisson_deviance(x, y, x - y) : edge;
}
