"""Ways in which other libraries have gone wrong. Each case names the report that prompted it."""

import gc

import numpy as np
import pytest
from support import INF, NAN, assert_array_equal, make_arange, make_random, to_device

import arrayapi_cl as xp

pytestmark = pytest.mark.usefixtures("backend")


def test_no_fma_contraction():
    """Fusing a difference of two equal products into an FMA gives a non-zero result.
    https://github.com/jax-ml/jax/issues/18507"""
    a, b = make_random(4099) * 1e5, make_random(4099, seed=1)
    p, q, r, s = (to_device(v) for v in (a, b, a, b))
    assert_array_equal(p * q - r * s, np.zeros(4099, "float32"))
    assert_array_equal(p * q + r, a * b + a)


def test_fused_narrow_int_wraps():
    """A fused kernel keeps a uint8 intermediate at int width and so skips the wrap-around.
    https://github.com/pytorch/pytorch/issues/105264"""
    for dt in ("uint8", "int8", "uint16", "int16"):
        a = np.array([np.iinfo(dt).max, np.iinfo(dt).max - 20, 3], dt)
        x = to_device(a)
        assert_array_equal(xp.astype(x * 3, xp.int64), (a * 3).astype("int64"))
        assert_array_equal((x + x) // 2, (a + a) // 2)
        assert_array_equal(~x >> 1, ~a >> 1)


def test_fused_signed_overflow():
    """The compiler exploits undefined int32 overflow, so a fused result is off by 2**32.
    https://github.com/pytorch/pytorch/issues/190764"""
    for dt in ("int32", "int64"):
        a = np.array([np.iinfo(dt).max, np.iinfo(dt).min, 5], dt)
        x = to_device(a)
        assert_array_equal(x + 1 > x, a + 1 > a)
        assert_array_equal(xp.astype(x + x, xp.int64), (a + a).astype("int64"))
        assert_array_equal(xp.abs(x) < 0, np.abs(a) < 0)


def test_fused_nonfinite_scalar():
    """NaN or infinite scalars become invalid tokens in generated source.
    https://github.com/ml-explore/mlx/pull/3648"""
    a = np.array([-2, 3], "float32")
    x = to_device(a)
    for s in (NAN, INF, -INF):
        assert_array_equal(xp.where(x < 0, s, x * 2), np.where(a < 0, s, a * 2))
        assert_array_equal(x * s, a * s)


def test_signed_zero_scalar_cache():
    """Cached constants treat 0.0 and -0.0 as one key, so the earlier of them wins.
    https://github.com/tinygrad/tinygrad/pull/9089"""
    x = xp.ones(3, dtype=xp.float32)
    for z in (0.0, -0.0, 0.0):
        assert_array_equal(x * z, np.full(3, z, "float32"))
    assert_array_equal(xp.copysign(x, x * 0.0) - xp.copysign(x, x * -0.0), [2, 2, 2])


def test_no_algebraic_folding():
    """Folding a multiplication by zero hides NaN and infinity.
    https://github.com/pytorch/pytorch/pull/187580"""
    a = np.array([NAN, INF, -4, -0.0, 1e-10], "float32")
    with np.errstate(all="ignore"):
        for f in (lambda v: v * 0, lambda v: v - v, lambda v: v + 0, lambda v: (v + 1) - 1, lambda v: v == v):
            assert_array_equal(f(to_device(a)), f(a))
        assert_array_equal(to_device(a) * xp.zeros(5, dtype=xp.float32), a * 0)


def test_concat_thousands():
    """Stacking thousands of arrays exhausts the recursion limit.
    https://github.com/tinygrad/tinygrad/issues/8617"""
    a = make_arange(3000, 3)
    rows = [to_device(r) for r in a]
    assert_array_equal(xp.stack(rows, axis=1), a.T)
    assert_array_equal(xp.concat(rows), a.ravel())


def test_deep_chain():
    """A long loop with no evaluation ends in a graph-depth error.
    https://github.com/ml-explore/mlx/issues/810"""
    x = xp.zeros(4, dtype=xp.int32)
    for _ in range(10000):
        x = x + 3
    assert_array_equal(x, [30000] * 4)


def test_deep_chain_dropped():
    """Freeing a very deep graph overflows the stack.
    https://github.com/pytorch/pytorch/issues/5534"""
    first = x = to_device([5, 6], "int32")
    for _ in range(70000):
        x = -x
    del x
    gc.collect()
    assert_array_equal(first + 1, [6, 7])
