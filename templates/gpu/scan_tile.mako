## What both scan kernels share. `x` has shape (outer, length, inner). A work-group is a block of
## (lines, depth, width) work-items over these axes, and processes one chunk of the scanned axis.
## If `is_one_line`, the block is all depth, which simplifies every index.
## If `reads_states`, `x` holds the totals of the level below.
<%!
    from arrayapi_cl._core.dtypes import get_compute_dtype
%>
<%namespace file="/common/scan.mako" import="accumulator"/>
<%namespace file="/gpu/work_group.mako" import="macros"/>

<%def name="definitions()">\
${macros()}\
${accumulator(get_compute_dtype(dtype), kind)}
% if reads_states:
typedef State Input;
#define load_input(offset) ((__global const State *)x)[offset]
#define to_state(input) (input)
% else:
typedef ${codegen.type(dtype)} Input;
#define load_input(offset) ${codegen.cast(codegen.call("load_unit", arrays["x"], "x + (offset)"), arrays["x"], dtype)}
#define to_state(input) make_state(${codegen.cast("(input)", dtype, get_compute_dtype(dtype))})
% endif
</%def>

<%def name="coordinates(group_id)">\
    const uint width_bits = ${"0" if is_innermost else "a.width_bits"}, depth_bits = ${group.bit_length() - 1 if is_one_line else "a.depth_bits"}, depth = 1 << depth_bits;
    const ${index} inner = ${"1" if is_innermost else "a.inner"}, length = a.length, outer = a.outer, chunk_count = a.chunk_count;
    const ${index} strip_count = (inner + (1 << width_bits) - 1) >> width_bits, group_id = ${group_id};
    const ${index} column = (group_id % strip_count << width_bits) + (LOCAL_ID & ((1 << width_bits) - 1));
    const ${index} chunk = group_id / strip_count % chunk_count;
    const ${index} first_line = group_id / strip_count / chunk_count * (GROUP_SIZE >> width_bits >> depth_bits);
    const ${index} line = first_line${"" if is_one_line else " + (LOCAL_ID >> width_bits >> depth_bits)"};
    const uint depth_index = LOCAL_ID${"" if is_one_line else " >> width_bits & (depth - 1)"};
    const bool is_active = ${"true" if is_one_line else "column < inner && line < outer"};
    const ${index} begin = chunk * (${index})a.chunk_length, end = min(begin + (${index})a.chunk_length, length);
</%def>
