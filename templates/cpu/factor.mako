## Small factorisations, one matrix per lane. `pivots` gets a diagonal whose product is the determinant,
## or for Cholesky the values whose roots were taken. Many right-hand sides are split among lanes,
## each of which factorises the matrix again. With a `constant_shape` the matrix stays in registers.
<%namespace file="/common/kernel.mako" import="generic, head"/>
% if constant_shape:
#define CELL(i, j) cells[i][j]
% else:
#define CELL(i, j) cells[(i) * width + (j)]
% endif
${head("factor")}\
<%call expr="generic(arrays['out'])">\
% if constant_shape:
    const int size = ${constant_shape[0]}, rhs_count = ${constant_shape[1]};
    V cells[${constant_shape[0]}][${sum(constant_shape)}];
% else:
    const int size = a.size, rhs_count = a.part_width;
    __global V *cells = (__global V *)scratch + item * (size * (size + rhs_count));
% endif
    const int width = size + rhs_count;
    for (long first = item * LANES; first < a.task_count; first += a.items * LANES) {
        const int n = min(a.task_count - first, (long)LANES);
        L matrix = first + convert_L(LANE), left = 0;
        if (a.part_count > 1) {
            left = matrix % a.part_count * rhs_count;
            matrix /= a.part_count;
        }
        const L x_offset = matrix * a.x_matrix;
        for (int i = 0; i < size; i++) {
            for (int j = 0; j < ${"i + 1" if is_cholesky else "size"}; j++) CELL(i, j) = load_at(x + i * a.x_row + j * a.x_column, x_offset, n);
% if not is_cholesky:
            for (int j = 0; j < rhs_count; j++) {
                CELL(i, size + j) = load_at(y + i * a.y_row, matrix * a.y_matrix + min(left + j, a.column_count - 1) * a.y_column, n);
            }
% endif
        }
% if is_cholesky:
        const L out_offset = matrix * (size * size);
        for (int i = 0; i < size; i++) {
            for (int j = 0; j <= i; j++) {
                V sum = CELL(i, j);
                for (int k = 0; k < j; k++) sum = multiply_add(negate_value(CELL(i, k)), conjugate(CELL(j, k)), sum);
                if (j == i) store_at(pivots + i, matrix * size, sum, n);
                CELL(i, j) = j < i ? divide_by_real(sum, real_part(CELL(j, j))) : from_real(sqrt(real_part(sum)));
            }
            for (int j = 0; j < size; j++) store_at(out + i * size + j, out_offset, j <= i ? CELL(i, j) : from_real(0), n);
        }
% else:
        for (int k = 0; k < size; k++) {
            // The pivot row differs by lane, so each larger candidate is swapped up in the lanes that have it.
            T sign = 1;
            for (int i = k + 1; i < size; i++) {
                const M is_larger = estimate_magnitude(CELL(i, k)) > estimate_magnitude(CELL(k, k));
                if (!ANY(is_larger)) continue;
                sign = is_larger ? -sign : sign;
                for (int j = k; j < width; j++) {
                    const V upper = CELL(k, j), lower = CELL(i, j);
                    CELL(k, j) = select_value(is_larger, lower, upper);
                    CELL(i, j) = select_value(is_larger, upper, lower);
                }
            }
            const V pivot = CELL(k, k);
            store_at(pivots + k, matrix * size, scaled(pivot, sign), n);
            for (int i = k + 1; i < size; i++) {
                const V factor = get_multiplier(CELL(i, k), pivot);
                // Rounding the product lets proportional rows cancel exactly.
                for (int j = k + 1; j < width; j++) CELL(i, j) = plus(CELL(i, j), product(factor, CELL(k, j)));
            }
        }
        for (int i = size - 1; i >= 0; i--) {
            for (int j = size; j < width; j++) {
                V sum = CELL(i, j);
                for (int k = i + 1; k < size; k++) sum = multiply_add(negate_value(CELL(i, k)), CELL(k, j), sum);
                CELL(i, j) = sum = quotient(sum, CELL(i, i));
                store_at(out + i * a.column_count, matrix * (size * a.column_count) + min(left + (j - size), a.column_count - 1), sum, n);
            }
        }
% endif
    }
</%call>\
}
