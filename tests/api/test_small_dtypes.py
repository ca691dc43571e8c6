import ml_dtypes
import numpy as np
import pytest
from support import assert_allclose, make_arange, make_random, to_device

import arrayapi_cl as xp

pytestmark = [pytest.mark.usefixtures("backend"), pytest.mark.filterwarnings("ignore::RuntimeWarning")]

HALVES = [xp.float16, xp.bfloat16]
FLOATS = [*HALVES, xp.float8_e4m3fn]
SMALL = [*FLOATS, xp.int4]


def make_every_value(dtype):
    return np.arange(2 ** ml_dtypes.finfo(dtype).bits).astype(f"u{np.dtype(dtype).itemsize}").view(dtype)


def assert_identical(x, expected):
    """Bit for bit, but any NaN equals any other."""
    actual, expected = np.asarray(x), np.asarray(expected)
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    bits = f"u{actual.itemsize}"
    assert ((actual.view(bits) == expected.view(bits)) | ((actual != actual) & (expected != expected))).all()


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
def test_every_bit_pattern_widens_and_comes_back(dtype):
    a = make_every_value(dtype)
    wide = xp.astype(to_device(a), xp.float32)
    assert_identical(wide, a.astype("float32"))
    assert_identical(xp.astype(wide, dtype), a)


@pytest.mark.parametrize("source", ["float32", "float64"])
@pytest.mark.parametrize("dtype", FLOATS, ids=str)
def test_ties_round_to_even_and_their_neighbours_away(dtype, source):
    values = make_every_value(dtype)
    values = values[: len(values) // 2]
    finite = values[np.isfinite(values)].astype("float64")
    ties = (finite + np.append(finite[1:], 2 * finite[-1] - finite[-2])) / 2
    lower, upper = values[: len(ties)], values[1 : len(ties) + 1]
    even = np.where(np.arange(len(ties)) % 2, upper, lower)
    ties = ties.astype(source)
    for given, expected in [
        (ties, even),
        (np.nextafter(ties, 0), lower),
        (np.nextafter(ties, np.inf), upper),
    ]:
        assert_identical(xp.astype(to_device(given), dtype), expected)
        assert_identical(xp.astype(to_device(-given), dtype), -expected)
    extremes = np.array([np.inf, np.nan, 3e38, 1e-45], source)
    assert_identical(xp.astype(to_device(extremes), dtype), extremes.astype(dtype))


def test_int4_wraps():
    a = np.arange(-128, 128).astype("int8")
    assert_identical(xp.astype(to_device(a), xp.int4), a.astype(xp.int4))
    assert_identical(xp.astype(to_device(a.astype(xp.int4)), xp.int32), a.astype(xp.int4).astype("int32"))


@pytest.mark.parametrize("dtype", SMALL, ids=str)
def test_constructors_and_rearrangements(dtype):
    wide = make_arange(2, 19, 37) % 15 - 7
    x = to_device(wide.astype(dtype))
    for function in [
        lambda m, x: m.full((3, 2), -3, dtype=x.dtype),
        lambda m, x: m.eye(19, dtype=x.dtype),
        lambda m, x: m.arange(-7, 7, dtype=x.dtype),
        lambda m, x: m.concat([m.tril(x).mT, m.triu(x.mT, k=1)], axis=1),
        lambda m, x: m.where(x > x[0, 0, 9], x, -1)[[1, 0], ::2],
        lambda m, x: m.sort(x[x != 0]),
    ]:
        assert_identical(function(xp, x), function(np, wide).astype(dtype))


@pytest.mark.parametrize("dtype", HALVES, ids=str)
def test_arithmetic_rounds_after_each_operation(dtype):
    a, b = (make_random(999, seed=seed).astype(dtype) for seed in (0, 1))
    x, y, tenth = to_device(a), to_device(b), dtype(0.1)
    assert_identical(xp.sqrt(xp.abs(x * y + 0.1)) / y - x, np.sqrt(np.abs(a * b + tenth)) / b - a)
    values = make_every_value(dtype)
    for goal in np.array([np.inf, 0, -np.inf, np.nan], dtype):
        assert_identical(
            xp.nextafter(to_device(values), to_device(goal)) + 0, np.nextafter(values, goal) + dtype(0)
        )


@pytest.mark.parametrize("dtype", HALVES, ids=str)
def test_reductions_and_products_accumulate_in_float32(dtype):
    a = (np.abs(make_random((3, 20_000))) + 1).astype(dtype)
    wide, eps = a.astype("float64"), float(ml_dtypes.finfo(dtype).eps)
    for function in [
        *(
            lambda m, x, f=name: getattr(m, f)(x, axis=1)
            for name in ("sum", "mean", "std", "max", "cumulative_sum")
        ),
        lambda m, x: x[:, :9000] @ x[:, :9000].T,
    ]:
        actual = function(xp, to_device(a))
        assert actual.dtype == dtype
        assert_allclose(xp.astype(actual, xp.float32), function(np, wide), eps)


def test_promotion_and_inspection():
    assert xp.result_type(xp.bfloat16, 2.5) == xp.result_type(xp.bfloat16, xp.int8) == xp.bfloat16
    assert xp.result_type(xp.bfloat16, xp.float16) == xp.result_type(xp.float16, xp.int16) == xp.float32
    assert xp.finfo(xp.float8_e4m3fn).max == 448 and xp.iinfo(xp.int4).min == -8
    assert (
        xp.isdtype(xp.bfloat16, "real floating") and "float16" not in xp.__array_namespace_info__().dtypes()
    )


@pytest.mark.parametrize("source", ["int32", "uint32", "int64", "uint64"])
@pytest.mark.parametrize("backend_name", ["cpu", "gpu"])
def test_wide_integers_round_to_bfloat16_once(source, backend_name, use_variant):
    use_variant(backend=backend_name, fp64=False, tier="jit")
    limits = np.iinfo(source)
    # Each tie lies between an even and an odd bfloat16, and float32 cannot tell it from its neighbours.
    cases = {0: 0, 257: 256, limits.max: limits.max + 1}
    for exponent in range(25, limits.bits - 1):
        base, ulp = 2**exponent, 2 ** (exponent - 7)
        tie = base + ulp // 2
        cases |= {tie - 1: base, tie: base, tie + 1: base + ulp, tie + ulp - 1: base + ulp}
    if limits.min:
        cases |= {-value: -rounded for value, rounded in cases.items()} | {limits.min: limits.min}
    actual = xp.asarray(np.array(list(cases), source)).astype(xp.bfloat16)
    assert [int(value) for value in actual.get().astype(float)] == list(cases.values())
