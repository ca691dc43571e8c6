"""The table of validated signatures. A hit skips promotion, broadcasting and checks."""

from typing import Any

from .._core.descriptor import ArrayDescriptor, memoize
from .._ir.signature import Signature

type Key = tuple[Any, ...]  # an operation, and the descriptor or the type of each operand


class SignatureTable(dict[Key, Any]):
    """A missing key gives None, unless it differs from a known one only in the length of its vectors.

    A loop over `x[:k]` has a new length in each iteration.
    """

    def __init__(self) -> None:
        self.prototypes: dict[Key, Signature] = {}

    def add(self, key: Key, signature: Signature) -> Signature:
        pattern, length = _split_length(key)
        if length and signature.shape == (length,) and signature.is_resizable:
            memoize(self.prototypes, pattern, signature)
        return memoize(self, key, signature)

    def __missing__(self, key: Key) -> Signature | None:
        pattern, length = _split_length(key)
        prototype = self.prototypes.get(pattern)
        return prototype and memoize(self, key, prototype.stream.resize_signature(prototype, length))


def _split_length(key: Key) -> tuple[Key, int]:
    """`key` without the common length of its vectors, and that length. It is 0 if there is none."""
    pattern, length = [], 0
    for item in key:
        if type(item) is ArrayDescriptor and item.size != 1:
            if item.shape != (length or item.size or None,):
                return (), 0
            length = item.size
            # A GPU's order of summation changes at each power of two.
            item = item.device, item.dtype, item.strides, item.is_writable, (length - 1).bit_length()
        pattern.append(item)
    return tuple(pattern), length


signatures = SignatureTable()
