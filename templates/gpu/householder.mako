## Householder QR of one block of rows per work-group. A work-item holds every `y_count`-th row of one column in
## registers. `r` receives the triangular factor. If present, `q` receives the orthonormal factor, or else `v` and
## `t` receive its compact WY form, identity - v @ t @ adjoint(v). `r` may be the top of `x`.
<%namespace file="/common/kernel.mako" import="generic, head"/>
<%
    y_count = group // width
    result = next((name for name in "qv" if name in arrays), None)
%>
<%def name="multiply_by_reflector()">\
        V sums[2] = {zero, zero};
        FOR_EACH_ROW sums[i & 1] = multiply_add(conjugate(splat(reflector[i])), values[i], sums[i & 1]);
</%def>
<%def name="sum_partials(name, index)">\
        V ${name} = splat(partials[0][${index}]);
        UNROLL for (int part = 1; part < ${y_count}; part++) ${name} = plus(${name}, splat(partials[part][${index}]));
</%def>
## Column `j` is replaced by the multiple of the reflector; later columns have it added.
<%def name="add_reflector(coefficient)">\
        if (column >= j) {
            const V multiple = ${coefficient};
            if (column == j) FOR_EACH_ROW values[i] = zero;
            FOR_EACH_ROW values[i] = multiply_add(multiple, splat(reflector[i]), values[i]);
        }
</%def>
## Unrolling keeps `values` in a GPU's registers. On a CPU it only slows PoCL's compiler.
#if defined(__x86_64__) || defined(__aarch64__)
#define UNROLL PLAIN_LOOP
#else
#define UNROLL _Pragma("unroll")
#endif
#define FOR_EACH_ROW UNROLL for (int i = 0; i < ${rows_per_item}; i++)
## The registers that can hold a row of the top square.
#define FOR_EACH_TOP_ROW UNROLL for (int i = 0; i < ${-(-width // y_count)}; i++)
${head("householder", barriers=True)}\
<%call expr="generic(arrays['x'])">\
    __local E reflectors[2][${y_count}][${rows_per_item + 2}] __attribute__((aligned(16)));
    __local E heads[2][${width}], partials[${y_count}][${width}], taus[${width}];
    __local T units[${y_count}];
% if result == "v":
    __local E gram[${width}][${width + 1}];  // adjoint(v) @ v above the diagonal, and the transpose of `t` below
% endif
    const int column = get_local_id(0) % ${width}, local_y = get_local_id(0) / ${width}, column_count = a.column_count;
    const long matrix = (uint)get_group_id(0) / (uint)a.block_count, block = (uint)get_group_id(0) % (uint)a.block_count;
    const long top = block * ${rows_per_item * y_count} + local_y;
    const int row_limit = column < column_count ? min(a.row_count - top, ${rows_per_item * y_count}L) : 0;
    const V zero = from_real(0), one = from_real(1);
    x += matrix * a.x_matrix + top * a.x_row + column * a.x_column;
    r += matrix * a.r_matrix + block * column_count * a.r_row + column;
    V values[${rows_per_item}];
    FOR_EACH_ROW values[i] = splat(i * ${y_count} < row_limit ? x[i * ${y_count} * a.x_row] : (E)0);

    for (int j = 0; j < column_count; j++) {
        __local E *reflector = reflectors[j & 1][local_y], *row = heads[j & 1];
        FOR_EACH_TOP_ROW if (local_y + i * ${y_count} == j) {
            row[column] = to_element(values[i]);
            if (column >= j) values[i] = zero;
        }
        if (column == j) {
            // Each part of the column is divided by a power of two near its maximum, so that squares stay in range.
            T maxima[2] = {0, 0};
            FOR_EACH_ROW maxima[i & 1] = fmax(maxima[i & 1], estimate_magnitude(values[i]));
            const T reciprocal = invert_scale_unit(units[local_y] = get_scale_unit(fmax(maxima[0], maxima[1])));
            FOR_EACH_ROW reflector[i] = to_element(values[i] = scaled(values[i], reciprocal));
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        const V head = splat(row[j]);
        T unit = get_scale_unit(estimate_magnitude(head));
        UNROLL for (int part = 0; part < ${y_count}; part++) unit = fmax(unit, units[part]);
        const T ratio = units[local_y] * invert_scale_unit(unit);
${multiply_by_reflector()}\
        partials[local_y][column] = to_element(scaled(plus(sums[0], sums[1]), column == j ? ratio * ratio : ratio));
        barrier(CLK_LOCAL_MEM_FENCE);
${sum_partials("squares", "j")}\
${sum_partials("total", "column")}\
        const V first = scaled(head, invert_scale_unit(unit));
        const T diagonal = -copysign(sqrt(real_part(multiply_add(first, conjugate(first), squares))), real_part(head));
        const bool is_reduced = real_part(squares) == 0 && estimate_magnitude(minus(head, conjugate(head))) == 0;
        const V tau = is_reduced ? zero : divide_by_real(minus(from_real(diagonal), first), diagonal);
        const V normaliser = is_reduced ? zero : quotient(one, minus(first, from_real(diagonal)));
        const V projection = multiply_add(conjugate(normaliser), total, splat(row[column]));
        const V change = negate_value(product(conjugate(tau), projection));
${add_reflector("product(scaled(normaliser, ratio), column == j ? one : change)")}\
        if (local_y == j % ${y_count} && column < column_count) {
            const V above = column > j ? plus(splat(row[column]), change) : is_reduced ? head : from_real(diagonal * unit);
            r[j * a.r_row] = to_element(column < j ? zero : above);
            if (column == j) taus[j] = to_element(tau);
% if result == "v":
            if (column < j) gram[column][j + 1] = to_element(conjugate(projection));
% endif
        }
    }
% if result:
    barrier(CLK_LOCAL_MEM_FENCE);
% endif

% if result == "q":
    for (int j = column_count - 1; j >= 0; j--) {
        __local E *reflector = reflectors[j & 1][local_y];
        if (column == j) {
            FOR_EACH_ROW reflector[i] = to_element(values[i]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
${multiply_by_reflector()}\
        partials[local_y][column] = to_element(plus(sums[0], sums[1]));
        barrier(CLK_LOCAL_MEM_FENCE);
${sum_partials("total", "column")}\
        const V change = negate_value(product(splat(taus[j]), column == j ? one : total));
${add_reflector("change")}\
        FOR_EACH_TOP_ROW if (local_y + i * ${y_count} == j && column >= j) values[i] = column == j ? plus(one, change) : change;
    }
% elif result == "v":
    FOR_EACH_TOP_ROW if (local_y + i * ${y_count} == column) values[i] = one;
    for (int j = 0; local_y == 0 && column < column_count && j < column_count; j++) {
        V sum = j == column ? one : zero;
        for (int i = column; i < j; i++) sum = multiply_add(negate_value(splat(gram[i][column])), splat(gram[i][j + 1]), sum);
        t[(matrix * column_count + column) * column_count + j] = to_element(sum = j < column ? zero : product(sum, splat(taus[j])));
        if (j >= column) gram[j][column] = to_element(sum);
    }
% endif
% if result:
    ${result} += (matrix * a.padded_row_count + top) * column_count + column;
    FOR_EACH_ROW if (column < column_count && top + i * ${y_count} < a.padded_row_count) ${result}[i * ${y_count} * column_count] = to_element(values[i]);
% endif
</%call>\
}
