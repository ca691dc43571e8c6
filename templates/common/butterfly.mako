## The discrete Fourier transform of the variables `inputs`, assigned to the distinct lvalues `outputs`.
<%!
    from math import cos, pi, sin

    def rotate(name, exponent, period):
        """The expression for `name` times exp(-2 pi i exponent / period)."""
        if 4 * exponent % period == 0:
            return [name, f"pair({name}.im, -{name}.re)", f"negate_value({name})", f"pair(-{name}.im, {name}.re)"][4 * exponent // period]
        angle = 2 * pi * exponent / period
        return f"product({name}, pair({cos(angle)!r}, {-sin(angle)!r}))"

    def combine(function, coefficients, initial=None):
        """The expression for a sum of `function` of each angle times its variable."""
        for angle, name in coefficients:
            initial = f"fast_fma((T){function(angle)!r}, {name}, {initial})" if initial else f"{function(angle)!r} * {name}"
        return initial
%>
<%def name="butterfly(inputs, outputs, margin)">\
<%
    radix, indent = len(inputs), " " * (margin + 4)
    inner = next((factor for factor in (4, 2, 3, 5) if radix % factor == 0 and radix > factor), None)
%>\
${indent[4:]}{
% if radix == 1:
${indent}${outputs[0]} = ${inputs[0]};
% elif radix == 2:
${indent}${outputs[0]} = plus(${inputs[0]}, ${inputs[1]});
${indent}${outputs[1]} = minus(${inputs[0]}, ${inputs[1]});
% elif inner:
## Cooley and Tukey's decomposition into `outer` transforms of `inner` points, and the reverse.
<%
    outer = radix // inner
    names = [[f"partial{radix}_{p}_{q}" for q in range(inner)] for p in range(outer)]
%>\
${indent}V ${", ".join(name for row in names for name in row)};
% for p in range(outer):
${butterfly(inputs[p::outer], names[p], margin + 4)}\
% for q in range(1, inner) if p else ():
${indent}${names[p][q]} = ${rotate(names[p][q], p * q, radix)};
% endfor
% endfor
% for q in range(inner):
${butterfly([row[q] for row in names], outputs[q::inner], margin + 4)}\
% endfor
% else:
<% pairs = range(1, radix // 2 + 1) %>\
${indent}V total = ${inputs[0]}, even, odd;
% for p in pairs:
${indent}const V sum${p} = plus(${inputs[p]}, ${inputs[-p]}), difference${p} = minus(${inputs[p]}, ${inputs[-p]});
${indent}total = plus(total, sum${p});
% endfor
${indent}${outputs[0]} = total;
% for q in pairs:
% for part in ("re", "im"):
${indent}even.${part} = ${combine(cos, [(2 * pi * (p * q % radix) / radix, f"sum{p}.{part}") for p in pairs], f"{inputs[0]}.{part}")};
${indent}odd.${part} = ${combine(sin, [(2 * pi * (p * q % radix) / radix, f"difference{p}.{part}") for p in pairs])};
% endfor
${indent}${outputs[q]} = pair(even.re + odd.im, even.im - odd.re);
${indent}${outputs[-q]} = pair(even.re - odd.im, even.im + odd.re);
% endfor
% endif
${indent[4:]}}
</%def>
