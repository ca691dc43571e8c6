"""Each distribution of `random` against SciPy's."""

import numpy as np
import pytest
from scipy import stats
from support import assert_allclose, assert_array_equal, to_device

import arrayapi_cl as xp

SAMPLE_COUNT = 40_000
MIN_P_VALUE = 1e-4

# Each method has SciPy's distribution, and rows of parameters. One call draws from all rows, as array parameters.
CONTINUOUS = {
    "beta": (stats.beta, [(0.3, 0.6), (2, 5), (900, 1)]),
    "chisquare": (stats.chi2, [(0.5,), (7,)]),
    "exponential": (lambda scale: stats.expon(0, scale), [(3,)]),
    "f": (stats.f, [(1, 3), (12, 40)]),
    "gamma": (lambda a, scale: stats.gamma(a, 0, scale), [(0.2, 1), (1, 2), (3.5, 0.1), (1e6, 1)]),
    "gumbel": (stats.gumbel_r, [(1, 2)]),
    "laplace": (stats.laplace, [(1, 2)]),
    "logistic": (stats.logistic, [(1, 2)]),
    "lognormal": (lambda mean, sigma: stats.lognorm(sigma, 0, np.exp(mean)), [(1, 0.5)]),
    "noncentral_chisquare": (stats.ncx2, [(0.5, 2), (3, 100)]),
    "noncentral_f": (stats.ncf, [(3, 20, 4)]),
    "pareto": (stats.lomax, [(2.5,)]),
    "power": (stats.powerlaw, [(0.5,), (4,)]),
    "rayleigh": (lambda scale: stats.rayleigh(0, scale), [(2,)]),
    "standard_cauchy": (stats.cauchy, [()]),
    "standard_exponential": (stats.expon, [()]),
    "standard_gamma": (stats.gamma, [(0.9,), (30,)]),
    "standard_t": (stats.t, [(1,), (9,)]),
    "triangular": (
        lambda a, c, b: stats.triang((c - a) / (b - a), a, b - a),
        [(-1, 0, 3), (0, 0, 1), (0, 1, 1)],
    ),
    "vonmises": (lambda _, kappa: stats.vonmises(kappa), [(0, 1e-9), (0, 0.5), (0, 8), (0, 1e8)]),
    "wald": (lambda mean, scale: stats.invgauss(mean / scale, 0, scale), [(3, 2), (1e4, 1)]),
    "weibull": (stats.weibull_min, [(0.5,), (5,)]),
}
DISCRETE = {
    "binomial": (
        stats.binom,
        [(1, 0.3), (9, 0.5), (31, 0.5), (32, 0.5), (200, 0.9), (10**6, 1e-6), (10**6, 0.4)],
    ),
    "geometric": (stats.geom, [(0.9,), (0.001,)]),
    "hypergeometric": (
        lambda good, bad, sample: stats.hypergeom(good + bad, good, sample),
        [(1, 1, 1), (1, 99, 3), (7, 3, 8), (30, 50, 20), (9000, 500, 6000)],
    ),
    "logseries": (stats.logser, [(0.1,), (0.95,)]),
    "negative_binomial": (stats.nbinom, [(0.5, 0.1), (40, 0.5)]),
    "poisson": (stats.poisson, [(0.01,), (3,), (15.9,), (16,), (123.4,), (1e6,)]),
    "zipf": (stats.zipf, [(2,), (6,)]),
}
REJECTION_SAMPLERS = ["binomial", "gamma", "hypergeometric", "poisson", "vonmises", "zipf"]


def assert_follows_distribution(sample, distribution):
    if sample.dtype.kind == "f":
        assert stats.kstest(sample, distribution.cdf).pvalue > MIN_P_VALUE
        return
    low, high = distribution.support()
    assert sample.dtype == "int64" and low <= sample.min() and sample.max() <= high
    edges = np.unique(distribution.ppf([0.001, *np.linspace(0.02, 0.98, 25), 0.999]))
    edges = edges[edges < high]
    edges = edges[distribution.sf(edges) > 2e-4]
    expected = np.diff([0, *distribution.cdf(edges), 1]) * len(sample)
    actual = np.bincount(np.searchsorted(edges, sample), minlength=len(expected))
    assert len(edges) and stats.chisquare(actual, expected).pvalue > MIN_P_VALUE


def assert_method_matches_scipy(name):
    make_distribution, rows = (CONTINUOUS | DISCRETE)[name]
    with xp.forbid_downloads():
        draws = getattr(xp.random.default_rng(0), name)(*zip(*rows), size=(SAMPLE_COUNT, len(rows)))
    for sample, row in zip(np.asarray(draws).T, rows, strict=True):
        assert_follows_distribution(sample, make_distribution(*row))


@pytest.mark.parametrize("name", CONTINUOUS | DISCRETE)
def test_distribution(name):
    assert_method_matches_scipy(name)


@pytest.mark.parametrize("name", REJECTION_SAMPLERS)
def test_distribution_on_a_gpu_without_float64(name, use_variant):
    use_variant(backend="gpu", shares_host_memory=False, fp64=False)
    assert_method_matches_scipy(name)


def test_generator_has_every_method_of_numpy():
    missing = set(dir(np.random.Generator)) - set(dir(xp.random.Generator))
    assert {name for name in missing if name[0] != "_"} == {"bit_generator"}


def test_degenerate_parameters():
    rng = xp.random.default_rng(1)
    assert_array_equal(rng.gamma([0, np.inf, np.nan]), [0, np.inf, np.nan])
    assert_array_equal(rng.binomial([0, 5, 2**60 + 1], [0.5, 0, 1]), [0, 0, 2**60 + 1])
    assert_array_equal(rng.hypergeometric([0, 4, 4, 0], [3, 0, 5, 0], [2, 3, 9, 0]), [0, 3, 4, 0])
    assert [int(x) for x in (rng.poisson(0), rng.geometric(1), rng.logseries(0), rng.zipf(2000))] == [
        0,
        1,
        1,
        1,
    ]
    extremes = np.asarray(rng.beta(1e-5, 3e-5, SAMPLE_COUNT))
    assert abs(extremes.mean() - 0.25) < 0.01 and 0 <= extremes.min() <= extremes.max() <= 1
    angles = np.asarray(rng.vonmises(9, 2, SAMPLE_COUNT))
    assert np.abs(angles).max() <= np.pi and abs(stats.circmean(angles) - (9 - 2 * np.pi)) < 0.02
    assert_follows_distribution(np.asarray(rng.binomial(1, 0.3, SAMPLE_COUNT)), stats.bernoulli(0.3))


def test_out_and_dtype():
    for name, parameters in [
        ("random", ()),
        ("standard_normal", ()),
        ("standard_exponential", ()),
        ("standard_gamma", (2,)),
    ]:
        out = xp.zeros(5, dtype=xp.float32)
        assert getattr(xp.random.default_rng(2), name)(*parameters, dtype=xp.float32, out=out) is out
        assert_array_equal(
            out, np.asarray(getattr(xp.random.default_rng(2), name)(*parameters, 5, xp.float32))
        )


def test_multivariate_counts_have_the_right_marginals():
    rng, p, colors = xp.random.default_rng(3), [0.2, 0, 0.1, 0.45, 0.25], [16, 8, 4]
    counts = np.asarray(rng.multinomial([7, 300], to_device(p), (SAMPLE_COUNT, 2)))
    assert (counts.sum(axis=-1) == [7, 300]).all() and not counts[..., 1].any()
    for category in (0, 2, 3, 4):
        assert_follows_distribution(counts[:, 1, category], stats.binom(300, p[category]))
    counts = np.asarray(rng.multivariate_hypergeometric(colors, 6, SAMPLE_COUNT))
    assert (counts.sum(axis=-1) == 6).all()
    for column, color in zip(counts.T, colors, strict=True):
        assert_follows_distribution(column, stats.hypergeom(28, color, 6))
    assert_array_equal(rng.multinomial(4, [[1, 0], [0, 0.5]]), [[4, 0], [0, 4]])


def test_dirichlet():
    vectors = np.asarray(xp.random.default_rng(4).dirichlet([0.3, 0, 5, 2], SAMPLE_COUNT))
    assert_allclose(vectors.sum(axis=1), np.ones(SAMPLE_COUNT), 1e-14)
    assert not vectors[:, 1].any()
    assert_follows_distribution(vectors[:, 0], stats.beta(0.3, 7))


@pytest.mark.parametrize("method", ["svd", "eigh", "cholesky"])
def test_multivariate_normal(method):
    cov = [[2, -0.8, 0], [-0.8, 1, 0.3], [0, 0.3, 0.5]]
    vectors = np.asarray(
        xp.random.default_rng(5).multivariate_normal([1, 2, 3], cov, SAMPLE_COUNT, method=method)
    )
    assert_allclose(vectors.mean(axis=0), [1, 2, 3], 0, 0.03)
    assert_allclose(np.cov(vectors.T), cov, 0, 0.05)
