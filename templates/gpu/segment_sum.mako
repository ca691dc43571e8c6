## A work-item adds the `values` at both ends of its segment that fill no aligned block, to the `sums` of the
## levels below.
<%namespace file="/common/kernel.mako" import="head"/>
<%namespace file="/common/scan.mako" import="accumulator"/>
<% dtype = arrays["out"] %>
${accumulator(dtype, kind)}
#define load_state(pointer) make_state(${codegen.call("load_unit", dtype, "pointer")})

${head("segment_sum")}\
    const int shift = a.level * a.fanout_bits;
    const long begin = ((item ? stops[item - 1] : 0) + (1L << shift) - 1) >> shift, end = stops[item] >> shift;
    const long fanout = 1L << a.fanout_bits;
    const long blocks_begin = min((begin + fanout - 1) & -fanout, end), blocks_end = max(end & -fanout, blocks_begin);
    State sum = combine(get_identity(), a.level ? load_state(sums + item) : make_state(${codegen.constant(0, dtype)}));
    for (long i = begin; i < blocks_begin; i++) sum = combine(sum, load_state(values + i));
    for (long i = blocks_end; i < end; i++) sum = combine(sum, load_state(values + i));
    ${codegen.call("store_whole", dtype, "out + item", "finalize(sum)")};
}
