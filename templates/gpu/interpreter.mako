## Each work-item runs an entry's instructions on one element at a time, with a barrier between entries.
## A reduction has the loops of `gpu/reduce.mako`, so both add in the same order. It takes two stages: the
## instructions up to the reduction for each element, and then all of them once for each result.
<%!
    from itertools import groupby

    from arrayapi_cl._backends.gpu.reductions import BLOCK_LENGTH
    from arrayapi_cl._codegen.generator import INTEGER_OF_SIZE

    CASES_PER_SWITCH = 16
%>
<%namespace file="/common/bytecode.mako" name="bytecode" import="*"/>
<%namespace file="/common/reduce.mako" import="get_result"/>
<%namespace file="/gpu/blocks.mako" import="*"/>
<%
    get_operations, apply_operation = bytecode.module.get_operations, bytecode.module.apply_operation
    reductions = get_operations(fp64, True)
    words = {1: "uchar", 2: "ushort", 4: "uint", 8: "ulong"}
    load = lambda dtype, name: codegen.from_words([f"{name}.x", f"{name}.y"], dtype)

    def store(dtype, value):
        bits = "long2" if dtype.itemsize > 8 else INTEGER_OF_SIZE[dtype.itemsize]
        element = codegen.element(dtype)
        return f"{{ {element} e; {codegen.call('stage', dtype, '&e', value)}; result = as_{bits}(e); }}"
%>
${declare_format()}
${declare_unravel()}
% for opcode, (reduction, _, dtypes) in reductions:
${declare_accumulator(opcode, reduction, dtypes[0])}
% endfor
<%def name="declare_registers()">\
    __local union { ${" ".join(f"State{opcode} states{opcode}[{group}];" for opcode, _ in reductions)} } tree;
    union { ${" ".join(f"Accumulator{opcode} total{opcode};" for opcode, _ in reductions)} } totals;
    const int local_id = get_local_id(0);
    long2 registers[MAX_REGISTERS];
    long index[MAX_RANK];
% if inline_bytes:
    if (range.start < 0) staged = (__global const long *)scratch;
    if (range.start < 0 && local_id == 0) {
## rusticl crashes on an index into an argument that is not a constant.
% for word in range(inline_bytes // 8):
        ((__global long *)scratch)[${word}] = range.words[${word}];
% endfor
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
% endif
</%def>
${begin_kernel(capture(declare_registers))}\
        const int items_per_output = header->block, outputs_per_group = ${group} / items_per_output;
        const int reduction_index = header->is_inner ? local_id % items_per_output : local_id / outputs_per_group;
        const int local_output = header->is_inner ? local_id / items_per_output : local_id % outputs_per_group;
        const int stride = header->is_inner ? 1 : outputs_per_group;
        const int width = header->is_inner && extents[rank - 1] % ${BLOCK_LENGTH} == 0 ? ${BLOCK_LENGTH} : 1;
        int reduction = 0;
        for (int counter = 0; kept_rank && counter < instruction_count; counter++) {
            if (instructions[counter].opcode >= ${reductions[0][0]}) reduction = instructions[counter].opcode;
        }
        for (long first = get_group_id(0) * outputs_per_group; first < header->size; first += get_num_groups(0) * outputs_per_group) {
            const long output = first + local_output;
            const bool is_active = output < header->size;
            if (!rank && is_active) ((__global long *)OPERAND(0))[output] = arguments[2 + output];
            if (rank) unravel(index, extents, 0, kept_rank ? kept_rank : rank, output);
            const long begin = kept_rank ? index[0] * header->chunk : 0, end = min(begin + header->chunk, header->count);
            switch (reduction) {
% for opcode, _ in reductions:
            case ${opcode}: totals.total${opcode} = get_empty_accumulator${opcode}(); break;
% endfor
            }
            for (int stage = !kept_rank; stage < 2; stage++) {
                const long stop = !is_active || !rank ? 0 : stage ? begin + 1 : end;
                long position = begin + reduction_index * width;
                for (int ordinal = 0; position < stop; position += ++ordinal & (width - 1) ? 1 : (items_per_output - 1) * width + 1) {
                    if (kept_rank) unravel(index, extents, kept_rank, rank, position);
                    for (int counter = 0; counter < instruction_count; counter++) {
                        const Instruction instruction = instructions[counter];
                        const int opcode = instruction.opcode;
                        long2 result = 0;
                        if (opcode == SCALAR_OPCODE) {
                            result = (long2)(arguments[2 * instruction.x], arguments[2 * instruction.x + 1]);
                        } else if (opcode < FIRST_OPCODE) {
                            long offset = get_offset(index, strides + instruction.x * rank, rank);
                            if (instruction.y != NONE) offset += registers[instruction.y].x * instruction.itemsize;
                            if (opcode == STORE_OPCODE) result = registers[instruction.result];
                            if (opcode == COORDINATE_OPCODE) {
                                result.x = arguments[2 * instruction.x + 1] + offset;
                            } else {
                                __global uchar *const memory = OPERAND(instruction.x) + offset;
                                switch (instruction.itemsize + (opcode == STORE_OPCODE) * 32) {
% for size, word in words.items():
                                case ${size}: result.x = *(__global ${word} *)memory; break;
                                case ${size + 32}: *(__global ${word} *)memory = result.x; break;
% endfor
                                case 16: result = *(__global long2 *)memory; break;
                                default: *(__global long2 *)memory = result;
                                }
                            }
                        } else {
                            const long2 x = registers[instruction.x], y = registers[instruction.y], z = registers[instruction.z];
## Mesa turns a switch into nested conditions, of which llvmpipe runs at most 80 correctly.
                            switch (opcode / ${CASES_PER_SWITCH}) {
% for quotient, cases in groupby(get_operations(fp64, False) + reductions, lambda case: case[0] // CASES_PER_SWITCH):
                            case ${quotient}: switch (opcode) {
% for opcode, operation in cases:
<% op, dtype, dtypes = operation; operands = [load(each, name) for each, name in zip(dtypes, "xyz")] %>\
% if opcode < reductions[0][0]:
                                case ${opcode}: ${store(dtype, apply_operation(codegen, operation, operands))} break;
% else:
                                case ${opcode}:
                                    if (stage) ${store(dtype, capture(get_result, op, f"tree.states{opcode}[local_id]"))}
                                    else totals.total${opcode} = add_element${opcode}(totals.total${opcode}, ordinal, (State${opcode}){${", ".join(operands)}});
                                    break;
% endif
% endfor
                                }
                                break;
% endfor
                            }
                            if (!stage && opcode == reduction) break;
                        }
                        registers[instruction.result] = result;
                    }
                }
                // The first round only stores each work-item's state.
                for (int distance = stage ? 0 : items_per_output; distance > 0; distance /= 2) {
                    if (reduction_index < distance) {
                        switch (reduction) {
% for opcode, _ in reductions:
<% states = f"tree.states{opcode}" %>\
                        case ${opcode}:
                            if (distance == items_per_output) ${states}[local_id] = get_state${opcode}(totals.total${opcode});
                            else ${states}[local_id] = combine${opcode}(${states}[local_id], ${states}[local_id + distance * stride]);
                            break;
% endfor
                        }
                    }
                    barrier(CLK_LOCAL_MEM_FENCE);
                }
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
}
