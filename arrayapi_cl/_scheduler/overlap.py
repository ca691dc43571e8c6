"""Whether two views of one buffer can share a byte."""

from typing import NamedTuple

from .._core.layout import Shape, Strides, get_span


class Region(NamedTuple):
    byte_offset: int
    shape: Shape
    strides: Strides
    itemsize: int

    def get_byte_range(self, modulus: int = 0) -> tuple[int, int]:
        """The bytes that it spans, leaving out the axes whose strides are multiples of `modulus`."""
        strides = [stride * self.itemsize for stride in self.strides]
        kept = tuple([stride if not modulus or stride % modulus else 0 for stride in strides])
        low, high = get_span(self.shape, kept, self.byte_offset)
        return low, high - 1 + self.itemsize


def may_overlap(first: Region | None, second: Region | None) -> bool:
    """None is a whole buffer. Besides disjoint ranges, this recognises interleaved views such as columns."""
    if first is None or second is None:
        return True
    (low, high), (start, stop) = first.get_byte_range(), second.get_byte_range()
    if high <= start or stop <= low:
        return False
    moduli = {abs(stride) * region.itemsize for region in (first, second) for stride in region.strides}
    for modulus in moduli - {0}:
        (low, high), (start, stop) = first.get_byte_range(modulus), second.get_byte_range(modulus)
        if high - low <= (start - low) % modulus <= modulus - (stop - start):
            return False
    return True
