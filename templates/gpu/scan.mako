## Scans one chunk, a tile at a time, starting from the scanned `totals` of the chunks before it.
## A work-item owns `per_item` consecutive elements. Along the innermost axis they pass through local memory,
## so that global accesses coalesce.
<%!
    from arrayapi_cl._core.dtypes import get_compute_dtype
%>
<%namespace file="/common/kernel.mako" import="head"/>
<%namespace file="/gpu/scan_tile.mako" import="definitions, coordinates"/>
<% is_staged, wide = is_innermost and not reads_states, get_compute_dtype(dtype) %>
<%def name="for_each_staged(statement)">\
        UNROLL for (uint k = 0; k < ${per_item}; k++) {
            const uint slot = k * GROUP_SIZE + LOCAL_ID;
            const uint padded_slot = slot + ${f"k * {group // per_item} + LOCAL_ID" if group >= per_item else "slot"} / ${per_item};
% if is_one_line:
            const ${index} row = line, i = start + slot;
% else:
            const ${index} row = first_line + (slot / ${per_item} >> depth_bits), i = start + (slot & (depth * ${per_item} - 1));
% endif
            ${statement};
        }
</%def>
${definitions()}
% if reads_states:
#define to_output(state) (state)
#define store_output(offset, value) ((__global State *)out)[offset] = value
% else:
#define to_output(state) ${codegen.cast("finalize(state)", wide, dtype)}
#define store_output(offset, value) ${codegen.call("store_whole", dtype, "out + (offset)", "value")}
% endif

${head("scan", barriers=True)}\
    __local State partials[2 * GROUP_SIZE];
% if is_staged:
    __local Input tile[GROUP_SIZE * ${per_item + 1}];
% endif
${coordinates("get_group_id(0)")}\
    const ${index} initial = a.include_initial, out_length = length + initial;
    State carry = get_identity();
    if (is_active && chunk) carry = ((__global const State *)totals)[(line * chunk_count + chunk - 1) * inner + column];
% if not reads_states:
    if (is_active && initial && !chunk && !depth_index) {
        store_output(line * out_length * inner + column, ${codegen.constant(reduction.identity(dtype), dtype)});
    }
% endif
    for (${index} start = begin; start < end; start += depth * ${per_item}) {
        const ${index} first = start + depth_index * ${per_item};
        Input values[${per_item}];
% if is_staged:
${for_each_staged("values[k] = load_input(min(row, outer - 1) * length + min(i, end - 1))")}\
${for_each_staged("tile[padded_slot] = values[k]")}\
        SYNC;
        UNROLL for (uint k = 0; k < ${per_item}; k++) values[k] = tile[LOCAL_ID * ${per_item + 1} + k];
% else:
        const ${index} origin = min(line, outer - 1) * length * inner + min(column, inner - 1);
        UNROLL for (uint k = 0; k < ${per_item}; k++) values[k] = load_input(origin + min(first + k, end - 1) * inner);
% endif
        // Values past `end` repeat the last one, and reach only results that are not stored.
        State state = to_state(values[0]);
        UNROLL for (uint k = 1; k < ${per_item}; k++) state = combine(state, to_state(values[k]));
        uint side = 0;
        partials[LOCAL_ID] = state;
        SYNC;
        ${"UNROLL " if is_one_line else ""}for (uint step = 1; step < depth; step *= 2) {
            if (depth_index >= step) state = combine(partials[side + LOCAL_ID - (step << width_bits)], state);
            side ^= GROUP_SIZE;
            partials[side + LOCAL_ID] = state;
            SYNC;
        }
        state = carry;
        if (depth_index) state = combine(state, partials[side + LOCAL_ID - (1 << width_bits)]);
        carry = combine(carry, partials[side + (LOCAL_ID | (depth - 1) << width_bits)]);
        UNROLL for (uint k = 0; k < ${per_item}; k++) {
            state = combine(state, to_state(values[k]));
% if is_staged:
            tile[LOCAL_ID * ${per_item + 1} + k] = to_output(state);
% else:
            if (is_active && first + k < end) store_output((line * out_length + initial + first + k) * inner + column, to_output(state));
% endif
        }
        SYNC;
% if is_staged:
${for_each_staged("if (row < outer && i < end) store_output(row * out_length + initial + i, tile[padded_slot])")}\
% endif
    }
}
