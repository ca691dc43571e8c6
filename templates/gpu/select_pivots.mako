## One round of tournament pivoting. A work-group eliminates its candidate rows of the panel `x` in registers, with
## partial pivoting, and writes the indices of the `width` pivot rows; -1 pads a list. Each step shifts a row
## left by one column, so that every register index is a constant.
## The last round instead writes, for each of the first `width` rows, the distance to the row to swap it with.
<%namespace file="/common/kernel.mako" import="generic, head"/>
<% slot_count, key_count = rows_per_item * group, round(group ** 0.5) %>
#define INDEX_MASK ${2 * slot_count - 1}
${head("select_pivots", barriers=True)}\
<%call expr="generic(arrays['x'])">\
    __local E pivot_row[${width}] __attribute__((aligned(16)));
    __local uint keys[2][${key_count}] __attribute__((aligned(16)));
    __local int selected[${width}];
    const int local_id = get_local_id(0);
    const long matrix = (uint)get_group_id(0) / (uint)a.group_count, block = (uint)get_group_id(0) % (uint)a.group_count;
    x += matrix * a.x_matrix, candidates += matrix * a.candidate_count;
% for r in range(rows_per_item):
    const long slot${r} = block * ${slot_count} + ${r * group} + local_id;
    int row${r} = slot${r} >= a.candidate_count ? -1 : a.is_first_round ? slot${r} : candidates[slot${r}];
% for j in range(width):
    V value${r}_${j} = splat(x[max(row${r}, 0) * a.x_row + ${j}]);
% endfor
% endfor
    if (local_id < ${key_count}) keys[0][local_id] = 0;
    if (local_id < ${width}) selected[local_id] = -1, pivot_row[local_id] = (E)0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int k = 0; k < ${width}; k++) {
        uint key = 0;
% for r in range(rows_per_item):
        if (row${r} >= 0) key = max(key, get_pivot_key(value${r}_0, ${r * group} + local_id, INDEX_MASK));
% endfor
        atomic_max(&keys[k & 1][local_id % ${key_count}], key);
        barrier(CLK_LOCAL_MEM_FENCE);
% for i in range(key_count):
        key = max(key, keys[k & 1][${i}]);
% endfor
        if (local_id < ${key_count}) keys[~k & 1][local_id] = 0;
% for r in range(rows_per_item):
        if (INDEX_MASK - (key & INDEX_MASK) == ${r * group} + local_id) {
            selected[k] = row${r}, row${r} = -1;
% for j in range(width):
            pivot_row[${j}] = to_element(value${r}_${j});
% endfor
        }
% endfor
        barrier(CLK_LOCAL_MEM_FENCE);
% for r in range(rows_per_item):
        const V multiplier${r} = get_multiplier(value${r}_0, splat(pivot_row[0]));
% for j in range(1, width):
        value${r}_${j - 1} = multiply_add(multiplier${r}, splat(pivot_row[${j}]), value${r}_${j});
% endfor
% endfor
    }

    if (local_id >= ${width}) return;
    int result = selected[local_id];
    if (a.group_count == 1) {
        // The n-th of the top rows that was not selected swaps with the n-th selected row below them.
        int rank = local_id;
        bool is_selected = false;
        for (int k = 0; k < ${width}; k++) rank -= selected[k] < local_id, is_selected |= selected[k] == local_id;
        result = 0;
        for (int k = 0; k < ${width}; k++) if (!is_selected && selected[k] >= ${width} && rank-- == 0) result = selected[k] - local_id;
    }
    out[matrix * a.out_matrix + block * ${width} + local_id] = result;
</%call>\
}
