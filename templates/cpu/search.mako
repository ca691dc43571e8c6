## Every lane halves the same length, so that they all finish together.
<%!
    from arrayapi_cl._core.dtypes import int64
%>
<%namespace file="/common/kernel.mako" import="head"/>
<%namespace file="/common/search.mako" import="is_past"/>
<% dtype, index = arrays["haystack"], codegen.type(int64) %>
${head("search")}\
    const long end = min((item + 1) * a.chunk, a.count);
    for (long i = item * a.chunk; i < end; i += LANES) {
        const int n = min(end - i, (long)LANES);
        const ${codegen.type(dtype)} needle = ${codegen.call("load_unit", dtype, "needles + i")};
        ${index} low = 0;
        for (long left = a.length + 1; left > 1; left -= left / 2) {
            const ${codegen.type(dtype)} probe = ${codegen.call("load_at", dtype, "haystack + (left / 2 - 1)", "low", "n")};
            low = convert_${index}(${is_past("needle", "probe")}) ? low + left / 2 : low;
        }
        ${codegen.call("store_unit", int64, "out + i", "low", "n")};
    }
}
