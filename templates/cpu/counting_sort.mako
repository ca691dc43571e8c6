## Sorts an integer vector with few distinct values, without moving any element. First each work-item counts
## the keys of one chunk into its row of `table`. Then `table` holds where each key starts in `out`, and each
## work-item fills one chunk with runs.
<%namespace file="/common/kernel.mako" import="head"/>
<% dtype, key = arrays["x"], codegen.specialise("U", arrays["x"]) %>
${head("counting_sort")}\
    const long end = min((item + 1) * a.chunk, a.length);
    long i = item * a.chunk;
    if (a.is_counting) {
        table += item * a.key_count;
        for (long bin = 0; bin < a.key_count; bin++) table[bin] = 0;
        for (; i < end; i++) table[${codegen.call("sort_key", dtype, codegen.call("load_unit", dtype, "x + i"), "a.descending")} - (${key})a.min_key]++;
    } else {
        for (long bin = 0; i < end; bin++) {
            const ${codegen.element(dtype)} value = ${codegen.call("from_key", dtype, f"({key})(a.min_key + bin)", "a.descending")};
            for (const long stop = min(table[bin + 1], end); i < stop; i++) out[i] = value;
        }
    }
}
