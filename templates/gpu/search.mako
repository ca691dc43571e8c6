## A work-item searches for `per_item` needles in lockstep, so that their probes overlap in time.
<%namespace file="/common/kernel.mako" import="head"/>
<%namespace file="/common/search.mako" import="is_past"/>
<% dtype, slots = arrays["haystack"], range(per_item) %>
${head("search")}\
% for k in slots:
    const long i${k} = min(item + ${k} * a.items, a.count - 1);
    const ${codegen.type(dtype)} needle${k} = ${codegen.call("load_unit", dtype, f"needles + i{k}")};
    ${index} low${k} = 0;
% endfor
    for (${index} remaining = a.length + 1; remaining > 1; remaining -= remaining / 2) {
% for k in slots:
        const ${codegen.type(dtype)} probe${k} = ${codegen.call("load_unit", dtype, f"haystack + (low{k} + remaining / 2 - 1)")};
% endfor
% for k in slots:
        low${k} += ${is_past(f"needle{k}", f"probe{k}")} ? remaining / 2 : 0;
% endfor
    }
% for k in slots:
    if (item + ${k} * a.items < a.count) out[i${k}] = low${k};
% endfor
}
