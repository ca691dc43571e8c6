## Lines are split into chunks. Stage 0 totals each chunk, stage 1 scans the totals into each chunk's carry,
## and stage 2 writes the results. Lanes run across adjacent lines.
<%!
    from arrayapi_cl._codegen.prefetch import emit_prefetches
%>
<%namespace file="/common/kernel.mako" import="head"/>
<%namespace file="/common/scan.mako" import="accumulator"/>
<%
    dtype, wide = arrays["out"], arrays["carries"]
    load = lambda j: "make_state(" + codegen.cast(codegen.cast(codegen.call("load_unit", arrays["x"], f"from + ({j}) * inner"), arrays["x"], dtype), dtype, wide) + ")"
    store = lambda pointer, value: codegen.call("store_unit", dtype, pointer, codegen.cast(value, wide, dtype), "n")
    # One line is read in order. The rows of a strip of lines are too far apart for the hardware's prefetchers.
    prefetch = lambda pointer, each: f"PREFETCH({pointer} + j * inner, 4096);" if lanes == 1 else " ".join(
        emit_prefetches(f"{pointer} + (j + {row}) * inner + ahead", lanes * each.itemsize + 1) for row in range(4))
%>
${accumulator(wide, "compensated" if is_compensated else "plain")}
#define accumulate(s, t) normalize(combine(s, t))

${head("scan")}\
    const long inner = a.inner, strips = (inner + LANES - 1) / LANES, chunks = (a.length + a.chunk - 1) / a.chunk;
    const long ahead = max(8 * inner, 512L);
    const long tasks_per_line = a.stage == 1 ? 1 : chunks;
    for (long task = item * a.batch; task < min((item + 1) * a.batch, a.tasks); task++) {
        long column = 0, chunk = 0, line = task;
        if (strips * tasks_per_line > 1) {  // a division takes longer than a short line
            column = task % strips * LANES, chunk = task / strips % tasks_per_line, line = task / strips / tasks_per_line;
        }
        const long begin = chunk * a.chunk, end = min(begin + a.chunk, a.length);
        const int n = min(inner - column, (long)LANES);
        __global const ${codegen.element(arrays["x"])} *from = x + line * a.length * inner + column;
        __global ${codegen.element(wide)} *carry = carries + (line * chunks + chunk) * inner + column;
        State sum = get_identity();
        if (a.stage == 0) {
            long j = begin;
            for (; j + 4 <= end; j += 4) {
                ${prefetch("from", arrays["x"])}
                sum = accumulate(sum, combine(combine(${load("j")}, ${load("j + 1")}), combine(${load("j + 2")}, ${load("j + 3")})));
            }
            for (; j < end; j++) sum = accumulate(sum, ${load("j")});
            ${codegen.call("store_unit", wide, "carry", "finalize(sum)", "n")};
        } else if (a.stage == 1) {
            for (long j = 0; j < chunks; j++, carry += inner) {
                const State total = make_state(${codegen.call("load_exact", wide, "carry", "n")});
                ${codegen.call("store_unit", wide, "carry", "finalize(sum)", "n")};
                sum = accumulate(sum, total);
            }
        } else {
            __global ${codegen.element(dtype)} *to = out + (line * (a.length + a.initial) + a.initial) * inner + column;
            if (a.initial && chunk == 0) ${store("to - inner", codegen.constant(reduction.identity(wide), wide))};
            sum = chunk == 0 ? ${load("0")} : accumulate(make_state(${codegen.call("load_unit", wide, "carry")}), ${load("begin")});
            long j = begin;
            for (; j + 4 < end; j += 4) {
                ${prefetch("from", arrays["x"])}
                ${prefetch("to", dtype)}
% for step in range(4):
                ${store(f"to + (j + {step}) * inner", "sum.value" if is_compensated else "sum")};
                sum = accumulate(sum, ${load(f"j + {step + 1}")});
% endfor
            }
            PLAIN_LOOP for (; ; j++) {
                ${store("to + j * inner", "sum.value" if is_compensated else "sum")};
                if (j + 1 == end) break;
                sum = accumulate(sum, ${load("j + 1")});
            }
        }
    }
}
