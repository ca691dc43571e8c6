## Sorts whole rows in local memory, with 2^round_count work-items per row. Each sorts `per_item` elements in
## registers. Then each round merges pairs of runs, which the work-items divide by a search along the merge path.
<%namespace file="/common/kernel.mako" import="head"/>
<%namespace file="/gpu/sort_keys.mako" import="sort_keys"/>
<%namespace file="/gpu/work_group.mako" import="macros"/>
<%def name="store_run()">\
        FOR_EACH_ELEMENT {
            if (k < count) tile[begin + k] = elements[k]${", tile_indices[begin + k] = indices[k]" if indices else ""};
        }
        SYNC;
</%def>
${macros()}
${sort_keys()}
#define FOR_EACH_ELEMENT UNROLL for (uint k = 0; k < ${per_item}; k++)
#define SWAP(type, array, k) { const type first = array[k]; array[k] = array[k + 1]; array[k + 1] = first; }
#define ORDER(k) if (k + 1 < count && sort_keys[k + 1] < sort_keys[k]) { SWAP(Key, sort_keys, k) SWAP(Element, elements, k) ${"SWAP(uint, indices, k) " if indices else ""}}

${head("merge_sort", barriers=True)}\
    // A work-item may read, and ignore, up to `per_item` elements past its row.
    __local Element tile[${(group + 1) * per_item + 1}];
% if indices:
    __local ushort tile_indices[${(group + 1) * per_item + 1}];
    uint indices[${per_item}];
% endif
    const uint length = a.length, round_count = a.round_count, tile_size = (GROUP_SIZE >> round_count) * length;
    const long origin = (long)get_group_id(0) * tile_size;
    const uint size = min(a.size - origin, (long)tile_size);
    Element elements[${per_item}];
    FOR_EACH_ELEMENT elements[k] = k * GROUP_SIZE + LOCAL_ID < size ? (keys + origin + LOCAL_ID)[k * GROUP_SIZE] : 0;
    FOR_EACH_ELEMENT tile[k * GROUP_SIZE + LOCAL_ID] = elements[k];
    SYNC;

    const uint row_begin = min((LOCAL_ID >> round_count) * length, size), row_end = min(row_begin + length, size);
    const uint run_index = LOCAL_ID & ((1 << round_count) - 1);
    const uint begin = min(row_begin + run_index * ${per_item}, row_end), count = min(row_end - begin, ${per_item}u);
    Key sort_keys[${per_item}];
    FOR_EACH_ELEMENT {
        elements[k] = tile[begin + k];
        sort_keys[k] = GET_KEY(elements[k]);
% if indices:
        indices[k] = begin - row_begin + k;
% endif
    }
    // An odd-even transposition sort, which is stable.
% for step in range(per_item):
    ${" ".join(f"ORDER({k})" for k in range(step % 2, per_item - 1, 2))}
% endfor
    SYNC;

    for (uint round = 0; round < round_count; round++) {
${store_run()}\
        const uint left = min(row_begin + (run_index & -(2 << round)) * ${per_item}, row_end);
        const uint middle = min(left + (${per_item} << round), row_end), right = min(middle + (${per_item} << round), row_end);
        // The merge path: `i + j` is `begin + middle`.
        uint i = max((int)left, (int)(begin + middle - right)), i_limit = min(begin, middle);
        while (i < i_limit) {
            const uint probe = (i + i_limit) / 2;
            if (GET_KEY(tile[begin + middle - 1 - probe]) < GET_KEY(tile[probe])) i_limit = probe; else i = probe + 1;
        }
        uint j = begin + middle - i;
        Element left_element = tile[i], right_element = tile[j];
        Key left_key = GET_KEY(left_element), right_key = GET_KEY(right_element);
        FOR_EACH_ELEMENT {
            const bool takes_right = j < right && (i >= middle || right_key < left_key);
            const uint source = takes_right ? j++ : i++;
            elements[k] = takes_right ? right_element : left_element;
% if indices:
            indices[k] = tile_indices[source];
% endif
            const Element next = tile[source + 1];
            const Key next_key = GET_KEY(next);
            if (takes_right) right_element = next, right_key = next_key; else left_element = next, left_key = next_key;
        }
        SYNC;
    }
    {
${store_run()}\
    }
    FOR_EACH_ELEMENT {
        const uint slot = k * GROUP_SIZE + LOCAL_ID;
        if (slot < size) out[origin + slot] = ${"tile_indices" if indices else "tile"}[slot];
    }
}
