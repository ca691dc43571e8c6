## A bitonic sorting network. If `is_long`, lanes span one row; otherwise each lane has its own row.
## Every comparison puts the smaller key first, so vectors past the end count as maximal and need no memory.
## A pass holds eight vectors in registers for three stages, those of index bits `bit` down to `bit - 2`.
## Phase `p` merges runs of 2^p vectors, and starts by comparing mirror images.
## If there is an `index_scratch`, indices are permuted with the keys and are the secondary sort key.
<%!
    from arrayapi_cl._core.dtypes import int32, int64
%>
<%namespace file="/common/kernel.mako" import="head"/>
<%
    source_dtype, stable = arrays["x"], "index_scratch" in arrays
    dtype = source_dtype if source_dtype.itemsize >= 4 else int32
    parts = {"key": arrays["key_scratch"]} | ({"index": arrays["index_scratch"]} if stable else {})
    key, lane_bits = codegen.type(parts["key"]), lanes.bit_length() - 1
    masks = {name: codegen.specialise("convert_M", each) for name, each in parts.items()}
    access, stride = ("unit", []) if is_long else ("strided", ["a.length"])
%>
<%def name="locate_vector()">\
            const long column = i${" * LANES" if is_long else ""};
            const int n = min(${"a.length - column" if is_long else "a.rows - row * LANES"}, (long)LANES);
</%def>
<%def name="exchange_lanes(first, bits)">\
% for partner in [first, *(1 << bit for bit in reversed(range(bits)))]:
    v = compare_exchange(v, shuffle_by_${partner}(v), (LANE & ${1 << partner.bit_length() >> 1}) != 0);
% endfor
</%def>
<%def name="stage(distance, mirrored=False)">\
% for t in (t for t in range(8) if not t & distance):
<% partner = t ^ (2 * distance - 1) if mirrored else t + distance %>\
% if mirrored and is_long:
                    v${partner} = shuffle_by_${lanes - 1}(v${partner});
% endif
                    order_pair(&v${t}, &v${partner});
% endfor
</%def>
<%def name="for_all(function)">\
% if is_long:
                    ${" ".join(f"v{t} = {function}(v{t});" for t in range(8))}
% endif
</%def>
typedef struct { ${" ".join(f"{codegen.type(each)} {name};" for name, each in parts.items())} } Keys;

% if stable:
#define PRECEDES(p, q) ((p.key < q.key) | ((p.key == q.key) & ${masks["key"]}(p.index < q.index)))
INLINE Keys select_keys(${codegen.specialise("M", parts["key"])} first, Keys p, Keys q) {
    return (Keys){first ? p.key : q.key, ${masks["index"]}(first) ? p.index : q.index};
}
% else:
#define MIN(p, q) (p < q ? p : q)
#define MAX(p, q) (p < q ? q : p)
% endif

INLINE void order_pair(Keys *p, Keys *q) {
    const Keys v = *p, w = *q;
% if stable:
    *p = select_keys(PRECEDES(w, v), w, v);
    *q = select_keys(PRECEDES(w, v), v, w);
% else:
    p->key = MIN(v.key, w.key);
    q->key = MAX(v.key, w.key);
% endif
}

% if is_long:
% for partner in (1, 2, 3, 4, 7, 8, 15):
INLINE Keys shuffle_by_${partner}(Keys v) {
    return (Keys){${", ".join(f"v.{name}.s" + "".join(f"{lane ^ partner:x}" for lane in range(lanes)) for name in parts)}};
}
% endfor

INLINE Keys compare_exchange(Keys v, Keys other, int16 upper) {
% if stable:
    return select_keys(PRECEDES(other, v) ^ ${masks["key"]}(upper), other, v);
% else:
    return (Keys){${masks["key"]}(upper) ? MAX(v.key, other.key) : MIN(v.key, other.key)};
% endif
}

INLINE Keys sort_lanes(Keys v) {
% for bits in range(lane_bits):
${exchange_lanes(2 ** (bits + 1) - 1, bits)}\
% endfor
    return v;
}

INLINE Keys merge_lanes(Keys v) {
${exchange_lanes(lanes // 2, lane_bits - 1)}\
    return v;
}
% endif

${head("network_sort")}\
    const long vectors = ${"(a.length + LANES - 1) / LANES" if is_long else "a.length"};
    for (long task = item; task < a.tasks; task += a.items) {
        const long row = task / a.blocks_per_line, first = task % a.blocks_per_line * a.groups_per_block, origin = row * a.length${"" if is_long else " * LANES"};
% for name, each in parts.items():
        __global ${codegen.type(each)} *${name}_row = (__global ${codegen.type(each)} *)${name}_scratch + (a.is_scratch_reused ? item : row) * vectors;
% endfor
        const long stop = min((first + a.groups_per_block) * 8, vectors);
        for (long i = first * 8; i < stop && a.phase == 2; i++) {
${locate_vector()}\
            const ${codegen.type(dtype)} value = ${codegen.cast(codegen.call(f"load_{access}", source_dtype, "x + origin + column", *([] if is_long else [*stride, "n"])), source_dtype, dtype)};
            const ${key} key = ${codegen.call("sort_key" if stable else "reversible_key", dtype, "value", "a.descending")};
            key_row[i] = ${f"{masks['key']}(LANE < n) ? key : ~({key})0" if is_long else "key"};
% if stable:
            index_row[i] = (${codegen.element(parts["index"])})column${f" + {masks['index']}(LANE)" if is_long else ""};
% endif
        }
        for (int phase = a.phase, bit = a.bit; phase <= a.last_phase; bit = ++phase) {
            for (; bit >= a.last_bit; bit -= 3) {
                bit = max(bit, 2);
                const long step = 1L << (bit - 2), mirror = bit == phase ? step - 1 : 0;
                for (long group = first; group < first + a.groups_per_block; group++) {
                    const long low = (group & -step) * 8 + (group & (step - 1)), high = low ^ mirror;
                    if (low >= vectors) break;
% for t in range(8):
                    const long i${t} = ${"low" if t < 4 else "high"} + ${t} * step;
                    Keys v${t} = {~(${key})0${f", ({codegen.type(parts['index'])}){2 ** (8 * parts['index'].itemsize - 1) - 1}" if stable else ""}};
                    if (i${t} < vectors) v${t} = (Keys){${", ".join(f"{name}_row[i{t}]" for name in parts)}};
% endfor
                    if (phase == 2) {
${for_all("sort_lanes")}${stage(1, True)}${for_all("merge_lanes")}${stage(2, True)}${stage(1)}${for_all("merge_lanes")}\
                    }
                    if (bit == phase) {
${stage(4, True)}\
                    } else {
${stage(4)}\
                    }
${stage(2)}${stage(1)}\
                    if (bit == 2) {
${for_all("merge_lanes")}\
                    }
% for t in range(8):
                    if (i${t} < vectors) { ${" ".join(f"{name}_row[i{t}] = v{t}.{name};" for name in parts)} }
% endfor
                }
            }
        }
        for (long i = first * 8; i < stop && a.is_last; i++) {
${locate_vector()}\
<%
    if stable:
        result = codegen.cast("index_row[i]", parts["index"], int64)
        rows = "" if is_long else f" + convert_{codegen.type(int64)}(LANE) * a.length"
        result = result if indices else codegen.call("load_at", source_dtype, "x + origin", result + rows, "n")
    else:
        result = codegen.cast(codegen.call("from_key", dtype, "key_row[i]", "a.descending"), dtype, source_dtype)
%>\
            ${codegen.call(f"store_{access}", arrays["out"], "out + origin + column", *stride, result, "n")};
        }
    }
}
