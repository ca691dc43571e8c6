## Stacks of matrices whose extents are compile-time constants. A row of `y` or `out` is one vector.
<%namespace file="/common/kernel.mako" import="generic, head"/>
${head("small_matmul")}\
<%call expr="generic(arrays['out'])">\
    for (long matrix = a.count * item / a.items, end = a.count * (item + 1) / a.items; matrix < end; matrix++) {
        __global const E *left = x + matrix * a.x_matrix, *right = y + matrix * a.y_matrix;
        __global E *result = out + matrix * ${m * n};
        V sum;
% for d in range(k):
% if has_vector_rows:
        const V row${d} = LOOSE(__global, V, right + ${d} * a.y_row);
% else:
        const V row${d} = (V)(${", ".join(f"right[{d} * a.y_row + {min(j, n - 1)} * a.y_column]" for j in range(lanes))});
% endif
% endfor
% for i in range(m):
        sum = 0;
% for d in range(k):
        sum = multiply_add((V)left[${i} * a.x_row + ${d} * a.x_column], row${d}, sum);
% endfor
        store_unit(result + ${i * n}, sum, ${n});
% endfor
    }
</%call>\
}
