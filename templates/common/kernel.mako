## The head of a kernel that `_algorithms/launch.py` launches. Each array becomes a pointer of its name to its
## first element, and each field a member of `a`. Work items past the last leave, unless barriers follow.
<%def name="head(name, barriers=False)">\
typedef struct { long items, ${", ".join(fields)}, offset[${len(arrays)}]; } Arguments;

KERNEL void ${name}(${"".join(f"__global {codegen.element(dtype)} *{array}, " for array, dtype in arrays.items())}const Arguments a) {
    const long item = get_global_id(0);
% if not barriers:
    if (item >= a.items) return;
% endif
% for array in arrays:
    ${array} += a.offset[${loop.index}];
% endfor
</%def>

## Its body is written with the type letters and functions of `math`.
<%def name="generic(dtype)">${codegen.specialise(capture(caller.body), dtype)}</%def>
