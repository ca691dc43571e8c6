## Sorts a tile by one digit in local memory, then writes each digit's run to consecutive addresses.
## `starts` has shape (rows, tiles + 1, RADIX), and is the exclusive scan of the histograms over tiles.
## The local sort permutes tags, four bits of the digit per round. A tag is `digit << 12 | index in the tile`.
## `per_item` is odd, which avoids bank conflicts, and below 16, so that a work-item counts in 4-bit fields.
<%namespace file="/common/kernel.mako" import="head"/>
<%namespace file="/gpu/sort_keys.mako" import="sort_keys, radix_constants, load_tile"/>
<%namespace file="/gpu/work_group.mako" import="macros, prefix_sum"/>
<% digits_per_item = max((1 << digit_bits) // group, 1) %>
<%def name="scatter(target, value)">\
    UNROLL for (uint k = 0; k < ${per_item}; k++) {
        const uint source = tags[k] & 4095;
        if (EXISTS(k)) ${target}[bases[tags[k] >> 12] + LOCAL_ID + k * GROUP_SIZE] = ${value};
    }
</%def>
${macros()}
${prefix_sum(index)}
${sort_keys()}
${radix_constants()}
#define FOR_EACH_KEY UNROLL for (uint k = 0; k < ${per_item}; k++)

${head("radix_scatter", barriers=True)}\
    __local union {
        struct {
            // Word `d * GROUP_SIZE + i` holds work-item i's 16-bit counters for the values d and d + 8.
            union { uint8 vectors[GROUP_SIZE]; uint words[8 * GROUP_SIZE]; ushort halves[16 * GROUP_SIZE]; } counters;
            uint tags[TILE_SIZE];
        } ranking;
        Element elements[TILE_SIZE];
% if "payload" in arrays:
        ${codegen.element(arrays["payload"])} payload[TILE_SIZE];
% endif
    } shared;
    __local ${index} bases[RADIX], scratch[2 * GROUP_SIZE];
${load_tile()}\

    // The element in slot i of the sorted tile goes to `bases[its digit] + i`.
    starts += (ulong)row * (tile_count + 1) * RADIX;
    ${index} digit_bases[${digits_per_item}], elsewhere = 0, total;
    UNROLL for (uint k = 0; k < ${digits_per_item}; k++) {
        const uint digit = (LOCAL_ID * ${digits_per_item} + k) % RADIX;
        const ${index} start = starts[tile * RADIX + digit];
        digit_bases[k] = start + elsewhere;
        elsewhere += starts[tile_count * RADIX + digit] - (starts[(tile + 1) * RADIX + digit] - start);
    }
    elsewhere = get_prefix_sum(elsewhere, scratch, &total);
    UNROLL for (uint k = 0; k < ${digits_per_item}; k++) {
        if (LOCAL_ID < RADIX) bases[LOCAL_ID * ${digits_per_item} + k] = row_origin + elsewhere + digit_bases[k];
    }

    uint tags[${per_item}];
    FOR_EACH_KEY {
        (shared.ranking.tags + LOCAL_ID)[k * GROUP_SIZE] = ((EXISTS(k) ? GET_DIGIT(elements[k]) : RADIX - 1) << 12) + k * GROUP_SIZE + LOCAL_ID;
    }
    SYNC;
% for shift in range(12, 12 + digit_bits, 4):
    {
        ulong fields = 0;
        FOR_EACH_KEY {
            const uint tag = (shared.ranking.tags + LOCAL_ID * ${per_item})[k], field = tag >> ${shift - 2} & 60;
            tags[k] = tag | (uint)(fields >> field) << 28;  // its rank within this work-item
            fields += 1UL << field;
        }
        UNROLL for (uint d = 0; d < 8; d++) {
            (shared.ranking.counters.words + LOCAL_ID)[d * GROUP_SIZE] = ((uint)fields >> 4 * d & 15) | ((uint)(fields >> 32) >> 4 * d & 15) << 16;
        }
        SYNC;
        const uint8 counts = shared.ranking.counters.vectors[LOCAL_ID];
        uint8 sums = 0;
% for d in range(1, 8):
        sums.s${d} = sums.s${d - 1} + counts.s${d - 1};
% endfor
        const uint prefix = get_prefix_sum(sums.s7 + counts.s7, scratch, &total);
        shared.ranking.counters.vectors[LOCAL_ID] = sums + (prefix + ((uint)total << 16));
        SYNC;
        FOR_EACH_KEY {
            const uint counter = (tags[k] >> ${shift} & 7) * (2 * GROUP_SIZE) + 2 * LOCAL_ID + (tags[k] >> ${shift + 3} & 1);
            shared.ranking.tags[shared.ranking.counters.halves[counter] + (tags[k] >> 28)] = tags[k] & 0xfffff;
        }
        SYNC;
    }
% endfor
    FOR_EACH_KEY tags[k] = (shared.ranking.tags + LOCAL_ID)[k * GROUP_SIZE];
% if "payload" in arrays:
    ${codegen.element(arrays["payload"])} items[${per_item}];
    payload += row_origin + tile_origin;
    FOR_EACH_KEY items[k] = EXISTS(k) ? (payload + LOCAL_ID)[k * GROUP_SIZE] : 0;
% endif
% if "next_keys" in arrays:
    SYNC;
    FOR_EACH_KEY (shared.elements + LOCAL_ID)[k * GROUP_SIZE] = elements[k];
    SYNC;
${scatter("next_keys", "shared.elements[source]")}\
% endif
% if "payload" in arrays:
    SYNC;
    FOR_EACH_KEY (shared.payload + LOCAL_ID)[k * GROUP_SIZE] = items[k];
    SYNC;
${scatter("next_payload", "shared.payload[source]")}\
% elif "next_payload" in arrays:
${scatter("next_payload", "tile_origin + source")}\
% endif
}
