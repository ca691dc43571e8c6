"""The discrete distributions. They are computed in floating point and give int64."""

from collections.abc import Callable
from operator import index

from .._api import statistical
from .._api.elementwise import ceil, clip, exp, floor, log, log1p, maximum, minimum
from .._api.manipulation import concat, stack
from .._api.searching import where
from .._array import Array, build
from .._array.elementwise import apply
from .._core.arguments import as_shape, check_choice
from .._core.dtypes import get_kind, int64
from .._core.layout import Shape
from .._ops import elementwise as ops, random as samplers
from ._continuous import ContinuousDistributions
from ._parameters import (
    COUNT,
    MAX_COUNT,
    POSITIVE,
    POSITIVE_PROBABILITY,
    PROBABILITY,
    Constraint,
    Parameter,
    as_checkable,
    check_parameters,
    get_epsilon,
    is_any_true,
)
from ._stream import Size


def _as_counts(values: Array) -> Array:
    return build.astype(minimum(values, MAX_COUNT), int64)


def _split_counts(totals: Array, weights: Array, draw_left: Callable[[Array, Array, Array], Array]) -> Array:
    """Distribute `totals`, whose last axis has extent 1, over the categories on the last axis of `weights`.

    `draw_left(totals, left_weights, right_weights)` splits each total between two categories. Merging
    neighbouring categories recursively takes a logarithmic number of such draws.
    """
    *batch, count = weights.shape
    if count <= 1:
        return totals[..., :count]
    if count % 2:
        weights = concat([weights, build.full((*batch, 1), 0, weights.dtype, weights.device)], axis=-1)
    left_weights, right_weights = weights[..., 0::2], weights[..., 1::2]
    pair_totals = _split_counts(totals, left_weights + right_weights, draw_left)
    left = draw_left(pair_totals, left_weights, right_weights)
    pairs = stack([left, pair_totals - left], axis=-1)
    return build.reshape(pairs, (*totals.shape[:-1], weights.shape[-1]))[..., :count]


class DiscreteDistributions(ContinuousDistributions):
    def poisson(self, lam: Parameter = 1.0, size: Size = None) -> Array:
        """Poisson counts of mean `lam`."""
        check_parameters(COUNT, lam=lam)
        shape, (lam,) = self._convert_parameters(size, lam)
        return _as_counts(self._run_sampler(samplers.poisson, shape, lam))

    def _draw_binomial(self, shape: Shape, n: Array, p: Array) -> Array:
        """`n` is int64, and may have more digits than `p`, so the rarer outcome is the one that is counted."""
        rare = _as_counts(
            self._run_sampler(samplers.binomial, shape, build.astype(n, p.dtype), minimum(p, 1 - p))
        )
        return where(p > 0.5, n - rare, rare)

    def binomial(self, n: Parameter, p: Parameter, size: Size = None) -> Array:
        """The number of successes in `n` trials of probability `p`."""
        check_parameters(COUNT, n=n)
        check_parameters(PROBABILITY, p=p)
        shape, (_, p) = self._convert_parameters(size, n, p)
        if type(n) is int and n == 1:
            return build.astype(self.random(shape) < p, int64)
        return self._draw_binomial(shape, build.astype(self._as_array(n), int64), p)

    def negative_binomial(self, n: Parameter, p: Parameter, size: Size = None) -> Array:
        """The number of failures before `n` successes of probability `p`."""
        check_parameters(POSITIVE, n=n)
        check_parameters(POSITIVE_PROBABILITY, p=p)
        shape, (n, p) = self._convert_parameters(size, n, p)
        means = minimum(self._draw_gamma(shape, n) * ((1 - p) / p), MAX_COUNT)
        return _as_counts(self._run_sampler(samplers.poisson, shape, means))

    def geometric(self, p: Parameter, size: Size = None) -> Array:
        """The number of trials of probability `p` up to and including the first success."""
        check_parameters(POSITIVE_PROBABILITY, p=p)
        shape, (p,) = self._convert_parameters(size, p)
        return _as_counts(maximum(ceil(self.standard_exponential(shape) / -log1p(-p)), 1))

    def logseries(self, p: Parameter, size: Size = None) -> Array:
        """Integers `k >= 1` with probability proportional to `p ** k / k`, as a mixture of geometric ones."""
        check_parameters(Constraint("in [0, 1)", lambda x: (x < 0) | (x >= 1) | (x != x)), p=p)
        shape, (p,) = self._convert_parameters(size, p)
        success = exp(self.random(shape) * log1p(-p))
        return _as_counts(1 + floor(log(self._draw_open_uniform(shape, p.dtype)) / log1p(-success)))

    def zipf(self, a: Parameter, size: Size = None) -> Array:
        """Integers `k >= 1` with probability proportional to `k ** -a`, truncated to int64."""
        check_parameters(Constraint("greater than 1", lambda x: (x <= 1) | (x != x)), a=a)
        shape, (a,) = self._convert_parameters(size, a)
        return _as_counts(self._run_sampler(samplers.zipf, shape, a))

    def _draw_hypergeometric(self, shape: Shape, good: Array, bad: Array, sample: Array) -> Array:
        """The parameters are int64. By symmetry, the sampler sees `good <= bad` and at most half the population."""
        dtype, rest = self._get_floating_dtype(), good + bad - sample
        fewer, more, drawn = (
            build.astype(x, dtype) for x in (minimum(good, bad), maximum(good, bad), minimum(sample, rest))
        )
        # An operation has at most three operands, so the four values travel as two complex ones.
        operands = apply(ops.complex, fewer, more), apply(ops.complex, drawn, self._draw_seeds(shape, dtype))
        counts = _as_counts(apply(samplers.hypergeometric, *operands))
        counts = where(good > bad, minimum(sample, rest) - counts, counts)
        counts = where(sample > rest, good - counts, counts)
        return clip(counts, maximum(sample - bad, 0), minimum(sample, good))

    def hypergeometric(
        self, ngood: Parameter, nbad: Parameter, nsample: Parameter, size: Size = None
    ) -> Array:
        """The number of good items among `nsample` drawn without replacement from `ngood + nbad`."""
        check_parameters(COUNT, ngood=ngood, nbad=nbad, nsample=nsample)
        if is_any_true(as_checkable(ngood) * 1.0 + as_checkable(nbad) < as_checkable(nsample)):
            raise ValueError(f"nsample={nsample} exceeds ngood={ngood} plus nbad={nbad}")
        shape, parameters = self._convert_parameters(size, ngood, nbad, nsample, dtype=int64)
        return self._draw_hypergeometric(shape, *parameters)

    def multinomial(self, n: Parameter, pvals: Parameter, size: Size = None) -> Array:
        """The counts of each category in `n` trials, along a last axis. The last category takes the rest of 1."""
        check_parameters(COUNT, n=n)
        check_parameters(PROBABILITY, pvals=pvals)
        pvals = as_checkable(pvals)
        if not getattr(pvals, "ndim", 0) or not pvals.shape[-1]:
            raise ValueError(f"pvals needs a last axis with at least one category, not {pvals}")
        _, (weights,) = self._convert_parameters(None, pvals)
        excess = max(1e-12, *(4 * get_epsilon(x) for x in (pvals, weights)))
        if is_any_true(pvals[..., :-1].sum(axis=-1) > 1 + excess):
            raise ValueError(f"pvals[..., :-1] must sum to at most 1, but pvals={pvals}")
        rest = maximum(1 - statistical.sum(weights[..., :-1], axis=-1, keepdims=True), 0)
        shape, (n, _) = self._convert_parameters(size, n, rest[..., 0], dtype=int64)

        def draw_left(totals: Array, left: Array, right: Array) -> Array:
            return self._draw_binomial(totals.shape, totals, where(right == 0, 1, left / (left + right)))

        totals = build.broadcast(n, shape)[..., None]
        return build.copy(_split_counts(totals, concat([weights[..., :-1], rest], axis=-1), draw_left))

    def multivariate_hypergeometric(
        self, colors: Parameter, nsample: int, size: Size = None, method: str = "marginals"
    ) -> Array:
        """The counts of each color among `nsample` items drawn without replacement, along a new last axis."""
        check_choice("method", method, ("marginals", "count"))  # both give the same distribution
        check_parameters(COUNT, colors=colors, nsample=nsample)
        weights = self._as_array(colors)
        if weights.ndim != 1 or (weights.size and get_kind(weights.dtype) not in "iu"):
            raise ValueError(
                f"colors must be a vector of integers, not {weights.dtype} of shape {weights.shape}"
            )
        if as_checkable(colors).sum() < nsample:
            raise ValueError(f"nsample={nsample} exceeds the sum of colors={colors}")

        def draw_left(totals: Array, left: Array, right: Array) -> Array:
            return self._draw_hypergeometric(totals.shape, left, right, totals)

        totals = build.full((*as_shape(() if size is None else size), 1), index(nsample), int64, self.device)
        return build.copy(_split_counts(totals, build.astype(weights, int64), draw_left))
