## The transform of one line per lane, in place in scratch memory: points are loaded in digit-reversed order, and then
## combined by decimation in time. The radices are arguments, so one kernel serves every length. Swapping real and
## imaginary parts gives the inverse. A real `x` needs only half of the butterflies, since the rest mirror them.
<%namespace file="/common/kernel.mako" import="generic, head"/>
<%namespace file="/common/butterfly.mako" import="butterfly"/>
<%namespace file="/cpu/transpose.mako" import="transpose"/>
<%
    is_real = arrays["x"].kind != "c"
    batch = rank - 1
    load_run, store_run = lanes if is_real else lanes // 2, lanes // 2  # points in one vector of a line
%>
<%def name="set_point(j, value)">\
% if is_real:
points[order[${j}]] = from_real(${value});\
% else:
points[a.is_staged ? length + ${j} : order[${j}]] = a.swaps_input ? swapped(${value}) : ${value};\
% endif
</%def>
// Consecutive points of a column are too far apart for the hardware's prefetchers.
#define PREFETCH_POINT(p, step) PREFETCH(p + 16 * step, 0); PREFETCH(p + 16 * step, 64); PREFETCH(p + 16 * step + LANES, -1)
${head("fft")}\
<%call expr="generic(arrays['out'])">\
    const int length = a.length;
    __global int *order = (__global int *)((__global V *)scratch + item * a.scratch_length + a.order_offset);
    order[0] = 0;
    for (int shift = a.last_shift, count = 1, span = length; shift >= 0; shift -= 5) {
        const int radix = a.radices >> shift & 31;
        span /= radix;
        PLAIN_LOOP for (int j = count; j < count * radix; j++) order[j] = order[j - count] + span;
        count *= radix;
    }
    const T scale = (T)as_S((${"int" if arrays["out"].itemsize == 8 else "long"})a.scale);
    const long vector_count = (a.extent${batch} + LANES - 1) / LANES;
    for (long task = a.task_count * item / a.items; task < a.task_count * (item + 1) / a.items; task++) {
        long index = task % vector_count * LANES, rest = task / vector_count;
        const int n = min(a.extent${batch} - index, (long)LANES);
        __global V *points = (__global V *)scratch + item * a.scratch_length;
        long x_offset = 0, out_offset = 0, weights_offset = 0;
% for axis in reversed(range(rank)):
% if not loop.first:
        index = rest % a.extent${axis};
        rest /= a.extent${axis};
% endif
        x_offset += index * a.x${axis}, out_offset += index * a.out${axis}, weights_offset += index * a.weights${axis};
% endfor
        int j = 0;
        PLAIN_LOOP for (; a.x_point == 1 && n == LANES && j + ${load_run} <= a.x_length; j += ${load_run}) {
            ${" ".join(f"PREFETCH(x + x_offset + j + {lane} * a.x{batch}, 256);" for lane in range(lanes))}
${transpose("T", [f"LOOSE(__global, T, x + x_offset + j + {lane} * a.x{batch})" for lane in range(lanes)], "part", 12)}\
% for point in range(load_run):
            ${set_point(f"j + {point}", f"part{point}" if is_real else f"pair(part{2 * point}, part{2 * point + 1})")}
% endfor
        }
        PLAIN_LOOP for (; j < a.x_length; j++) {
            __global const ${"S" if is_real else "E"} *p = x + x_offset + j * a.x_point;
            PREFETCH_POINT(p, a.x_point);
% if is_real:
            const T v = a.x${batch} == 1 && n == LANES ? LOOSE(__global, T, p) : ${codegen.call("load_strided", arrays["x"], "p", f"a.x{batch}", "n")};
% else:
            const V v = a.x${batch} == 1 && n == LANES ? load_unit(p) : load_strided(p, a.x${batch}, n);
% endif
            ${set_point("j", "v")}
        }
        if (a.is_complex_to_real) {
            points[length].im = points[2 * length].im = 0;
            PLAIN_LOOP for (j = 0; j < length; j++) {
                points[order[j]] = swapped(untangle_frequency(points[length + j], points[2 * length - j], conjugate(splat(weights[j]))));
            }
        } else if (a.is_chirp) {
            PLAIN_LOOP for (j = 0; j < a.x_length; j++) points[order[j]] = product(points[length + j], splat(weights[length + j]));
            PLAIN_LOOP for (; j < length; j++) points[order[j]] = from_real(0);
        }

        bool needs_inverse = a.is_chirp;
    transform:
        // The passes within one block of `block_length` points come first, block by block, while it is in the cache.
        for (int start = 0; start <= length; start += a.block_length) {
            const bool is_block = start < length;
            const int first = is_block ? start : 0, last = is_block ? start + a.block_length : length;
            int span = 1;
            for (ulong radices = a.radices; radices; span *= radices & 31, radices >>= 5) {
                if ((span < a.block_length) != is_block) continue;
                const int radix = radices & 31, size = span * radix, root_step = length / size;
                const int k_count = ${"span / 2 + 1" if is_real else "span"};
                switch (radix) {
% for radix in (3, 5, 7) if is_real else (2, 3, 4, 5, 7, 8):
                case ${radix}:
                    PLAIN_LOOP for (int group = first; group < last; group += size) {
                        PLAIN_LOOP for (int k = 0; k < k_count; k++) {
                            __global V *p = points + group + k;
                            V ${", ".join(f"v{q} = p[{q} * span]" for q in range(radix))};
                            if (k) ${", ".join(f"v{q} = product(v{q}, splat(roots[{q} * k * root_step]))" for q in range(1, radix))};
${butterfly([f"v{q}" for q in range(radix)], [f"p[{q} * span]" for q in range(radix)], 28)}\
                        }
                    }
                    break;
% endfor
                default:
                    PLAIN_LOOP for (int group = first; group < last; group += size) {
                        PLAIN_LOOP for (int k = 0; k < k_count; k++) {
                            // Opposite frequencies share their products, as in `butterfly`.
                            __global V *p = points + group + k;
                            V sums[16], differences[16], total = p[0];
                            const V v0 = total;
                            PLAIN_LOOP for (int q = 1; 2 * q < radix; q++) {
                                const V u = product(p[q * span], splat(roots[q * k * root_step]));
                                const V v = product(p[(radix - q) * span], splat(roots[(radix - q) * k * root_step]));
                                sums[q] = plus(u, v), differences[q] = minus(u, v), total = plus(total, sums[q]);
                            }
                            p[0] = total;
                            PLAIN_LOOP for (int q = 1; 2 * q < radix; q++) {
                                V even = v0, odd = from_real(0);
                                PLAIN_LOOP for (int r = 1, exponent = q; 2 * r < radix; r++, exponent += exponent + q < radix ? q : q - radix) {
                                    const V root = splat(roots[exponent * span * root_step]);
                                    even = pair(fast_fma(root.re, sums[r].re, even.re), fast_fma(root.re, sums[r].im, even.im));
                                    odd = pair(fast_fma(-root.im, differences[r].im, odd.re), fast_fma(root.im, differences[r].re, odd.im));
                                }
                                p[q * span] = plus(even, odd), p[(radix - q) * span] = minus(even, odd);
                            }
                        }
                    }
                }
% if is_real:
                PLAIN_LOOP for (int group = first; group < last; group += size) {
                    PLAIN_LOOP for (int column = (radix + 1) / 2 * span; column < size; column += span) {
                        PLAIN_LOOP for (int k = column + 1; k < column + k_count; k++) points[group + size - k] = conjugate(points[group + k]);
                    }
                }
% endif
            }
        }

        if (needs_inverse) {
            PLAIN_LOOP for (j = 0; j < length; j++) points[length + order[j]] = swapped(product(points[j], splat(weights[j])));
            points += length, needs_inverse = false;
            goto transform;
        } else if (a.is_chirp) {
            PLAIN_LOOP for (j = 0; j < a.out_length; j++) points[j] = product(swapped(points[j]), splat(weights[length + j]));
        } else if (a.is_real_to_complex) {
            PLAIN_LOOP for (j = 0; 2 * j <= length; j++) {
                const V u = points[j], v = points[j ? length - j : 0];
                points[j] = untangle_frequency(u, v, splat(weights[j]));
                points[length - j] = untangle_frequency(v, u, splat(weights[length - j]));
            }
        } else if (a.is_weighted && !a.is_complex_to_real) {
            PLAIN_LOOP for (j = 0; j < a.out_length; j++) {
                __global const E *p = weights + weights_offset + j * a.weights_point;
                PREFETCH_POINT(p, a.weights_point);
                points[j] = product(points[j], !a.weights${batch} ? splat(*p) : a.weights${batch} == 1 ? load_unit(p) : load_strided(p, a.weights${batch}, n));
            }
        }
        PLAIN_LOOP for (j = 0; a.out_point == 1 && n == LANES && j + ${store_run} <= a.out_length; j += ${store_run}) {
            __global const T *parts = (__global const T *)(points + j);
            ${" ".join(f"PREFETCH(out + out_offset + j + {lane} * a.out{batch}, 256);" for lane in range(lanes))}
${transpose("T", [f"parts[{lane} ^ a.is_inverse] * scale" for lane in range(lanes)], "line", 12)}\
% for lane in range(lanes):
            LOOSE(__global, T, out + out_offset + j + ${lane} * a.out${batch}) = line${lane};
% endfor
        }
        PLAIN_LOOP for (; j < a.out_length; j++) {
            __global E *p = out + out_offset + j * a.out_point;
            PREFETCH_POINT(p, a.out_point);
            const V v = scaled(a.is_inverse ? swapped(points[j]) : points[j], scale);
            if (a.out${batch} == 1) store_unit(p, v, n);
            else store_strided(p, a.out${batch}, v, n);
        }
    }
</%call>\
}
