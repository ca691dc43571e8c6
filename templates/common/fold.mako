## Each work item applies `op` sequentially to one column of one segment of rows, starting from `initial`.
<%namespace file="/common/kernel.mako" import="head"/>
<%
    dtype, wide = arrays["out"], arrays["x"]
    operands = [codegen.cast("value", dtype, wide), codegen.call("load_unit", wide, "x + i * a.width + column")]
%>
${head("fold")}\
    const long segment = item / a.width, column = item % a.width;
    const long begin = starts[segment] + a.skip, end = min(stops[segment], begin + a.limit);
    ${codegen.type(dtype)} value = ${codegen.call("load_unit", dtype, "initial + item")};
    for (long i = begin; i < end; i++) {
        const ${codegen.type(computed)} result = ${codegen.apply(op, wide, *operands[:operand_count])};
        value = ${codegen.cast("result", computed, dtype)};
% if "partials" in arrays:
        ${codegen.call("store_unit", dtype, "partials + i * a.width + column", "value", "1")};
% endif
    }
    ${codegen.call("store_unit", dtype, "out + item", "value", "1")};
}
