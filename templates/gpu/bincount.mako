## A work-group counts one chunk: in local memory if `local_bin_count` is not 0, otherwise directly in `out`.
<%namespace file="/common/kernel.mako" import="head"/>
<%namespace file="/gpu/work_group.mako" import="macros"/>
${macros()}
// 64-bit atomics are an extension, so the one addition that wraps the low word carries into the high word.
INLINE void add_count(__global long *counter, uint count) {
    __global uint *words = (__global uint *)counter;
    if (atomic_add(words, count) > UINT_MAX - count) atomic_inc(words + 1);
}

${head("bincount", barriers=True)}\
% if local_bin_count:
    __local uint histogram[${local_bin_count}];
    for (uint bin = LOCAL_ID; bin < a.bin_count; bin += GROUP_SIZE) histogram[bin] = 0;
    SYNC;
% endif
    const long begin = get_group_id(0) * a.chunk_length;
    const uint count = min(a.chunk_length, a.length - begin);
    x += begin;
    for (uint first = LOCAL_ID; first < count; first += GROUP_SIZE * ${per_item}) {
        ${"uint" if local_bin_count else "long"} bins[${per_item}];
        UNROLL for (uint k = 0; k < ${per_item}; k++) bins[k] = x[min(first + k * GROUP_SIZE, count - 1)];
        UNROLL for (uint k = 0; k < ${per_item}; k++) {
            if (first + k * GROUP_SIZE < count) ${"atomic_inc(histogram + bins[k])" if local_bin_count else "add_count(out + bins[k], 1)"};
        }
    }
% if local_bin_count:
    SYNC;
    for (uint bin = LOCAL_ID; bin < a.bin_count; bin += GROUP_SIZE) {
        if (histogram[bin]) add_count(out + bin, histogram[bin]);
    }
% endif
}
