"""Ways in which other libraries have gone wrong. Each case names the report that prompted it."""

import numpy as np
import pytest
from support import INF, NAN, assert_allclose, assert_array_equal, make_random, to_device

import arrayapi_cl as xp

pytestmark = pytest.mark.usefixtures("backend")


def test_var_large_offset():
    """var is far too large for float32 data with a big mean, because the mean is inexact.
    https://github.com/ml-explore/mlx/issues/4379"""
    a = make_random(50000) * 4 + np.float32(3e5)
    assert_allclose(xp.var(to_device(a)), a.astype("float64").var(), 1e-2)
    assert_allclose(xp.std(to_device([2e4, 2e4 + 2, 2e4 + 4], "float32"), correction=1), 2.0, 1e-5)


def test_sum_casts_before_adding():
    """sum with a dtype adds first and casts afterwards.
    https://github.com/IntelPython/dpctl/issues/1944"""
    assert int(xp.sum(to_device([0.75] * 8, "float32"), dtype=xp.int32)) == 0
    x = xp.full(1000, 120, dtype=xp.int8)
    assert int(xp.sum(x)) == int(xp.cumulative_sum(x)[-1]) == 120000


def test_maximum_clip_propagate_nan():
    """Elementwise maximum and minimum return the operand that is not NaN.
    https://github.com/pytorch/pytorch/issues/143976"""
    p, q = to_device([NAN, 2, 5], "float32"), to_device([1, NAN, 5], "float32")
    for actual in (xp.maximum(p, q), xp.minimum(p, q), xp.clip(p, min=q), xp.clip(p, max=q)):
        assert_array_equal(actual, [NAN, NAN, 5])


def test_sort_with_nan():
    """A NaN in the input leaves even the finite values unsorted.
    https://github.com/cupy/cupy/issues/3324"""
    for n in (9, 1025, 70001):
        a = make_random(n)
        a[::5], a[1::7], a[2::11] = NAN, -NAN, INF
        assert_array_equal(xp.sort(to_device(a)), np.sort(a))


def test_argsort_descending_stable():
    """A descending stable argsort made by flipping reverses the ties.
    https://github.com/numpy/numpy/issues/20778"""
    for dt in ("int8", "uint8", "int64"):
        vals = [int(np.iinfo(dt).min), 4, int(np.iinfo(dt).max), 4, 1] * 201
        expected = sorted(range(len(vals)), key=lambda i: -vals[i])
        assert_array_equal(xp.argsort(to_device(vals, dt), descending=True, stable=True), expected)


def test_sort_descending_nan_last():
    """A descending sort puts NaN first, where recent NumPy puts it last.
    https://github.com/IntelPython/dpnp/pull/3066"""
    assert_array_equal(xp.sort(to_device([2, NAN, INF, -3], "float32"), descending=True), [INF, 2, -3, NAN])
