"""The kernel arguments of `copy_rows`, which both backends pack alike."""

from itertools import chain

from .._array import Array

type RowSource = tuple[Array, int, int, int]  # an array, and in bytes its row stride, width and first column

MAX_SOURCES = 16  # per launch: OpenCL guarantees only 1024 bytes of arguments
ARRAY_NAMES = tuple(f"source{k}" for k in range(MAX_SOURCES))
FIELD_NAMES = tuple(f"{name}{k}" for k in range(MAX_SOURCES) for name in ("stride", "width", "start"))


def pack_sources(sources: tuple[RowSource, ...], slots: int) -> tuple[dict[str, Array], dict[str, int]]:
    """The arrays and fields of a kernel that takes `slots` sources. Unused slots have width 0."""
    padded = sources + ((sources[0][0], 0, 0, 0),) * (slots - len(sources))
    arrays = dict(zip(ARRAY_NAMES, [source[0] for source in padded]))
    return arrays, dict(zip(FIELD_NAMES, chain.from_iterable([source[1:] for source in padded])))
