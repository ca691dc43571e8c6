## A work-group computes one tile of `out` over one chunk of the inner axis, with each work-item's sums in
## registers. While one slice of `depth` is multiplied from local memory, the next is prefetched.
<%namespace file="/common/kernel.mako" import="generic, head"/>
<%
    dtype = arrays["out"]
    is_complex = dtype.kind == "c"
    side, span = round(group ** 0.5), group // depth
    counts = {"x": rows_per_item, "y": columns_per_item}
    # A work-item reads `widths` consecutive elements of a slice as one vector.
    widths = {name: min(count, 4, 16 // dtype.itemsize) for name, count in counts.items()}
    loads = {name: range(count * side // span) for name, count in counts.items()}
    cells = [(r, c) for r in range(rows_per_item) for c in range(columns_per_item)]

    def get_vector_type(name):
        component_count = widths[name] * (1 + is_complex)
        return codegen.element(dtype).rstrip("2") + (str(component_count) if component_count > 1 else "")

    def get_fragment(name, index):
        vector, lane = divmod(index, widths[name])
        swizzle = "" if widths[name] == 1 else f".s{2 * lane}{2 * lane + 1}" if is_complex else f".s{lane}"
        return f"splat({name}{vector}{swizzle})"
%>
<%def name="prefetch()">\
% for name in "xy":
% for i in loads[name]:
        ${name}_next${i} = ${name}_depth < remaining && ${i * span} < ${name}_limit ? ${name}[${i} * ${name}_stride] : (E)0;
% endfor
% endfor
</%def>
## Columns are interleaved in a slice, so that a work-item's vector holds columns `side` apart and stores coalesce.
#define X_SLOT(row) (row)
#define Y_SLOT(column) ((column) % ${side} * ${widths["y"]} + (column) / ${side} % ${widths["y"]} + (column) / ${side * widths["y"]} * ${side * widths["y"]})
${head("matmul", barriers=True)}\
<%call expr="generic(dtype)">\
% for name in "xy":
    __local ${get_vector_type(name)} ${name}_slices[2][${depth}][${counts[name] * side // widths[name] + 1}];
% endfor
    const int local_id = get_local_id(0), local_x = local_id % ${side}, local_y = local_id / ${side};
    const uint tile = get_group_id(0), tile_row = tile / (uint)a.column_tiles, plane = tile_row / (uint)a.row_tiles;
    const long left = (long)(tile % (uint)a.column_tiles) * ${columns_per_item * side};
    const long top = (long)(tile_row % (uint)a.row_tiles) * ${rows_per_item * side};
    const long matrix = plane % (uint)a.count, begin = plane / (uint)a.count * a.chunk;
    const bool is_skipped = a.is_lower_only && top + ${rows_per_item * side} <= left;
    const int height = is_skipped ? 0 : min(a.m - top, ${rows_per_item * side}L), width = min(a.n - left, ${columns_per_item * side}L);
    int remaining = is_skipped ? 0 : min(a.k - begin, a.chunk);

    // Consecutive work-items load along the axis with the smaller stride.
% for name, outer, inner, first, extent in (("x", "row", "column", "top", "height"), ("y", "column", "row", "left", "width")):
    const bool is_${name}_inner_fastest = abs(a.${name}_${inner}) < abs(a.${name}_${outer});
    const int ${name}_depth = is_${name}_inner_fastest ? local_id % ${depth} : local_id / ${span};
    const int ${name}_index = is_${name}_inner_fastest ? local_id / ${depth} : local_id % ${span}, ${name}_limit = ${extent} - ${name}_index;
    const long ${name}_stride = ${span} * a.${name}_${outer};
    ${name} += matrix * a.${name}_matrix + (${first} + ${name}_index) * a.${name}_${outer} + (begin + ${name}_depth) * a.${name}_${inner};
    E ${", ".join(f"{name}_next{i}" for i in loads[name])};
% endfor
    V ${", ".join(f"sum{r}_{c} = splat((E)0)" for r, c in cells)};
${prefetch()}\
    for (int buffer = 0; remaining > 0; buffer ^= 1) {
% for name in "xy":
% for i in loads[name]:
% if is_complex:
        if (a.conjugates_${name}) ${name}_next${i}.y = -${name}_next${i}.y;
% endif
        ((__local E *)${name}_slices[buffer][${name}_depth])[${name.upper()}_SLOT((uint)${name}_index % ${span} + ${i * span})] = ${name}_next${i};
% endfor
% endfor
        barrier(CLK_LOCAL_MEM_FENCE);
        remaining -= ${depth}, x += ${depth} * a.x_column, y += ${depth} * a.y_row;
${prefetch()}\
        _Pragma("unroll") for (int d = 0; d < ${depth}; d++) {
% for name, index in (("x", "local_y"), ("y", "local_x")):
% for vector in range(counts[name] // widths[name]):
            const ${get_vector_type(name)} ${name}${vector} = ${name}_slices[buffer][d][${index} + ${vector * side}];
% endfor
% endfor
% for r, c in cells:
            sum${r}_${c} = multiply_add(${get_fragment("x", r)}, ${get_fragment("y", c)}, sum${r}_${c});
% endfor
        }
    }

    out += plane * a.out_matrix + top * a.out_row + left + local_x;
<% rows = [f"local_y * {widths['x']} + {r // widths['x'] * widths['x'] * side + r % widths['x']}" for r in range(rows_per_item)] %>\
% if dtype.kind in "fc":
    if (a.is_update) {
% for r, c in cells:
        if (${rows[r]} < height && local_x + ${c * side} < width) sum${r}_${c} = minus(splat(out[(${rows[r]}) * a.out_row + ${c * side}]), sum${r}_${c});
% endfor
    }
% endif
% for r, c in cells:
    if (${rows[r]} < height && local_x + ${c * side} < width) out[(${rows[r]}) * a.out_row + ${c * side}] = to_element(sum${r}_${c});
% endfor
</%call>\
}
