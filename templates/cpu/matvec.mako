## Products of a vector and a matrix with contiguous rows. A work-item reads four distant parts of its `chunk` rows
## together, because one sequential stream does not saturate the memory.
<%namespace file="/common/kernel.mako" import="generic, head"/>
<% parts = range(4) %>
#define FACTOR(i) (a.is_weighted ? y[(i) * a.y_step] : 1)
${head("matvec")}\
<%call expr="generic(arrays['out'])">\
    const long strip_count = (a.columns + a.width - 1) / a.width;
    const long top = item / strip_count * a.chunk, height = min(a.chunk, a.rows - top);
    if (a.is_dot) {  // out[i] is the sum of x[i, j] * y[j]
        const long quarter = (height + 3) / 4, vector_end = a.columns / LANES * LANES;
        for (long i = 0; i < quarter; i++) {
% for p in parts:
            const long i${p} = top + min(i + ${p} * quarter, height - 1);
            __global const E *row${p} = x + i${p} * a.x_row;
            V total${p} = 0;
% endfor
            for (long block = 0; block < vector_end; block += 128 * LANES) {  // bounds the rounding error
                V ${", ".join(f"sum{p} = 0" for p in parts)};
                PLAIN_LOOP for (long j = block; j < min(block + 128 * LANES, vector_end); j += LANES) {
                    const V factor = load_unit(y + j);
% for p in parts:
                    PREFETCH(row${p} + j, 1024); PREFETCH(row${p} + j, 1088);
                    sum${p} = multiply_add(load_unit(row${p} + j), factor, sum${p});
% endfor
                }
                ${" ".join(f"total{p} += sum{p};" for p in parts)}
            }
% for p in parts:
            E result${p} = ${" + ".join(f"total{p}.s{lane:x}" for lane in range(lanes))};
% endfor
            PLAIN_LOOP for (long j = vector_end; j < a.columns; j++) {
                ${" ".join(f"result{p} += row{p}[j] * y[j];" for p in parts)}
            }
            ${" ".join(f"out[i{p}] = result{p};" for p in parts)}
        }
    } else {  // each chunk has a row of `out`, in which out[j] is the sum of x[i, j] * y[i]
        const long quarter = height / 4, left = item % strip_count * a.width, width = min(a.width, a.columns - left);
        const long vector_end = width / LANES * LANES, ahead = (256 / width + 1) * a.x_row;
        __global E *sums = out + item / strip_count * a.columns + left;
        x += top * a.x_row + left, y += top * a.y_step;
        for (long j = 0; j < width; j++) sums[j] = 0;
        for (long i = 0; i < quarter; i++) {
% for p in parts:
            __global const E *row${p} = x + (i + ${p} * quarter) * a.x_row;
            const E factor${p} = FACTOR(i + ${p} * quarter);
% endfor
            PLAIN_LOOP for (long j = 0; j < vector_end; j += LANES) {
                V sum = 0;
% for p in parts:
                PREFETCH(row${p} + j + ahead, 0); PREFETCH(row${p} + j + ahead, 64);
                sum = multiply_add(load_unit(row${p} + j), (V)factor${p}, sum);
% endfor
                store_whole(sums + j, load_unit(sums + j) + sum);
            }
            PLAIN_LOOP for (long j = vector_end; j < width; j++) sums[j] += ${" + ".join(f"row{p}[j] * factor{p}" for p in parts)};
        }
        for (long i = 4 * quarter; i < height; i++) {
            for (long j = 0; j < width; j++) sums[j] += x[i * a.x_row + j] * FACTOR(i);
        }
    }
</%call>\
}
