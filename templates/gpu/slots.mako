## What the GPU's fused kernels share. A work-item loads all its slots before it stores any.
## `values{k}[slot]` holds the elements of operand k. `Index` counts elements, and `Offset` is its signed type.
<%!
    WORDS = {2: "ushort", 4: "uint", 8: "uint2", 16: "uint4"}

    def get_word_bytes(dtype, width):
        """A vector of `width` elements moves as words of this size."""
        return min(width * dtype.itemsize, max(WORDS))

    def get_words(k, dtype, pointer, first, width):
        """The type and the memory of each word of a vector, and its slots with their first bits."""
        word_bytes = get_word_bytes(dtype, width)
        word, count = WORDS[word_bytes], word_bytes // dtype.itemsize
        for start in range(0, width, count):
            slots = {f"values{k}[{first + start + lane}]": 8 * dtype.itemsize * lane for lane in range(count)}
            yield word, f"*(__global {word} *)({pointer} + {start})", slots

    def unpack(word, bit, element, itemsize):
        lanes = "".join(str(bit // 32 + lane) for lane in range(max(itemsize // 4, 1)))
        part = f"word.s{lanes}" if word[-1].isdigit() else "word"
        return f"as_{element}({part})" if itemsize >= 4 else f"({element})({part} >> {bit % 32})"

    def pack(word, slots, itemsize):
        if itemsize >= 4:
            return f"({word})({', '.join(f'as_{WORDS[itemsize]}({slot})' for slot in slots)})"
        parts = {}
        for slot, bit in slots.items():
            parts.setdefault(bit // 32, []).append(f"({slot} & {256**itemsize - 1:#x}u) << {bit % 32}")
        return f"({word})({', '.join(map(' | '.join, parts.values()))})"
%>
<%namespace file="/common/fused.mako" import="indent_lines"/>

<%def name="declare_index_types()">\
typedef ${index_type} Index;
typedef ${index_type[1:]} Offset;
#define FOR_SLOTS(first, count) _Pragma("unroll") for (int slot = first; slot < first + count; slot++)
</%def>

## Declares `${name}{axis}`, the coordinates of element `flat` of `axes`, with no division.
<%def name="declare_coordinates(name, flat, axes, indent, get_extent='(Index)a.extent[{}]'.format)">\
<%
    lines = []
    for axis in reversed(axes[1:]):
        quotient = f"{name}_quotient{axis}"
        lines.append(f"const Index {quotient} = (mul_hi({flat}, (Index)a.multiplier{axis}) + {flat}) >> (int)a.shift{axis};")
        lines.append(f"const Offset {name}{axis} = {flat} - {quotient} * {get_extent(axis)};")
        flat = quotient
%>\
${indent_lines([*lines, f"const Offset {name}{axes[0]} = {flat};"], indent)}\
</%def>

<%def name="get_offset(k, name, axes)">${" + ".join(f"{name}{axis} * (Offset)a.stride{k}[{axis}]" for axis in axes)}</%def>

## Whether each of `operands` starts at a multiple of the size of its vectors.
<%def name="are_aligned(operands)">\
!(${" | ".join(f"((uintptr_t)p{k} & {get_word_bytes(ir.dtypes[k], width) - 1})" for k in operands)})\
</%def>

<%def name="declare_slots(operands)">\
${indent_lines([f"{codegen.element(ir.dtypes[k])} values{k}[{slot_count}];" for k in operands], 4)}\
</%def>

## Fills the `width` slots from `first` on, with zeros if there is a `condition` and it is false.
## Compilers fold `max` away, here and below. Without it, Oclgrind simulates one access for each slot.
<%def name="load_vector(k, pointer, first, condition='true')">\
<% element, itemsize = codegen.element(ir.dtypes[k]), ir.dtypes[k].itemsize %>\
% for word, memory, slots in get_words(k, ir.dtypes[k], pointer, first, width):
{ const ${word} word = ${condition} ? max(${memory}, (${word})0) : (${word})0; \
${" ".join(f"{slot} = {unpack(word, bit, element, itemsize)};" for slot, bit in slots.items())} }\
% endfor
</%def>

<%def name="store_vector(k, pointer, first)">\
% for word, memory, slots in get_words(k, ir.dtypes[k], pointer, first, width):
${memory} = max(${pack(word, slots, ir.dtypes[k].itemsize)}, (${word})0);\
% endfor
</%def>

<%def name="stage_results(stores, indent)">\
${indent_lines([codegen.call("stage", ir.dtypes[k], f"values{k} + slot", f"v{step}") + ";" for step, k in stores], indent)}\
</%def>
