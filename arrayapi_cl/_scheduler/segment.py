"""The scheduler's input, which is also the key under which its output is cached."""

from collections.abc import Iterator
from typing import NamedTuple

from .._ir.signature import Signature

# The bits of a value's state. They are plain integers, because every flush computes them.
STORED = 1  # it has a buffer
LIVE = 2  # an array or an instruction outside the segment refers to it
REQUESTED = 4  # it must have a buffer afterwards
WRITTEN = 8  # a pending instruction changes some of its elements
WAS_COMPUTED = 16  # an earlier flush computed it without storing it
SHARED = 32  # another library can reach its buffer
UNPADDED = 64


class Segment(NamedTuple):
    """Instructions whose offsets and scalars are left out, as numbered items.

    `code` has, for each signature, an item for its result, for each array and for each scalar.
    An item is None for a scalar. For a view it is the index of a value and, if that value is lazy or
    written, the view's byte offset from the value's first item. A view of a lazy value that has no offset
    here makes the scheduler store that value.
    """

    signatures: tuple[Signature, ...]
    code: tuple[int, ...]
    items: tuple[tuple[int, int | None] | None, ...]
    values: tuple[int | tuple[int, int], ...]  # the state of each, with its bytes if it is stored
    max_buffer_bytes: int

    def decode(self) -> Iterator[tuple[Signature, tuple[int, ...], tuple[int, ...]]]:
        """Each instruction's signature, array items and scalar items."""
        start = 0
        for signature in self.signatures:
            middle = start + 1 + signature.array_count
            end = middle + len(signature.encoders)
            yield signature, self.code[start:middle], self.code[middle:end]
            start = end
