"""`Array` and its attributes. `operators.py` and `protocols.py` add the methods that are declared here."""

import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar

from .._core.arguments import check_matrices
from .._core.descriptor import ArrayDescriptor, get_descriptor
from .._core.dtypes import DType
from .._core.layout import Shape, Strides
from .._executor import Storage, View
from .._runtime import Device
from .methods import NumPyMethods

API_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")

_new = object.__new__

type _Unary = Callable[[Array], Array]
type _Binary = Callable[[Array, Any], Array]


class Array(View, NumPyMethods):
    """An n-dimensional array on an OpenCL device. Make one with `asarray` or another creation function."""

    __slots__ = ()
    __array_priority__ = 1.0  # above NumPy's and below Dask's, which picks the implementation by it

    def __new__(cls, shape: Any, dtype: Any = None, *, order: Any = None) -> Array:
        """As `empty`."""
        return sys.modules["arrayapi_cl"].empty(shape, dtype, order or "C")

    @property
    def shape(self) -> Shape:
        return self._descriptor.shape

    @shape.setter
    def shape(self, shape: Any) -> None:
        """Reshapes this array in place, as NumPy allows where that needs no copy."""
        self._descriptor = self.reshape(shape, copy=False)._descriptor

    @property
    def dtype(self) -> DType:
        return self._descriptor.dtype

    @property
    def device(self) -> Device:
        return self._descriptor.device

    @property
    def ndim(self) -> int:
        return len(self._descriptor.shape)

    @property
    def size(self) -> int:
        return self._descriptor.size

    @property
    def _shape(self) -> Shape:
        return self._descriptor.shape

    _dtype = dtype

    @property
    def _strides(self) -> Strides:
        """In elements, as `_offset` is."""
        return self._descriptor.strides

    @property
    def _offset(self) -> int:
        return self._byte_offset // self._descriptor.itemsize

    @property
    def _writable(self) -> bool:
        return self._descriptor.is_writable

    @property
    def T(self) -> Array:
        """A view with the axes reversed."""
        return self._view(self._descriptor.shape[::-1], self._descriptor.strides[::-1])

    @property
    def mT(self) -> Array:
        """A view with the last two axes swapped."""
        check_matrices("matrix_transpose", self.shape)
        return self._permuted((*range(self.ndim - 2), -1, -2))

    def _view(self, shape: Shape, strides: Strides, shift: int = 0) -> Array:
        old = self._descriptor
        if old.is_scalar:  # an element is a value, so no write to a view may reach it
            self = self.__copy__()
        descriptor = get_descriptor(
            old.device, old.dtype, shape, strides, old.is_writable, old.is_scalar and not shape
        )
        return make_array(self._storage, descriptor, self._byte_offset + shift * old.itemsize)

    def _permuted(self, axes: tuple[int, ...]) -> Array:
        shape, strides = self._descriptor.shape, self._descriptor.strides
        return self._view(tuple([shape[i] for i in axes]), tuple([strides[i] for i in axes]))

    def __array_namespace__(self, /, *, api_version: str | None = None) -> Any:
        if api_version is not None and api_version not in API_VERSIONS:
            raise ValueError(
                f"arrayapi_cl implements the standard up to {API_VERSIONS[-1]}, not {api_version!r}"
            )
        return sys.modules["arrayapi_cl"]

    def __len__(self) -> int:
        if not self._descriptor.shape:
            raise TypeError("a 0-d array has no length")
        return self._descriptor.shape[0]

    def __iter__(self) -> Iterator[Array]:
        return map(self.__getitem__, range(len(self)))

    if TYPE_CHECKING:
        real: Array
        imag: Array
        view: Callable[..., Array]
        to_device: Callable[..., Array]
        item: Callable[..., Any]
        __array__: Callable[..., Any]
        __dlpack__: Callable[..., Any]
        __copy__: ClassVar[_Unary]
        __bool__: ClassVar[Callable[[Array], bool]]
        __int__: ClassVar[Callable[[Array], int]]
        __index__: ClassVar[Callable[[Array], int]]
        __float__: ClassVar[Callable[[Array], float]]
        __complex__: ClassVar[Callable[[Array], complex]]
        __setitem__: ClassVar[Callable[[Array, Any, Any], None]]
        __getitem__: ClassVar[_Binary]
        __abs__: ClassVar[_Unary]
        __neg__: ClassVar[_Unary]
        __pos__: ClassVar[_Unary]
        __invert__: ClassVar[_Unary]
        __eq__: ClassVar[_Binary]  # type: ignore[assignment]
        __ne__: ClassVar[_Binary]  # type: ignore[assignment]
        __lt__: ClassVar[_Binary]
        __le__: ClassVar[_Binary]
        __gt__: ClassVar[_Binary]
        __ge__: ClassVar[_Binary]
        __add__: ClassVar[_Binary]
        __radd__: ClassVar[_Binary]
        __sub__: ClassVar[_Binary]
        __rsub__: ClassVar[_Binary]
        __mul__: ClassVar[_Binary]
        __rmul__: ClassVar[_Binary]
        __matmul__: ClassVar[_Binary]
        __truediv__: ClassVar[_Binary]
        __rtruediv__: ClassVar[_Binary]
        __floordiv__: ClassVar[_Binary]
        __rfloordiv__: ClassVar[_Binary]
        __mod__: ClassVar[_Binary]
        __rmod__: ClassVar[_Binary]
        __pow__: ClassVar[_Binary]
        __rpow__: ClassVar[_Binary]
        __and__: ClassVar[_Binary]
        __rand__: ClassVar[_Binary]
        __or__: ClassVar[_Binary]
        __ror__: ClassVar[_Binary]
        __xor__: ClassVar[_Binary]
        __lshift__: ClassVar[_Binary]
        __rlshift__: ClassVar[_Binary]
        __rshift__: ClassVar[_Binary]


def make_array(storage: Storage, descriptor: ArrayDescriptor, byte_offset: int = 0) -> Array:
    x = _new(Array)
    x._storage, x._descriptor, x._byte_offset = storage, descriptor, byte_offset
    return x


def add_method(name: str, method: Any) -> None:
    if callable(method):
        method.__name__, method.__qualname__ = name, f"Array.{name}"
    setattr(Array, name, method)
