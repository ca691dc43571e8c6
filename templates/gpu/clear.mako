## A work-item clears four 32-bit words.
<%namespace file="/common/kernel.mako" import="head"/>
${head("clear")}\
    if (4 * item + 4 <= a.word_count) {
        ((__global uint4 *)out)[item] = 0;
    } else {
        for (long i = 4 * item; i < a.word_count; i++) ((__global uint *)out)[i] = 0;
    }
}
