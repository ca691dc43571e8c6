"""Applying users' Python functions to arrays."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._array import Array, build
from .._array.operands import as_array, get_common_device
from .._core.arguments import Ints, as_axis, as_ints
from .conversion import asarray
from .host_utilities import download_arrays
from .manipulation import expand_dims, moveaxis, stack

__all__ = ["apply_along_axis", "apply_over_axes", "vectorize"]


def apply_along_axis(func1d: Callable[..., Any], axis: int, arr: Any, *args: Any, **kwargs: Any) -> Array:
    """Call `func1d` on each vector along `axis`. The axes of its results replace that axis."""
    x = as_array(arr)
    axis = as_axis(axis, x.ndim)
    vectors = moveaxis(x, axis, -1)
    outer_shape = vectors.shape[:-1]
    if 0 in outer_shape:
        raise ValueError(f"apply_along_axis: shape={x.shape} has no vector along axis={axis}")
    results: list[Array] = []
    for outer_index in np.ndindex(outer_shape):
        result = func1d(vectors[(*outer_index, ...)], *args, **kwargs)
        results.append(asarray(result, results[0].dtype if results else None, device=x.device, copy=True))
    inner_ndim = results[0].ndim
    stacked = build.reshape(stack(results), outer_shape + results[0].shape)
    return moveaxis(stacked, range(-inner_ndim, 0), range(axis, axis + inner_ndim))


def apply_over_axes(func: Callable[[Array, int], Any], a: Any, axes: Ints) -> Array:
    """Call `func(x, axis)` for each of `axes` in turn, restoring an axis that it removes with length 1."""
    x = as_array(a)
    for axis in [as_axis(each, x.ndim) for each in as_ints(axes)]:
        result = as_array(func(x, axis), x.device)
        if result.ndim not in (x.ndim, x.ndim - 1):
            raise ValueError(f"apply_over_axes: func returned shape={result.shape} for shape={x.shape}")
        x = result if result.ndim == x.ndim else expand_dims(result, axis=axis)
    return x


class vectorize(np.vectorize):
    """`numpy.vectorize` for our arrays. The Python function runs on the host, once per element."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        results = super().__call__(*download_arrays(args), **download_arrays(kwargs))
        if results is self:  # called as a decorator with options
            return self
        device = get_common_device((*args, *kwargs.values()))
        if isinstance(results, tuple):
            return tuple(as_array(result, device) for result in results)
        return as_array(results, device)
