## Replaces each writer's row by that of the last writer of its target.
<%namespace file="/common/kernel.mako" import="head"/>
<%namespace file="/gpu/scatter_table.mako" import="probing"/>
${probing() if is_hashed else ""}
${head("scatter_resolve")}\
    const ${index} row_length = a.row_length, writer = (${index})item / row_length;
    const long target = targets[writer];
% if is_hashed:
    ulong slot = GET_FIRST_SLOT(target);
    while (targets[table[slot] - 1] != target) slot = GET_NEXT_SLOT(slot);
% else:
    const long slot = target;
% endif
    out[item] = rows[(${index})item + (table[slot] - 1 - writer) * row_length];
}
