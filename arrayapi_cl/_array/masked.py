"""`x[mask]` without compaction, for as long as nothing needs its length or its memory.

Elementwise operations, sums and `y[mask] = ...` work on the whole of `x` instead. The array holds placeholders
for its descriptor and its storage, and any attribute that they lack compacts it.
"""

from collections import deque
from collections.abc import Sequence
from typing import Any
from weakref import ref

from .._core.dtypes import bool_
from .._core.layout import Shape
from .._executor import get_stream
from .._runtime import lock
from . import build
from .array import Array, make_array

MAX_DEFERRED_COUNT = 4  # each keeps its whole input alive
MAX_CACHED_INDEX_BYTES = 2**24

_deferred: deque[ref[Array]] = deque()
_latest_indices: tuple[Any, Any] = None, None  # the version of a mask, and where it is true


class Snapshot:
    """The contents of an array at one time."""

    def __init__(self, x: Array) -> None:
        self.original, self.copy = x[...], build.copy(x)
        self.version = _get_version(x)

    def get(self) -> Array:
        """The original while it has not changed, so that the lazy copy is never made."""
        return self.original if _get_version(self.original) == self.version else self.copy


class MaskedStorage:
    __slots__ = ("mask_snapshot", "owner", "source")

    def __init__(self, source: Array | Snapshot, mask: Snapshot) -> None:
        self.source, self.mask_snapshot = source, mask
        self.owner: Any = None

    @property
    def values(self) -> Array:
        return self.source.get() if isinstance(self.source, Snapshot) else self.source

    @property
    def mask(self) -> Array:
        return self.mask_snapshot.get()

    def __getattr__(self, name: str) -> Any:
        return getattr(compact(self.owner())._storage, name)


class MaskedDescriptor:
    __slots__ = ("compacted", "device", "dtype", "owner")
    is_scalar, is_writable = False, True

    def __init__(self, owner: Array, values: Array) -> None:
        self.owner, self.device, self.dtype = ref(owner), values.device, values.dtype
        self.compacted: Any = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self.compacted or compact(self.owner())._descriptor, name)


def compact(x: Any) -> Array:
    """`x`, with its own descriptor and storage."""
    storage, descriptor = x._storage, x._descriptor
    if type(storage) is MaskedStorage:
        result = _extract(storage)
        with lock:
            if x._storage is storage:
                x._storage, x._descriptor, descriptor.compacted = result._storage, *[result._descriptor] * 2
    return x


def _extract(parts: MaskedStorage) -> Array:
    """A mask that selects from several arrays is compacted once, to indices, and the arrays are gathered."""
    global _latest_indices
    xp, (version, indices) = parts.values.__array_namespace__(), _latest_indices
    if version != parts.mask_snapshot.version:
        version, indices = _latest_indices = parts.mask_snapshot.version, None
        others = [get_masked_parts(each()) for each in list(_deferred)]
        if not any(x and x is not parts and x.mask_snapshot.version == version for x in others):
            return xp.extract(parts.mask, parts.values)
    indices = xp.flatnonzero(parts.mask) if indices is None else indices
    _latest_indices = version, indices if indices.nbytes <= MAX_CACHED_INDEX_BYTES else None
    return build.pick(build.reshape(parts.values, (parts.values.size,)), indices)


def _compact_oldest(max_count: int = 0) -> None:
    while len(_deferred) > max_count:
        with lock:
            x = _deferred.popleft()() if _deferred else None
        if x is not None:
            compact(x)


def _defer(storage: MaskedStorage) -> Array:
    x = make_array(storage, None)  # type: ignore[arg-type]
    x._descriptor, storage.owner = MaskedDescriptor(x, storage.values), ref(x)  # type: ignore[assignment]
    with lock:
        alive = [each for each in _deferred if each() is not None]
        _deferred.clear()
        _deferred.extend([*alive, storage.owner])
    _compact_oldest(MAX_DEFERRED_COUNT)
    return x


def _get_version(x: Array) -> tuple[Any, ...]:
    """Equal only while `x` is unchanged. Writes on the tape leave no sign, so what it can write has no version."""
    value = x._storage.value
    if x._storage.is_exclusive or value is None:
        return (object(),)
    return ref(value), value.version, x._descriptor, x._byte_offset


def _are_equal(snapshot: Snapshot, version: tuple[Any, ...], mask: Array) -> bool:
    """Comparing the elements costs less than compacting, as in `x[x > 0] = f(x[x > 0])`."""
    if snapshot.version == version:
        return True
    other = snapshot.get()
    return other.shape == mask.shape and not mask.__array_namespace__().any(other != mask)


def select_masked(x: Array, mask: Array) -> Array:
    """`x[mask]`, for a mask of the shape of `x`."""
    stream = get_stream(x.device)
    if not x.size or x._storage.is_shared or mask._storage.is_shared:
        return x.__array_namespace__().extract(mask, x)
    stream.before_growth = _compact_oldest
    return _defer(MaskedStorage(Snapshot(x), Snapshot(mask)))


def get_masked_parts(x: Any, mask: Array | None = None, shape: Shape | None = None) -> MaskedStorage | None:
    """What `x` is selected from, if it is not compacted, and by the present contents of a `mask` of `shape`."""
    storage: Any = x._storage if type(x) is Array else None
    if type(storage) is not MaskedStorage:
        return None
    if mask is None:
        return storage
    is_whole_mask = mask.shape == shape and mask.dtype is bool_
    return storage if is_whole_mask and _are_equal(storage.mask_snapshot, _get_version(mask), mask) else None


def unmask_operands(operands: Sequence[Any]) -> tuple[list[Any], MaskedStorage] | None:
    """Whole operands, if the arrays are 0-d or selected by one mask. Otherwise it compacts them."""
    parts = [get_masked_parts(x) for x in operands]
    first = next(filter(None, parts), None)
    if first is None:
        return None
    if all(
        _are_equal(first.mask_snapshot, each.mask_snapshot.version, each.mask)
        if each
        else not getattr(x, "ndim", isinstance(x, Sequence))
        for x, each in zip(operands, parts)
    ):
        return [each.values if each else x for x, each in zip(operands, parts)], first
    for x, each in zip(operands, parts):
        if each:
            compact(x)
    return None


def apply_mask(values: Array, like: MaskedStorage) -> Array:
    """`values`, which must be new, selected by the mask of `like`."""
    return _defer(MaskedStorage(values, like.mask_snapshot))
