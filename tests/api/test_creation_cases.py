"""Ways in which other libraries have gone wrong. Each case names the report that prompted it."""

import math

import numpy as np
import pytest
from support import INF, NAN, assert_allclose, assert_array_equal, make_arange, to_device

import arrayapi_cl as xp

pytestmark = pytest.mark.usefixtures("backend")


def test_tri_nonfinite():
    """tril turns infinities on the discarded side into NaN.
    https://github.com/pytorch/pytorch/issues/149813"""
    for dt in ("float32", "complex64"):
        a = np.resize(np.array([INF, NAN, -INF, -2.0, -0.0], dtype=dt), (2, 4, 6))
        for k in (-2, -1, 0, 1):
            assert_array_equal(xp.tril(to_device(a), k=k), np.tril(a, k))
            assert_array_equal(xp.triu(to_device(a), k=k), np.triu(a, k))


def test_tri_huge_k():
    """row + k overflows for an enormous k, so triu keeps rows that it should clear.
    https://github.com/pytorch/pytorch/pull/153240"""
    a = make_arange(3, 7)
    x, zero = to_device(a), np.zeros_like(a)
    for k in (7, 127, 2**31 - 1, 2**31, 2**32, 2**32 + 1, 2**62, 2**63 - 16):
        assert_array_equal(xp.triu(x, k=k), zero)
        assert_array_equal(xp.tril(x, k=k), a)
        assert_array_equal(xp.triu(x, k=-k), a)
        assert_array_equal(xp.tril(x, k=-k), zero)
    assert_array_equal(xp.triu(x, k=2**63 - 1), zero)
    assert_array_equal(xp.tril(x, k=2**63 - 1), a)


def test_eye_extreme_k():
    """eye raises, or sets the main diagonal, when k is at the edge of int64.
    https://github.com/cupy/cupy/issues/5704"""
    for k in (4, 2**31, 2**32, 2**63 - 1, 2**63, 2**64, 10**30):
        for shape in ((3, 4), (1, 1), (0, 2)):
            for s in (k, -k):
                assert_array_equal(xp.eye(*shape, k=s, dtype=xp.int16), np.zeros(shape, "int16"))


def test_full_extreme_values():
    """full with a uint8 value above 127 yields zeros.
    https://github.com/pytorch/pytorch/issues/83692"""
    for dt, v in (
        ("uint8", 200),
        ("uint32", 2**32 - 1),
        ("uint64", 2**64 - 1),
        ("int64", -(2**63)),
        ("int64", 2**53 + 1),
        ("float32", -0.0),
        ("float32", NAN),
        ("complex64", complex(1, -INF)),
        ("bool", True),
    ):
        assert_array_equal(xp.full((5, 3), v, dtype=getattr(xp, dt)), np.full((5, 3), v, dt))


def test_arange_float32_long():
    """A float32 arange stops growing at 2**24.
    https://github.com/pytorch/pytorch/issues/4877"""
    n = 2**24 + 2**16
    x = xp.arange(n, dtype=xp.float32)
    assert x.shape == (n,)
    assert_allclose(x[n - 8 :], np.arange(n - 8, n), rtol=2e-7)


def test_arange_fractional_length():
    """arange with a fractional step loses its last element.
    https://github.com/pytorch/pytorch/issues/5556"""
    for lo, hi, step in ((0.2, 1.0, 0.1), (0.0, 3.25, 1.0), (1.0, -0.05, -0.15), (0.0, 1e-3, 1.0)):
        expected = lo + step * np.arange(math.ceil((hi - lo) / step))
        assert_allclose(xp.arange(lo, hi, step, dtype=xp.float32), expected, rtol=0, atol=1e-6)


def test_linspace_equal_infinities():
    """linspace between two equal infinities contains NaN.
    https://github.com/IntelPython/dpnp/pull/3043"""
    with np.errstate(all="ignore"):
        assert_array_equal(xp.linspace(-INF, -INF, 5, dtype=xp.float32), np.full(5, -INF, "float32"))
