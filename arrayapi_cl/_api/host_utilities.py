"""Formatting and iteration, which NumPy does on the host."""

from typing import Any

import numpy as np
from numpy import (
    base_repr,
    binary_repr,
    broadcast,
    dtypes,
    euler_gamma,
    exceptions,
    get_printoptions,
    iterable,
    little_endian,
    ndenumerate,
    ndindex,
    printoptions,
    set_printoptions,
)

from .._array import Array, transfer

__all__ = [
    "array2string",
    "array_repr",
    "array_str",
    "base_repr",
    "binary_repr",
    "broadcast",
    "dtypes",
    "euler_gamma",
    "exceptions",
    "format_float_positional",
    "format_float_scientific",
    "get_printoptions",
    "iterable",
    "little_endian",
    "ndenumerate",
    "ndindex",
    "printoptions",
    "set_printoptions",
]


def download_arrays(value: Any) -> Any:
    """`value` with a NumPy copy for each of our arrays, also inside lists, tuples and dicts."""
    if type(value) is Array:
        return transfer.download(value)
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(download_arrays, value))
    return {key: download_arrays(item) for key, item in value.items()} if type(value) is dict else value


def array2string(a: Any, *args: Any, **kwargs: Any) -> str:
    """`numpy.array2string` of a host copy."""
    return np.array2string(np.asarray(a), *args, **kwargs)


def array_repr(arr: Any, *args: Any, **kwargs: Any) -> str:
    """`numpy.array_repr` of a host copy."""
    return np.array_repr(np.asarray(arr), *args, **kwargs)


def array_str(a: Any, *args: Any, **kwargs: Any) -> str:
    """`numpy.array_str` of a host copy."""
    return np.array_str(np.asarray(a), *args, **kwargs)


def _download_scalar(x: Any) -> Any:
    return np.asarray(x)[()]


def format_float_positional(x: Any, *args: Any, **kwargs: Any) -> str:
    """`numpy.format_float_positional` of a scalar or a 0-d array."""
    return np.format_float_positional(_download_scalar(x), *args, **kwargs)


def format_float_scientific(x: Any, *args: Any, **kwargs: Any) -> str:
    """`numpy.format_float_scientific` of a scalar or a 0-d array."""
    return np.format_float_scientific(_download_scalar(x), *args, **kwargs)
