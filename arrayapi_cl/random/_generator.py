"""`Generator`: the distributions, and sampling from arrays."""

from collections.abc import MutableSequence
from math import prod, sqrt
from operator import index
from typing import Any

import numpy as np

from .._api import statistical
from .._api.indexing import take, take_along_axis
from .._api.keywords import store_result
from .._api.manipulation import flatten
from .._api.searching import searchsorted
from .._api.sets import unique_all
from .._api.sorting import argsort, sort
from .._array import Array, build
from .._core.arguments import as_axis, as_shape
from .._core.layout import Shape
from .._runtime import Device, as_device
from ._discrete import DiscreteDistributions
from ._parameters import PROBABILITY, Parameter, as_checkable, check_parameters, get_epsilon
from ._stream import Size

MAX_PERMUTED_POPULATION = 2**16  # a small sample of a larger population is drawn without sorting all of it


class Generator(DiscreteDistributions):
    """A stream of Philox2x32-10 with the methods of `numpy.random.Generator`. Make one with `default_rng`."""

    __module__ = "arrayapi_cl.random"  # pickles refer to this name

    def __init__(self, seed: Any = None, device: Device | None = None) -> None:
        self._set_seed(seed)
        self.device = as_device(device)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if "_seed_sequence" not in state:  # the pickles of version 0.1.0 have none
            self._seed_sequence = np.random.SeedSequence([self._key, self._position])

    def spawn(self, n_children: int) -> list[Generator]:
        """New generators whose streams are independent of this one and of each other."""
        return [Generator(sequence, self.device) for sequence in self._seed_sequence.spawn(n_children)]

    def permutation(self, x: int | Array, axis: int = 0) -> Array:
        """`arange(x)` in random order, or a copy of the array `x` shuffled along an axis."""
        if not getattr(as_checkable(x), "ndim", 0):
            return argsort(self._draw_bits(as_shape(x)))
        values = self._as_array(x)
        axis = as_axis(axis, values.ndim)
        return values[(*[slice(None)] * axis, self.permutation(values.shape[axis]))]

    def shuffle(self, x: Any, axis: int = 0) -> None:
        """Permute an array along `axis`, or a list, in place."""
        if type(x) is Array:
            x[...] = self.permutation(x, as_axis(axis, x.ndim))
        elif isinstance(x, np.ndarray):
            x[...] = x.take(self.permutation(x.shape[as_axis(axis, x.ndim)]).tolist(), axis)
        elif isinstance(x, MutableSequence) and axis == 0:
            for target, item in enumerate([x[source] for source in self.permutation(len(x)).tolist()]):
                x[target] = item
        else:
            raise TypeError(f"cannot shuffle a {type(x).__name__} along axis={axis}")

    def permuted(self, x: Array, *, axis: int | None = None, out: Array | None = None) -> Array:
        """A copy of `x` in which each line along `axis` is shuffled independently; by default, all elements."""
        x = self._as_array(x)
        if axis is None:
            return store_result(build.reshape(self.permutation(flatten(x)), x.shape), out)
        return store_result(take_along_axis(x, argsort(self._draw_bits(x.shape), axis=axis), axis=axis), out)

    def choice(
        self,
        a: int | Array,
        size: Size = None,
        replace: bool = True,
        p: Parameter = None,
        axis: int = 0,
        shuffle: bool = True,  # False permits any order, so the random order serves for both values
    ) -> Array:
        """A sample of `arange(a)`, or of the array `a` along `axis`, with probabilities `p`."""
        values = self._as_array(a) if getattr(as_checkable(a), "ndim", 0) else None
        population = index(a) if values is None else values.shape[as_axis(axis, values.ndim)]
        shape = as_shape(() if size is None else size)
        if prod(shape) and population < (1 if replace else prod(shape)):
            raise ValueError(f"cannot draw size={size} from {population} items with replace={replace}")
        if p is not None:
            indices = self._draw_weighted_indices(population, shape, replace, as_checkable(p))
        elif replace or not prod(shape):
            indices = self.integers(population, size=shape)
        else:
            indices = build.reshape(self._draw_distinct_indices(population, prod(shape)), shape)
        return indices if values is None else build.copy(take(values, indices, axis=axis))

    def _draw_distinct_indices(self, population: int, count: int) -> Array:
        if population <= max(MAX_PERMUTED_POPULATION, 4 * count):
            return build.copy(self.permutation(population)[:count])
        while True:  # the first distinct values of a sample with replacement
            candidates = self.integers(population, size=2 * count + 8)
            first_occurrences = sort(unique_all(candidates).indices)
            if first_occurrences.size >= count:
                return candidates[first_occurrences[:count]]

    def _draw_weighted_indices(self, population: int, shape: Shape, replace: bool, p: Any) -> Array:
        weights_shape, (weights,) = self._convert_parameters(None, p)
        if weights_shape != (population,):
            raise ValueError(f"p must have shape {(population,)}, not {weights_shape}")
        check_parameters(PROBABILITY._replace(is_violated=lambda x: (x < 0) | (x != x)), p=p)
        if abs((total := float(p.sum())) - 1) > sqrt(max(get_epsilon(p), get_epsilon(weights))):
            raise ValueError(f"p must sum to 1, not {total}")
        if replace:
            cumulative = statistical.cumulative_sum(weights)
            # Values in (0, total], searched from the left, never select an item of probability 0.
            return searchsorted(cumulative, self._draw_fraction(shape, weights.dtype) * cumulative[-1])
        if int((p > 0).sum()) < prod(shape):
            raise ValueError(f"p has fewer than {prod(shape)} non-zero entries")
        # The order in which exponential clocks of rates `p` expire is that of successive weighted draws.
        order = argsort(self.standard_exponential(population) / abs(weights))
        return build.reshape(build.copy(order[: prod(shape)]), shape)


def default_rng(seed: Any = None, *, device: Device | None = None) -> Generator:
    """A generator seeded as `numpy.random.SeedSequence` would be. Its numbers are not NumPy's."""
    return seed if isinstance(seed, Generator) else Generator(seed, device)
