## For each tile: the minimum key, the complement of the maximum, and the lowest bit in which any key differs
## from the array's first. One minimum over the tiles then reduces all three.
<%namespace file="/common/kernel.mako" import="head"/>
<%namespace file="/gpu/sort_keys.mako" import="sort_keys"/>
<%namespace file="/gpu/work_group.mako" import="macros"/>
${macros()}
${sort_keys()}
typedef struct { Key low, high, differences; } Extremes;

INLINE Extremes combine(Extremes s, Extremes t) {
    return (Extremes){min(s.low, t.low), max(s.high, t.high), s.differences | t.differences};
}

${head("radix_measure", barriers=True)}\
    __local Extremes partials[GROUP_SIZE];
    const Key first_key = GET_KEY(keys[0]);
    const long origin = get_group_id(0) * ${group * per_item}L;
    const uint count = min(a.size - origin, ${group * per_item}L);
    Extremes extremes = {first_key, first_key, 0};
    _Pragma("unroll 4") for (uint i = LOCAL_ID; i < count; i += GROUP_SIZE) {
        const Key key = GET_KEY((keys + origin)[i]);
        extremes = combine(extremes, (Extremes){key, key, key ^ first_key});
    }
% for step in (1 << bit for bit in reversed(range(group.bit_length() - 1))):
    if (LOCAL_ID >= ${step} && LOCAL_ID < ${2 * step}) partials[LOCAL_ID] = extremes;
    SYNC;
    if (LOCAL_ID < ${step}) extremes = combine(extremes, partials[LOCAL_ID + ${step}]);
% endfor
    if (!LOCAL_ID) {
        out += 3 * get_group_id(0);
        out[0] = extremes.low;
        out[1] = ~(ulong)extremes.high;
        out[2] = popcount((Key)(~extremes.differences & (extremes.differences - 1)));
    }
}
