## Lists the selected indices of a tile in local memory, then writes them, or their values, coalesced.
<%namespace file="/common/kernel.mako" import="head"/>
<%namespace file="/gpu/compact_flags.mako" import="flags"/>
<%namespace file="/gpu/work_group.mako" import="macros, prefix_sum"/>
${macros()}
${prefix_sum("uint")}
${flags()}
${head("compact", barriers=True)}\
    __local uint scratch[2 * GROUP_SIZE];
    __local ushort selected[16 * GROUP_SIZE];
    const long origin = get_group_id(0) * (16L * GROUP_SIZE);
    out += starts[get_group_id(0)];
    const uint flags = load_flags(mask, 16 * item, a.length);
    uint count, slot = get_prefix_sum(popcount(flags), scratch, &count);
    UNROLL for (uint k = 0; k < 16; k++) {
        if (flags >> k & 1) selected[slot++] = 16 * LOCAL_ID + k;
    }
    SYNC;
    for (uint first = LOCAL_ID; first < count; first += 4 * GROUP_SIZE) {
        ${codegen.element(arrays["out"])} results[4];
        UNROLL for (uint k = 0; k < 4; k++) {
            const long i = origin + selected[min(first + k * GROUP_SIZE, count - 1)];
            results[k] = ${"values[i]" if "values" in arrays else "i"};
        }
        UNROLL for (uint k = 0; k < 4; k++) {
            if (first + k * GROUP_SIZE < count) out[first + k * GROUP_SIZE] = results[k];
        }
    }
}
