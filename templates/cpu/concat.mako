## A work-item copies one tile from every source, so that narrow sources are merged in the cache.
## A width between two powers of two is covered by two overlapping moves. All sizes are in bytes.
<%namespace file="/common/kernel.mako" import="head"/>
#define MOVE(size, at) LOOSE(__global, uchar##size, to + (at)) = LOOSE(__global, uchar##size, from + (at))
#define EACH_ROW _Pragma("unroll 4") for (long row = 0; row < rows; row++, from += stride, to += pitch, prefetch_rows(to, from))

// The destination is prefetched a tile ahead.
INLINE void prefetch_rows(__global const uchar *to, __global const uchar *from) {
    PREFETCH(from, 4096);
    PREFETCH(to, 16384);
}

INLINE void copy(__global uchar *to, long pitch, __global const uchar *from, long stride, long rows, long width) {
    if (width > 32) {
        EACH_ROW {
            for (long at = 0; at < width - 32; at += 32) { MOVE(16, at); MOVE(16, at + 16); }
            MOVE(16, width - 32); MOVE(16, width - 16);
        }
% for size in (16, 8, 4, 2):
    } else if (width > ${size}) {
        EACH_ROW { MOVE(${size}, 0); MOVE(${size}, width - ${size}); }
    } else if (width == ${size}) {
        EACH_ROW MOVE(${size}, 0);
% endfor
    } else if (width == 1) {
        EACH_ROW *to = *from;
    }
}

INLINE void stream(__global uchar *to, __global const uchar *from, long width) {
    long at = 0;
    for (; at < width && (size_t)(to + at) % 64; at++) to[at] = from[at];
    for (; at + 64 <= width; at += 64) {
        PREFETCH_STREAM(from + at, 0);
        STREAM(LOOSE(__global, uint16, from + at), (__global uint16 *)(to + at));
    }
    for (; at < width; at++) to[at] = from[at];
}

${head("concat")}\
    const long top = item / a.tiles_per_row * a.tile_height, left = item % a.tiles_per_row * a.tile_width;
    const long rows = min(a.tile_height, a.row_count - top);
    __global const uchar *sources[] = {${", ".join(f"source{k}" for k in range(slots))}};
% for name in ("stride", "width", "start"):
    const long ${name}s[] = {${", ".join(f"a.{name}{k}" for k in range(slots))}};
% endfor
    for (int k = 0; k < a.count; k++) {
        const long width = min(a.tile_width, widths[k] - left), stride = strides[k];
        __global const uchar *from = sources[k] + top * stride + left;
        __global uchar *to = out + top * a.pitch + starts[k] + left;
        if (a.use_nontemporal_stores && width >= 1024) {
            for (long row = 0; row < rows; row++) stream(to + row * a.pitch, from + row * stride, width);
        } else {
            copy(to, a.pitch, from, stride, rows, width);
        }
    }
}
