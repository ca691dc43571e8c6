"""Special functions under SciPy's names. `scipy.special` calls them, and they fuse like any other."""

from ._api import elementwise
from ._api.elementwise import Operand
from ._api.searching import where
from ._array import Array
from ._array.elementwise import apply
from ._array.operands import promote_operands
from ._ops import special as ops

__all__ = [
    "beta", "betainc", "betaincc", "betainccinv", "betaincinv", "betaln", "binom", "boxcox", "boxcox1p",
    "chdtr", "chdtrc", "chdtri", "digamma", "entr", "erf", "erfc", "erfcinv", "erfcx", "erfinv", "expit",
    "exprel", "fdtr", "fdtrc", "fdtri", "gamma", "gammainc", "gammaincc", "gammainccinv", "gammaincinv",
    "gammaln", "gammasgn", "huber", "i0", "i0e", "i1", "i1e", "inv_boxcox", "inv_boxcox1p", "kl_div",
    "log_expit", "log_ndtr", "logit", "ndtr", "ndtri", "pdtr", "pdtrc", "pseudo_huber", "psi", "rel_entr",
    "stdtr", "stdtrit", "xlog1py", "xlogy",
]  # fmt: skip


def entr(x: Array, /) -> Array:
    """`-x * log(x)`; 0 at 0, and -inf below."""
    return apply(ops.entr, x)


def erf(x: Array, /) -> Array:
    """The error function."""
    return apply(ops.erf, x)


def erfc(x: Array, /) -> Array:
    """`1 - erf(x)`, accurate in the tail."""
    return apply(ops.erfc, x)


def expit(x: Array, /) -> Array:
    """`1 / (1 + exp(-x))`."""
    return apply(ops.expit, x)


def gamma(x: Array, /) -> Array:
    """The gamma function."""
    return apply(ops.gamma, x)


def gammaln(x: Array, /) -> Array:
    """The logarithm of the magnitude of `gamma`."""
    return apply(ops.gammaln, x)


def logit(x: Array, /) -> Array:
    """`log(x / (1 - x))`, the inverse of `expit`."""
    return apply(ops.logit, x)


def ndtr(x: Array, /) -> Array:
    """The probability that a standard normal value is below `x`."""
    return apply(ops.ndtr, x)


def rel_entr(x: Operand, y: Operand, /) -> Array:
    """`x * log(x / y)`; 0 where `x` is 0, and inf outside the domain."""
    return apply(ops.rel_entr, x, y)


def _multiply_logarithm(x: Array, y: Array, logarithm: Array) -> Array:
    return where((x == 0) & ~elementwise.isnan(y), 0, x * logarithm)


def xlogy(x: Operand, y: Operand, /) -> Array:
    """`x * log(y)`, and 0 where `x` is 0."""
    x, y = promote_operands(x, y)
    return _multiply_logarithm(x, y, elementwise.log(y))


def xlog1py(x: Operand, y: Operand, /) -> Array:
    """`x * log1p(y)`, and 0 where `x` is 0."""
    x, y = promote_operands(x, y)
    return _multiply_logarithm(x, y, elementwise.log1p(y))


def beta(a: Operand, b: Operand, /) -> Array:
    """`gamma(a) * gamma(b) / gamma(a + b)`."""
    return apply(ops.beta, a, b)


def betaln(a: Operand, b: Operand, /) -> Array:
    """The logarithm of the magnitude of `beta`."""
    return apply(ops.betaln, a, b)


def binom(n: Operand, k: Operand, /) -> Array:
    """The binomial coefficient of real numbers."""
    return apply(ops.binom, n, k)


def digamma(x: Array, /) -> Array:
    """The derivative of `gammaln`."""
    return apply(ops.digamma, x)


psi = digamma


def gammasgn(x: Array, /) -> Array:
    """The sign of `gamma`."""
    return apply(ops.gammasgn, x)


def erfcx(x: Array, /) -> Array:
    """`exp(x**2) * erfc(x)`, without overflow for a large `x`."""
    return apply(ops.erfcx, x)


def erfinv(x: Array, /) -> Array:
    """The inverse of `erf`."""
    return apply(ops.erfinv, x)


def erfcinv(x: Array, /) -> Array:
    """The inverse of `erfc`."""
    return apply(ops.erfcinv, x)


def log_ndtr(x: Array, /) -> Array:
    """`log(ndtr(x))`, accurate in both tails."""
    return apply(ops.log_ndtr, x)


def ndtri(p: Array, /) -> Array:
    """The inverse of `ndtr`."""
    return apply(ops.ndtri, p)


def gammainc(a: Operand, x: Operand, /) -> Array:
    """The regularised lower incomplete gamma function."""
    return apply(ops.gammainc, a, x)


def gammaincc(a: Operand, x: Operand, /) -> Array:
    """`1 - gammainc(a, x)`, accurate in the tail."""
    return apply(ops.gammaincc, a, x)


def gammaincinv(a: Operand, p: Operand, /) -> Array:
    """The `x` at which `gammainc(a, x)` is `p`."""
    return apply(ops.gammaincinv, a, p)


def gammainccinv(a: Operand, p: Operand, /) -> Array:
    """The `x` at which `gammaincc(a, x)` is `p`."""
    return apply(ops.gammainccinv, a, p)


def betainc(a: Operand, b: Operand, x: Operand, /) -> Array:
    """The regularised incomplete beta function."""
    return apply(ops.betainc, a, b, x)


def betaincc(a: Operand, b: Operand, x: Operand, /) -> Array:
    """`1 - betainc(a, b, x)`, accurate in the tail."""
    return apply(ops.betaincc, a, b, x)


def betaincinv(a: Operand, b: Operand, p: Operand, /) -> Array:
    """The `x` at which `betainc(a, b, x)` is `p`."""
    return apply(ops.betaincinv, a, b, p)


def betainccinv(a: Operand, b: Operand, p: Operand, /) -> Array:
    """The `x` at which `betaincc(a, b, x)` is `p`."""
    return apply(ops.betainccinv, a, b, p)


def chdtr(df: Operand, x: Operand, /) -> Array:
    """The chi-square distribution function."""
    return apply(ops.chdtr, df, x)


def chdtrc(df: Operand, x: Operand, /) -> Array:
    """`1 - chdtr(df, x)`, accurate in the tail."""
    return apply(ops.chdtrc, df, x)


def chdtri(df: Operand, p: Operand, /) -> Array:
    """The `x` at which `chdtrc(df, x)` is `p`."""
    return apply(ops.chdtri, df, p)


def fdtr(dfn: Operand, dfd: Operand, x: Operand, /) -> Array:
    """The F distribution function."""
    return apply(ops.fdtr, dfn, dfd, x)


def fdtrc(dfn: Operand, dfd: Operand, x: Operand, /) -> Array:
    """`1 - fdtr(dfn, dfd, x)`, accurate in the tail."""
    return apply(ops.fdtrc, dfn, dfd, x)


def fdtri(dfn: Operand, dfd: Operand, p: Operand, /) -> Array:
    """The `x` at which `fdtr(dfn, dfd, x)` is `p`."""
    return apply(ops.fdtri, dfn, dfd, p)


def stdtr(df: Operand, t: Operand, /) -> Array:
    """Student's t distribution function."""
    return apply(ops.stdtr, df, t)


def stdtrit(df: Operand, p: Operand, /) -> Array:
    """The `t` at which `stdtr(df, t)` is `p`."""
    return apply(ops.stdtrit, df, p)


def pdtr(k: Operand, mean: Operand, /) -> Array:
    """The probability that a Poisson count is at most `k`."""
    return apply(ops.pdtr, k, mean)


def pdtrc(k: Operand, mean: Operand, /) -> Array:
    """The probability that a Poisson count exceeds `k`."""
    return apply(ops.pdtrc, k, mean)


def i0(x: Array, /) -> Array:
    """The modified Bessel function of the first kind of order 0."""
    return apply(ops.i0, x)


def i0e(x: Array, /) -> Array:
    """`i0(x) * exp(-abs(x))`."""
    return apply(ops.i0e, x)


def i1(x: Array, /) -> Array:
    """The modified Bessel function of the first kind of order 1."""
    return apply(ops.i1, x)


def i1e(x: Array, /) -> Array:
    """`i1(x) * exp(-abs(x))`."""
    return apply(ops.i1e, x)


def boxcox(x: Operand, lmbda: Operand, /) -> Array:
    """`(x**lmbda - 1) / lmbda`, and `log(x)` where `lmbda` is 0."""
    return apply(ops.boxcox, x, lmbda)


def boxcox1p(x: Operand, lmbda: Operand, /) -> Array:
    """`boxcox(1 + x, lmbda)`, accurate for a small `x`."""
    return apply(ops.boxcox1p, x, lmbda)


def inv_boxcox(y: Operand, lmbda: Operand, /) -> Array:
    """The inverse of `boxcox`."""
    return apply(ops.inv_boxcox, y, lmbda)


def inv_boxcox1p(y: Operand, lmbda: Operand, /) -> Array:
    """The inverse of `boxcox1p`."""
    return apply(ops.inv_boxcox1p, y, lmbda)


def exprel(x: Array, /) -> Array:
    """`(exp(x) - 1) / x`, accurate near 0."""
    return apply(ops.exprel, x)


def huber(delta: Operand, r: Operand, /) -> Array:
    """A loss that is quadratic for `abs(r) <= delta`, and linear beyond."""
    return apply(ops.huber, delta, r)


def pseudo_huber(delta: Operand, r: Operand, /) -> Array:
    """`delta**2 * (sqrt(1 + (r / delta)**2) - 1)`."""
    return apply(ops.pseudo_huber, delta, r)


def kl_div(x: Operand, y: Operand, /) -> Array:
    """`rel_entr(x, y) - x + y`."""
    return apply(ops.kl_div, x, y)


def log_expit(x: Array, /) -> Array:
    """`log(expit(x))`, accurate in both tails."""
    return apply(ops.log_expit, x)
