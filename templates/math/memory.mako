## Loads and stores. `n` lanes are in use; the others must not be stored, and their values are arbitrary.
<% is_complex, part = kind == "c", {8: "char", 16: "short", 32: "int", 64: "long"}[bits] %>
<%!
    from arrayapi_cl._codegen.prefetch import emit_prefetches

    def get_interleaving(lanes):
        return "".join(f"{lane:x}{lane + lanes // 2:x}" for lane in range(lanes // 2))

    def get_reversal(lanes):
        return "".join(f"{lane:x}" for lane in reversed(range(lanes)))
%>
<%def name="gathered(position)">\
% if lanes == 1:
    return splat(p[${position("0")}]);\
% else:
    if (n == LANES) {
        __global const NO_GATHER E *q = p;
% if kind == "c":
        T low = (T)(${", ".join(f"q[{position(str(lane))}]" for lane in range(lanes // 2))});
        T high = (T)(${", ".join(f"q[{position(str(lane))}]" for lane in range(lanes // 2, lanes))});
        return split(low, high);
% else:
        return decoded((T)(${", ".join(f"q[{position(str(lane))}]" for lane in range(lanes))}));
% endif
    }
    E values[LANES] = {0};
    PLAIN_LOOP for (int lane = 0; lane < n; lane++) values[lane] = p[${position("lane")}];
    return unstaged(values);\
% endif
</%def>
<%def name="stepped(step)">\
% if lanes > 1 and kind != "c":
<% starts = [min(part * lanes, (lanes - 1) * step + 1 - lanes) for part in range(step)] %>\
    if (n == LANES) {
        ${emit_prefetches("p", step * lanes * bits // 8, 4096)}
        const T ${", ".join(f"part{part} = LOOSE(__global, T, p + {start})" for part, start in enumerate(starts))};
        return decoded((T)(${", ".join(f"part{at // lanes}.s{at - starts[at // lanes]:x}" for at in range(0, step * lanes, step))}));
    }
% endif
    return load_strided(p, ${step}, n);\
</%def>
<%def name="scattered(position)">\
    E values[LANES];
    stage(values, x);
% if lanes > 1:
    if (n == LANES) {
        _Pragma("unroll") for (int lane = 0; lane < LANES; lane++) p[${position}] = values[lane];
        return;
    }
% endif
    PLAIN_LOOP for (int lane = 0; lane < n; lane++) p[${position}] = values[lane];\
</%def>
<%def name="loaded(space)">\
% if lanes == 1:
    return splat(*p);\
% elif kind == "c":
    return split(LOOSE(${space}, T, p), LOOSE(${space}, T, p + LANES / 2));\
% else:
    return decoded(LOOSE(${space}, T, p));\
% endif
</%def>
<%def name="stored(space)">\
% if lanes == 1:
    *p = ${"(E)(x.re, x.im)" if kind == "c" else "encoded(x)"};\
% elif kind == "c":
    LOOSE(${space}, T, p) = (T)(x.re.lo, x.im.lo).s${get_interleaving(lanes)};
    LOOSE(${space}, T, p + LANES / 2) = (T)(x.re.hi, x.im.hi).s${get_interleaving(lanes)};\
% else:
    LOOSE(${space}, T, p) = encoded(x);\
% endif
</%def>
<%def name="positions_in_memory()">\
    long offsets[LANES];
    ${"offsets[0] = at" if lanes == 1 else "LOOSE(__private, L, offsets) = at"};\
</%def>

T decoded(T x) {
    return ${"x != (T)0" if kind == "b" else "x"};
}

T encoded(T x) {
    return ${"x & (T)1" if kind == "b" else "x"};
}

C split(T low, T high) {
    return pair((T)(low.even, high.even), (T)(low.odd, high.odd));
}

V splat(E x) {
    return ${"pair((T)x.s0, (T)x.s1)" if is_complex else "decoded((T)x)"};
}

V unstaged(const E *p) {
${loaded("__private")}
}

void stage(E *p, V x) {
${stored("__private")}
}

// Reads whole vectors, so it needs a padded buffer.
V load_unit(__global const E *p) {
${loaded("__global")}
}

V load_strided(__global const E *p, long step, int n) {
${gathered(lambda lane: f"{lane} * step")}
}

// As for one channel of an image: whole vectors, the last of which ends at the last lane, and shuffles.
V load_step2(__global const E *p, int n) {
${stepped(2)}
}

V load_step3(__global const E *p, int n) {
${stepped(3)}
}

V load_step4(__global const E *p, int n) {
${stepped(4)}
}

V load_exact(__global const E *p, int n) {
    return n == LANES ? load_unit(p) : load_strided(p, 1, n);
}

V load_reversed(__global const E *p, int n) {
    if (n < LANES) return load_strided(p, -1, n);
    V x = load_unit(p - (LANES - 1));
% if is_complex:
    return pair(x.re.s${get_reversal(lanes)}, x.im.s${get_reversal(lanes)});
% else:
    return x.s${get_reversal(lanes)};
% endif
}

V load_table(__global const E *p, __global const int *offsets, int n) {
${gathered(lambda lane: f"offsets[{lane}]")}
}

V load_at(__global const E *p, L at, int n) {
${positions_in_memory()}
${gathered(lambda lane: f"offsets[{lane}]")}
}

void store_whole(__global E *p, V x) {
${stored("__global")}
}

void store_strided(__global E *p, long step, V x, int n) {
${scattered("lane * step")}
}

void store_unit(__global E *p, V x, int n) {
    if (n == LANES) {
        store_whole(p, x);
        return;
    }
    E values[LANES];
    stage(values, x);
    int done = 0;
% for size in (size for size in (8, 4, 2, 1) if size < lanes):
    if (n & ${size}) {
% if size * (1 + is_complex) > 1:
        LOOSE(__global, ${part}${size * (1 + is_complex)}, p + done) = LOOSE(__private, ${part}${size * (1 + is_complex)}, values + done);
% else:
        p[done] = values[done];
% endif
        done += ${size};
    }
% endfor
}

// Past the cache, which saves reading the old contents. The vector must be aligned.
void store_streamed(__global E *p, V x) {
% if is_complex:
    STREAM((T)(x.re.lo, x.im.lo).s${get_interleaving(lanes)}, (__global T *)p);
    STREAM((T)(x.re.hi, x.im.hi).s${get_interleaving(lanes)}, (__global T *)p + 1);
% else:
    STREAM(encoded(x), (__global T *)p);
% endif
}

void store_table(__global E *p, __global const int *offsets, V x, int n) {
${scattered("offsets[lane]")}
}

void store_at(__global E *p, L at, V x, int n) {
${positions_in_memory()}
${scattered("offsets[lane]")}
}

// At addresses that are unlikely to be in the cache. A CPU would wait for each line in turn.
void store_far(__global E *p, L at, V x, int n) {
% if lanes > 1:
    ${" ".join(f"PREFETCH(p + at.s{lane:x}, 0);" for lane in range(lanes))}
% endif
    store_at(p, at, x, n);
}

void store_masked(__global E *p, L at, B mask, V x, int n) {
${positions_in_memory()}
    char is_selected[LANES];
    ${"is_selected[0] = mask" if lanes == 1 else "LOOSE(__private, B, is_selected) = mask"};
    E values[LANES];
    stage(values, x);
    PLAIN_LOOP for (int lane = 0; lane < n; lane++) if (is_selected[lane]) p[offsets[lane]] = values[lane];
}
