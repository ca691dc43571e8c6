"""The methods by which `Array` converts to other types, devices and libraries."""

import sys
from typing import Any

import numpy as np

from .._core.descriptor import get_descriptor
from .._core.dtypes import as_dtype, get_kind
from .._core.layout import may_overlap
from .._runtime import Device
from . import build, dlpack, elements, indexing, pickling, printing, transfer
from .array import Array, add_method
from .operators import REFLECTED_OPERATORS

# Their compiled code refuses read-only input, and they have no output argument whose write could be lost.
WRITABLE_COPY_CALLERS = ("sklearn.", "scipy.signal.")
FLOAT_SCALARS = frozenset((np.float64, np.float32))


def _check_not_element(x: Array, attribute: str) -> None:
    if x._descriptor.is_scalar:
        raise AttributeError(f"cannot set {attribute!r} of an element; set it on a view of the array")


class _Protocols:
    """Its methods become those of `Array`."""

    def to_device(self: Any, device: Device, /, *, stream: Any = None) -> Array:
        """This array if it is on `device`, otherwise a copy there."""
        dlpack.check_no_stream(stream)
        return transfer.to_device(self, device)

    def item(self: Any, *index: Any) -> Any:
        """The only element as a Python scalar, or the one at a flat index or at an index for each axis."""
        if index:
            self = (
                self.flat[index[0]]
                if len(index) == 1 and type(index[0]) is not tuple
                else self[index[0] if len(index) == 1 else index]
            )
        if self._descriptor.size != 1:
            raise ValueError(f"only an array of one element is a scalar, not one of shape {self.shape}")
        return elements.read_scalar(self)

    def __bool__(self) -> bool:
        return bool(self.item())

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __complex__(self) -> complex:
        return complex(self.item())

    def __index__(self: Any) -> int:
        descriptor = self._descriptor
        if descriptor.shape or get_kind(descriptor.dtype) not in "iu":
            raise TypeError(f"only a 0-d integer array is an index, not {self.dtype} of shape {self.shape}")
        return elements.read_scalar(self)

    def __hash__(self: Any) -> int:
        """An element has the hash of its value."""
        # Indexing looks every key up in a table of views, and must not pay a download for that.
        if not self._descriptor.is_scalar or sys._getframe(1).f_globals is vars(indexing):
            raise TypeError(f"only an element is hashable, not an array of shape={self.shape}")
        value = self.item()
        return hash(value) if value == value else id(self)  # a NaN is found only by identity

    def __contains__(self: Any, value: Any) -> bool:
        return bool(self.__array_namespace__().any(self == value))

    def __array__(self: Any, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        """A copy that was not asked for is read-only, because a write to it would be lost."""
        if copy is False:
            return np.asarray(dlpack.share_with_numpy(self, ValueError), dtype, copy=False)
        host = transfer.download(self)
        if copy is None and (dtype is None or dtype == host.dtype) and not self._descriptor.is_scalar:
            caller = sys._getframe(1).f_globals.get("__name__", "")
            host.flags.writeable = caller.startswith(WRITABLE_COPY_CALLERS)
        return np.asarray(host, dtype)

    def __array_ufunc__(self: Any, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
        if (
            type(inputs[0]) in FLOAT_SCALARS
            and method == "__call__"
            and not keywords
            and ufunc in REFLECTED_OPERATORS
        ):
            return REFLECTED_OPERATORS[ufunc](self, inputs[0])
        return self.__array_namespace__()._dispatch_ufunc(ufunc, method, inputs, keywords)

    def __array_function__(self: Any, function: Any, types: Any, args: Any, keywords: dict[str, Any]) -> Any:
        return self.__array_namespace__()._dispatch_function(function, types, args, keywords)

    def __dlpack__(
        self: Any,
        /,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        dlpack.check_no_stream(stream)
        return dlpack.export(self, max_version, dl_device, copy)

    def __dlpack_device__(self: Any) -> tuple[int, int]:
        return dlpack.get_device(self)

    def __repr__(self: Any) -> str:
        return printing.format_repr(self)

    def __str__(self: Any) -> str:
        return printing.format_str(self)

    def __format__(self: Any, spec: str) -> str:
        return format(self.item(), spec) if spec and not self.shape else object.__format__(self, spec)

    def view(self: Any, dtype: Any = None) -> Array:
        """The same bytes, read as another dtype."""
        if dtype is not None and not np.dtype(dtype).isnative:
            raise TypeError(f"a view must have native byte order, not dtype={np.dtype(dtype)}; use byteswap")
        dtype = self.dtype if dtype is None else as_dtype(dtype)
        self.device.check_dtype(dtype)
        result = build.reinterpret(self, dtype)
        if result is None:
            raise ValueError(f"the last axis of this array of shape {self.shape} cannot be read as {dtype}")
        return result

    def setflags(self: Any, write: Any = None, align: Any = None, uic: Any = None) -> None:
        """Make this array read-only or writable. Its existing views keep their flag."""
        if uic or not (align is None or align):
            raise ValueError(f"setflags: only write can change, not align={align} or uic={uic}")
        old = self._descriptor
        if write is None or bool(write) == old.is_writable:
            return
        if write and (may_overlap(old.shape, old.strides) or not self._storage.is_padded):
            raise ValueError("setflags: write=True is refused for overlapping elements and imported memory")
        self._descriptor = get_descriptor(
            old.device, old.dtype, old.shape, old.strides, bool(write), old.is_scalar
        )

    @property
    def real(self: Any) -> Array:
        return build.split_complex(self)[0] if get_kind(self.dtype) == "c" else self

    @real.setter
    def real(self: Any, value: Any) -> None:
        _check_not_element(self, "real")
        self.real[...] = value

    @property
    def imag(self: Any) -> Array:
        if get_kind(self.dtype) == "c":
            return build.split_complex(self)[1]
        zero = build.full((), 0, self.dtype, self.device)
        return build.make_view(zero, self.dtype, self.shape, (0,) * self.ndim, is_writable=False)

    @imag.setter
    def imag(self: Any, value: Any) -> None:
        _check_not_element(self, "imag")
        self.imag[...] = value

    def __copy__(self: Any) -> Array:
        descriptor = self._descriptor
        if descriptor.is_scalar:  # stays an element, and so a valid key of a dict
            return build.record(build.get_copy_signature(descriptor, descriptor), (self,))
        return build.copy(self)

    def __deepcopy__(self: Any, memo: Any) -> Array:
        return self.__copy__()

    def __reduce__(self: Any) -> tuple[Any, ...]:
        return pickling.reduce(self)


for _name, _member in vars(_Protocols).items():
    if isinstance(_member, property) or (callable(_member) and _name != "__annotate_func__"):
        add_method(_name, _member)
