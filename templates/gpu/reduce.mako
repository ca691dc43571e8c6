## `items_per_output` work-items reduce one chunk for one result, and combine their states in a tree.
## They are neighbours if they run along the reduced axis; otherwise those of different results interleave.
## They take turns with `width` elements each, and load `slot_count` elements at a time.
## Each phase traverses the row once, and may use the results of the earlier phases. A row that `is_resident` stays
## in the slots for all phases. `staged` operands have rows too short to share, and pass through local memory.
<%!
    from arrayapi_cl._ir.steps import LOAD, get_dependencies
%>
<%namespace file="/common/fused.mako" import="signature, indent_lines"/>
<%namespace file="/common/reduce.mako" import="*"/>
<%namespace file="/gpu/blocks.mako" import="*"/>
<%namespace file="/gpu/slots.mako" import="*"/>
## Opens a block that runs if the slot has an element, and declares its offsets.
<%def name="begin_slot(slot)">\
const Index position = POSITION(ordinal + ${slot});
            if (position < end) {
${declare_coordinates("index", "position", range(kept_rank, rank), 16)}\
                const Offset ${", ".join(f"i{k} = start{k} + {capture(get_offset, k, 'index', range(kept_rank, rank))}" for k in range(len(access)))};
</%def>
<%def name="copy_slots(operands, is_store)">\
<% vectors = [k for k in operands if k in vectorized] %>\
% if vectors:
        if (${are_aligned(vectors)}) {
% for first in range(0, slot_count, width):
            { ${begin_slot(first)}\
% for k in vectors:
                ${(store_vector if is_store else load_vector)(k, f"p{k} + i{k}", first)}
% endfor
            }}
% endfor
        } else
% endif
% for scalars in filter(None, (vectors, [k for k in operands if k not in vectors])):
        FOR_SLOTS(0, ${slot_count}) {
            ${begin_slot("slot")}\
${indent_lines([f"p{k}[i{k}] = values{k}[slot];" if is_store else f"values{k}[slot] = p{k}[i{k}];" for k in scalars], 16)}\
            }
        }
% endfor
</%def>
<%
    expression = Expression(codegen, ir, access)
    phases = expression.get_phases(row_stores, is_resident)
    reductions = [index for phase in phases for index in phase.reductions]
    group_bits = group.bit_length() - 1

    def get_loads(roots):
        steps = [ir.steps[index] for index in sorted(get_dependencies(ir.steps, roots, reductions))]
        return [step.detail for step in steps if step.op is LOAD and step.detail in streamed and step.detail not in staged]
%>
${declare_index_types()}
#define POSITION(ordinal) (begin + ((Index)(ordinal) / ${width} << item_bits) * ${width} + (Index)(ordinal) % ${width})
${declare_reductions(phases)}
% for index in reductions:
${declare_accumulator(index, ir.steps[index].detail, ir.steps[ir.steps[index].args[0]].dtype)}
% endfor
${signature("reduce", [])}\
    const int n = 1, local_id = get_local_id(0), item_bits = ${"a.item_bits" if has_tree else 0}, output_bits = ${group_bits} - item_bits;
    const int reduction_index = local_id ${"& ((1 << item_bits) - 1)" if is_inner else ">> output_bits"};
    const Index first_output = (Index)get_group_id(0) << output_bits, output_count = a.output_count, count = a.count;
    const Index output = first_output + (local_id ${">> item_bits" if is_inner else "& ((1 << output_bits) - 1)"});
    const Index clamped_output = min(output, output_count - 1);
${declare_coordinates("kept", "clamped_output", range(kept_rank), 4)}\
    const Offset ${", ".join(f"start{k} = {capture(get_offset, k, 'kept', range(kept_rank))}" for k in range(len(access)))};
    const Index chunk_start = kept0 * (Index)a.chunk, begin = chunk_start + reduction_index * ${width};
    const Index end = output < output_count ? min(chunk_start + (Index)a.chunk, count) : 0;
% if has_tree:
    __local union { ${" ".join(f"State{index} states{index}[{group}];" for index in reductions)} } tree;
    const int stride = ${"1" if is_inner else "1 << output_bits"};
% endif
${declare_slots(streamed)}\
% if staged:
% for k in staged:
    __local ${codegen.element(ir.dtypes[k])} rows${k}[${group * slot_count}];
% endfor
    const int staged_count = min(output_count - first_output, (Index)${group}) * count;
    FOR_SLOTS(0, ${slot_count}) {
        const int index = slot * ${group} + local_id;
% for k in staged:
        if (index < staged_count) rows${k}[index] = p${k}[first_output * count + index];
% endfor
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);  // a result may overwrite what another work-item staged
% for k in staged:
    FOR_SLOTS(0, ${slot_count}) if (slot < end) values${k}[slot] = rows${k}[local_id * (int)count + slot];
% endfor
% endif
% if is_resident:
    const int ordinal = 0;
    {
${copy_slots(get_loads([root for phase in phases for root in expression.get_roots(phase)]), False)}\
    }
% endif
% for phase in phases:

% for index in phase.cache_writes:
    ${codegen.type(ir.steps[index].dtype)} cached${index}[${slot_count}];
% endfor
% for index in phase.reductions:
    Accumulator${index} total${index} = get_empty_accumulator${index}();
% endfor
% if is_resident:
    {
% else:
    PLAIN_LOOP for (uint ordinal = 0; POSITION(ordinal) < end; ordinal += ${slot_count}) {
${copy_slots(get_loads(expression.get_roots(phase)), False)}\
% endif
        FOR_SLOTS(0, ${slot_count}) {
            ${begin_slot("slot")}\
% for index in phase.cache_reads:
                const ${codegen.type(ir.steps[index].dtype)} v${index} = cached${index}[slot];
% endfor
${indent_lines(expression.emit(expression.get_roots(phase), phase.cache_reads), 16)}\
${indent_lines([f"cached{index}[slot] = v{index};" for index in phase.cache_writes], 16)}\
${stage_results(phase.stores, 16)}\
% for index in phase.reductions:
                total${index} = add_element${index}(total${index}, ordinal + slot, (State${index}){${", ".join(f"v{arg}" for arg in ir.steps[index].args)}});
% endfor
            }
        }
${copy_slots([k for _, k in phase.stores], True)}\
    }
% for index in phase.reductions:
<% states = f"tree.states{index}" %>\
% if has_tree:
    ${states}[local_id] = get_state${index}(total${index});
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int distance = 1 << item_bits >> 1; distance > 0; distance /= 2) {
        if (reduction_index < distance) ${states}[local_id] = combine${index}(${states}[local_id], ${states}[local_id + distance * stride]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    const State${index} state${index} = ${states}[local_id - reduction_index * stride];
    barrier(CLK_LOCAL_MEM_FENCE);
% else:
    const State${index} state${index} = get_state${index}(total${index});
% endif
    const ${codegen.type(ir.steps[index].dtype)} v${index} = ${get_result(ir.steps[index].detail, f"state{index}")};
% endfor
% endfor
% if row_stores:
<%
    stores = [store for store in ir.stores if store[1] in row_stores]
    epilogue = Expression(codegen, ir, ["broadcast"] * len(access))
%>
    if (output < output_count && reduction_index == 0) {
        const Offset ${", ".join(f"i{k} = start{k}" for k in range(len(access)))};
${indent_lines(epilogue.emit_map(stores), 8)}\
% for step, k in stores:
        ${epilogue.emit_store(step, k)};
% endfor
    }
% endif
}
