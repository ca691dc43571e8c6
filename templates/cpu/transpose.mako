## Declares `${result}0`, `${result}1` and so on: the columns of a square of vectors, whose rows are the expressions `rows`.
<%def name="transpose(vector, rows, result, indent)">\
<% stage_count = len(rows).bit_length() - 1 %>\
% for stage in range(stage_count + 1):
<%
    if stage:
        rows = [f"({vector})({a}.{half}, {b}.{half})" for half in ("even", "odd") for a, b in zip(names[::2], names[1::2])]
    names = [f"{result}{index}" if stage == stage_count else f"{result}_{stage}_{index}" for index in range(len(rows))]
%>\
${" " * indent}const ${vector} ${", ".join(f"{name} = {row}" for name, row in zip(names, rows))};
% endfor
</%def>
