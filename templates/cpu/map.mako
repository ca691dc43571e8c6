## A work-item fills `batch` tiles of `tile_height` rows by `tile_width` columns, one vector at a time.
## A "staged" operand is contiguous along the rows axis. LANES rows of it at a time are transposed into private memory.
<%!
    from arrayapi_cl._codegen.prefetch import emit_prefetches
%>
<%namespace file="/common/fused.mako" import="*"/>
<%namespace file="/cpu/transpose.mako" import="transpose"/>
<%
    operands = range(len(access))
    row_axis, column_axis = rank - 2, rank - 1
    expression = Expression(codegen, ir, access)
    staged = [k for k in operands if access[k] == "staged"]
%>
<%def name="compute_vector(count)">\
                const int n = ${count};
                const long ${", ".join(f"i{k} = row{k} + column * step{k}" for k in operands)};
% for k in (k for k in operands if access[k] == "table"):
                __global const int *table${k} = tables + ${k} * columns + column;
% endfor
% for k in staged:
                const ${codegen.element(ir.dtypes[k])} *staged${k} = block${k}[row - block_top] + column - block_left;
% endfor
% for k in (k for k in operands if strip_width and access[k] in ("unit", "exact")):
                // The rows of a strip are too short for the hardware's prefetchers.
                ${"if (!a.use_nontemporal_stores) " * (k == 0)}{ ${emit_prefetches(f"p{k} + i{k} + {4 if staged else 12} * a.stride{k}[{row_axis}] + LANES", lanes * ir.dtypes[k].itemsize, -1, direction=-1)} }
% endfor
                ${prefetch_streams()}
${indent_lines(expression.emit_map(), 16)}\
% if can_stream:
                if (a.use_nontemporal_stores && n == LANES) ${codegen.call("store_streamed", ir.dtypes[0], "p0 + i0", f"v{ir.stores[0][0]}")};
                else
% endif
% for step, k in ir.stores:
                ${expression.emit_store(step, k)};
% endfor
</%def>
${signature("map", ["__global const int *tables"] if "table" in access else [])}\
${declare_lane_steps(column_axis)}\
% if any(ir.dtypes[k].kind == "b" for _, k in ir.stores):
    // Maps the page of constants. PoCL loads True from it under a mask, which is slow until something has.
    (void)*(volatile __constant char *)"";
% endif
    const long rows = a.extent[${row_axis}], columns = a.extent[${column_axis}];
    const long tiles_per_row = a.tiles_per_row, tiles_per_column = (rows + a.tile_height - 1) / a.tile_height;
    const long first_tile = get_global_id(0) * a.batch;
% for k in staged:
    ${codegen.element(ir.dtypes[k])} block${k}[LANES][${strip_width} + 3 * LANES] __attribute__((aligned(64)));
% endfor
    for (long tile = first_tile; tile < min(first_tile + a.batch, a.tile_count); tile++) {
        const long first_column = tile % tiles_per_row * a.tile_width;
        const long first_row = tile / tiles_per_row % tiles_per_column * a.tile_height;
${unravel("tile / tiles_per_row / tiles_per_column", range(row_axis), "plane", None, 8)}\
        for (long row = first_row; row < min(first_row + a.tile_height, rows); row++) {
            const long ${", ".join(f"row{k} = plane{k} + row * a.stride{k}[{row_axis}]" for k in operands)};
% if staged:
            // The last block of each axis overlaps the previous one, so that whole vectors are read.
            const long block_top = min(row - (row - first_row) % LANES, rows - LANES), block_left = first_column - 2 * LANES;
            const long block_end = (row - first_row) % LANES ? 0 : min(first_column + a.tile_width, columns);
            PLAIN_LOOP for (long next = max(first_column - LANES * a.use_nontemporal_stores, 0L); next < block_end; next += LANES) {
                const long column = min(next, columns - LANES);
% for k in staged:
<% dtype = ir.dtypes[k] %>\
                __global const ${codegen.element(dtype)} *corner${k} = p${k} + plane${k} + block_top + column * step${k};
                ${" ".join(emit_prefetches(f"corner{k} + {lane} * step{k} + 2 * LANES", lanes * dtype.itemsize, -1, direction=-1) for lane in range(lanes))}
${transpose(codegen.type(dtype), [codegen.call("load_unit", dtype, f"corner{k} + {lane} * step{k}") for lane in range(lanes)], f"line{k}_", 16)}\
                ${" ".join(codegen.call("stage", dtype, f"block{k}[{lane}] + column - block_left", f"line{k}_{lane}") + ";" for lane in range(lanes))}
% endfor
            }
% endif
% for k, index in expression.get_row_displacements():
            // A row at a random address defeats the hardware's prefetchers.
            PLAIN_LOOP for (int line = 0; line < min(columns * (long)sizeof(*p${k}) + 63, 512L); line += 64) {
                PREFETCH(p${k} + row${k} + first_column + p${index}[row${index} + min(rows - 1 - row, 8L) * a.stride${index}[${row_axis}]], line);
            }
% endfor
            // For non-temporal stores, each row is cut where its destination is aligned.
            const long begin = first_column - ${"(a.use_nontemporal_stores ? (size_t)(p0 + row0) / sizeof(*p0) % LANES : 0)" if can_stream else "0"};
            const long end = min(min(begin + a.tile_width, columns), a.limit - row * columns);
% if ir.dtypes[0].itemsize > 2:
            for (long column = max(begin, 0L), next = begin + LANES; column < end; column = next, next += LANES) {
${compute_vector("min(next, end) - column")}\
            }
% else:
            // Vectors of narrow elements are too short to hide a test for the ends, so the ends get their own loop.
            const long head_end = begin < 0 ? min(begin + LANES, end) : begin;
            const long tail = head_end + max(end - head_end, 0L) / LANES * LANES;
            for (long column = head_end; column < tail; column += LANES) {
${compute_vector("LANES")}\
            }
            PLAIN_LOOP for (int side = 0; side < 2; side++) {
                const long column = side ? tail : max(begin, 0L), stop = side ? end : head_end;
                if (column >= stop) continue;
${compute_vector("stop - column")}\
            }
% endif
        }
    }
}
