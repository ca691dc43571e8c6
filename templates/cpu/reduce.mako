## A work-item reduces `batch` tiles, each over one chunk. A tile has `slot_count` accumulators: one for each
## result if the lanes run along the reduced axis, else one for each vector of results.
## Each phase traverses the tile once, and may use the results of the earlier phases.
## If `is_one_block`, a row is so short that it needs no compensation, and the code around its loop would dominate.
<%!
    from arrayapi_cl._codegen.prefetch import emit_prefetches
    from arrayapi_cl._ir.steps import COORDINATE
%>
<%namespace file="/common/fused.mako" import="*"/>
<%namespace file="/common/reduce.mako" import="*"/>
<%
    expression = Expression(codegen, ir, access)
    phases = expression.get_phases(row_stores, cache_length > 0)
    operands = range(len(access))
    kept, reduced = kept_rank - 1, rank - 1
    per_slot, per_step = ("1", "LANES") if is_inner else ("LANES", "1")
    slots = 1 if is_inner and len(phases) > 1 else 64
    get_type = lambda index: codegen.type(ir.steps[index].dtype)
%>
<%def name="read_results(phase_count, indent)">\
% for index in (index for phase in phases[:phase_count] for index in phase.reductions):
${" " * indent}const ${get_type(index)} v${index} = results${index}[slot];
% endfor
</%def>
${declare_reductions(phases)}
${signature("reduce", [])}\
${declare_lane_steps(reduced if is_inner else kept)}\
    const long columns = a.extent[${kept}], width = a.slot_count * ${per_slot}, tiles_per_row = (columns + width - 1) / width;
    const long first_tile = get_global_id(0) * a.batch;
% for phase in phases:
% for index in phase.reductions:
% if not is_one_block:
    Total${index} totals${index}[${slots}];
% endif
    ${get_type(index)} results${index}[${slots}];
% endfor
% for index in phase.cache_writes:
    ${get_type(index)} cache${index}[${cache_length}];
% endfor
% endfor
    for (long tile = first_tile; tile < min(first_tile + a.batch, a.tile_count); tile++) {
% if is_one_block and kept == 1:
        const long left = tile * width, plane_index = 0;
% else:
        const long left = tile % tiles_per_row * width, plane_index = tile / tiles_per_row;
% endif
% if not is_one_block:
        const long begin = tile / a.tiles_per_chunk * a.chunk, end = min(begin + a.chunk, a.count);
% endif
        const int slot_count = ${"1" if slots == 1 else f"(min(width, columns - left) + {per_slot} - 1) / {per_slot}"};
${unravel("plane_index", range(kept), "plane", None, 8)}\
% for phase in phases:

<% totals = [] if is_one_block else phase.reductions %>\
% for index in totals:
        for (int slot = 0; slot < slot_count; slot++) totals${index}[slot] = get_empty_total${index}();
% endfor
% if is_one_block:
        {
            const long position = 0, run = a.count;
% else:
        for (long position = begin, run; position < end; position += run) {
            run = min(a.run, end - position);
% endif
% if reduced > kept_rank:
            run = min(run, a.extent[${reduced}] - position % a.extent[${reduced}]);
% endif
${unravel("position", range(kept_rank, rank), "start", "plane", 12)}\
            for (int slot = 0; slot < slot_count; slot++) {
                const long column = left + slot * ${per_slot};
${read_results(loop.index, 16)}\
                ${" ".join(f"{get_type(index)} invariant{index};" for index in phase.invariants)}
                {
${indent_lines(expression.emit(phase.invariants), 20)}\
                    ${" ".join(f"invariant{index} = v{index};" for index in phase.invariants)}
                }
% for index in totals:
                Total${index} total${index} = totals${index}[slot];
% endfor
% if is_one_block:
                {
                    const long block = 0, stop = run;
% else:
                for (long block = 0; block < run; block += 16 * ${per_step}) {
                    const long stop = min(block + 16 * ${per_step}, run);
% endif
% for index in phase.reductions:
                    State${index} s${index} = get_identity${index}();
% endfor
                    for (long j = block; j < stop; j += ${per_step}) {
                        const int n = min(${"stop - j" if is_inner else "columns - column"}, (long)LANES);
% for k in (k for k in operands if k not in row_stores):
% if is_inner:
                        const long i${k} = start${k} + column * a.stride${k}[${kept}] + j * step${k};
% else:
                        const long i${k} = start${k} + column * step${k} + j * a.stride${k}[${reduced}];
% endif
% if access[k] == "unit" and phase is phases[0] and not is_inner:
                        ${emit_prefetches(f"p{k} + i{k} + run * a.stride{k}[{reduced}]", lanes * ir.dtypes[k].itemsize)}
% elif access[k] == "strided" and phase is phases[0] and not is_inner and is_one_block:
                        // If the short rows are adjacent, each step prefetches its share of a later vector of rows.
                        ${emit_prefetches(f"p{k} + i{k} + j * (LANES - 1)", lanes * ir.dtypes[k].itemsize, 4096)}
% endif
% endfor
% if phase is phases[0]:
                        ${prefetch_streams()}
% endif
% for index in phase.invariants:
                        const ${get_type(index)} v${index} = invariant${index};
% endfor
% for index in phase.cache_reads:
                        const ${get_type(index)} v${index} = cache${index}[(ulong)j / LANES];
% endfor
${indent_lines(expression.emit(expression.get_roots(phase), phase.invariants + phase.cache_reads), 24)}\
% for index in phase.cache_writes:
                        cache${index}[(ulong)j / LANES] = v${index};
% endfor
% for step, k in phase.stores:
                        ${expression.emit_store(step, k)};
% endfor
% for index in phase.reductions:
<% args = ir.steps[index].args %>\
                        State${index} next${index} = {${", ".join(f"v{arg}" for arg in args)}};
% if is_inner:
                        if (n < LANES) next${index} = select${index}(convert_char16(LANE < n), next${index}, get_identity${index}());
% endif
% if ir.steps[args[-1]].op is COORDINATE:
                        s${index} = advance${index}(s${index}, next${index}, j == block);
% else:
                        s${index} = combine${index}(s${index}, next${index});
% endif
% endfor
                    }
% for index in phase.reductions:
% if is_one_block:
                    results${index}[slot] = ${get_result(ir.steps[index].detail, f"combine_lanes{index}(s{index})" if is_inner else f"s{index}")};
% else:
                    total${index} = accumulate${index}(total${index}, s${index});
% endif
% endfor
                }
% for index in totals:
                totals${index}[slot] = total${index};
% endfor
            }
        }
% for index in totals:
<% state = f"finalize{index}(totals{index}[slot])" %>\
        for (int slot = 0; slot < slot_count; slot++) {
            results${index}[slot] = ${get_result(ir.steps[index].detail, f"combine_lanes{index}({state})" if is_inner else state)};
        }
% endfor
% endfor
% if row_stores:
<%
    stores = [store for store in ir.stores if store[1] in row_stores]
    row_access = ["unit" if k in row_stores else "broadcast" for k in operands] if is_inner else access
    row_expression = Expression(codegen, ir, row_access)
%>
        for (int slot = 0; slot < slot_count; slot++) {
            const long column = left + slot * ${per_slot};
            const int n = ${"1" if is_inner else "min(columns - column, (long)LANES)"};
            const long ${", ".join(f"i{k} = plane{k} + column * a.stride{k}[{kept}]" for k in operands)};
${read_results(len(phases), 12)}\
${indent_lines(row_expression.emit_map(stores), 12)}\
% for step, k in stores:
            ${row_expression.emit_store(step, k)};
% endfor
        }
% endif
    }
}
