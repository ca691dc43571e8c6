"""Integer elements, which programs read one at a time to use as indices.

Each read would wait for a launch. So an array whose elements are read repeatedly is downloaded by the page, and
later elements get their Python value from that copy.
"""

from struct import Struct
from typing import Any
from weakref import ref

from .._core.dtypes import STANDARD, get_kind
from .._executor import Storage, get_stream
from .._ir.signature import Signature
from .._runtime import Device, profiling
from . import transfer
from .array import Array
from .recording import record_result

PAGE_BYTES = 2**14
MAX_PAGE_COUNT = 256  # of one array

UNPACKERS = frozendict({x: Struct(x.char).unpack_from for x in STANDARD if get_kind(x) in "iu"})


def record_integer(signature: Signature, source: Storage, byte_offset: int) -> Array:
    """The element's `origin` is its Python value, or else its location. It is valid while it has no `Value`."""
    element = record_result(signature, source, byte_offset)
    storage, value = element._storage, source.value
    if storage.value is None:
        start = byte_offset & -PAGE_BYTES
        page = value and value.observations and value.observations.pages.get(start)
        if page is None:
            storage.origin = ref(source), byte_offset
        else:
            (storage.origin,) = UNPACKERS[signature.result.dtype](page, byte_offset - start)
            value.miss_count = 0
        storage.is_exclusive = False  # so that a write to the element gives it a `Value`
    return element


def read_scalar(x: Array) -> Any:
    """The Python value of an array of one element."""
    storage = x._storage
    is_element = not storage.is_exclusive and storage.value is None and x._descriptor.is_scalar
    if not is_element or (origin := getattr(storage, "origin", None)) is None:
        return transfer.download(x).item()
    if type(origin) is int:
        return origin
    storage.origin = result = transfer.download(x).item()
    if (source := origin[0]()) is not None:
        _download_page(x.device, source, origin[1] & -PAGE_BYTES)
    return result


def _download_page(device: Device, source: Storage, start: int) -> None:
    stream = get_stream(device)
    value = stream.get_value(source)
    value.miss_count += 1
    # An array that changes between reads is downloaded ever more rarely.
    is_unchanged = value.observations and value.observations.pages
    is_due = is_unchanged or (value.miss_count > 1 and value.miss_count.bit_count() == 1)
    if is_due and not (source.is_lazy or source.is_shared or profiling.download_limits):
        pages = stream.observe(source).pages
        if len(pages) >= MAX_PAGE_COUNT:
            pages.clear()
        pages[start] = stream.read(source, start, min(PAGE_BYTES, source.nbytes - start))
