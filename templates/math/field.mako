## Arithmetic that reads the same for real and complex values, for the kernels of linear algebra.
<% is_complex = kind == "c" %>
V from_real(T x) {
    return ${"pair(x, 0)" if is_complex else "x"};
}

T real_part(V x) {
    return ${"x.re" if is_complex else "x"};
}

V conjugate(V x) {
    return ${"pair(x.re, -x.im)" if is_complex else "x"};
}

V plus(V x, V y) {
    return ${"pair(x.re + y.re, x.im + y.im)" if is_complex else "x + y"};
}

V minus(V x, V y) {
    return ${"pair(x.re - y.re, x.im - y.im)" if is_complex else "x - y"};
}

V negate_value(V x) {
    return ${"pair(-x.re, -x.im)" if is_complex else "-x"};
}

V scaled(V x, T factor) {
    return ${"pair(x.re * factor, x.im * factor)" if is_complex else "x * factor"};
}

V divide_by_real(V x, T divisor) {
    return ${"pair(x.re / divisor, x.im / divisor)" if is_complex else "x / divisor"};
}

V product(V x, V y) {
    return ${"pair(fast_fma(x.re, y.re, -x.im * y.im), fast_fma(x.re, y.im, x.im * y.re))" if is_complex else "x * y"};
}

V quotient(V x, V y) {
    return ${"complex_divide(x, y)" if is_complex else "x / y"};
}

V multiply_add(V x, V y, V z) {
% if is_complex:
    return pair(fast_fma(x.re, y.re, fast_fma(-x.im, y.im, z.re)), fast_fma(x.re, y.im, fast_fma(x.im, y.re, z.im)));
% else:
    return ${"fast_fma(x, y, z)" if kind == "f" else "as_T((U)(as_U(times(x, y)) + as_U(z)))"};
% endif
}

// Within a factor of two of the magnitude.
T estimate_magnitude(V x) {
    return ${"fmax(fabs(x.re), fabs(x.im)) + (x.re * 0 + x.im * 0)" if is_complex else "fabs(x)"};
}

V select_value(M first, V x, V y) {
    return ${"choose(first, x, y)" if is_complex else "first ? x : y"};
}

// The sum of all lanes, in every lane.
T sum_real_lanes(T x) {
% for swizzle in ("89abcdef01234567", "45670123cdef89ab", "23016745ab89efcd", "1032547698badcfe") if lanes > 1 else ():
    x += x.s${swizzle};
% endfor
    return x;
}

V sum_lanes(V x) {
    return ${"pair(sum_real_lanes(x.re), sum_real_lanes(x.im))" if is_complex else "sum_real_lanes(x)"};
}

// A compensation term is discarded once the sum has overflowed.
V finite_or_zero(V x) {
% if is_complex:
    return pair(isfinite(x.re) ? x.re : (T)0, isfinite(x.im) ? x.im : (T)0);
% else:
    return isfinite(x) ? x : (T)0;
% endif
}

// The inverse of `splat`, for kernels with one lane.
E to_element(V x) {
    return ${"(E)(x.re, x.im)" if is_complex else "x"};
}

// For kernels with one lane. Compilers split the load of a `float2` whose components are used separately.
V load_element(__global const E *p) {
% if is_complex and bits == 32:
    const ulong word = *(__global const ulong *)p;
    return pair(as_float((uint)word), as_float((uint)(word >> 32)));
% else:
    return splat(*p);
% endif
}

// The multiple of the pivot row that eliminates `entry`. Below a zero pivot every entry is zero or NaN.
V get_multiplier(V entry, V pivot) {
    return select_value(estimate_magnitude(pivot) == 0, entry, negate_value(quotient(entry, pivot)));
}

// Orders pivot candidates by magnitude, rounded up, and then by lowest index. `index` is below `index_mask`.
uint get_pivot_key(V x, uint index, uint index_mask) {
    const T magnitude = estimate_magnitude(x);
    const uint high_bits = ${"as_uint(magnitude)" if bits == 32 else "(uint)(as_ulong(magnitude) >> 32) | (magnitude != 0)"};
    return (((high_bits & 0x7fffffff) + index_mask) & ~index_mask) | (index_mask - index);
}

// `magnitude` rounded down to a power of two that is normal and has a normal reciprocal.
T get_scale_unit(T magnitude) {
<% smallest = "FLT_MIN" if bits == 32 else "DBL_MIN" %>\
    return as_T(as_U(fmin(fmax(magnitude, ${smallest}), 1 / ${smallest})) & as_U((T)INFINITY));
}

T invert_scale_unit(T unit) {
    return as_T(2 * as_U((T)1) - as_U(unit));
}

// One frequency of a real transform, from two of the half-length complex transform; and the reverse.
V untangle_frequency(V x, V mirror, V weight) {
    return multiply_add(weight, minus(x, conjugate(mirror)), conjugate(mirror));
}
