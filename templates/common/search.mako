<%!
    from arrayapi_cl._ops import elementwise as ops
%>
## Whether the insertion index of `needle` is past `probe`. NaN sorts last.
<%def name="is_past(needle, probe)">\
<%
    dtype = arrays["haystack"]
    p, q = (needle, probe) if right else (probe, needle)
    is_nan = lambda value: codegen.apply(ops.isnan, dtype, value)
%>\
${"!" if right else ""}(${codegen.apply(ops.less, dtype, p, q)} | (${is_nan(q)} & !${is_nan(p)}))\
</%def>
