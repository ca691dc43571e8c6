## How a work-item of either tier combines its own elements. `ordinal` counts them.
<%!
    from arrayapi_cl._backends.gpu.reductions import BLOCK_LENGTH
%>
<%def name="declare_accumulator(suffix, reduction, dtype)">\
<% Accumulator, State = f"Accumulator{suffix}", f"State{suffix}" %>\
% if reduction.is_compensated(dtype):
typedef struct { Total${suffix} total; ${State} block; } ${Accumulator};

INLINE ${Accumulator} get_empty_accumulator${suffix}(void) {
    ${Accumulator} empty = {get_empty_total${suffix}(), get_identity${suffix}()};
    return empty;
}

INLINE ${Accumulator} add_element${suffix}(${Accumulator} sum, uint ordinal, ${State} s) {
    sum.block = combine${suffix}(sum.block, s);
    if (ordinal % ${BLOCK_LENGTH} == ${BLOCK_LENGTH - 1}) {
        sum.total = accumulate${suffix}(sum.total, sum.block);
        sum.block = get_identity${suffix}();
    }
    return sum;
}

#define get_state${suffix}(sum) finalize${suffix}(accumulate${suffix}((sum).total, (sum).block))
% else:
typedef ${State} ${Accumulator};
#define get_empty_accumulator${suffix} get_identity${suffix}
#define get_state${suffix}(state) (state)

INLINE ${State} add_element${suffix}(${State} state, uint ordinal, ${State} s) {
    return combine${suffix}(state, s);
}
% endif
</%def>
