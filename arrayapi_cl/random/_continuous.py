"""The continuous distributions."""

import warnings
from math import pi
from typing import Any

from .. import linalg
from .._api import statistical
from .._api.elementwise import abs, atan, clip, copysign, exp, expm1, log, sqrt, tan
from .._api.keywords import store_result
from .._api.searching import where
from .._array import Array, build
from .._core.arguments import as_shape, check_choice
from .._core.dtypes import get_compute_dtype
from .._core.layout import Shape
from .._ops import random as samplers
from ._parameters import (
    NON_NEGATIVE,
    POSITIVE,
    Parameter,
    as_checkable,
    check_parameters,
    get_epsilon,
    is_any_true,
)
from ._stream import Size, Stream


class ContinuousDistributions(Stream):
    def standard_exponential(
        self, size: Size = None, dtype: Any = None, method: str = "zig", out: Array | None = None
    ) -> Array:
        """Exponential values of mean 1. Both of NumPy's methods give the same distribution, here by inversion."""
        check_choice("method", method, ("zig", "inv"))
        dtype = self._get_floating_dtype(dtype, out)
        shape, _ = self._convert_parameters(size, dtype=dtype, out=out)
        return store_result(
            build.astype(-log(self._draw_open_uniform(shape, get_compute_dtype(dtype))), dtype), out
        )

    def exponential(self, scale: Parameter = 1.0, size: Size = None) -> Array:
        """Exponential values of mean `scale`."""
        check_parameters(NON_NEGATIVE, scale=scale)
        shape, (scale,) = self._convert_parameters(size, scale)
        return scale * self.standard_exponential(shape)

    def _draw_gamma(self, shape: Shape, a: Array) -> Array:
        return self._run_sampler(samplers.gamma, shape, a)

    def _draw_log_gamma(self, shape: Shape, a: Array) -> Array:
        """The logarithms of gamma values, which for a small `a` would themselves underflow."""
        return log(self._draw_gamma(shape, a + 1)) - self.standard_exponential(shape) / a

    def standard_gamma(
        self, shape: Parameter, size: Size = None, dtype: Any = None, out: Array | None = None
    ) -> Array:
        """Gamma values of scale 1."""
        check_parameters(NON_NEGATIVE, shape=shape)
        dtype = self._get_floating_dtype(dtype, out)
        size, (a,) = self._convert_parameters(size, shape, dtype=get_compute_dtype(dtype), out=out)
        return store_result(build.astype(self._draw_gamma(size, a), dtype), out)

    def gamma(self, shape: Parameter, scale: Parameter = 1.0, size: Size = None) -> Array:
        """Gamma values of mean `shape * scale`."""
        check_parameters(NON_NEGATIVE, shape=shape, scale=scale)
        size, (a, scale) = self._convert_parameters(size, shape, scale)
        return scale * self._draw_gamma(size, a)

    def beta(self, a: Parameter, b: Parameter, size: Size = None) -> Array:
        """Beta values of mean `a / (a + b)`."""
        check_parameters(POSITIVE, a=a, b=b)
        shape, (a, b) = self._convert_parameters(size, a, b)
        return 1 / (1 + exp(self._draw_log_gamma(shape, b) - self._draw_log_gamma(shape, a)))

    def dirichlet(self, alpha: Parameter, size: Size = None) -> Array:
        """Vectors that sum to 1 along a new last axis, with concentrations `alpha`."""
        check_parameters(NON_NEGATIVE, alpha=alpha)
        vector_shape, (alpha,) = self._convert_parameters(None, alpha)
        if len(vector_shape) != 1:
            raise ValueError(f"alpha must be a vector, not of shape {vector_shape}")
        logarithms = self._draw_log_gamma(as_shape(() if size is None else size) + vector_shape, alpha)
        weights = exp(logarithms - statistical.max(logarithms, axis=-1, keepdims=True))
        return weights / statistical.sum(weights, axis=-1, keepdims=True)

    def _draw_chisquare(self, shape: Shape, df: Array, noncentrality: Array | None = None) -> Array:
        if noncentrality is None:
            return 2 * self._draw_gamma(shape, df / 2)
        return 2 * self._draw_gamma(
            shape, df / 2 + self._run_sampler(samplers.poisson, shape, noncentrality / 2)
        )

    def chisquare(self, df: Parameter, size: Size = None) -> Array:
        """Chi-square values with `df` degrees of freedom."""
        check_parameters(POSITIVE, df=df)
        shape, (df,) = self._convert_parameters(size, df)
        return self._draw_chisquare(shape, df)

    def noncentral_chisquare(self, df: Parameter, nonc: Parameter, size: Size = None) -> Array:
        """Chi-square values with noncentrality `nonc`."""
        check_parameters(POSITIVE, df=df)
        check_parameters(NON_NEGATIVE, nonc=nonc)
        shape, (df, nonc) = self._convert_parameters(size, df, nonc)
        return self._draw_chisquare(shape, df, nonc)

    def f(self, dfnum: Parameter, dfden: Parameter, size: Size = None) -> Array:
        """Fisher's F values, with `dfnum` degrees of freedom in the numerator and `dfden` in the denominator."""
        check_parameters(POSITIVE, dfnum=dfnum, dfden=dfden)
        shape, (dfnum, dfden) = self._convert_parameters(size, dfnum, dfden)
        return self._draw_chisquare(shape, dfnum) / self._draw_chisquare(shape, dfden) * (dfden / dfnum)

    def noncentral_f(self, dfnum: Parameter, dfden: Parameter, nonc: Parameter, size: Size = None) -> Array:
        """F values whose numerator has noncentrality `nonc`."""
        check_parameters(POSITIVE, dfnum=dfnum, dfden=dfden)
        check_parameters(NON_NEGATIVE, nonc=nonc)
        shape, (dfnum, dfden, nonc) = self._convert_parameters(size, dfnum, dfden, nonc)
        return self._draw_chisquare(shape, dfnum, nonc) / self._draw_chisquare(shape, dfden) * (dfden / dfnum)

    def standard_t(self, df: Parameter, size: Size = None) -> Array:
        """Student's t values with `df` degrees of freedom."""
        check_parameters(POSITIVE, df=df)
        shape, (df,) = self._convert_parameters(size, df)
        return self.standard_normal(shape) * sqrt(df / self._draw_chisquare(shape, df))

    def standard_cauchy(self, size: Size = None) -> Array:
        """Cauchy values of median 0 and scale 1."""
        return tan(pi * (self.random(size) - 0.5))

    def lognormal(self, mean: Parameter = 0.0, sigma: Parameter = 1.0, size: Size = None) -> Array:
        """Values whose logarithm is normal, with that `mean` and standard deviation `sigma`."""
        check_parameters(NON_NEGATIVE, sigma=sigma)
        shape, (mean, sigma) = self._convert_parameters(size, mean, sigma)
        return exp(mean + sigma * self.standard_normal(shape))

    def gumbel(self, loc: Parameter = 0.0, scale: Parameter = 1.0, size: Size = None) -> Array:
        """Gumbel values of mode `loc`."""
        check_parameters(NON_NEGATIVE, scale=scale)
        shape, (loc, scale) = self._convert_parameters(size, loc, scale)
        return loc - scale * log(self.standard_exponential(shape))

    def laplace(self, loc: Parameter = 0.0, scale: Parameter = 1.0, size: Size = None) -> Array:
        """Double exponential values of mean `loc`."""
        check_parameters(NON_NEGATIVE, scale=scale)
        shape, (loc, scale) = self._convert_parameters(size, loc, scale)
        return loc + scale * copysign(self.standard_exponential(shape), self.random(shape) - 0.5)

    def logistic(self, loc: Parameter = 0.0, scale: Parameter = 1.0, size: Size = None) -> Array:
        """Logistic values of mean `loc`."""
        check_parameters(NON_NEGATIVE, scale=scale)
        shape, (loc, scale) = self._convert_parameters(size, loc, scale)
        uniform = self._draw_open_uniform(shape, loc.dtype)
        return loc + scale * log(uniform / (1 - uniform))

    def pareto(self, a: Parameter, size: Size = None) -> Array:
        """Pareto II (Lomax) values of shape `a`, which start at 0."""
        check_parameters(POSITIVE, a=a)
        shape, (a,) = self._convert_parameters(size, a)
        return expm1(self.standard_exponential(shape) / a)

    def power(self, a: Parameter, size: Size = None) -> Array:
        """Values in [0, 1] with density `a * x ** (a - 1)`."""
        check_parameters(POSITIVE, a=a)
        shape, (a,) = self._convert_parameters(size, a)
        return exp(-self.standard_exponential(shape) / a)

    def rayleigh(self, scale: Parameter = 1.0, size: Size = None) -> Array:
        """Rayleigh values of mode `scale`."""
        check_parameters(NON_NEGATIVE, scale=scale)
        shape, (scale,) = self._convert_parameters(size, scale)
        return scale * sqrt(2 * self.standard_exponential(shape))

    def weibull(self, a: Parameter, size: Size = None) -> Array:
        """Weibull values of shape `a` and scale 1."""
        check_parameters(NON_NEGATIVE, a=a)
        shape, (a,) = self._convert_parameters(size, a)
        return where(a == 0, 0, exp(log(self.standard_exponential(shape)) / a))

    def triangular(self, left: Parameter, mode: Parameter, right: Parameter, size: Size = None) -> Array:
        """Values in [`left`, `right`] whose density is a triangle with its peak at `mode`."""
        left, mode, right = map(as_checkable, (left, mode, right))
        if is_any_true((left > mode) | (mode > right) | (left == right)):
            raise ValueError(
                f"triangular needs left <= mode <= right and left < right, not {left}, {mode}, {right}"
            )
        shape, (left, mode, right) = self._convert_parameters(size, left, mode, right)
        uniform, width = self.random(shape), right - left
        peak = (mode - left) / width
        rising, falling = (
            left + width * sqrt(uniform * peak),
            right - width * sqrt((1 - uniform) * (1 - peak)),
        )
        return clip(where(uniform < peak, rising, falling), left, right)

    def vonmises(self, mu: Parameter, kappa: Parameter, size: Size = None) -> Array:
        """Angles in [-pi, pi] with mode `mu` and concentration `kappa`."""
        check_parameters(NON_NEGATIVE, kappa=kappa)
        shape, (mu, kappa) = self._convert_parameters(size, mu, kappa)
        angles = mu + 2 * atan(self._run_sampler(samplers.von_mises_tangent, shape, kappa))
        return where(abs(angles) <= pi, angles, (angles + pi) % (2 * pi) - pi)

    def wald(self, mean: Parameter, scale: Parameter, size: Size = None) -> Array:
        """Inverse Gaussian values, by the method of Michael, Schucany and Haas (1976)."""
        check_parameters(POSITIVE, mean=mean, scale=scale)
        shape, (mean, scale) = self._convert_parameters(size, mean, scale)
        y = self.standard_normal(shape) ** 2 * (mean / (2 * scale))
        ratio = 1 + y + sqrt(y) * sqrt(y + 2)  # the two roots are mean / ratio and mean * ratio
        return where(self.random(shape) * (1 + ratio) < 1, mean * ratio, mean / ratio)

    def multivariate_normal(
        self,
        mean: Parameter,
        cov: Parameter,
        size: Size = None,
        check_valid: str = "warn",
        tol: float = 1e-8,
        *,
        method: str = "svd",
    ) -> Array:
        """Normal vectors along a new last axis. `method` selects the factorisation of the covariance `cov`."""
        check_choice("check_valid", check_valid, ("warn", "raise", "ignore"))
        check_choice("method", method, ("svd", "eigh", "cholesky"))
        (vector_shape, (mean,)), (matrix_shape, (cov,)) = (
            self._convert_parameters(None, x) for x in (mean, cov)
        )
        if len(vector_shape) != 1 or matrix_shape != vector_shape * 2:
            raise ValueError(
                f"mean and cov must have shapes (n,) and (n, n), not {vector_shape} and {matrix_shape}"
            )
        if method == "cholesky":
            factor = linalg.cholesky(cov)
        else:
            vectors, values = linalg.svd(cov)[:2] if method == "svd" else linalg.eigh(cov)[::-1]
            factor = vectors * sqrt(abs(values))
            # The second term allows for the rounding errors of the factorisation.
            tolerance = tol * (1 + abs(cov)) + 32 * get_epsilon(cov) * statistical.sum(abs(values))
            if check_valid != "ignore" and statistical.any(abs(factor @ factor.T - cov) > tolerance):
                message = "cov is not symmetric positive-semidefinite"
                if check_valid == "raise":
                    raise ValueError(message)
                warnings.warn(message, RuntimeWarning, stacklevel=2)
        return mean + self.standard_normal(as_shape(() if size is None else size) + vector_shape) @ factor.T
