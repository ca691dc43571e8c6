## `table` maps each target to 1 + the index of its last writer. If `is_hashed`, it is at most half full and
## uses linear probing; an entry's key is the target of the writer that it holds.
<%def name="probing()">\
#define GET_FIRST_SLOT(target) (((ulong)(target) * 0x9e3779b97f4a7c15UL) >> (64 - a.slot_bits))
#define GET_NEXT_SLOT(slot) (((slot) + 1) & ((1UL << a.slot_bits) - 1))
</%def>
