"""What arrays are views of."""

from collections.abc import Callable
from typing import Any
from weakref import ref

from .._core.descriptor import ArrayDescriptor
from .._runtime import Buffer


class Observations:
    """What the host knows of an integer value, until the next write to it."""

    __slots__ = ("bounds", "check_count", "pages")

    def __init__(self) -> None:
        # By a view's descriptor and byte offset, or by dtype for all views.
        self.bounds: dict[Any, range] = {}
        self.check_count = 0  # of the bounds of views
        self.pages: dict[int, Any] = {}  # copies of its bytes, by their offset


class Value:
    """The contents of a storage, as instructions refer to them. A lazy value has no buffer yet.

    Overwriting a whole storage gives it a new value, so earlier instructions keep the old one.
    """

    __slots__ = (
        *("__weakref__", "buffer", "is_sliced", "miss_count", "nbytes", "observations"),
        *("sample_count", "storage", "version", "was_computed"),
    )

    def __init__(self, storage: Storage, buffer: Buffer | None = None) -> None:
        self.buffer: Any = buffer
        self.nbytes = storage.nbytes
        self.storage = ref(storage)
        self.version = 0  # changes with the first write after a traced read
        self.observations: Observations | None = None
        self.miss_count = 0  # consecutive reads of its elements that had to wait for the device
        self.was_computed = False
        # A loop broadcasts its rows. It is then stored, so that their offsets stay out of the schedule's key.
        self.is_sliced = False
        self.sample_count = 0  # small operations that were left lazy on its account

    def is_live(self) -> bool:
        storage = self.storage()
        return storage is not None and storage.value is self


class Storage:
    """`address` is where the tape finds it, or None. `is_exclusive` says that no traced instruction reads it.

    The result of a small operation is only a cell of the slab, which `__del__` frees, until the trace needs a value.
    """

    __slots__ = ("__del__", "__weakref__", "address", "is_exclusive", "nbytes", "origin", "value")
    origin: Any  # only of an integer element: see `_array/elements.py`

    def __init__(self, nbytes: int, address: int | None = None, release: Callable[[], object] = int) -> None:
        self.__del__ = release
        self.nbytes = nbytes
        self.address = address
        self.value: Any = None
        self.is_exclusive = True

    @classmethod
    def wrap(cls, buffer: Buffer, nbytes: int) -> Storage:
        storage = cls(nbytes)
        storage.value = Value(storage, buffer)
        return storage

    @property
    def is_lazy(self) -> bool:
        return self.value is not None and self.value.buffer is None

    @property
    def is_shared(self) -> bool:
        """Whether another library can reach the memory."""
        buffer = self.value and self.value.buffer
        return bool(buffer and buffer.external_references)

    @property
    def is_padded(self) -> bool:
        buffer = self.value and self.value.buffer
        return not buffer or buffer.is_padded


type Location = tuple[Storage, int]  # an operand's storage and byte offset


class View:
    """Elements of a storage."""

    __slots__ = ("__weakref__", "_byte_offset", "_descriptor", "_storage")
    _storage: Storage
    _descriptor: ArrayDescriptor
    _byte_offset: int
