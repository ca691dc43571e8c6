import math

import numpy as np
import pytest
import scipy.special
from support import INF, NAN, assert_allclose, assert_array_equal, to_device

import arrayapi_cl as xp

TAIL = np.geomspace(1e-30, 700, 300)
POINTS = np.concat(
    [TAIL, -TAIL, np.linspace(0, 1, 101), 1 - TAIL[TAIL < 1], [-0.0, -1, -2, 2, INF, -INF, NAN]]
)


ELEMENTARY = [
    *("entr", "erf", "erfc", "expit", "gamma", "gammaln", "logit", "ndtr", "rel_entr", "xlog1py", "xlogy"),
    *(
        "erfcinv",
        "erfcx",
        "erfinv",
        "exprel",
        "gammasgn",
        "i0",
        "i0e",
        "i1",
        "i1e",
        "log_expit",
        "log_ndtr",
        "ndtri",
    ),
]
SHAPES = [1e-5, 0.02, 0.5, 0.99, 1, 1.5, 7, 12, 49, 50, 333.3, 2e4]
PROBABILITIES = [0, 1e-30, 1e-9, 0.001, 0.1, 0.3, 0.5, 0.6, 0.95, 1 - 1e-6, 1]
SIGNED = [-30.25, -3, -2, -1.25, -1e-9, 0, 1e-9, 0.5, 1, 2, 4.75, 20]


def make_grid(*axes):
    return [values.ravel() for values in np.meshgrid(*axes)]


def make_quantile_grid(quantile, *axes):
    """Parameters, and arguments from one tail of their distribution to the other."""
    *parameters, p = make_grid(*axes, PROBABILITIES)
    arguments = quantile(*parameters, p)
    is_moderate = (arguments == 0) | ((np.abs(arguments) > 1e-15) & (np.abs(arguments) < 1e15))
    return [values[is_moderate] for values in (*parameters, arguments)]


# Groups of functions, with their operands.
GRIDS = {
    "gammainc gammaincc": make_quantile_grid(scipy.special.gammainccinv, SHAPES),
    "chdtr chdtrc": make_quantile_grid(scipy.special.chdtri, SHAPES),
    "pdtr pdtrc": make_grid([0, 1, 2.5, 40, 300], [0, 0.01, 3, 50, 280]),
    "betainc betaincc": make_quantile_grid(scipy.special.betaincinv, SHAPES, SHAPES),
    "fdtr fdtrc": make_grid(SHAPES[2:], SHAPES[2:], [0, 1e-3, 0.5, 0.97, 1, 1.1, 4, 60, INF]),
    "stdtr": make_quantile_grid(scipy.special.stdtrit, [*SHAPES[2:], 1e12, INF]),
    "gammaincinv gammainccinv chdtri": make_grid(SHAPES[1:], PROBABILITIES),
    "betaincinv betainccinv": make_grid(SHAPES[2:], SHAPES[2:], PROBABILITIES[2:]),
    "fdtri": make_grid(SHAPES[4:], SHAPES[4:], PROBABILITIES[2:]),
    "stdtrit": make_grid([*SHAPES[4:], 1e12, INF], PROBABILITIES[2:]),
    "beta betaln binom": make_grid(SIGNED[:4] + SIGNED[7:], [-1.5, 0.125, 1, 3, 9.5, 40]),
    "boxcox boxcox1p inv_boxcox inv_boxcox1p huber pseudo_huber kl_div": make_grid(SIGNED, SIGNED),
    "digamma psi": [np.concat([TAIL, SIGNED, [-0.0, 1.4616321449683623, 1e30, INF, -INF, NAN]])],
}
OPERANDS = {name: operands for names, operands in GRIDS.items() for name in names.split()}


@pytest.fixture(params=["float64", "float32"])
def dtype(request, use_variant):
    """float32 runs as on a GPU that has no float64."""
    if request.param == "float32":
        use_variant(backend="gpu", shares_host_memory=False, fp64=False)
    return request.param


def test_every_function_is_compared_with_scipy():
    assert sorted([*ELEMENTARY, *OPERANDS]) == sorted(xp.special.__all__)


@pytest.mark.parametrize("name", OPERANDS)
def test_matches_scipy_across_parameters(name, dtype):
    operands = [values.astype(dtype) for values in OPERANDS[name]]
    with np.errstate(all="ignore"):
        expected = getattr(scipy.special, name)(*(a.astype("float64") for a in operands)).astype(dtype)
    actual = getattr(xp.special, name)(*map(to_device, operands))
    assert actual.dtype == dtype
    # A tail probability magnifies the rounding error of its argument by up to about 1,000 on these grids.
    info = np.finfo(dtype)
    assert_allclose(actual, expected, 3000 * info.eps, 8 * info.eps if name == "betaln" else 100 * info.tiny)


@pytest.mark.parametrize("name", ["gammainc", "gammaincc", "gammaincinv", "betainc", "betaincc", "stdtr"])
def test_special_values(name):
    values = [-INF, -1, 0, 0.5, 1, 2, INF, NAN]
    operands = make_grid(*[values] * len(OPERANDS[name]))
    actual = getattr(xp.special, name)(*map(to_device, operands))
    assert_allclose(actual, getattr(scipy.special, name)(*operands), 1e-13)


def test_extreme_arguments_against_high_precision_values():
    """The first two values are mpmath's. SciPy's first is 1% too low."""
    assert_allclose(xp.special.gammainc(to_device([5498701.0]), 5488095.0), [3.0095565419383204e-06], 1e-13)
    assert_allclose(xp.special.betaln(to_device([-9376285.5]), 0.125), [-0.0664670202415072], 1e-13)
    assert_allclose(xp.special.betainc(to_device([1e18]), 1e18, 0.5), [0.5], 1e-15)
    assert_allclose(xp.special.stdtr(to_device([1.0]), -1e200), [1e-200 / math.pi], 1e-12)
    assert xp.special.binom(50.0, xp.arange(16)).tolist() == [math.comb(50, k) for k in range(16)]


def test_a_result_does_not_depend_on_neighbouring_lanes():
    for name in ("gammaincinv", "betainc"):
        function, operands = getattr(xp.special, name), OPERANDS[name]
        order = np.random.default_rng(0).permutation(len(operands[0]))
        expected = np.asarray(function(*map(to_device, operands)))[order]
        assert_array_equal(function(*(to_device(values[order]) for values in operands)), expected)


@pytest.mark.parametrize("name", ELEMENTARY)
def test_matches_scipy_into_the_tails(name, dtype):
    reference, points = getattr(scipy.special, name), POINTS.astype(dtype)
    operands = (
        [points] if name not in ("xlogy", "xlog1py", "rel_entr") else [points[::7, None], points[-400:]]
    )
    with np.errstate(all="ignore"):
        expected = reference(*(a.astype("float64") for a in operands)).astype(dtype)
    actual = getattr(xp.special, name)(*map(to_device, operands))
    assert actual.dtype == dtype
    info = np.finfo(dtype)
    # SciPy's own float64 tails of erfc and ndtr are good to about 1e-13; gammaln has zeros.
    rtol = 3e-13 if dtype == "float64" and name in ("erfc", "erfcx", "log_ndtr", "ndtr") else 32 * info.eps
    assert_allclose(actual, expected, rtol, 8 * info.eps if name == "gammaln" else info.tiny)


def test_gamma_between_and_at_the_integers(backend):
    points = np.arange(1, 40 * 16) / 16
    assert_allclose(xp.special.gamma(to_device(points)), scipy.special.gamma(points), 3e-15)
    assert_allclose(xp.special.gammaln(to_device(points)), scipy.special.gammaln(points), 3e-15)
    assert xp.special.gamma(xp.arange(1, 20)).tolist() == [math.factorial(n) for n in range(19)]


def test_scipy_calls_these_and_they_fuse(backend):
    x = to_device(np.linspace(-3, 3, 100_000))
    with xp.forbid_downloads(), xp.profile() as report:
        total = float(xp.sum(scipy.special.expit(scipy.special.erf(x))))
    assert total == pytest.approx(50_000) and report.bytes_allocated < x.nbytes / 10  # no temporary
