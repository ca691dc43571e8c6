## The histogram of one digit in each tile.
<%namespace file="/common/kernel.mako" import="head"/>
<%namespace file="/gpu/sort_keys.mako" import="sort_keys, radix_constants, load_tile"/>
<%namespace file="/gpu/work_group.mako" import="macros"/>
${macros()}
${sort_keys()}
${radix_constants()}
${head("radix_count", barriers=True)}\
    __local uint histogram[RADIX];
${load_tile()}\
    for (uint digit = LOCAL_ID; digit < RADIX; digit += GROUP_SIZE) histogram[digit] = 0;
    SYNC;
    UNROLL for (uint k = 0; k < ${per_item}; k++) {
        if (EXISTS(k)) atomic_inc(histogram + GET_DIGIT(elements[k]));
    }
    SYNC;
    for (uint digit = LOCAL_ID; digit < RADIX; digit += GROUP_SIZE) counts[get_group_id(0) * RADIX + digit] = histogram[digit];
}
