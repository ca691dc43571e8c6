## Right-looking elimination of small matrices [x | y] in local memory, by a rectangle of work-items for each.
## The columns of `y` are split into parts; each part has its own work-group, which factorises `x` again.
##   LU, with partial pivoting: `out` solves x @ out == y, and the product of `pivots` is the determinant.
##   Cholesky: `upper` is the factor of the upper triangle of `x`, `out` solves adjoint(upper) @ out == y, and
##   `pivots` holds the squares of the factor's diagonal.
<%namespace file="/common/kernel.mako" import="generic, head"/>
<%namespace file="/gpu/staging.mako" import="for_each_element"/>
<% is_cholesky = "upper" in arrays %>
#define STAGED(i, j) staged[matrix * matrix_pitch + (i) * pitch + (j)]
#define CELL(i, j) cells[(i) * pitch + (j)]
#define INDEX_MASK 127
${head("factor", barriers=True)}\
<%call expr="generic(arrays['out'])">\
    __local E staged[${capacity}];
    const int local_id = get_local_id(0), size = a.size, pitch = a.pitch, matrix_pitch = a.matrix_pitch;
    const uint part = (uint)get_group_id(0) % (uint)a.part_count;
    const long first_matrix = (uint)get_group_id(0) / (uint)a.part_count * a.matrices_per_group, left = part * a.part_width;
    const int matrix_count = min(a.count - first_matrix, a.matrices_per_group);
    // Column `width` holds the multipliers of the current step, and above them the pivots of earlier steps.
    const int rhs_count = min(a.column_count - left, a.part_width), width = size + rhs_count;
    y += left * a.y_column, out += left * a.out_column;
<%call expr="for_each_element('x', 'size', 'size')">STAGED(i, j) = ${"j < i ? (E)0 : " * is_cholesky}x[index];</%call>\
<%call expr="for_each_element('y', 'size', 'rhs_count')">STAGED(i, size + j) = y[index];</%call>\

    const int x_count = 1 << a.x_bits, y_count = 1 << a.y_bits, lane_count = x_count * y_count;
    const int own_matrix = local_id >> (a.x_bits + a.y_bits), lane = local_id & (lane_count - 1);
    const int local_x = lane & (x_count - 1), local_y = lane >> a.x_bits;
    const bool is_active = own_matrix < matrix_count;
    __local E *cells = staged + own_matrix * matrix_pitch;
% if not is_cholesky:
    __local uint keys[2][${group}];
    keys[0][local_id] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = lane; is_active && i < size; i += lane_count) {
        atomic_max(&keys[0][own_matrix], get_pivot_key(splat(CELL(i, 0)), i, INDEX_MASK));
    }
% endif
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int k = 0; k < size; k++) {
        V pivot = from_real(0), diagonal = pivot;
        if (is_active) {
% if is_cholesky:
            pivot = splat(CELL(k, k));
            diagonal = from_real(sqrt(real_part(pivot)));
            for (int j = k + 1 + lane; j < width; j += lane_count) CELL(k, j) = to_element(divide_by_real(splat(CELL(k, j)), real_part(diagonal)));
% else:
            const int pivot_row = INDEX_MASK - (keys[k & 1][own_matrix] & INDEX_MASK);
            diagonal = splat(CELL(pivot_row, k));
            pivot = pivot_row == k ? diagonal : negate_value(diagonal);
            if (lane == 0) keys[~k & 1][own_matrix] = 0;
            for (int j = k + 1 + lane; j < width; j += lane_count) {
                const E first = CELL(k, j), second = CELL(pivot_row, j);
                CELL(pivot_row, j) = first, CELL(k, j) = second;
                if (j < size) CELL(j, width) = to_element(get_multiplier(splat(CELL(j == pivot_row ? k : j, k)), diagonal));
            }
% endif
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (is_active && lane == 0) CELL(k, k) = to_element(diagonal), CELL(k, width) = to_element(pivot);
        if (is_active && k + 1 + local_y < size) {
% for r in range(rows_per_item):
            const int i${r} = k + 1 + local_y + ${r} * y_count;
            const V multiplier${r} = ${f"negate_value(conjugate(splat(CELL(k, min(i{r}, size - 1)))))" if is_cholesky else f"splat(CELL(min(i{r}, size - 1), width))"};
% endfor
            for (int j = k + 1 + local_x; j < width; j += x_count) {
                const V above = splat(CELL(k, j));
% for r in range(rows_per_item):
                const bool has${r} = i${r} < size${f" && i{r} <= j" * is_cholesky};
                V value${r} = splat(has${r} ? CELL(i${r}, j) : (E)0);
% endfor
% for r in range(rows_per_item):
                ## Rounding the product lets proportional rows cancel exactly.
                value${r} = ${f"multiply_add(multiplier{r}, above, value{r})" if is_cholesky else f"plus(value{r}, product(multiplier{r}, above))"};
                if (has${r}) CELL(i${r}, j) = to_element(value${r});
% endfor
% if not is_cholesky:
                if (j == k + 1) {
                    uint key = 0;
% for r in range(rows_per_item):
                    if (has${r}) key = max(key, get_pivot_key(value${r}, i${r}, INDEX_MASK));
% endfor
                    atomic_max(&keys[~k & 1][own_matrix], key);
                }
% endif
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

% if not is_cholesky:
    // Back substitution. A zero pivot gives zeros, so that a blocked determinant stays finite.
#define SOLUTION(value, divisor) select_value(estimate_magnitude(splat(divisor)) == 0, from_real(0), quotient(splat(value), splat(divisor)))
    for (int k = rhs_count ? size - 1 : 0; k > 0; k--) {
        for (int j = size + local_x; is_active && local_y < k && j < width; j += x_count) {
            const V solution = negate_value(SOLUTION(CELL(k, j), CELL(k, k)));
% for r in range(rows_per_item):
            const int i${r} = local_y + ${r} * y_count;
            const V value${r} = i${r} < k ? multiply_add(splat(CELL(i${r}, k)), solution, splat(CELL(i${r}, j))) : solution;
% endfor
% for r in range(rows_per_item):
            if (i${r} < k) CELL(i${r}, j) = to_element(value${r});
% endfor
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
% endif
<%call expr="for_each_element('out', 'size', 'rhs_count')">out[index] = ${"STAGED(i, size + j)" if is_cholesky else "to_element(SOLUTION(STAGED(i, size + j), STAGED(i, i)))"};</%call>\
    if (part > 0) return;
    for (uint element = local_id; element < matrix_count * size; element += ${group}) {
        const uint matrix = element / size, i = element % size;
        pivots[(first_matrix + matrix) * a.pivots_matrix + i] = STAGED(i, width);
    }
% if is_cholesky:
<%call expr="for_each_element('upper', 'size', 'size')">upper[index] = STAGED(i, j);</%call>\
% endif
</%call>\
}
