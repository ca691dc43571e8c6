## The arithmetic of a scan. A `State` is a partial result in `dtype`, at most twice the size of one value.
## A compensated sum also holds its rounding error. A scaled product holds its exponent apart, since the
## product of an inner range may overflow though no prefix does.
<%!
    from arrayapi_cl._core.dtypes import get_kind
    from arrayapi_cl._ops import elementwise as ops
%>

<%def name="accumulator(dtype, kind)">\
<%
    vector, is_complex = codegen.type(dtype), get_kind(dtype) == "c"
    is_float_sum = reduction.is_compensated(dtype)
    constant = lambda value: codegen.constant(value, dtype)
    # Adding -0 changes nothing, whereas adding 0 loses the sign of -0.
    negative_zero = complex(-0.0, -0.0) if is_complex else -0.0
    identity = constant(negative_zero if is_float_sum else reduction.identity(dtype))
    combine = lambda p, q: codegen.apply(reduction.op, dtype, p, q)
    subtract = lambda p, q: codegen.apply(ops.subtract, dtype, p, q)
%>\
% if kind == "compensated":
typedef struct { ${vector} value, excess; } State;  // stands for value - excess

INLINE State get_identity(void) { return (State){${identity}, ${constant(0)}}; }
INLINE State make_state(${vector} x) { return (State){x, ${constant(negative_zero)}}; }

INLINE State combine(State s, State t) {
    const ${vector} sum = ${combine("s.value", "t.value")}, added = ${subtract("sum", "s.value")};
    const ${vector} excess = ${combine(subtract("added", "t.value"), subtract(subtract("sum", "added"), "s.value"))};
    return (State){sum, ${combine("excess", combine("s.excess", "t.excess"))}};
}

INLINE ${vector} finalize(State s) { return ${subtract("s.value", codegen.call("finite_or_zero", dtype, "s.excess"))}; }

// Keeps `excess` below an ulp of `value`, which a long serial sum needs.
INLINE State normalize(State s) {
    const ${vector} value = finalize(s);
    return (State){value, ${combine(subtract("value", "s.value"), "s.excess")}};
}
% elif kind == "scaled":
typedef struct { ${vector} value; int exponent; } State;  // stands for value * 2^exponent

INLINE State get_identity(void) { return (State){${identity}, 0}; }

INLINE ${vector} scale(${vector} x, int exponent) {
    return ${codegen.call("pair", dtype, "ldexp(x.re, exponent)", "ldexp(x.im, exponent)") if is_complex else "ldexp(x, exponent)"};
}

INLINE State make_state(${vector} x) {
    int exponent;
% if is_complex:
    frexp(fmax(fabs(x.re), fabs(x.im)), &exponent);
    return (State){scale(x, -exponent), exponent};
% else:
    const ${vector} mantissa = frexp(x, &exponent);
    return (State){mantissa, exponent};
% endif
}

INLINE State combine(State s, State t) {
% if is_complex:
    if (s.value.re == 1) return t;  // only the identity is not normalized, and 1 * inf would have a NaN part
% endif
    State product = make_state(${combine("s.value", "t.value")});
    product.exponent = clamp(product.exponent + s.exponent + t.exponent, -(1 << 29), 1 << 29);
    return product;
}

INLINE ${vector} finalize(State s) { return scale(s.value, clamp(s.exponent, -2200, 2200)); }
% else:
typedef ${vector} State;

INLINE State get_identity(void) { return ${identity}; }
INLINE State combine(State s, State t) { return ${combine("s", "t")}; }
#define make_state(x) (x)
#define finalize(s) (s)
#define normalize(s) (s)
% endif
</%def>
