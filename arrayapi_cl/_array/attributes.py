"""The objects that an array's `flags` and `flat` attributes return."""

from typing import Any, Self

import numpy as np

from .._core.layout import is_row_major

FLAG_ALIASES = frozendict(c="c_contiguous", f="f_contiguous", w="writeable", a="aligned")


class Flags:
    """NumPy's flags of an array's memory layout, as attributes or by upper-case key."""

    __slots__ = ("_array",)
    aligned = True

    def __init__(self, array: Any) -> None:
        self._array = array

    @property
    def c_contiguous(self) -> bool:
        return not self._array.size or is_row_major(self._array.shape, self._array._strides)

    @property
    def f_contiguous(self) -> bool:
        return self._array.T.flags.c_contiguous

    contiguous, fortran = c_contiguous, f_contiguous

    @property
    def forc(self) -> bool:
        return self.c_contiguous or self.f_contiguous

    @property
    def fnc(self) -> bool:
        return self.f_contiguous and not self.c_contiguous

    @property
    def writeable(self) -> bool:
        return self._array._writable

    @writeable.setter
    def writeable(self, value: bool) -> None:
        self._array.setflags(write=value)

    def __setitem__(self, key: str, value: bool) -> None:
        if key not in ("W", "WRITEABLE"):
            raise KeyError(f"only the flag 'WRITEABLE' can be set, not {key!r}")
        self.writeable = value

    def __getitem__(self, key: str) -> bool:
        name = FLAG_ALIASES.get(key.lower(), key.lower())
        if not key.isupper() or not hasattr(Flags, name):
            raise KeyError(f"unknown flag {key!r}")
        return getattr(self, name)

    def __repr__(self) -> str:
        return "".join(f"  {name.upper()} : {getattr(self, name)}\n" for name in FLAG_ALIASES.values())


class FlatIterator:
    """An array's elements in row-major order, to iterate over, read and write."""

    def __init__(self, base: Any) -> None:
        self.base, self.index = base, 0

    @property
    def coords(self) -> tuple[int, ...]:
        """The index of the next element."""
        return self._unravel(self.index)

    def _unravel(self, index: int) -> tuple[int, ...]:
        if not -len(self) <= index < len(self):
            raise IndexError(f"index {index} is out of bounds for size {len(self)}")
        return tuple(map(int, np.unravel_index(index % len(self), self.base.shape)))

    def __len__(self) -> int:
        return self.base.size

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        if self.index >= len(self):
            raise StopIteration
        self.index += 1
        return self[self.index - 1]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return self.copy().__array__(dtype, copy)

    def copy(self) -> Any:
        return self.base.flatten()

    def __getitem__(self, key: Any) -> Any:
        if type(key) is int:
            return self.base[self._unravel(key)]
        selected = self.base.reshape(-1)[key]
        return selected.copy() if selected._storage is self.base._storage else selected

    def __setitem__(self, key: Any, values: Any) -> None:
        """`values` are repeated or truncated to fill the selection."""
        base, xp = self.base, self.base.__array_namespace__()
        if type(key) is int:
            base[self._unravel(key)] = values
            return
        flat, values = base.reshape(-1), xp.asarray(values, base.dtype, device=base.device)
        if values.size:
            flat[key] = values.reshape(()) if values.size == 1 else xp.resize(values, flat[key].shape)
        if flat._storage is not base._storage:  # reshaping made a copy
            base[...] = flat.reshape(base.shape)
