## One work item serves one block of rows, held column by column, with lanes down the columns.
## It factorises the block: `small` gets its R; `reflectors` and `scales` describe its Q.
## With `multiplies_q` it instead multiplies that Q by the block's part of `small`, giving its rows of `tall`.
<%namespace file="/common/kernel.mako" import="generic, head"/>
<%call expr="generic(arrays['tall'])">\
// Applies I - scale v v* to the first of `count` columns, or to up to four, which share each load of `v`.
// `v` is zero before row `from`. A column that is repeated to make four gets the same values again.
% for width in (1, 4):
<% parts = range(width) %>\
INLINE void reflect${width}(__global E *columns, int count, __global const E *v, V scale, int from, int height) {
    __global E ${", ".join(f"*column{q} = columns + min({q}, count - 1) * height" for q in parts)};
    V ${", ".join(f"dot{q} = from_real(0)" for q in parts)};
    PLAIN_LOOP for (int i = from; i < height; i += LANES) {
        const V weight = conjugate(load_unit(v + i));
        ${" ".join(f"dot{q} = multiply_add(weight, load_unit(column{q} + i), dot{q});" for q in parts)}
    }
    const V ${", ".join(f"factor{q} = negate_value(product(scale, sum_lanes(dot{q})))" for q in parts)};
    PLAIN_LOOP for (int i = from; i < height; i += LANES) {
        const V weight = load_unit(v + i), ${", ".join(f"next{q} = multiply_add(factor{q}, weight, load_unit(column{q} + i))" for q in parts)};
        ${" ".join(f"store_whole(column{q} + i, next{q});" for q in parts)}
    }
}
% endfor

static void reflect(__global E *columns, int count, __global const E *v, __global const E *scale, bool is_adjoint, int k, int height) {
    const V factor = is_adjoint ? conjugate(splat(scale[k])) : splat(scale[k]);
    if (count > 1) reflect4(columns, count, v + k * height, factor, k - k % LANES, height);
    else if (count) reflect1(columns, 1, v + k * height, factor, k - k % LANES, height);
}

${head("householder")}\
    const int height = a.height, columns = a.column_count, rhs_count = a.rhs_count;
    const V zero = from_real(0), one = from_real(1);
    for (long task = item; task < a.task_count; task += a.items) {
        const long block = task % a.block_count, top = a.row_count * block / a.block_count;
        const int rows = a.row_count * (block + 1) / a.block_count - top;
        __global E *block_reflectors = reflectors + (a.keeps_q ? task : item) * columns * height, *scale = scales + task * columns;
        __global E *part = tall + task / a.block_count * a.tall_matrix + top * a.tall_row, *square = small + task * columns * rhs_count;
        if (a.multiplies_q) {
            __global E *result = scratch + item * rhs_count * height;
            for (int j = 0; j < rhs_count; j++) {
                for (int i = 0; i < height; i += LANES) store_whole(result + j * height + i, zero);
                for (int i = 0; i < columns; i++) result[j * height + i] = square[i * rhs_count + j];
            }
            for (int j = 0; j < rhs_count; j += 4) {
                for (int k = columns - 1; k >= 0; k--) reflect(result + j * height, rhs_count - j, block_reflectors, scale, false, k, height);
            }
            for (int i = 0; i < rows; i++) {
                for (int j = 0; j < rhs_count; j++) part[i * a.tall_row + j] = result[j * height + i];
            }
            continue;
        }
        for (int i = 0; i < height; i += LANES) {
            const int n = clamp(rows - i, 0, LANES);
            for (int j = 0; j < columns; j++) {
                store_whole(block_reflectors + j * height + i, n ? load_strided(part + i * a.tall_row + j * a.tall_column, a.tall_row, n) : zero);
            }
        }
        for (int k = 0; k < columns; k++) {
            __global E *v = block_reflectors + k * height;
            const int from = k - k % LANES;
            // Four columns stay in the first-level cache while all earlier reflectors are applied to them.
            for (int j = 0; j < k && k % 4 == 0; j++) reflect(v, columns - k, block_reflectors, scale, true, j, height);
            const V head = splat(v[k]);
            for (int i = 0; i < columns; i++) square[i * columns + k] = i < k ? v[i] : (E)0;
            for (int i = 0; i <= k; i++) v[i] = (E)0;
            // The length is measured in units near the largest element, so that squares stay in range.
            T largest = 0, squares = 0;
            for (int i = from; i < height; i += LANES) {
                const T size = estimate_magnitude(load_unit(v + i));
                largest = (size > largest) | isnan(size) ? size : largest;
            }
            const T tail = sum_real_lanes(largest * (1.0 / LANES)), unit = fmax(tail + estimate_magnitude(head) * 0.5, (T)${"FLT_MIN" if codegen.element(arrays["tall"]).startswith("float") else "DBL_MIN"});
            for (int i = from; i < height; i += LANES) {
                const V x = scaled(load_unit(v + i), 1 / unit);
                squares += real_part(product(x, conjugate(x)));
            }
            const V first = scaled(head, 1 / unit);
            const T length = sqrt(sum_real_lanes(squares) + real_part(product(first, conjugate(first))));
            const V diagonal = from_real(-copysign(length, real_part(head)));
            const bool is_reduced = ALL((tail == 0) & (estimate_magnitude(minus(head, conjugate(head))) == 0));
            const V tau = is_reduced ? zero : divide_by_real(minus(diagonal, first), real_part(diagonal));
            const V factor = is_reduced ? zero : quotient(one, minus(first, diagonal));
            for (int i = from; i < height; i += LANES) store_whole(v + i, product(scaled(load_unit(v + i), 1 / unit), factor));
            store_unit(v + k, one, 1);
            store_unit(scale + k, tau, 1);
            store_unit(square + k * columns + k, is_reduced ? head : scaled(diagonal, unit), 1);
            reflect(v + height, min(3 - k % 4, columns - k - 1), block_reflectors, scale, true, k, height);
        }
    }
</%call>\
}
