<%def name="flags()">\
// Bit k is set if element `first + k` exists and is true. The load may pass the end, into the buffer's padding.
INLINE uint load_flags(__global const char *mask, long first, long length) {
    if (first >= length) return 0;
    uint4 words = (size_t)mask % 16 ? as_uint4(vload16(0, mask + first)) : *(__global const uint4 *)(mask + first);
    words = (((words & 0x7f7f7f7fu) + 0x7f7f7f7fu) | words) & 0x80808080u;  // the top bit of each non-zero byte
    words = words * 0x00204081u >> 28;  // gathers those four bits
    const uint flags = words.x | words.y << 4 | words.z << 8 | words.w << 12;
    return flags & ((1u << (uint)min(length - first, 16L)) - 1);
}
</%def>
