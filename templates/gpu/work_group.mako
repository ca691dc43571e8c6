## Building blocks of kernels whose work-items cooperate through local memory.
<%def name="macros()">\
#define GROUP_SIZE ${group}
#define LOCAL_ID ((uint)get_local_id(0))
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
#define UNROLL _Pragma("unroll")
</%def>

## An exclusive prefix sum over the work-group. `scratch` has 2 * GROUP_SIZE entries, and needs a barrier
## before its next use.
<%def name="prefix_sum(type)">\
INLINE ${type} get_prefix_sum(${type} value, __local ${type} *scratch, ${type} *total) {
    ${type} sum = value;
<% side = 0 %>\
% for step in (4 ** level for level in range(group.bit_length() // 2)):
    scratch[${side} + LOCAL_ID] = sum;
    SYNC;
% if 4 * step == group:
    *total = ${" + ".join(f"scratch[{side + (k + 1) * step - 1}]" for k in range(4))};
% endif
% for distance in (step, 2 * step, 3 * step):
    if (LOCAL_ID >= ${distance}) sum += scratch[${side} + LOCAL_ID - ${distance}];
% endfor
<% side ^= group %>\
% endfor
% if group == 1:
    *total = value;
% endif
    return sum - value;
}
</%def>
