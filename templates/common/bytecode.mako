## What the interpreters of both backends share. `_backends/bytecode.py` writes the entries that they read.
<%!
    from arrayapi_cl._backends import bytecode, opcodes
    from arrayapi_cl._core.dtypes import bool_
    from arrayapi_cl._ir.steps import CAST
    from arrayapi_cl._ops.elementwise import where
    from arrayapi_cl._ops.reductions import Reduction

    def get_operations(fp64, are_reductions):
        table = opcodes.get_opcodes(fp64)
        return [(opcode, x) for x, opcode in table.items() if isinstance(x.op, Reduction) == are_reductions]

    def apply_operation(codegen, operation, arguments):
        op, dtype, operands = operation
        if op is CAST:
            return codegen.cast(arguments[0], operands[0], dtype)
        return codegen.apply(op, operands[-1], *arguments, first=bool_ if op is where else None)
%>
<%namespace file="/common/reduce.mako" import="declare_reduction"/>

<%def name="declare_format()">\
% for name in ("LOAD_OPCODE", "GATHER_OPCODE", "STORE_OPCODE", "COORDINATE_OPCODE", "SCALAR_OPCODE", "FIRST_OPCODE"):
#define ${name} ${getattr(opcodes, name)}
% endfor
% for name in ("SLOT_COUNT", "MAX_REGISTERS", "MAX_RANK", "NONE", "NEVER", "ALWAYS"):
#define ${name} ${getattr(bytecode, name)}
% endfor

// A map has a `kept_rank` of 0. `size` counts results, and strides count bytes.
typedef struct {
    int length, rank, operand_count, instruction_count, kept_rank, is_inner, block, unused;
    long size, count, chunk;
} Header;
// An operation reads the registers `x`, `y` and `z`. For a load or a store, `x` is an operand, `y` a register
// of displacements, and `z` says when the elements can stay in memory.
typedef struct { ushort opcode; uchar result, x, y, z, itemsize, destination; } Instruction;
## Entries that are short enough come in `words`, and then `start` is negative.
typedef struct { long start, end${f", words[{inline_bytes // 8}]" if inline_bytes else ""}; } Range;

% for opcode, (reduction, _, dtypes) in get_operations(fp64, True):
${declare_reduction(opcode, reduction, dtypes)}
% endfor
</%def>

## The head of the kernel, up to the body of its loop over entries.
<%def name="begin_kernel(declarations='')">\
KERNEL void interpret(${"".join(f"__global uchar *buffer{slot}, " for slot in range(bytecode.SLOT_COUNT))}
                      __global uchar *scratch, __global const long *staged, const Range range) {
    __global uchar *const buffers[] = {${", ".join(f"buffer{slot}" for slot in range(bytecode.SLOT_COUNT))}};
#define OPERAND(k) (buffers[arguments[2 * (k)] % 64] + (arguments[2 * (k)] & -64) + arguments[2 * (k) + 1])
${declarations}\
    for (long entry = max(range.start, 0L); entry < range.end; entry += ((__global const Header *)(staged + entry))->length) {
        __global const Header *header = (__global const Header *)(staged + entry);
        const int rank = header->rank, kept_rank = header->kept_rank, instruction_count = header->instruction_count;
        __global const long *extents = (__global const long *)(header + 1), *strides = extents + rank;
        __global const Instruction *instructions = (__global const Instruction *)(strides + header->operand_count * rank);
        __global const long *arguments = (__global const long *)(instructions + instruction_count);
</%def>

## Sets `index[first:last]` to the coordinates of element `flat` of those axes.
<%def name="declare_unravel()">\
INLINE void unravel(long *index, __global const long *extents, int first, int last, ulong flat) {
    PLAIN_LOOP for (int axis = last - 1; axis > first; axis--) {
        const ulong rest = (flat | extents[axis]) >> 32 ? flat / extents[axis] : (uint)flat / (uint)extents[axis];
        index[axis] = flat - rest * extents[axis];
        flat = rest;
    }
    index[first] = flat;
}

INLINE long get_offset(const long *index, __global const long *strides, int rank) {
    long offset = index[0] * strides[0];
    PLAIN_LOOP for (int axis = 1; axis < rank; axis++) offset += index[axis] * strides[axis];
    return offset;
}
</%def>
