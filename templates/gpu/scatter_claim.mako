## Records the last writer of each target.
<%namespace file="/common/kernel.mako" import="head"/>
<%namespace file="/gpu/scatter_table.mako" import="probing"/>
${probing() if is_hashed else ""}
${head("scatter_claim")}\
    const long target = targets[item];
% if is_hashed:
    for (ulong slot = GET_FIRST_SLOT(target); ; slot = GET_NEXT_SLOT(slot)) {
        const uint entry = atomic_cmpxchg(table + slot, 0, (uint)item + 1);
        if (!entry) break;
        if (targets[entry - 1] == target) {
            if (entry <= item) atomic_max(table + slot, (uint)item + 1);
            break;
        }
    }
% else:
    atomic_max(table + target, (uint)item + 1);
% endif
}
