## Quickselect of several ranks in each row. Pivots come from a sorted sample, as in Floyd and Rivest's algorithm.
## `values` is the result, or with `order` one row of scratch memory for each work-item.
<%!
    from arrayapi_cl._core.dtypes import get_real_dtype
%>
<%namespace file="/common/kernel.mako" import="head"/>
<%
    dtype, has_order = arrays["x"], "order" in arrays
    element = codegen.element(dtype)
%>
<%def name="get_key(dtype, value)">(ulong)${codegen.call("sort_key", dtype, codegen.call("splat", dtype, value), "a.descending")}</%def>
% if dtype.kind == "c":
## As in `sort`, a number with a NaN in either part has a NaN for its first key.
typedef struct { ulong re, im; } Key;
#define KEY(z) ((Key){${get_key(get_real_dtype(dtype), "isnan(z.y) ? z.y : z.x")}, ${get_key(get_real_dtype(dtype), "z.y")}})
INLINE bool precedes(Key p, Key q) { return (p.re < q.re) | ((p.re == q.re) & (p.im < q.im)); }
% else:
typedef ulong Key;
#define KEY(value) ${get_key(dtype, "value")}
INLINE bool precedes(Key p, Key q) { return p < q; }
% endif
<%def name="swap(i, j)">\
{ const ${element} held = line[${i}]; line[${i}] = line[${j}], line[${j}] = held; \
${f"const long index = indices[{i}]; indices[{i}] = indices[{j}], indices[{j}] = index;" if has_order else ""} }\
</%def>
${head("select_ranks")}\
    long begins[${max_rank_count}], ends[${max_rank_count}];  // disjoint segments that each contain a rank
    Key sample[63];
    for (long row = a.row_count * item / a.items; row < a.row_count * (item + 1) / a.items; row++) {
        __global ${element} *line = values + ${"item" if has_order else "row"} * a.length;
        __global const long *row_ranks = ranks + row * a.ranks_row;
        for (long i = 0; i < a.length; i++) line[i] = x[row * a.length + i];
% if has_order:
        __global long *indices = order + row * a.length;
        for (long i = 0; i < a.length; i++) indices[i] = i;
% endif
        ulong seed = 0;
        int depth = 0;
        for (long begin = 0, end = a.length;;) {
            long low = end, high = -1;
            PLAIN_LOOP for (int k = 0; k < a.rank_count; k++) {
                const long rank = row_ranks[k * a.ranks_column];
                if (rank >= begin && rank < end) low = min(low, rank), high = max(high, rank);
            }
            const long size = end - begin;
            if (high >= 0 && size > 3) {
                const int count = size > 2048 ? 63 : size > 128 ? 11 : 3;
                PLAIN_LOOP for (int k = 0, j; k < count; k++) {
                    seed = seed * 6364136223846793005UL + 1442695040888963407UL;
                    const Key key = KEY(line[begin + mul_hi(seed, (ulong)size)]);
                    for (j = k; j && precedes(key, sample[j - 1]); j--) sample[j] = sample[j - 1];
                    sample[j] = key;
                }
                // Just beyond the ranks, towards the middle, so that they probably fall in the smaller part.
                const int below = (low - begin) * count / size - count / 16 - 1, above = (high - begin) * count / size + count / 16 + 1;
                const Key pivot = sample[above < count / 2 ? above : max(below, count / 2)];
                long split = begin;
                PLAIN_LOOP for (long i = begin; i < end; i++) {
                    const bool is_less = precedes(KEY(line[i]), pivot);
                    ${swap("i", "split")}
                    split += is_less;
                }
                if (split == begin) {  // the pivot is the minimum, so its copies are final
                    PLAIN_LOOP for (long i = begin; i < end; i++) {
                        const bool is_equal = !precedes(pivot, KEY(line[i]));
                        ${swap("i", "begin")}
                        begin += is_equal;
                    }
                } else if (low >= split) {
                    begin = split;
                } else {
                    if (high >= split) begins[depth] = split, ends[depth++] = end;
                    end = split;
                }
                continue;
            }
            PLAIN_LOOP for (long i = begin + 1; high >= 0 && i < end; i++) {
                for (long j = i; j > begin && precedes(KEY(line[j]), KEY(line[j - 1])); j--) ${swap("j - 1", "j")}
            }
            if (!depth--) break;
            begin = begins[depth], end = ends[depth];
        }
    }
}
