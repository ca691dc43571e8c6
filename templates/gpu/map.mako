## A work-item computes `slot_count` elements, which lie in one of three ways:
## - in vectors of `width` consecutive elements, if the `vectorized` operands are aligned and the work-group is full;
## - in a tile of `tile_shape`, through whose copy in local memory the `tiled` operands are transposed;
## - otherwise one work-group apart. A slot past the end repeats slot 0, and is not stored.
<%!
    from arrayapi_cl._ir.steps import COORDINATE, GATHER, LOAD
%>
<%namespace file="/common/fused.mako" import="signature, indent_lines"/>
<%namespace file="/gpu/slots.mako" import="*"/>
<%def name="declare_offsets(operands, indent)">\
<% pad, axes = " " * indent, range(rank) %>\
% if tile_shape:
${pad}const Index row = top + (slot * ${group} + local_id) / ${tile_shape[1]}, column = left + (slot * ${group} + local_id) % ${tile_shape[1]};
${pad}const bool is_active = row < rows && column < columns;
${pad}const Offset index${rank - 2} = is_active ? row : first_row, index${rank - 1} = is_active ? column : first_column;
% else:
${pad}const bool is_active = first + slot * ${group} < size;
${pad}const Index flat = is_active ? first + slot * ${group} : first;
${declare_coordinates("index", "flat", axes, indent)}\
% endif
% for k in operands:
${pad}const Offset i${k} = ${"0" if k in uniform else "flat" if k in contiguous else capture(get_offset, k, "index", axes)};
% endfor
</%def>
<%def name="declare_vector_offsets(vector)">\
            const Index flat = group_start + (${vector * group} + local_id) * ${width}, last_flat = flat + ${width - 1};
${declare_coordinates("index", "flat", range(rank), 12)}\
${declare_coordinates("last", "last_flat", range(rank), 12)}\
% for k in range(len(access)):
            const Offset start${k} = ${"0" if k in uniform else "flat" if k in contiguous else capture(get_offset, k, "index", range(rank))};
% endfor
</%def>
<%
    expression, inner = Expression(codegen, ir, access), rank - 1
    loads = [step.detail for step in ir.steps if step.op is LOAD]
    addressed = [step.detail for step in ir.steps if step.op in (COORDINATE, GATHER)]
    stored = [k for _, k in ir.stores]
    conditions = {k: f"{'' if polarity else '!'}v{mask}" for k, mask, polarity in guards}
    mask_steps = sorted({mask for _, mask, _ in guards})
    masks = [*expression.emit(mask_steps), *(f"masks{step}[slot] = v{step};" for step in mask_steps)]
    load = lambda k: f"{conditions[k]} ? p{k}[i{k}] : 0" if k in conditions else f"p{k}[i{k}]"
    scalar_loads = lambda operands: [f"values{k}[slot] = {load(k)};" for k in operands]
    saved_offsets = [f"offsets{k}[slot] = i{k};" for k in addressed]
    untiled = [k for k in loads if k not in tiled]
    body = [f"const Offset i{k} = offsets{k}[slot];" for k in addressed]
    body += [f"const char v{step} = masks{step}[slot];" for step in mask_steps]
    body += expression.emit([*(step for step, _ in ir.stores), *{ir.displacement} - {None}], mask_steps)
%>
## Vectors get a copy of this. If they shared it, compilers would merge their loads with the scalar ones.
<%def name="compute(body)">\
    FOR_SLOTS(0, ${slot_count}) {
${indent_lines(body, 8)}\
${stage_results(ir.stores, 8)}\
% if ir.displacement is not None:
        displacements[slot] = v${ir.displacement};
% endif
    }
</%def>
${declare_index_types()}
${signature("map", [])}\
    const int n = 1;
    const Index local_id = get_local_id(0), group_id = get_group_id(0);
${declare_slots((*loads, *stored))}\
% for step in mask_steps:
    bool masks${step}[${slot_count}];
% endfor
% for k in addressed:
    Offset offsets${k}[${slot_count}];
% endfor
% if ir.displacement is not None:
    long displacements[${slot_count}];
% endif
% if tile_shape:
<%
    height, tile_width = tile_shape
    tile_counts = {rank - 2: f"((rows + {height - 1}) / {height})", inner: f"((columns + {tile_width - 1}) / {tile_width})"}
%>\
% for k in tiled:
    __local ${codegen.element(ir.dtypes[k])} tile${k}[${tile_width}][${height + 1}];
% endfor
    const Index rows = a.extent[${rank - 2}], columns = a.extent[${inner}];
${declare_coordinates("index", "group_id", range(rank), 4, lambda axis: tile_counts.get(axis, f"(Index)a.extent[{axis}]"))}\
    const Index top = (Index)index${rank - 2} * ${height}, left = (Index)index${inner} * ${tile_width};
    // Past the edge, work-items read the last row or column again.
    FOR_SLOTS(0, ${slot_count}) {
        const Offset index${rank - 2} = min(top + local_id % ${height}, rows - 1);
        const Offset index${inner} = min(left + local_id / ${height} + slot * ${group // height}, columns - 1);
% for k in tiled:
        values${k}[slot] = p${k}[${get_offset(k, "index", range(rank))}];
% endfor
    }
% for k in tiled:
    FOR_SLOTS(0, ${slot_count}) tile${k}[local_id / ${height} + slot * ${group // height}][local_id % ${height}] = values${k}[slot];
% endfor
    barrier(CLK_LOCAL_MEM_FENCE);
    const Index first_row = top + local_id / ${tile_width}, first_column = left + local_id % ${tile_width};
    if (first_row >= rows || first_column >= columns) return;
% for k in tiled:
    FOR_SLOTS(0, ${slot_count}) values${k}[slot] = tile${k}[(slot * ${group} + local_id) % ${tile_width}][(slot * ${group} + local_id) / ${tile_width}];
% endfor
% else:
    const Index size = a.size, group_start = group_id * ${group * slot_count}, first = group_start + local_id;
    if (first >= size) return;
% endif
% if vectorized:
    const bool uses_vectors = group_start + ${group * slot_count} <= size && ${are_aligned(vectorized)};
    if (uses_vectors) {
% for vector in range(slot_count // width):
        {
${declare_vector_offsets(vector)}\
% for k in vectorized:
% if k in conditions:
            bool is_used${k} = false;
% endif
% endfor
            FOR_SLOTS(${vector * width}, ${width}) {
                // A vector crosses the end of at most one row.
                const int lane = slot - ${vector * width};
                const bool is_in_first_row = ${f"lane < (Offset)a.extent[{inner}] - index{inner}" if inner else "true"};
% for k in (*addressed, *(k for k in loads if k not in vectorized)):
% if k in uniform:
                const Offset i${k} = 0;
% else:
                const Offset step${k} = a.stride${k}[${inner}];
                const Offset i${k} = (is_in_first_row ? start${k} : ${get_offset(k, "last", range(rank))} - ${width - 1} * step${k}) + lane * step${k};
% endif
% endfor
${indent_lines([*saved_offsets, *masks, *scalar_loads(k for k in loads if k not in vectorized)], 16)}\
${indent_lines([f"is_used{k} |= {conditions[k]} != 0;" for k in vectorized if k in conditions], 16)}\
            }
% for k in (k for k in loads if k in vectorized):
            ${load_vector(k, f"p{k} + start{k}", vector * width, f"is_used{k}" if k in conditions else "true")}
% endfor
        }
% endfor
${compute(body)}\
% for vector in range(slot_count // width):
        {
${declare_vector_offsets(vector)}\
% for k in stored:
            ${store_vector(k, f"p{k} + start{k}", vector * width)}
% endfor
        }
% endfor
        return;
    }
% endif
    FOR_SLOTS(0, ${slot_count}) {
${declare_offsets((*addressed, *untiled), 8)}\
${indent_lines([*saved_offsets, *masks, *scalar_loads(untiled)], 8)}\
    }
${compute(body)}\
    FOR_SLOTS(0, ${slot_count}) {
${declare_offsets(stored, 8)}\
% for k in stored:
        if (is_active) p${k}[i${k}${"" if ir.displacement is None else " + displacements[slot]"}] = values${k}[slot];
% endfor
    }
}
