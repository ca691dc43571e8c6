## Calls a user's function once, so that an error in its expression is reported before any array depends on it.
<%namespace file="/common/kernel.mako" import="head"/>
${head("verbatim_check")}\
    *out = ${codegen.apply(op, arrays["out"], *["a.operand"] * operand_count)};
}
