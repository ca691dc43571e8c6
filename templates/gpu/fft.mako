## Stockham's transform of `line_count` lines per work-group. Each pass computes butterflies in registers; the first
## loads from `x`, the last stores to `out`, and the others exchange values through local memory. A pass of radix 1
## only changes the order of access. Swapping real and imaginary parts gives the inverse.
<%namespace file="/common/kernel.mako" import="generic, head"/>
<%namespace file="/common/butterfly.mako" import="butterfly"/>
<%
    from math import prod

    # Power-of-two strides would cause bank conflicts. A point and a constant never share a bit, so they pad apart.
    pad = (lambda point: point + point // 16) if is_padded else (lambda point: point)
%>
## Declares `line` and `point` of a task. Consecutive work-items take consecutive lines or consecutive points.
<%def name="split_task(task, point_count, is_line_fastest, suffix='')">\
const uint line${suffix} = ${task} ${f"% {line_count}" if is_line_fastest else f"/ {point_count}"}, point${suffix} = ${task} ${f"/ {line_count}" if is_line_fastest else f"% {point_count}"};\
</%def>
<%def name="locate_line(line, names)">\
            ${index_type} rest = min(first_line + ${line}, last_line), index;
            long ${", ".join(f"{name}_offset = 0" for name in names)};
% for axis in reversed(range(rank)):
            ${f"index = rest % ({index_type})a.extent{axis}, rest /= ({index_type})a.extent{axis}" if axis else "index = rest"};
            ${", ".join(f"{name}_offset += index * a.{name}{axis}" for name in names)};
% endfor
</%def>
#define PAD(point) ${"((point) + (point) / 16)" if is_padded else "(point)"}
${head("fft", barriers=True)}\
<%call expr="generic(arrays['out'])">\
    __local E lines[${line_count * pitch}];
    const uint local_id = get_local_id(0);
    const ${index_type} first_line = (${index_type})get_group_id(0) * ${line_count}, last_line = a.line_count - 1;
    const T scale = as_S((M)a.scale);
% for radix in radices:
<%
    is_first, is_last = loop.first, loop.last and kind != "real_to_complex"
    span, stride = prod(radices[:loop.index]), length // radix
    task_count = line_count * stride
    slots = range(-(-task_count // group))
    guards = [f"if (local_id < {task_count - slot * group}) " * (task_count - slot * group < group) for slot in slots]
%>\
    {  // radix ${radix}
% for slot in slots:
        ${split_task(f"(local_id + {slot * group})", stride, stores_by_line if is_last and not is_first else loads_by_line, slot)}
        V ${", ".join(f"value{slot}_{p}" for p in range(radix))};
        ${guards[slot]}{
% if is_first:
${locate_line(f"line{slot}", ["x"])}\
            __global const E *source = x + x_offset + point${slot} * a.x_point;
% for p in range(radix):
            value${slot}_${p} = load_element(&source[${p * stride} * a.x_point]);
% endfor
% for p in range(radix):
<% value = f"value{slot}_{p}" %>\
% if kind == "complex_to_real":
            V mirror${p} = load_element(&x[x_offset + (${length - p * stride} - point${slot}) * a.x_point]);
% if p == 0:
            if (point${slot} == 0) ${value}.im = mirror0.im = 0;
% endif
            ${value} = swapped(untangle_frequency(${value}, mirror${p}, conjugate(load_element(&weights[point${slot} + ${p * stride}]))));
% elif kind == "complex":
            if (a.is_inverse) ${value} = swapped(${value});
% endif
% endfor
% else:
% for p in range(radix):
            value${slot}_${p} = splat(lines[line${slot} * ${pitch} + PAD(point${slot}) + ${pad(p * stride)}]);
% endfor
% endif
        }
% endfor
% if not is_first and not is_last:
        barrier(CLK_LOCAL_MEM_FENCE);
% endif
% for slot in slots:
        ${guards[slot]}{
            const uint k = point${slot} % ${span};
% for p in range(1, radix) if span > 1 else ():
## Only powers of two are loaded, which balances rounding error against scattered loads.
<% high = 1 << p.bit_length() - 1 %>\
            const V twiddle${p} = ${f"load_element(&roots[k * {p * stride // span}])" if p == high else f"product(twiddle{high}, twiddle{p - high})"};
            value${slot}_${p} = product(value${slot}_${p}, twiddle${p});
% endfor
            V ${", ".join(f"result{q}" for q in range(radix))};
${butterfly([f"value{slot}_{p}" for p in range(radix)], [f"result{q}" for q in range(radix)], 12)}\
% if is_last:
${locate_line(f"line{slot}", ["out", "weights"])}\
% if kind == "complex":
            if (a.is_weighted) {
% for q in range(radix):
                result${q} = product(result${q}, load_element(&weights[weights_offset + (point${slot} + ${q * stride}) * a.weights_point]));
% endfor
            }
% endif
            if (first_line + line${slot} <= last_line) {
                __global E *target = out + out_offset + point${slot} * a.out_point;
% for q in range(radix):
                target[${q * stride} * a.out_point] = to_element(scaled(a.is_inverse ? swapped(result${q}) : result${q}, scale));
% endfor
            }
% else:
% for q in range(radix):
            lines[line${slot} * ${pitch} + PAD((point${slot} - k) * ${radix} + k) + ${pad(q * span)}] = to_element(result${q});
% endfor
% endif
        }
% endfor
    }
% if not is_last:
    barrier(CLK_LOCAL_MEM_FENCE);
% endif
% endfor
% if kind == "real_to_complex":
    _Pragma("unroll 4") for (uint task = local_id; task < ${line_count * (length + 1)}; task += ${group}) {
        ${split_task("task", length + 1, stores_by_line)}
        const V value = splat(lines[line * ${pitch} + PAD(point < ${length} ? point : 0)]);
        const V mirror = splat(lines[line * ${pitch} + PAD(point ? ${length} - point : 0)]);
        const V result = scaled(untangle_frequency(value, mirror, load_element(&weights[point])), scale);
        if (first_line + line <= last_line) {
${locate_line("line", ["out"])}\
            out[out_offset + point * a.out_point] = to_element(result);
        }
    }
% endif
</%call>\
}
