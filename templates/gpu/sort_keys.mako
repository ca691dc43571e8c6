## The sorts move elements unchanged, and derive each one's unsigned sort key where they compare it.
<%def name="sort_keys()">\
<% dtype = arrays["keys"] %>\
typedef ${codegen.element(dtype)} Element;
typedef ${codegen.specialise("U", dtype)} Key;
#define GET_KEY(element) ${codegen.call("sort_key", dtype, codegen.call("splat", dtype, "element"), "a.descending")}
</%def>

<%def name="radix_constants()">\
#define RADIX ${1 << digit_bits}
#define TILE_SIZE ${group * per_item}
#define EXISTS(k) ((int)(k) * GROUP_SIZE < remaining)  // this work-item's element k
#define GET_DIGIT(element) ((uint)((Key)(GET_KEY(element) - (Key)a.min_key) >> (uint)a.shift) & (RADIX - 1))
</%def>

## Loads the work-group's tile of one row into `elements`, striped over its work-items.
<%def name="load_tile()">\
    const ${index} tile_count = a.tile_count, row = (${index})get_group_id(0) / tile_count, tile = get_group_id(0) - row * tile_count;
    const ${index} row_origin = row * (${index})a.length, tile_origin = tile * TILE_SIZE;
    const int remaining = (int)min((${index})a.length - tile_origin, (${index})TILE_SIZE) - (int)LOCAL_ID;
    keys += row_origin + tile_origin;
    Element elements[${per_item}];
    UNROLL for (uint k = 0; k < ${per_item}; k++) {
        elements[k] = EXISTS(k) ? (keys + LOCAL_ID)[k * GROUP_SIZE] : 0;
    }
</%def>
