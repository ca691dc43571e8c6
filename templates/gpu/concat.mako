## Side by side, the sources form a matrix of words. A work-group copies consecutive words of it, and finds
## each word's source by a binary search in local memory. Stores are aligned; a source need not be.
<%namespace file="/common/kernel.mako" import="head"/>
<% types = {1: "uchar", 2: "ushort", 4: "uint", 8: "uint2", 16: "uint4"} %>
typedef ${types[word_bytes]} Word;

INLINE Word load_word(__global const uchar *p) {
% if word_bytes > alignment:
    if ((size_t)p % sizeof(Word)) {
        return as_${types[word_bytes]}(vload${word_bytes // alignment}(0, (__global const ${types[alignment]} *)p));
    }
% endif
    return *(__global const Word *)p;
}

${head("concat", barriers=True)}\
    __global const uchar *__local sources[${slots}];
    __local long strides[${slots}];
    __local ${index} first_columns[${slots}], starts[${slots}];
    if (get_local_id(0) == 0) {
        ${index} first_column = 0;
% for k in range(slots):
        sources[${k}] = source${k}, strides[${k}] = a.stride${k}, starts[${k}] = (ulong)a.start${k} / sizeof(Word);
        first_columns[${k}] = first_column, first_column += (ulong)a.width${k} / sizeof(Word);
% endfor
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const ${index} row_count = a.row_count, column_count = a.column_count, pitch = (ulong)a.pitch / sizeof(Word);
    const ${index} first = (${index})get_group_id(0) * ${group * per_item} + (uint)get_local_id(0);
    ${index} row = first / column_count, column = first - row * column_count;
    uint slot;
% for k in range(per_item):
    Word word${k};
    ${index} target${k} = -1;
    if (row < row_count) {
        slot = 0;
% for bit in reversed(range(slots.bit_length() - 1)):
        slot += column >= first_columns[slot + ${1 << bit}] ? ${1 << bit} : 0;
% endfor
        const ${index} source_column = column - first_columns[slot];
        word${k} = load_word(sources[slot] + (long)row * strides[slot] + source_column * sizeof(Word));
        target${k} = row * pitch + starts[slot] + source_column;
    }
    row += (${index})a.row_step, column += (${index})a.column_step;
    if (column >= column_count) column -= column_count, row++;
% endfor
% for k in range(per_item):
    if (target${k} != (${index})-1) ((__global Word *)out)[target${k}] = word${k};
% endfor
}
