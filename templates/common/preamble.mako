#pragma OPENCL FP_CONTRACT OFF
% if fp64:
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
% endif
#define INLINE static inline __attribute__((always_inline))
% if cpu:
## The hint stops a CPU runtime from also vectorising across work items, which only slows compilation.
#define KERNEL __kernel __attribute__((reqd_work_group_size(1, 1, 1), vec_type_hint(float16)))
% else:
#define KERNEL __kernel __attribute__((reqd_work_group_size(${group}, 1, 1)))
% endif
% if cpu:
## A vector at any address. PoCL's vload and vstore go lane by lane.
#define LOOSE(space, type, pointer) ((space struct __attribute__((packed)) { type vector; } *)(pointer))->vector
#ifdef __clang__
#define STREAM(value, pointer) __builtin_nontemporal_store(value, pointer)
#define PREFETCH(pointer, bytes) __builtin_prefetch((__global const char *)(pointer) + bytes, 0, 2)
#define PREFETCH_L1(pointer, bytes) __builtin_prefetch((__global const char *)(pointer) + bytes)
#else
#define PREFETCH(pointer, bytes)
#define PREFETCH_L1(pointer, bytes)
#define STREAM(value, pointer) *(pointer) = value
#endif
## For a sequential read, which hardware prefetchers follow only to the end of a page.
#define PREFETCH_STREAM(pointer, bytes) PREFETCH_L1(pointer, 2048 + bytes)
## Keeps scalar loads scalar. A gather instruction is slower, and up to ten times so after a non-temporal store.
#define NO_GATHER volatile
% else:
#define NO_GATHER
% endif
#define PLAIN_LOOP _Pragma("clang loop vectorize(disable) unroll(disable)")
#define LANES ${lanes}
% if lanes > 1:
#define LANE (int${lanes})(${", ".join(map(str, range(lanes)))})
% if lanes == 16:
#define ANY(mask) any_byte(as_long2(convert_char16(mask)))
% else:
#define ANY(mask) (as_${{8: "long", 4: "int", 2: "short"}[lanes]}(convert_char${lanes}(mask)) != 0)
% endif
#define ALL(mask) (!ANY(!(mask)))
INLINE bool any_byte(long2 bytes) { return bytes.x | bytes.y; }  // PoCL's any() tests lane by lane
% else:
#define LANE 0
#define ANY(mask) (mask)
#define ALL(mask) (mask)
% endif
