## A tile is `tile_height` rows by `panel_count` panels of columns, over one chunk of the inner axis. The panels of
## `y` are packed, `depth` rows at a time, to stay in the second-level cache. Then `height` rows of `x`, which stay
## in the first, multiply each panel with all their sums in registers. A transposed `x` is packed in strips.
<%!
    from arrayapi_cl._codegen.prefetch import emit_prefetches
%>
<%namespace file="/common/kernel.mako" import="generic, head"/>
<%namespace file="/cpu/transpose.mako" import="transpose"/>
<%
    width, strip_height = vectors * lanes, height * lanes
    cells = [(r, v) for r in range(height) for v in range(vectors)]
    width_bytes = width * arrays["out"].itemsize
%>
#define PANEL_COLUMN(column) (panels + column / ${width} * a.depth * ${vectors} + column % ${width} / LANES)
${head("matmul")}\
<%call expr="generic(arrays['out'])">\
    __global V *panels = (__global V *)(scratch + item * a.scratch_length);
    __global E *strip = (__global E *)(panels + a.panel_count * a.depth * ${vectors});
    const long tile_width = a.panel_count * ${width};
    const long column_tiles = (a.n + tile_width - 1) / tile_width, row_tiles = (a.m + a.tile_height - 1) / a.tile_height;
    for (long tile = a.tile_count * item / a.items, last = a.tile_count * (item + 1) / a.items; tile < last; tile++) {
        const long left = tile % column_tiles * tile_width, top = tile / column_tiles % row_tiles * a.tile_height;
        const long plane = tile / column_tiles / row_tiles, matrix = plane % a.count, begin = plane / a.count * a.chunk;
        const long end = min(begin + a.chunk, a.k), bottom = min(top + a.tile_height, a.m);
        const long first_row = a.diagonal_step ? max(top, left / a.diagonal_step) : top;
        const int column_count = min(tile_width, a.n - left);
        for (long from = begin; from < end && first_row < bottom; from += a.depth) {
            const int depth = min(end - from, a.depth);
            __global const E *y_corner = y + matrix * a.y_matrix + from * a.y_row + left * a.y_column;
            const int padded_count = (column_count + ${width - 1}) / ${width} * ${width};
            // Whole squares of a transposed `y` come first, and then the other vectors, row by row.
            const int square_rows = a.y_row == 1 ? depth / LANES * LANES : 0, square_columns = column_count / LANES * LANES;
            PLAIN_LOOP for (int column = 0; column < square_columns; column += LANES) {
                __global const E *source = y_corner + column * a.y_column;
                __global V *target = PANEL_COLUMN(column);
                PLAIN_LOOP for (int j = 0; j < square_rows; j += LANES) {
${transpose("V", [f"load_unit(source + j + {lane} * a.y_column)" for lane in range(lanes)], "row", 20)}\
                    ${" ".join(f"target[(j + {lane}) * {vectors}] = row{lane};" for lane in range(lanes))}
                }
            }
            PLAIN_LOOP for (int j = 0; j < depth; j++) {
                const bool has_padding = from + j + LANES < a.k && a.y_row > 0;  // so a whole vector can be read
                PLAIN_LOOP for (uint column = j < square_rows ? square_columns : 0; column < padded_count; column += LANES) {
                    __global const E *row = y_corner + j * a.y_row + column * a.y_column;
                    const int n = clamp(column_count - (int)column, 0, LANES);
                    PREFETCH(row + 16 * a.y_row, 0); PREFETCH(row + 16 * a.y_row + LANES, -1);
                    PANEL_COLUMN(column)[j * ${vectors}] = !n ? (V)0 : a.y_column == 1 && (has_padding || n == LANES) ? load_unit(row) : load_strided(row, a.y_column, n);
                }
            }
            const long x_row = a.packs_x ? 1 : a.x_row, x_column = a.packs_x ? ${strip_height} : a.x_column;
            for (long strip_top = first_row; strip_top < bottom; strip_top += ${strip_height}) {
                const int row_count = min(bottom - strip_top, ${strip_height}L);
                __global const E *rows = x + matrix * a.x_matrix + strip_top * a.x_row + from * a.x_column;
                PLAIN_LOOP for (int j = 0; a.packs_x && j < depth; j++) {
                    PLAIN_LOOP for (int i = 0; i < row_count; i += LANES) {
                        PREFETCH(rows + (j + 4) * a.x_column + i, 0);
                        store_whole(strip + j * ${strip_height} + i, load_exact(rows + j * a.x_column + i, min(row_count - i, LANES)));
                    }
                }
                if (a.packs_x) rows = strip;
                for (int i = 0; i < row_count; i += ${height}) {
% for r in range(height):
                    __global const E *x${r} = rows + min(i + ${r}, row_count - 1) * x_row;
% endfor
                    // Adjacent short rows are too many streams for the hardware's prefetchers.
                    PLAIN_LOOP for (int line = 0; x_column == 1 && x_row <= 128 && line < ${height} * x_row * (long)sizeof(E); line += 64) {
                        PREFETCH(x0 + ${2 * height} * x_row, line);
                    }
                    const int stop = a.diagonal_step ? min((long)column_count, (strip_top + i + ${height}) * a.diagonal_step - left) : column_count;
                    for (int column = 0; column < stop; column += ${width}) {
                        __global const V *panel = panels + column / LANES * a.depth;
                        __global E *corner = out + (plane * a.m + strip_top + i) * a.n + left + column;
% for r in range(height):
                        ${emit_prefetches(f"corner + {r} * a.n", width_bytes)}
% endfor
                        V ${", ".join(f"s{r}_{v} = 0" for r, v in cells)};
                        for (long j = 0, x_offset = 0; j < depth; j++, x_offset += x_column) {
#ifdef __clang__
                            ${emit_prefetches(f"panel + (j + 4) * {vectors}", width_bytes, macro="PREFETCH_L1")}
#endif
% for r, v in cells:
                            s${r}_${v} = multiply_add((V)x${r}[x_offset], panel[j * ${vectors} + ${v}], s${r}_${v});
% endfor
                        }
                        if (i + ${height} <= row_count && column + ${width} <= column_count) {
                            if (from > begin) {
% for r, v in cells:
                                s${r}_${v} = multiply_add((V)1, load_unit(corner + ${r} * a.n + ${v * lanes}), s${r}_${v});
% endfor
                            }
                            ${" ".join(f"store_whole(corner + {r} * a.n + {v * lanes}, s{r}_{v});" for r, v in cells)}
                            continue;
                        }
                        V sums[${height}][${vectors}] = {${", ".join(f"s{r}_{v}" for r, v in cells)}};
                        PLAIN_LOOP for (int r = 0; r < min(row_count - i, ${height}); r++) {
                            __global E *target = corner + r * a.n;
% for v in range(vectors):
                            if (column + ${v * lanes} < column_count) {
                                V sum = sums[r][${v}];
                                if (from > begin) sum = multiply_add((V)1, load_unit(target + ${v * lanes}), sum);
                                store_unit(target + ${v * lanes}, sum, min(column_count - column - ${v * lanes}, LANES));
                            }
% endfor
                        }
                    }
                }
            }
        }
    }
</%call>\
}
