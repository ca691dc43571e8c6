"""Reading and writing files and buffers. Each function is NumPy's, with the same arguments, and one transfer."""

from collections.abc import Iterator, Mapping
from typing import Any, Self

import numpy as np

from .._array import Array
from .._array.operands import as_array
from .._core.arguments import check_choice
from .host_utilities import download_arrays
from .keywords import resolve_device
from .strided_views import make_read_only

__all__ = [
    "frombuffer",
    "fromfile",
    "fromiter",
    "fromstring",
    "genfromtxt",
    "load",
    "loadtxt",
    "save",
    "savetxt",
    "savez",
    "savez_compressed",
]


class NpzFile(Mapping[str, Array]):
    """An open `.npz` archive. Each lookup reads and uploads one array."""

    def __init__(self, archive: Any) -> None:
        self._archive = archive
        self.files: list[str] = archive.files

    def __getitem__(self, name: str) -> Array:
        return as_array(self._archive[name])

    def __contains__(self, name: object) -> bool:
        return name in self._archive

    def __iter__(self) -> Iterator[str]:
        return iter(self.files)

    def __len__(self) -> int:
        return len(self.files)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._archive.close()


def load(file: Any, mmap_mode: Any = None, allow_pickle: bool = False, *args: Any, **kwargs: Any) -> Any:
    """The array in a `.npy` file, or a mapping of those in a `.npz` file. An array is a copy, not a memory map."""
    check_choice("mmap_mode", mmap_mode, (None, "r", "c"))
    loaded = np.load(file, mmap_mode, allow_pickle, *args, **kwargs)
    if isinstance(loaded, np.lib.npyio.NpzFile):
        return NpzFile(loaded)
    return as_array(loaded) if isinstance(loaded, np.ndarray) else loaded


def save(file: Any, arr: Any, allow_pickle: bool = True) -> None:
    """Write an array to a `.npy` file."""
    np.save(file, download_arrays(arr), allow_pickle)


def savez(file: Any, *args: Any, allow_pickle: bool = True, **kwds: Any) -> None:
    """Write arrays to an uncompressed `.npz` file."""
    np.savez(file, *download_arrays(args), allow_pickle=allow_pickle, **download_arrays(kwds))


def savez_compressed(file: Any, *args: Any, allow_pickle: bool = True, **kwds: Any) -> None:
    """Write arrays to a compressed `.npz` file."""
    np.savez_compressed(file, *download_arrays(args), allow_pickle=allow_pickle, **download_arrays(kwds))


def savetxt(fname: Any, X: Any, *args: Any, **kwargs: Any) -> None:
    """Write a vector or a matrix as text, with the options of `numpy.savetxt`."""
    np.savetxt(fname, download_arrays(X), *args, **kwargs)


def loadtxt(fname: Any, *args: Any, like: Any = None, **kwargs: Any) -> Array:
    """A table of numbers from text, with the options of `numpy.loadtxt`."""
    return as_array(np.loadtxt(fname, *args, **kwargs), resolve_device(None, like))


def genfromtxt(fname: Any, *args: Any, like: Any = None, **kwargs: Any) -> Array:
    """A table of numbers from text with missing values, with the options of `numpy.genfromtxt`."""
    return as_array(np.genfromtxt(fname, *args, **kwargs), resolve_device(None, like))


def fromfile(
    file: Any, dtype: Any = float, count: int = -1, sep: str = "", offset: int = 0, *, like: Any = None
) -> Array:
    """A vector from a binary file, or from a text file if `sep` is given."""
    return as_array(np.fromfile(file, dtype, count, sep, offset), resolve_device(None, like))


def frombuffer(
    buffer: Any, dtype: Any = float, count: int = -1, offset: int = 0, *, like: Any = None
) -> Array:
    """A copy of a buffer as a vector. It is read-only, since a write would not reach the buffer."""
    return make_read_only(as_array(np.frombuffer(buffer, dtype, count, offset), resolve_device(None, like)))


def fromiter(iter: Any, dtype: Any, count: int = -1, *, like: Any = None) -> Array:
    """A vector from an iterable."""
    return as_array(np.fromiter(iter, dtype, count), resolve_device(None, like))


def fromstring(
    string: str | bytes, dtype: Any = float, count: int = -1, *, sep: str, like: Any = None
) -> Array:
    """A vector from numbers in text, separated by `sep`."""
    return as_array(np.fromstring(string, dtype, count, sep=sep), resolve_device(None, like))
