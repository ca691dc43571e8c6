## Counts the true elements of each tile.
<%namespace file="/common/kernel.mako" import="head"/>
<%namespace file="/gpu/compact_flags.mako" import="flags"/>
<%namespace file="/gpu/work_group.mako" import="macros"/>
${macros()}
${flags()}
${head("compact_count", barriers=True)}\
    __local uint partials[GROUP_SIZE];
    uint count = popcount(load_flags(mask, 16 * item, a.length));
% for step in (4 ** level for level in reversed(range(group.bit_length() // 2))):
    if (LOCAL_ID >= ${step} && LOCAL_ID < ${4 * step}) partials[LOCAL_ID] = count;
    SYNC;
    if (LOCAL_ID < ${step}) count += ${" + ".join(f"partials[LOCAL_ID + {k * step}]" for k in (1, 2, 3))};
% endfor
    if (!LOCAL_ID) counts[get_group_id(0)] = count;
}
