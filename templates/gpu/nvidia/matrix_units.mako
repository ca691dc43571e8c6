## Matrix products on NVIDIA's tensor cores. A work-group of 8 warps computes 128 x 128 elements, and a warp 32 x 64.
## `x` and `y`, which is transposed, have contiguous rows that are aligned and padded to a slice of 64 bytes.
## Both take the inner axis in the same permuted order, so that one 16-byte load is a work-item's whole fragment.
<%namespace file="/common/kernel.mako" import="head"/>
<%
    dtype = arrays["out"]
    is_double = dtype.itemsize == 8
    sum_type, word_type, constraint = ("double", "double2", "d") if is_double else ("float", "uint4", "r")
    shape = {"float16": "k16.row.col.f32.f16.f16.f32", "bfloat16": "k16.row.col.f32.bf16.bf16.f32", "float64": "k8.row.col.f64.f64.f64.f64"}[dtype.name]
%>
#define MULTIPLY_ADD(sums, upper, lower, column, first, second) __asm__ volatile( ${"\\"}
    "mma.sync.aligned.m16n8${shape} {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};" ${"\\"}
    : ${", ".join(f'"+{sum_type[0]}"(sums[{i}])' for i in range(4))} ${"\\"}
    : ${", ".join(f'"{constraint}"({name})' for name in "upper.first lower.first upper.second lower.second column.first column.second".split())})
${head("matrix_units", barriers=True)}\
    __local ${word_type} x_slices[2][128][4], y_slices[2][128][4];
    const int local_id = get_local_id(0), word = local_id % 4, line = local_id / 4;
    const int row = local_id / 64 * 32 + line % 8, column = local_id / 32 % 2 * 64;
    const uint tile = get_group_id(0), tile_row = tile / (uint)a.column_tiles;
    const long left = tile % (uint)a.column_tiles * 128L, top = tile_row % (uint)a.row_tiles * 128L, matrix = tile_row / (uint)a.row_tiles;
    if (a.is_lower_only && top < left) return;
% for name, first, extent in (("x", "top", "m"), ("y", "left", "n")):
% for part in range(2):
    __global const ${word_type} *${name}${part} = (__global const ${word_type} *)(${name} + matrix * a.${name}_matrix + min(${first} + line + ${64 * part}, a.${extent} - 1) * a.${name}_row) + word;
    ${word_type} ${name}_next${part} = *${name}${part};
% endfor
% endfor
    ${sum_type} sums[2][8][4] = {{{0}}};
    for (int slice = 1, slice_count = a.slice_count; slice <= slice_count; slice++) {
% for name in "xy":
        ${name}_slices[slice & 1][line][word] = ${name}_next0, ${name}_slices[slice & 1][line + 64][word] = ${name}_next1;
% endfor
        barrier(CLK_LOCAL_MEM_FENCE);
        if (slice < slice_count) ${", ".join(f"{name}_next{part} = {name}{part}[4 * slice]" for name in "xy" for part in range(2))};
        const ${word_type} ${", ".join(f"rows{r} = x_slices[slice & 1][row + {8 * r}][word]" for r in range(4))};
% for c in range(8):
        const ${word_type} columns${c} = y_slices[slice & 1][column + ${8 * c} + line % 8][word];
% for components in ("x, y",) if is_double else ("x, y", "z, w"):
        MULTIPLY_ADD(sums[0][${c}], rows0, rows1, columns${c}, ${components});
        MULTIPLY_ADD(sums[1][${c}], rows2, rows3, columns${c}, ${components});
% endfor
% endfor
    }
    const int height = min(a.m - top, 128L) - row, width = min(a.n - left, 128L) - column - 2 * word;
    out += (matrix * a.m + top + row) * a.n + left + column + 2 * word;
% for r in range(4):
% for c in range(16):
<% value = f"sums[{r // 2}][{c // 2}][{r % 2 * 2 + c % 2}]" %>\
    if (${8 * r} < height && ${c // 2 * 8 + c % 2} < width) out[${8 * r} * a.n + ${c // 2 * 8 + c % 2}] = ${value if is_double else codegen.call("narrow", dtype, value)};
% endfor
% endfor
}
