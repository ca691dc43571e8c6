## Each row of `out` times the adjoint of the lower triangular `factor` gives that row of `x`. A lane has one row.
<%namespace file="/common/kernel.mako" import="generic, head"/>
${head("triangular_solve")}\
<%call expr="generic(arrays['out'])">\
    V cells[${size}];
    const long vector_count = (a.row_count + LANES - 1) / LANES, task_count = a.count * vector_count;
    for (long task = task_count * item / a.items; task < task_count * (item + 1) / a.items; task++) {
        const long matrix = task / vector_count, top = task % vector_count * LANES;
        const int n = min(a.row_count - top, (long)LANES);
        __global const E *lower = factor + matrix * a.factor_matrix;
        PLAIN_LOOP for (int j = 0; j < ${size}; j++) cells[j] = load_strided(x + matrix * a.x_matrix + top * a.x_row + j * a.x_column, a.x_row, n);
        // Four columns share each load, and hide each other's latency.
        PLAIN_LOOP for (int j = 0; j < ${size}; j += 4) {
            V ${", ".join(f"sum{c} = cells[j + {c}]" for c in range(4))};
            PLAIN_LOOP for (int k = 0; k < j; k++) {
% for c in range(4):
                sum${c} = multiply_add(negate_value(cells[k]), conjugate(splat(lower[(j + ${c}) * ${size} + k])), sum${c});
% endfor
            }
% for c in range(4):
% for k in range(c):
            sum${c} = multiply_add(negate_value(sum${k}), conjugate(splat(lower[(j + ${c}) * ${size} + j + ${k}])), sum${c});
% endfor
            cells[j + ${c}] = sum${c} = divide_by_real(sum${c}, real_part(splat(lower[(j + ${c}) * ${size + 1}])));
% endfor
        }
        PLAIN_LOOP for (int j = 0; j < ${size}; j++) store_strided(out + matrix * a.out_matrix + top * a.out_row + j * a.out_column, a.out_row, cells[j], n);
    }
</%call>\
}
