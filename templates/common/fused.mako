## What the kernels of fusion groups share. `_executor/launches.py` packs their arguments.
<%!
    from arrayapi_cl._codegen.expression import get_scalar_word_counts
    from arrayapi_cl._codegen.prefetch import emit_prefetches
%>

## Declares `p{k}` for each operand k: a pointer to its first element, or the first value of a coordinate.
<%def name="signature(name, extra)">\
<%
    scalar_words = sum(get_scalar_word_counts(ir))
    parameters = [f"__global uchar *buffer{index}" for index in range(len(set(ir.pointers) - {None}))] + extra
    parameters += ["__global const long *staged", "const Range range"] if has_argument_buffer else ["const Arguments a"]
%>\
typedef struct {
## Mesa 22 gets the size of a struct wrong if it holds an array of arrays.
    long extent[${rank}], ${", ".join(f"stride{k}[{rank}]" for k in range(len(access)))};
    long ${", ".join(fields)};
    long offset[${len(access)}]${f", scalar[{scalar_words}]" if scalar_words else ""};
} Arguments;
% if has_argument_buffer:
typedef struct { long start, end; } Range;
#define a (*(__global const Arguments *)(staged + range.start))
% endif

KERNEL void ${name}(${", ".join(parameters)}) {
% for k, (dtype, pointer) in enumerate(zip(ir.dtypes, ir.pointers)):
% if pointer is None:
    const long p${k} = a.offset[${k}];
% else:
    __global ${codegen.element(dtype)} *p${k} = (__global ${codegen.element(dtype)} *)(buffer${pointer} + a.offset[${k}]);
% endif
% endfor
</%def>

## Declares `${to}k` for each operand k: `${origin}k`, moved to element `flat` of the given axes.
<%def name="unravel(flat, axes, to, origin, indent, index_type='ulong')">\
<% pad = " " * indent %>\
${pad}long ${", ".join(f"{to}{k} = {f'{origin}{k}' if origin else 0}" for k in range(len(access)))};
% if axes:
${pad}{
${pad}    ${index_type} rest = ${flat}, index;
% for axis in reversed(axes):
% if axis == axes[0]:
${pad}    index = rest;
% else:
${pad}    index = rest % (${index_type})a.extent[${axis}];
${pad}    rest /= (${index_type})a.extent[${axis}];
% endif
% for k in range(len(access)):
${pad}    ${to}${k} += (long)index * a.stride${k}[${axis}];
% endfor
% endfor
${pad}}
% endif
</%def>

## The stride between an operand's lanes, as a constant where its access says what it is.
<%def name="declare_lane_steps(axis)">\
<% known = {"broadcast": 0, "table": 0, "unit": 1, "exact": 1, "reversed": -1, "step2": 2, "step3": 3, "step4": 4} %>\
    const long ${", ".join(f"step{k} = {known.get(how, f'a.stride{k}[{axis}]')}" for k, how in enumerate(access))};
</%def>

<%def name="indent_lines(statements, indent)">\
% for statement in statements:
${" " * indent}${statement}
% endfor
</%def>

## On a CPU, for the operands that `_backends/cpu/streams.py` finds.
<%def name="prefetch_streams()">\
% if streams:
if (a.use_prefetch) { ${" ".join(emit_prefetches(f"p{k} + i{k}", lanes * ir.dtypes[k].itemsize, macro="PREFETCH_STREAM") for k in streams)} }\
% endif
</%def>
