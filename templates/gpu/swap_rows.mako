## Swaps row `i` of each matrix with row `i + distances[i]`. The pairs are disjoint.
<%namespace file="/common/kernel.mako" import="head"/>
${head("swap_rows")}\
    const long line = item / a.column_count, matrix = line / ${row_count}, i = line % ${row_count};
    const long distance = distances[matrix * a.distances_matrix + i] * a.x_row;
    if (!distance) return;
    x += matrix * a.x_matrix + i * a.x_row + (item - line * a.column_count);
    const ${codegen.element(arrays["x"])} first = x[0], second = x[distance];
    x[0] = second, x[distance] = first;
}
