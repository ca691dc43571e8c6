"""Packing bits. Eight one-byte flags are one little-endian uint64, so that each direction is elementwise."""

from operator import index
from typing import Any

from .._array import Array, build
from .._core.arguments import check_choice
from .._core.dtypes import bool_, get_kind, uint8, uint64
from .._core.layout import get_row_major_strides
from .editing import resolve_axis
from .manipulation import moveaxis
from .padding import pad

__all__ = ["packbits", "unpackbits"]

# Byte i has the bit that flag i is packed to.
BIT_MASKS = frozendict(big=0x0102040810204080, little=0x8040201008040201)
LOW_BITS = 0x0101010101010101


def _make_row_major_copy(x: Array) -> Array:
    return build.copy(x, get_row_major_strides(x.shape))


def packbits(a: Any, /, axis: int | None = None, bitorder: str = "big") -> Array:
    """One uint8 for each eight elements along `axis`, with a set bit for each nonzero element."""
    check_choice("bitorder", bitorder, tuple(BIT_MASKS))
    x, axis = resolve_axis(a, axis)
    if get_kind(x.dtype) not in "biu":
        raise TypeError(f"packbits: a must contain booleans or integers, not {x.dtype}")
    flags = build.astype(build.astype(moveaxis(x, axis, -1), bool_), uint8)
    if padding := -flags.shape[-1] % 8:
        flags = pad(flags, {-1: (0, padding)})
    # The product accumulates every flag's bit in the top byte.
    multiplier = BIT_MASKS["little" if bitorder == "big" else "big"]
    packed = build.astype(_make_row_major_copy(flags).view(uint64) * multiplier >> 56, uint8)
    return moveaxis(packed, -1, axis)


def unpackbits(a: Any, /, axis: int | None = None, count: int | None = None, bitorder: str = "big") -> Array:
    """The bits of a uint8 array along `axis`. `count` is the result's length or, if negative, how many to drop."""
    check_choice("bitorder", bitorder, tuple(BIT_MASKS))
    x, axis = resolve_axis(a, axis)
    if x.dtype is not uint8:
        raise TypeError(f"unpackbits: a must have dtype uint8, not {x.dtype}")
    bit_count = 8 * x.shape[axis]
    if count is not None and index(count) < -bit_count:
        raise ValueError(f"unpackbits: count={count} drops more than the {bit_count} bits")
    isolated = build.astype(moveaxis(x, axis, -1), uint64) * LOW_BITS & BIT_MASKS[bitorder]
    bits = _make_row_major_copy((isolated + 0x7F * LOW_BITS) >> 7 & LOW_BITS).view(uint8)[..., :count]
    if count is not None and count > bit_count:
        bits = pad(bits, {-1: (0, count - bit_count)})
    return moveaxis(bits, -1, axis)
