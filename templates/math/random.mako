## Rejection samplers. Each lane's `seed`, a value from the Philox stream, starts a private SplitMix64 sequence.
## All lanes consume it in step and keep their first accepted value, so no lane depends on its neighbours.
<%
    width = lanes if lanes > 1 else ""
    mantissa = 23 if bits == 32 else 52
    # The lowest acceptance rate is 0.23, so fewer than one lane in 1e14 exhausts these.
    attempts = 128
%>
L make_sampler_state(T seed) {
    return convert_L(as_M(seed));
}

// A uniform value in (0, 1).
T next_uniform(L *state) {
    ulong${width} word = as_ulong${width}(*state) + 0x9E3779B97F4A7C15UL;
    *state = as_L(word);
    word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9UL;
    word = (word ^ (word >> 27)) * 0x94D049BB133111EBUL;
    return as_T(convert_U((word ^ (word >> 31)) >> ${64 - mantissa}) | as_U((T)1)) - ${1 - 2.0 ** -(mantissa + 1)};
}

// Marsaglia and Tsang (2000). Below shape 1, a value of shape + 1 is scaled by uniform ** (1 / shape).
T sample_gamma(T shape, T seed) {
    L state = make_sampler_state(seed);
    const T boost = next_uniform(&state);
    const T d = (shape < 1 ? shape + 1 : shape) - ${1 / 3}, c = 1 / sqrt(9 * d);
    M done = !((shape > 0) & (shape < INFINITY));
    T result = shape;
    PLAIN_LOOP for (int attempt = 0; attempt < ${attempts} && !ALL(done); attempt++) {
        const T radius = sqrt(-2 * normal_log(next_uniform(&state), 0));
        const T normal = radius * real_sine(6.283185307179586 * next_uniform(&state), 1);
        const T root = fma(c, normal, (T)1), candidate = root > 0 ? d * root * root * root : d;
        const T threshold = 0.5 * normal * normal - poisson_deviance(d, candidate, d - candidate);
        const M accepted = !done & (root > 0) & (normal_log(next_uniform(&state), 0) < threshold);
        result = accepted ? candidate : result;
        done |= accepted;
    }
    if (ANY(shape < 1)) result = shape < 1 ? result * real_exp(normal_log(boost, 0) / fabs(shape)) : result;
    return result;
}

// Inversion by sequential search, where P(0) = `probability` and P(k + 1) / P(k) = (rate - k * decay) / (k + 1).
T search_count(M active, T probability, T rate, T decay, T seed) {
    L state = make_sampler_state(seed);
    T remaining = next_uniform(&state), count = 0;
    PLAIN_LOOP for (int k = 0; k < 64 && ANY(active); k++) {
        remaining -= probability;
        probability *= (rate - (S)k * decay) * (1 / (S)(k + 1));
        active &= (remaining > 0) & (probability > ${2.0 ** -(mantissa + 4)});
        count = active ? count + 1 : count;
    }
    return count;
}

// Stadlober's (1990) ratio of uniforms, for a count k in [0, limit] of the first cell of a contingency table with
// 1, 2 or 4 cells. Its probability is proportional to the product of the cells' Poisson probabilities at their
// `means`. Cells 0 and 3 hold offset + k, and cells 1 and 2 hold offset - k.
T sample_first_cell(M active, int cell_count, const T *means, const T *offsets, T variance, T mode, T limit, T seed) {
    L state = make_sampler_state(seed);
    const T width = fma((T)1.7155277699214135, sqrt(variance + 0.5), (T)0.8989161620588988);
    T result = mode, log_peak = 0;
    // The first iteration evaluates the mode.
    PLAIN_LOOP for (int attempt = 0; attempt <= ${attempts} && ANY(active); attempt++) {
        const T u = next_uniform(&state), v = next_uniform(&state);
        const T candidate = floor(means[0] + (0.5 + width * (v - 0.5) / u));
        const M in_range = active & (candidate >= 0) & (candidate <= limit);
        const T k = attempt ? (in_range ? candidate : mode) : mode;
        T log_weight = 0;
        PLAIN_LOOP for (int cell = 0; cell < cell_count; cell++) {
            const T count = offsets[cell] + (cell == 1 || cell == 2 ? -k : k);
            log_weight += log_poisson_term(count, means[cell], count - means[cell]);
        }
        if (!attempt) {
            log_peak = log_weight;
            continue;
        }
        const M accepted = in_range & (2 * normal_log(u, 0) <= log_weight - log_peak);
        result = accepted ? k : result;
        active &= !accepted;
    }
    return result;
}

T sample_poisson(T mean, T seed) {
    const M small = mean < 16;
    const T offset = 0, searched = search_count(small, real_exp(small ? -mean : (T)0), mean, 0, seed);
    return small ? searched : sample_first_cell(!small & isfinite(mean), 1, &mean, &offset, mean, floor(mean), INFINITY, seed);
}

// For p <= 0.5.
T sample_binomial(T n, T p, T seed) {
    const T q = 1 - p, means[2] = {n * p, n * q}, offsets[2] = {(T)0, n};
    const M small = means[0] < 16;
    const T searched = search_count(small, real_exp(small ? n * log1p(-p) : (T)0), means[0] / q, p / q, seed);
    const T sampled = sample_first_cell(means[0] >= 16, 2, means, offsets, means[0] * q, floor(means[0] + p), n, seed);
    return fmin(small ? searched : sampled, n);
}

// For good <= bad, and a sample of at most half the total.
T sample_hypergeometric(T good, T bad, T sample, T seed) {
    const T total = good + bad, drawn = sample / total, rest = (total - sample) / total;
    const T means[4] = {good * drawn, good * rest, bad * drawn, bad * rest}, offsets[4] = {(T)0, good, sample, bad - sample};
    const T variance = means[0] * means[3] / (total - 1), mode = floor((sample + 1) * (good + 1) / (total + 2));
    return sample_first_cell((good > 0) & (sample > 0), 4, means, offsets, variance, mode, fmin(good, sample), seed);
}

// tan(angle / 2) of a von Mises angle. Best and Fisher's (1979) wrapped Cauchy envelope, without its cancellations.
T sample_von_mises_tangent(T kappa, T seed) {
    L state = make_sampler_state(seed);
    const T offset = 0.5 + 0.5 / (hypot((T)1, 2 * kappa) + 2 * kappa), scale = sqrt(offset / (offset + 2 * kappa));
    M done = !(scale > 0);
    T result = scale;
    PLAIN_LOOP for (int attempt = 0; attempt < ${attempts} && !ALL(done); attempt++) {
        const T t = scale * real_tangent(3.141592653589793 * (next_uniform(&state) - 0.5));
        const T c = offset + 2 * kappa * (t * t / (1 + t * t));
        const M accepted = !done & (next_uniform(&state) < c * real_exp(1 - c));
        result = accepted ? t : result;
        done |= accepted;
    }
    return result;
}

// Devroye (1986), with the Pareto envelope truncated at 2 ** 63.
T sample_zipf(T a, T seed) {
    L state = make_sampler_state(seed);
    const T power = a - 1, span = expm1(-43.668272375276554 * power), bound = -expm1(-0.6931471805599453 * power);
    M done = !((power > 0) & (power < INFINITY));
    T result = 1;
    PLAIN_LOOP for (int attempt = 0; attempt < ${attempts} && !ALL(done); attempt++) {
        const T k = floor(real_exp(-log1p(span * next_uniform(&state)) / power));
        const M accepted = !done & (next_uniform(&state) * k * -expm1(-power * log1p(1 / k)) <= bound);
        result = accepted ? k : result;
        done |= accepted;
    }
    return result;
}
