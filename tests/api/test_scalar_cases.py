"""Ways in which other libraries have gone wrong. Each case names the report that prompted it."""

import numpy as np
import pytest
from support import (
    INF,
    NAN,
    SIGNED,
    UNSIGNED,
    assert_allclose,
    assert_array_equal,
    make_arange,
    make_random,
    to_device,
)

import arrayapi_cl as xp

pytestmark = pytest.mark.usefixtures("backend")


def test_int_min_over_minus_one():
    """The most negative integer divided by -1 kills the process with SIGFPE.
    https://github.com/pytorch/pytorch/issues/190042"""
    with np.errstate(all="ignore"):
        for dt in SIGNED:
            lo = int(np.iinfo(dt).min)
            x = to_device([lo, 9], dt)
            for d in (to_device([-1, -1], dt), -1):
                assert_array_equal(x // d, [lo, -9])
                assert_array_equal(x % d, [0, 0])


def test_int_divide_by_zero():
    """Integer division by zero kills the process.
    https://github.com/pytorch/pytorch/pull/25837"""
    with np.errstate(all="ignore"):
        for dt in ("int8", "int32", "int64", "uint32", "uint64"):
            x, d = to_device([13, 13, 0], dt), to_device([0, 4, 0], dt)
            assert_array_equal(x // d, [0, 3, 0])
            assert_array_equal(x % d, [0, 1, 0])


def test_float_divide_exact():
    """Approximate GPU division makes x / x fall below one, and x // x zero.
    https://github.com/IntelPython/dpctl/issues/1652"""
    a, b = make_arange(5000, dtype="float32"), make_random(5000)
    assert_array_equal(to_device(a) // to_device(a), np.ones(5000, "float32"))
    assert_array_equal(to_device(b) / to_device(a), b / a)
    assert_array_equal(to_device(a) / 49.0, a / 49.0)
    assert_array_equal(xp.sqrt(to_device(a)), np.sqrt(a))


def test_float_floor_divide_boundary():
    """Float floor_divide differs from NumPy when the quotient is close to an integer.
    https://github.com/cupy/cupy/issues/7737"""
    a = (np.arange(-60, 60) * 0.3).astype("float32")
    assert_array_equal(to_device(a) // 0.3, a // 0.3)


def test_shift_past_width():
    """Shift counts at or past the bit width are taken modulo 32.
    https://github.com/pytorch/pytorch/issues/70904"""
    for dt in SIGNED + UNSIGNED:
        a = np.array([1, np.iinfo(dt).max, np.iinfo(dt).min], dt)[:, None]
        s = np.arange(71).astype(dt)
        assert_array_equal(to_device(a) << to_device(s), a << s)
        assert_array_equal(to_device(a) >> to_device(s), a >> s)


def test_int_pow_exact():
    """Integer pow goes through double and loses low bits.
    https://github.com/cupy/cupy/issues/2189"""
    b, e = [3, -7, 2**31 - 1, 0, -1], [39, 21, 2, 0, 2**40 + 1]
    assert_array_equal(
        to_device(b, "int64") ** to_device(e, "int64"), [3**39, -(7**21), (2**31 - 1) ** 2, 1, -1]
    )


def test_round_half_even():
    """round sends ties away from zero.
    https://github.com/cupy/cupy/issues/2276"""
    a = np.array([0.5, 1.5, 6.5, -0.5, -4.5, 0.49999997, 2**23 + 1], "float32")
    assert_array_equal(xp.round(to_device(a)), [0.0, 2, 6, -0.0, -4, 0.0, 2**23 + 1])


def test_float_to_int_cast():
    """Casting a negative float to an unsigned type saturates where NumPy wraps.
    https://github.com/cupy/cupy/issues/8893"""
    for dt, vals in (
        ("uint8", [255.9, 0.9, -0.9]),
        ("int8", [-128.5, 127.5]),
        ("uint32", [3e9]),
        ("int64", [-(2.0**63), 2.0**62]),
        ("uint64", [1.5 * 2**63]),
    ):
        a = np.array(vals, "float32")
        assert_array_equal(xp.astype(to_device(a), getattr(xp, dt)), np.array([int(v) for v in a], dt))
    with np.errstate(all="ignore"):  # undefined lanes must leave their neighbours alone
        y = xp.astype(to_device([NAN, 4.5, INF, -8.5, 1e30], "float32"), xp.int32)
        assert_array_equal(y[1::2], [4, -8])


def test_noncanonical_bool_bytes():
    """A bool stored as a byte other than 0 or 1 leaks that byte through astype.
    https://github.com/cupy/cupy/pull/5410"""
    x = xp.asarray(np.array([0, 1, 2, 255], "uint8").view("bool"))
    assert_array_equal(xp.astype(x, xp.int32), [0, 1, 1, 1])
    assert_array_equal(~x, [True, False, False, False])
    assert_array_equal(x & xp.ones(4, dtype=xp.bool), [False, True, True, True])


def test_subnormals():
    """float32 results in the subnormal range are flushed to zero.
    https://github.com/cupy/cupy/issues/8382"""
    a = np.array([2.0**-126, 2.0**-140, -(2.0**-146)], "float32")
    x = to_device(a)
    with np.errstate(all="ignore"):
        assert_array_equal(x * 0.25, a * 0.25)
    assert_array_equal(x != 0, [True] * 3)


def test_complex_divide_extreme():
    """Complex division overflows for operands above the square root of the largest float.
    https://github.com/pytorch/pytorch/pull/92539"""
    a = np.array([6e30 + 2e30j, 1e-30 - 3e-30j], "complex64")
    b = np.array([1e30 - 1e30j, 2e-30 + 1e-30j], "complex64")
    assert_allclose(to_device(a) / to_device(b), a.astype("complex128") / b, 1e-5)


def test_float32_stays_float32():
    """float32 linspace compiles a double kernel and fails on a device without fp64.
    https://github.com/IntelPython/dpnp/issues/1250"""
    x = xp.linspace(1.0, 2.0, 9, dtype=xp.float32)
    a = np.linspace(1, 2, 9)
    for actual, expected in (
        (x * 0.1, a * 0.1),
        (xp.mean(x), a.mean()),
        (xp.std(x), a.std()),
        (xp.log10(x + 1), np.log10(a + 1)),
        (xp.asarray(a, dtype=xp.float32), a),
    ):
        assert actual.dtype == xp.float32
        assert_allclose(actual, expected, 1e-5)
    assert (x * 1j).dtype == xp.complex64


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_remainders_of_extreme_operands_side_by_side(dtype):
    info = np.finfo(dtype)
    sizes = [0, 9 * info.smallest_subnormal, info.tiny, 0.3, 7, info.max / 3, np.inf, np.nan]
    a = np.array(sizes + [-each for each in sizes], dtype)
    with np.errstate(all="ignore"):
        assert_array_equal(to_device(a)[:, None] % to_device(a), a[:, None] % a)
