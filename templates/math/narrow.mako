## Between the bits of a small dtype and the dtype that it is computed in.
<%!
    import ml_dtypes
    import numpy
%>
% if kind in "iu" and bits >= 32:
// As below, for an integer: its 24 leading bits, of which the last also stands for those that follow.
F round_to_odd(T x) {
    const U dropped = ~(U)0 >> clz((U)(abs(x) | (U)1)) >> 24, code = as_U(x);
    return convert_F(as_T((code | ((code & dropped) + dropped)) & ~dropped));
}
% elif kind == "i":
<% spare = 8 - ml_dtypes.iinfo(dtype).bits %>
M widen(T x) {
    return as_M((T)(x << ${spare})) >> ${spare};
}

T narrow(M x) {
    return as_T(x) & (T)${255 >> spare};
}
% elif bits < 32:
<%
    info = ml_dtypes.finfo(dtype)
    code_of = lambda value: int(numpy.array(value, dtype).view(f"u{bits // 8}"))
    dropped, rebias, sign = 23 - info.nmant, (126 + int(info.minexp)) << 23, 1 << (bits - 1)
    beyond = code_of(info.max) + 1  # infinity, or NaN if the dtype has none
    # Adding this rounds a subnormal value, and leaves its code in the low bits.
    rounder = float(info.smallest_subnormal) * 2 ** 23
%>
F widen(T x) {
    const I code = convert_I(x) & ${sign - 1}, moved = code << ${dropped};
% if rebias:
    const I subnormal = as_I(convert_F(code) * ${float(info.smallest_subnormal)});
    const I magnitude = code >= ${beyond} ? moved | 0x7f800000 : code < ${1 << info.nmant} ? subnormal : moved + ${rebias};
% else:
    const I magnitude = moved;
% endif
    return as_F(magnitude | (convert_I(x) & ${sign}) << ${32 - bits});
}

T narrow(F x) {
    const F size = fabs(x);
    const I moved = min(as_I(size), (I)0x7f800000) - ${rebias};
    I code = min((moved + ${(1 << dropped - 1) - 1} + (moved >> ${dropped} & 1)) >> ${dropped}, (I)${beyond});
% if rebias:
    code = size < ${float(info.smallest_normal)} ? as_I(size + ${rounder}) - as_int(${rounder}) : code;
% endif
    return convert_T((x != x ? (I)${code_of(numpy.nan)} : code) | (as_I(x) >> ${32 - bits} & ${sign}));
}
% else:
// A float whose last bit says whether anything was lost, so that rounding it again is like rounding once.
F round_to_odd(T x) {
    const F nearest = convert_F(x);
    const T back = convert_T(nearest);
    const I towards_zero = as_I(nearest) - (convert_I(fabs(back) > fabs(x)) & 1);
    return as_F(towards_zero | (convert_I((back < x) | (back > x)) & 1));
}
% endif
