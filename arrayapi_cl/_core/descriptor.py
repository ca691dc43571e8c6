"""Interned descriptions of arrays, which make everything that follows from a layout one lookup."""

from math import prod
from typing import Any

from .dtypes import DType
from .layout import Shape, Strides, is_dense

MAX_TABLE_ENTRIES = 2**17  # in all tables together


class ArrayDescriptor:
    """Everything about an array but its storage and offset. Equal descriptors are usually identical."""

    __slots__ = (
        *("device", "dtype", "is_dense", "is_scalar", "is_writable", "itemsize"),
        *("nbytes", "shape", "size", "strides", "views"),
    )

    def __init__(
        self, device: Any, dtype: DType, shape: Shape, strides: Strides, is_writable: bool, is_scalar: bool
    ) -> None:
        self.device = device
        self.dtype = dtype
        self.shape = shape
        self.strides = strides
        self.is_writable = is_writable
        self.is_scalar = is_scalar  # an element or a full reduction: in-place operators rebind it
        self.itemsize: int = dtype.itemsize
        self.size = prod(shape)
        self.nbytes = self.size * self.itemsize
        self.is_dense = not shape or strides == (1,) or is_dense(shape, strides)
        self.views: dict[Any, Any] = {}  # by index


_descriptors: dict[tuple[Any, ...], ArrayDescriptor] = {}
_filled_tables: list[dict[Any, Any]] = []  # once for each entry


def memoize[T](table: dict[Any, T], key: Any, value: T) -> T:
    """Set `table[key]`. All such tables are cleared together, because their entries refer to each other."""
    if len(_filled_tables) >= MAX_TABLE_ENTRIES:
        for filled in _filled_tables:
            filled.clear()
        _filled_tables.clear()
    _filled_tables.append(table)
    table[key] = value
    return value


def get_descriptor(
    device: Any,
    dtype: DType,
    shape: Shape,
    strides: Strides,
    is_writable: bool = True,
    is_scalar: bool = False,
) -> ArrayDescriptor:
    key = device, dtype, shape, strides, is_writable, is_scalar
    return _descriptors.get(key) or memoize(_descriptors, key, ArrayDescriptor(*key))
