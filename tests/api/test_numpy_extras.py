import numpy as np
import pytest
from support import NAN, assert_matches_numpy, make_random, to_device

import arrayapi_cl as xp

pytestmark = [pytest.mark.usefixtures("backend"), pytest.mark.filterwarnings("ignore::RuntimeWarning")]


@pytest.mark.parametrize("name", ["nansum", "nanprod", "nanmax", "nanmin", "nanmean", "nanvar", "nanstd"])
def test_reductions_that_skip_nan(name):
    a = make_random((5, 40), "float64")
    a[a > 1] = a[2] = NAN
    assert_matches_numpy(
        lambda m, x: (getattr(m, name)(x), getattr(m, name)(x, axis=1, keepdims=True)), a, ulps=20
    )


@pytest.mark.parametrize("method", ["linear", "lower", "higher", "midpoint", "nearest"])
def test_quantile(method):
    a = make_random((4, 5, 30), "float64")
    a[1, 2, 3] = NAN
    for q, axis in [(0.3, 2), ([0, 0.25, 1], (0, 2))]:
        assert_matches_numpy(
            lambda m, x, q=q, axis=axis: m.quantile(x, q, axis=axis, method=method, keepdims=True), a, ulps=4
        )
    with pytest.raises(ValueError, match="between 0 and 1"):
        xp.quantile(to_device(a), 1.5)


def test_median():
    assert_matches_numpy(lambda m, x: (m.median(x), m.median(x, axis=0)), make_random((7, 10), "int16"))


def test_bincount():
    labels, weights = make_random(100_003, "uint8") % 11, make_random(100_003)
    assert_matches_numpy(
        lambda m, x, w: (m.bincount(x), m.bincount(x, w, minlength=20), m.bincount(x[:0])),
        labels,
        weights,
        ulps=1000,
    )
    with pytest.raises(ValueError, match="negative"):
        xp.bincount(to_device([1, -1]))


@pytest.mark.parametrize("mode", ["full", "same", "valid"])
def test_convolve(mode):
    for n, k in [(100, 7), (4, 50), (9, 9), (30, 1), (17_000, 2), (7, 17_000)]:
        assert_matches_numpy(
            lambda m, x, y: m.convolve(x, y, mode), make_random(n, "int32"), make_random(k, "int32", 1)
        )


def test_unravel_index():
    assert_matches_numpy(lambda m, x: m.unravel_index(x, (3, 4, 5)), np.arange(60).reshape(6, 10))
    with pytest.raises(ValueError, match="indices must be in"):
        xp.unravel_index(to_device([60]), (3, 4, 5))
