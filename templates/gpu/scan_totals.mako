## Reduces each chunk to its total. Chunks run backwards, so that the scan finds the first ones in the cache.
<%namespace file="/common/kernel.mako" import="head"/>
<%namespace file="/gpu/scan_tile.mako" import="definitions, coordinates"/>
${definitions()}
${head("scan_totals", barriers=True)}\
    __local State partials[GROUP_SIZE];
${coordinates("get_num_groups(0) - 1 - get_group_id(0)")}\
    State total = get_identity();
    if (is_active) {
        const ${index} origin = line * length * inner + column;
        Input inputs[${per_item}];
        UNROLL for (uint k = 0; k < ${per_item}; k++) {
            inputs[k] = load_input(origin + min(begin + k * depth + depth_index, end - 1) * inner);
        }
        UNROLL for (uint k = 0; k < ${per_item}; k++) {
            if (begin + k * depth + depth_index < end) total = combine(total, to_state(inputs[k]));
        }
    }
    ${"UNROLL " if is_one_line else ""}for (uint step = depth / 2; step; step /= 2) {
        if (depth_index >= step && depth_index < 2 * step) partials[LOCAL_ID] = total;
        SYNC;
        if (depth_index < step) total = combine(total, partials[LOCAL_ID + (step << width_bits)]);
    }
    if (is_active && !depth_index) ((__global State *)totals)[(line * chunk_count + chunk) * inner + column] = total;
}
