## The arithmetic of a reduction, for both backends and both tiers. A State holds one partial result per lane.
## Floating-point sums add a few values plainly, and accumulate those into a Total that keeps its rounding error.
<%!
    from arrayapi_cl._core.dtypes import bool_
    from arrayapi_cl._ops import elementwise as ops
%>

## Its names end in `suffix`. `dtypes` are those of the values and, if it locates one, of their indices.
<%def name="declare_reduction(suffix, reduction, dtypes)">\
<%
    dtype, State, Total, mask = dtypes[0], f"State{suffix}", f"Total{suffix}", codegen.type(bool_)
    fields = dict(zip(("value", "index"), dtypes))
    identity = [codegen.constant(reduction.identity(dtype), dtype)]
    identity += [codegen.constant(2 ** (8 * each.itemsize - 1) - 1, each) for each in dtypes[1:]]
    call = lambda op, x, y=None: codegen.apply(op, dtype, *filter(None, (x, y)))
%>\
typedef struct { ${" ".join(f"{codegen.type(each)} {name};" for name, each in fields.items())} } ${State};

INLINE ${State} get_identity${suffix}(void) {
    ${State} s = {${", ".join(identity)}};
    return s;
}

INLINE ${State} select${suffix}(${mask} is_first, ${State} s, ${State} t) {
% for name, each in fields.items():
    s.${name} = ${codegen.apply(ops.where, each, "is_first", f"s.{name}", f"t.{name}", first=bool_)};
% endfor
    return s;
}

INLINE ${State} combine${suffix}(${State} s, ${State} t) {
% if reduction.locates:
    ${mask} is_earlier = ${codegen.apply(ops.less, fields["index"], "s.index", "t.index")};
    ${mask} s_nan = ${call(ops.isnan, "s.value")}, t_nan = ${call(ops.isnan, "t.value")};
    ${mask} is_tie = ${call(ops.equal, "s.value", "t.value")} | (s_nan & t_nan);
    return select${suffix}(is_tie ? is_earlier : ${call(reduction.op, "s.value", "t.value")} | s_nan, s, t);
% else:
    s.value = ${call(reduction.op, "s.value", "t.value")};
    return s;
% endif
}

// `t` has a later index than `s`, so ties need no comparison of indices.
INLINE ${State} advance${suffix}(${State} s, ${State} t, bool is_first) {
% if reduction.locates:
    ${mask} stays = ${call(ops.less_equal if reduction.op is ops.less else ops.greater_equal, "s.value", "t.value")};
    return is_first ? t : select${suffix}(stays | ${call(ops.isnan, "s.value")}, s, t);
% else:
    return combine${suffix}(s, t);
% endif
}

% if reduction.is_compensated(dtype):
typedef struct { ${codegen.type(dtype)} sum, error; } ${Total};

INLINE ${Total} get_empty_total${suffix}(void) {
    ${Total} total = {${identity[0]}, ${identity[0]}};
    return total;
}

INLINE ${Total} accumulate${suffix}(${Total} total, ${State} s) {
    ${codegen.type(dtype)} sum = ${call(ops.add, "total.sum", "s.value")}, added = ${call(ops.subtract, "sum", "total.sum")};
    ${codegen.type(dtype)} lost = ${call(ops.subtract, "total.sum", call(ops.subtract, "sum", "added"))};
    lost = ${call(ops.add, "lost", call(ops.subtract, "s.value", "added"))};
    ${Total} next = {sum, ${call(ops.add, "total.error", "lost")}};
    return next;
}

INLINE ${State} finalize${suffix}(${Total} total) {
    ${State} s = {${call(ops.add, "total.sum", codegen.call("finite_or_zero", dtype, "total.error"))}};
    return s;
}
% else:
typedef ${State} ${Total};
#define get_empty_total${suffix} get_identity${suffix}
#define accumulate${suffix} combine${suffix}
#define finalize${suffix}(total) (total)
% endif

% if lanes > 1:
<% parts = [name + part for name, each in fields.items() for part in ((".re", ".im") if each.kind == "c" else ("",))] %>\
// The result of all lanes, in every lane.
INLINE ${State} combine_lanes${suffix}(${State} s) {
    ${State} t;
% for swizzle in ("89abcdef01234567", "45670123cdef89ab", "23016745ab89efcd", "1032547698badcfe"):
    ${" ".join(f"t.{part} = s.{part}.s{swizzle};" for part in parts)}
    s = combine${suffix}(s, t);
% endfor
    ${" ".join(f"s.{part} = s.{part}.s{'0' * lanes};" for part in parts)}
    return s;
}
% endif
</%def>

## One for each reduction of a fusion group, with the index of its step as the suffix.
<%def name="declare_reductions(phases)">\
% for index in (index for phase in phases for index in phase.reductions):
${declare_reduction(index, ir.steps[index].detail, [ir.steps[arg].dtype for arg in ir.steps[index].args])}
% endfor
</%def>

<%def name="get_result(reduction, state)">${state}.${"index" if reduction.locates else "value"}</%def>
