"""The attributes and methods of `ndarray` beyond the standard. They reach the functions through the namespace."""

import math
import pickle
from collections.abc import Callable
from operator import index
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from .attributes import Flags, FlatIterator


def _forward_to(name: str) -> Callable[..., Any]:
    """A method that takes the same arguments as the function `name`."""

    def method(self: Any, /, *args: Any, **keywords: Any) -> Any:
        return getattr(self.__array_namespace__(), name)(self, *args, **keywords)

    method.__name__, method.__doc__ = name, f"As `arrayapi_cl.{name}`."
    return method


def _unpack_varargs(values: tuple[Any, ...]) -> Any:
    """Accepts both `f(2, 3)` and `f((2, 3))`."""
    return values[0] if len(values) == 1 else values


def _get_scalar(x: Any, operation: str) -> Any:
    if x.ndim:
        raise TypeError(f"{operation} requires a 0-d array, not shape={x.shape}")
    return x.item()


class NumPyMethods:
    __slots__ = ()

    all = _forward_to("all")
    any = _forward_to("any")
    argmax = _forward_to("argmax")
    argmin = _forward_to("argmin")
    argpartition = _forward_to("argpartition")
    argsort = _forward_to("argsort")
    choose = _forward_to("choose")
    clip = _forward_to("clip")
    conj = conjugate = _forward_to("conjugate")
    cumprod = _forward_to("cumprod")
    cumsum = _forward_to("cumsum")
    diagonal = _forward_to("diagonal")
    dot = _forward_to("dot")
    get = _forward_to("asnumpy")
    max = _forward_to("max")
    mean = _forward_to("mean")
    min = _forward_to("min")
    nonzero = _forward_to("nonzero")
    prod = _forward_to("prod")
    ravel = _forward_to("ravel")
    repeat = _forward_to("repeat")
    round = _forward_to("round")
    squeeze = _forward_to("squeeze")
    std = _forward_to("std")
    sum = _forward_to("sum")
    swapaxes = _forward_to("swapaxes")
    take = _forward_to("take")
    trace = _forward_to("trace")
    var = _forward_to("var")

    @property
    def itemsize(self: Any) -> int:
        return self.dtype.itemsize

    @property
    def nbytes(self: Any) -> int:
        return self.size * self.itemsize

    @property
    def strides(self: Any) -> tuple[int, ...]:
        """The distance in bytes between adjacent elements along each axis."""
        return tuple(stride * self.itemsize for stride in self._strides)

    @property
    def flags(self) -> Flags:
        return Flags(self)

    @property
    def flat(self) -> FlatIterator:
        return FlatIterator(self)

    @flat.setter
    def flat(self, values: Any) -> None:
        self.flat[:] = values

    def __sizeof__(self) -> int:
        """Includes the elements, so that Dask can estimate a chunk's memory."""
        return object.__sizeof__(self) + self.nbytes

    def reshape(self: Any, *shape: Any, order: str = "C", copy: bool | None = None) -> Any:
        return self.__array_namespace__().reshape(self, _unpack_varargs(shape), order, copy=copy)

    def transpose(self: Any, *axes: Any) -> Any:
        return self.__array_namespace__().permute_dims(self, _unpack_varargs(axes) if axes else None)

    def copy(self: Any, order: str = "C") -> Any:
        return self.__array_namespace__().copy(self, order)

    def flatten(self: Any, order: str = "C") -> Any:
        """As `ravel`, but always a copy."""
        flat = self.ravel(order)
        return flat.copy() if flat._storage is self._storage else flat

    def astype(
        self: Any,
        dtype: Any,
        order: str = "K",
        casting: Any = "unsafe",
        subok: bool = True,
        copy: bool = True,
    ) -> Any:
        if casting not in ("unsafe", "same_value") and not np.can_cast(self.dtype, dtype, casting):
            raise TypeError(
                f"astype: cannot cast dtype {self.dtype} to {np.dtype(dtype)} with casting={casting!r}"
            )
        xp = self.__array_namespace__()
        result = xp.asarray(self, np.dtype(dtype), None if order == "K" else order, copy=copy or None)
        if casting == "same_value":
            # The comparison promotes, which may round, so the round trip is checked too.
            is_same = (result == self) & (result.astype(self.dtype) == self)
            if not (is_same | (xp.isnan(self) & xp.isnan(result))).all():
                raise ValueError(
                    f"astype: the cast to {result.dtype} changes a value, but casting='same_value'"
                )
        return result

    def compress(self: Any, condition: Any, axis: int | None = None, out: Any = None) -> Any:
        return self.__array_namespace__().compress(condition, self, axis, out)

    def searchsorted(self: Any, v: Any, side: Any = "left", sorter: Any = None) -> Any:
        """As NumPy's function, which does not round a Python float to the array's dtype."""
        return np.searchsorted(self, v, side, sorter)

    def fill(self: Any, value: Any) -> None:
        if np.ndim(value):
            raise ValueError(f"fill requires a scalar, not a value of shape={np.shape(value)}")
        self[...] = value

    def put(self: Any, indices: Any, values: Any, mode: str = "raise") -> None:
        self.__array_namespace__().put(self, indices, values, mode)

    def sort(self: Any, axis: int = -1, *args: Any, **keywords: Any) -> None:
        """Sorts in place, with the arguments of `arrayapi_cl.sort`."""
        self[...] = self.__array_namespace__().sort(self, index(axis), *args, **keywords)

    def partition(self: Any, kth: Any, axis: int = -1, *args: Any, **keywords: Any) -> None:
        """Partitions in place, with the arguments of `arrayapi_cl.partition`."""
        self[...] = self.__array_namespace__().partition(self, kth, index(axis), *args, **keywords)

    def getfield(self: Any, dtype: Any, offset: int = 0) -> Any:
        """A view of the bytes of each element from `offset` on, as `dtype`."""
        stop = offset + np.dtype(dtype).itemsize
        if offset < 0 or stop > self.itemsize:
            raise ValueError(
                f"a field of {np.dtype(dtype)} at offset={offset} is outside an element of {self.dtype}"
            )
        return self[..., None].view(np.uint8)[..., offset:stop].view(dtype)[..., 0]

    def setfield(self: Any, val: Any, dtype: Any, offset: int = 0) -> None:
        self.getfield(dtype, offset)[...] = val

    def byteswap(self: Any, inplace: bool = False) -> Any:
        """The bytes of each element, or of each part of a complex one, in reverse order."""
        parts = self[..., None].view(self.real.dtype)[..., None].view(np.uint8)
        swapped = parts[..., ::-1].copy().reshape(*self.shape, self.itemsize).view(self.dtype)[..., 0]
        if not inplace:
            return swapped
        self[...] = swapped
        return self

    # Copies to the host

    def to_numpy(self: Any) -> np.ndarray:
        """A writable NumPy copy. Matplotlib and xarray look for this method."""
        return self.get(order="K")

    def tolist(self: Any) -> Any:
        return self.to_numpy().tolist()

    def tobytes(self: Any, order: str = "C") -> bytes:
        return self.ravel("C" if order == "K" else order).to_numpy().tobytes()

    def tofile(self: Any, fid: Any, /, sep: str = "", format: str = "%s") -> None:
        self.to_numpy().tofile(fid, sep, format)

    def dumps(self) -> bytes:
        return pickle.dumps(self)

    def dump(self, file: Any) -> None:
        """Writes the array's pickle to a path or a binary file."""
        (Path(file).write_bytes if isinstance(file, str | PathLike) else file.write)(self.dumps())

    # A 0-d array acts as a number. As for NumPy's scalars, `math.floor` and `math.ceil` use `__float__`.

    def __round__(self: Any, ndigits: int | None = None) -> Any:
        return round(_get_scalar(self, "round")) if ndigits is None else self.round(ndigits)

    def __trunc__(self) -> int:
        return math.trunc(_get_scalar(self, "math.trunc"))

    def __rdivmod__(self: Any, other: Any, /) -> Any:
        return other // self, other % self

    def is_integer(self) -> bool:
        return _get_scalar(self, "is_integer").is_integer()

    def as_integer_ratio(self) -> tuple[int, int]:
        return _get_scalar(self, "as_integer_ratio").as_integer_ratio()
