## Each work-item accumulates one chunk into its own histogram, so that sums do not depend on timing.
<%namespace file="/common/kernel.mako" import="head"/>
${head("bincount")}\
    out += item * a.bins;
    for (long bin = 0; bin < a.bins; bin++) out[bin] = 0;
    for (long i = item * a.chunk; i < min((item + 1) * a.chunk, a.length); i++) out[x[i]] += ${"weights[i]" if "weights" in arrays else "1"};
}
