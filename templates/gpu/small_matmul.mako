## A work-group stages several pairs of small matrices in local memory. A work-item computes one element at a time.
<%namespace file="/common/kernel.mako" import="generic, head"/>
<%namespace file="/gpu/staging.mako" import="for_each_element"/>
${head("small_matmul", barriers=True)}\
<%call expr="generic(arrays['out'])">\
    __local E operands[${capacity}];
    const uint local_id = get_local_id(0), m = a.m, k = a.k, n = a.n, pitch = a.pitch;
    const long first_matrix = get_group_id(0) * a.matrices_per_group;
    const uint matrix_count = min(a.count - first_matrix, a.matrices_per_group);
<%call expr="for_each_element('x', 'm', 'k')">operands[matrix * pitch + j * m + i] = x[index];</%call>\
<%call expr="for_each_element('y', 'k', 'n')">operands[matrix * pitch + m * k + i * n + j] = y[index];</%call>\
    barrier(CLK_LOCAL_MEM_FENCE);
    out += first_matrix * (m * n);
    for (uint element = local_id; element < matrix_count * m * n; element += ${group}) {
        const uint line = element / n, matrix = line / m;
        __local const E *row = operands + matrix * pitch + (line - matrix * m);
        __local const E *column = operands + matrix * pitch + m * k + (element - line * n);
        V sum = splat((E)0);
        _Pragma("unroll 4") for (uint d = 0; d < k; d++) sum = multiply_add(splat(row[d * m]), splat(column[d * n]), sum);
        out[element] = to_element(sum);
    }
</%call>\
}
