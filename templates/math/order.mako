<%!
    import ml_dtypes
    import numpy
%>
<% nan_patterns = {32: "0x7fffff", 64: "0xfffffffffffffUL"}.get(bits) %>
// An unsigned integer that sorts as `x` does, except that -0 comes before 0. NaN is last in both directions.
U reversible_key(T x, long descending) {
    const U top = (U)1 << ${bits - 1}, flip = (U)(-descending);
% if kind == "f":
    // The NaNs at the bottom wrap around to the top.
    return ((as_M(x) < 0 ? ~as_U(x) : as_U(x) | top) ^ flip) - ${nan_patterns};
% else:
    return as_U(${"encoded(x)" if kind == "b" else "x"}) ^ flip${" ^ top" if kind == "i" else ""};
% endif
}

T from_key(U key, long descending) {
    const U top = (U)1 << ${bits - 1}, flip = (U)(-descending);
% if kind == "f":
    key = (key + ${nan_patterns}) ^ flip;
    return as_T(as_M(key) < 0 ? key ^ top : ~key);
% else:
    return as_T((U)(key ^ flip${" ^ top" if kind == "i" else ""}));
% endif
}

// The same, but zeros are equal, and so are NaNs. It uses only integer arithmetic, so it also serves the
// bits of narrow floats, and devices that flush subnormals.
U sort_key(T x, long descending) {
% if kind == "f":
<%
    get_bits = lambda value: int(numpy.array(value, dtype).view(f"u{bits // 8}"))
    infinity = get_bits(ml_dtypes.finfo(dtype).max) + int(numpy.isinf(numpy.array(numpy.inf, dtype)))
%>\
    const U top = (U)1 << ${bits - 1}, magnitude = as_U(x) & (U)~top;
    const U key = as_M((U)(as_U(x) ^ (U)(-descending))) < 0 ? top - magnitude : top + magnitude;
    return magnitude > (U)${hex(infinity)} ? ~(U)0 : key;
% else:
    return reversible_key(x, descending);
% endif
}
