## Runs entries one tile of elements at a time. A register is a pointer to a tile: in scratch memory, or
## where a contiguous operand already is. A mask of 0 marks a register whose one vector serves the whole tile.
## A reduction's tiles are the blocks of `cpu/reduce.mako`, so both add in the same order.
<%!
    from arrayapi_cl._backends.cpu.interpreter import ACCUMULATOR_REGISTERS, REGISTER_BYTES
%>
<%namespace file="/common/bytecode.mako" name="bytecode" import="*"/>
<%namespace file="/common/reduce.mako" import="get_result"/>
<%
    get_operations, apply_operation = bytecode.module.get_operations, bytecode.module.apply_operation
    words = {1: "uchar", 2: "ushort", 4: "uint", 8: "ulong", 16: "ulong2"}

    def load(dtype, name):
        return codegen.call("load_unit", dtype, f"(__global {codegen.element(dtype)} *){name} + (i & {name}_mask)")

    def store(dtype, index, value):
        return codegen.call("store_whole", dtype, f"(__global {codegen.element(dtype)} *)result + {index}", value)
%>
${declare_format()}
${declare_unravel()}
#define TILE 256
#define REGISTER_BYTES ${REGISTER_BYTES}

INLINE void copy_elements(__global uchar *to, long to_stride, __global const uchar *from, long from_stride, int n, int itemsize) {
    if (to_stride == itemsize && from_stride == itemsize) {
        int done = 0;
        PLAIN_LOOP for (; done + 32 <= n * itemsize; done += 32) LOOSE(__global, uint8, to + done) = LOOSE(__global, uint8, from + done);
        to += done, from += done, n -= done >> (31 - clz(itemsize));
    }
    switch (itemsize) {
% for size, word in words.items():
    case ${size}:
        PLAIN_LOOP for (int i = 0; i < n; i++, to += to_stride, from += from_stride) *(__global ${word} *)to = *(__global const ${word} *)from;
        break;
% endfor
    }
}

INLINE void fill_vector(__global uchar *to, __global const uchar *from, int itemsize) {
    switch (itemsize) {
% for size in (1, 2, 4, 8):
    case ${size}: LOOSE(__global, ${words[size]}16, to) = *(__global const ${words[size]} *)from; break;
% endfor
    default:
        PLAIN_LOOP for (int i = 0; i < LANES; i++) LOOSE(__global, ulong2, to + 16 * i) = LOOSE(__global, ulong2, from);
    }
}

${begin_kernel(capture(declare_registers))}\
<%def name="declare_registers()">\
    const long item = get_global_id(0), item_count = get_global_size(0);
    scratch += item * (MAX_REGISTERS + ${ACCUMULATOR_REGISTERS}) * REGISTER_BYTES;
    __global uchar *const totals = (__global uchar *)(((size_t)scratch + MAX_REGISTERS * REGISTER_BYTES + 255) & -256);
    __global uchar *const states = totals + 2 * TILE * 16;
    __global uchar *registers[MAX_REGISTERS];
    int masks[MAX_REGISTERS];
    long index[MAX_RANK], cursor[MAX_RANK];
</%def>
        if (!rank) {
            copy_elements(OPERAND(0), 8, (__global const uchar *)(arguments + 2), 8, header->size, 8);
            continue;
        }
        // A task is the work-item's share of a map, one result of an inner reduction, or a tile of results.
        const bool is_outer = kept_rank && !header->is_inner;
        const int axis = is_outer ? kept_rank - 1 : rank - 1;
        const long columns = extents[axis];
        long task = 0, last_task = 1, tiles_per_row = 1, begin = 0, end = header->size;
        if (kept_rank) {
            if (is_outer) tiles_per_row = (columns + TILE - 1) / TILE;
            last_task = is_outer ? end / columns * tiles_per_row : end;
            if (item_count > 1) task = last_task * item / item_count, last_task = last_task * (item + 1) / item_count;
        } else if (item_count > 1) {
            const long share = (end + item_count * TILE - 1) / (item_count * TILE) * TILE;
            begin = item * share, end = min(begin + share, end);
        }
        for (; task < last_task; task++) {
            if (kept_rank) {
                unravel(index, extents, 0, kept_rank - is_outer, is_outer ? task / tiles_per_row : task);
                if (is_outer) index[axis] = task % tiles_per_row * TILE;
                begin = index[0] * header->chunk, end = min(begin + header->chunk, header->count);
            }
            bool has_total = false;
            for (long position = begin, next, block_end = begin; position < end; position = next) {
                unravel(index, extents, kept_rank, rank, position);
                const long row_rest = columns - index[axis];
                int n = min(is_outer ? row_rest : min(end - position, kept_rank || columns >= 48 ? row_rest : TILE), (long)TILE);
                next = position + (is_outer ? 1 : n);
                const bool starts_block = position == block_end;
                if (starts_block) {
                    block_end = is_outer ? min(position + min((long)header->block, extents[rank - 1] - index[rank - 1]), end) : next;
                }
                for (int counter = 0; counter < instruction_count; counter++) {
                    const Instruction instruction = instructions[counter];
                    const int opcode = instruction.opcode, itemsize = instruction.itemsize;
                    __global uchar *result = scratch + instruction.result * REGISTER_BYTES;
                    int mask = -1;
                    if (opcode == SCALAR_OPCODE) {
                        fill_vector(result, (__global const uchar *)(arguments + 2 * instruction.x), itemsize);
                        mask = 0;
                    } else if (opcode < FIRST_OPCODE) {
                        __global const long *operand_strides = strides + instruction.x * rank;
                        const long stride = operand_strides[axis];
                        long offset = get_offset(index, operand_strides, rank);
                        __global uchar *const base = opcode == COORDINATE_OPCODE ? 0 : OPERAND(instruction.x);
                        if (opcode == STORE_OPCODE) result = registers[instruction.result], mask = masks[instruction.result];
                        if (opcode == LOAD_OPCODE && n <= row_rest && (!stride || n == 1)) {
                            fill_vector(result, base + offset, itemsize);
                            mask = 0;
                        } else if (instruction.z != NEVER && n <= row_rest && stride == itemsize && (instruction.z == ALWAYS || n % LANES == 0)) {
                            result = base + offset;
                        } else if (opcode != STORE_OPCODE || result != base + offset || instruction.y != NONE) {
                            // A tile of short rows is moved row by row.
                            const long tile_stride = itemsize & mask;
                            for (int done = 0, run = min((long)n, row_rest); ; run = min((long)n - done, columns)) {
                                __global uchar *const tile = result + done * tile_stride;
                                if (opcode == COORDINATE_OPCODE) {
                                    const long first = arguments[2 * instruction.x + 1] + offset;
                                    PLAIN_LOOP for (int i = 0; i < run; i += LANES) {
                                        const long16 coordinates = first + (i + convert_long16(LANE)) * stride;
                                        if (itemsize == 4) LOOSE(__global, int16, tile + 4 * i) = convert_int16(coordinates);
                                        else LOOSE(__global, long16, tile + 8 * i) = coordinates;
                                    }
                                } else {
                                    const bool is_displaced = instruction.y != NONE, is_store = opcode == STORE_OPCODE;
                                    const int displacement_mask = is_displaced ? masks[instruction.y] : 0;
                                    PLAIN_LOOP for (int i = 0; i < run; i += displacement_mask ? 1 : run) {
                                        __global uchar *memory = base + offset + i * stride, *element = tile + i * tile_stride;
                                        if (is_displaced) memory += ((__global long *)registers[instruction.y])[(done + i) & displacement_mask] * itemsize;
                                        copy_elements(is_store ? memory : element, is_store ? stride : tile_stride, is_store ? element : memory,
                                                      is_store ? tile_stride : stride, displacement_mask ? 1 : run, itemsize);
                                    }
                                }
                                if (!done && run < n) {
                                    PLAIN_LOOP for (int each = 0; each < rank; each++) cursor[each] = index[each];
                                    offset -= index[axis] * stride;
                                }
                                done += run;
                                if (done == n) break;
                                int carry = axis - 1;
                                for (; ++cursor[carry] == extents[carry]; carry--) {
                                    offset -= (extents[carry] - 1) * operand_strides[carry];
                                    cursor[carry] = 0;
                                }
                                offset += operand_strides[carry];
                            }
                        }
                    } else {
                        __global const uchar *const x = registers[instruction.x], *const y = registers[instruction.y], *const z = registers[instruction.z];
                        const int x_mask = masks[instruction.x], y_mask = masks[instruction.y], z_mask = masks[instruction.z];
                        if (instruction.destination != NONE && n % LANES == 0 && n <= row_rest && strides[instruction.destination * rank + axis] == itemsize) {
                            result = OPERAND(instruction.destination) + get_offset(index, strides + instruction.destination * rank, rank);
                        }
                        switch (opcode) {
% for opcode, operation in get_operations(fp64, False):
<% value = apply_operation(codegen, operation, [load(dtype, name) for dtype, name in zip(operation.operands, "xyz")]) %>\
                        case ${opcode}: PLAIN_LOOP for (int i = 0; i < n; i += LANES) ${store(operation.dtype, "i", value)}; break;
% endfor
% for opcode, (reduction, dtype, dtypes) in get_operations(fp64, True):
                        case ${opcode}:
                            PLAIN_LOOP for (int slot = 0; slot * LANES < (is_outer ? n : 1); slot++) {
                                __global State${opcode} *const state = (__global State${opcode} *)states + slot;
                                __global Total${opcode} *const total = (__global Total${opcode} *)totals + slot;
                                State${opcode} s = get_identity${opcode}();
                                if (!starts_block) s = *state;
                                PLAIN_LOOP for (int i = slot * LANES; i < (is_outer ? slot * LANES + 1 : n); i += LANES) {
                                    State${opcode} t = {${", ".join(load(each, name) for each, name in zip(dtypes, "xy"))}};
                                    if (!is_outer && n - i < LANES) t = select${opcode}(convert_char16(LANE < n - i), t, get_identity${opcode}());
                                    s = combine${opcode}(s, t);
                                }
                                if (next < block_end) {
                                    *state = s;
                                    continue;
                                }
                                Total${opcode} sum = get_empty_total${opcode}();
                                if (has_total) sum = *total;
                                sum = accumulate${opcode}(sum, s);
                                if (next < end) {
                                    *total = sum;
                                    continue;
                                }
                                s = finalize${opcode}(sum);
                                if (!is_outer) s = combine_lanes${opcode}(s);
                                ${store(dtype, "slot * LANES", capture(get_result, reduction, "s"))};
                            }
                            goto reduced;
% endfor
                        reduced:
                            has_total |= next == block_end;
                            if (next < end) counter = instruction_count;
                            else if (!is_outer) n = 1;
                        }
                    }
                    registers[instruction.result] = result;
                    masks[instruction.result] = mask;
                }
            }
        }
    }
}
