## One work-item serves one chunk of a row. Stage 0 finds its extreme keys and their lowest bit in use.
## Stage 1 counts its digits into `table`, by row, digit and chunk. Stage 2 reads from there where each digit's elements go.
<%namespace file="/common/kernel.mako" import="head"/>
<% key = codegen.call("sort_key", arrays["x"], codegen.call("splat", arrays["x"], "value"), "a.descending") %>
#define DIGIT (int)(((ulong)${key} - (ulong)a.min_key) >> a.shift & (digits - 1))
${head("radix_sort")}\
    const long chunks = (a.length + a.chunk - 1) / a.chunk, row = item / chunks, chunk = item % chunks;
    const long origin = row * a.length, begin = origin + chunk * a.chunk, end = min(begin + a.chunk, origin + a.length);
    const int digits = 1 << a.bits;
    long counters[${2 ** max_bits}];
    if (a.stage == 0) {
        ulong min_key = ULONG_MAX, max_key = 0, used_bits = 1UL << 63;
        for (long i = begin; i < end; i++) {
            const ${codegen.element(arrays["x"])} value = x[i];
            min_key = min(min_key, (ulong)${key});
            max_key = max(max_key, (ulong)${key});
            used_bits |= ${key};
        }
        table[3 * item] = min_key;
        table[3 * item + 1] = ~max_key;
        table[3 * item + 2] = used_bits & -used_bits;
    } else if (a.stage == 1) {
        for (int digit = 0; digit < digits; digit++) counters[digit] = 0;
        for (long i = begin; i < end; i++) {
            const ${codegen.element(arrays["x"])} value = x[i];
            counters[DIGIT]++;
        }
        for (int digit = 0; digit < digits; digit++) table[(row * digits + digit) * chunks + chunk] = counters[digit];
    } else {
        for (int digit = 0; digit < digits; digit++) {
            counters[digit] = origin + table[row + (row * digits + digit) * chunks + chunk];
        }
        for (long i = begin; i < end; i++) {
            const ${codegen.element(arrays["x"])} value = x[i];
            const long to = counters[DIGIT]++;
% if "order" in arrays:
            moved_order[to] = a.first ? i - origin : order[i];
            if (a.last) continue;
% endif
            moved[to] = value;
        }
    }
}
