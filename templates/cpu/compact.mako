## First each chunk counts its true elements. Then, given all the counts, it writes without branching.
<%namespace file="/common/kernel.mako" import="head"/>
${head("compact")}\
    long i = item * a.chunk;
    if (a.is_counting) {
        const long end = min(i + a.chunk, a.length);
        long count = 0;
        while (i + 16 <= end) {
            char16 lane_counts = 0;
            for (int round = 0; round < 127 && i + 16 <= end; round++, i += 16) lane_counts -= LOOSE(__global, char16, mask + i) != (char16)0;
            int8 eight = convert_int8(lane_counts.lo) + convert_int8(lane_counts.hi);
            int4 four = eight.lo + eight.hi;
            count += four.x + four.y + four.z + four.w;
        }
        for (; i < end; i++) count += mask[i] != 0;
        counts[item] = count;
    } else {
        long to = 0;
        for (long earlier = 0; earlier < item; earlier++) to += counts[earlier];
        for (const long stop = to + counts[item]; to < stop; i++) {
            out[to] = ${"values[i]" if "values" in arrays else "i"};
            to += mask[i] != 0;
        }
    }
}
