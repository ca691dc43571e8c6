import numpy as np
import pytest
from support import NAN, assert_array_equal, make_random, to_device

import arrayapi_cl as xp

pytestmark = pytest.mark.usefixtures("backend")


def assert_sorts_stably(a):
    assert_array_equal(xp.argsort(to_device(a)), np.argsort(a, stable=True))
    assert_array_equal(xp.sort(to_device(a)), np.sort(a, stable=True))


@pytest.mark.parametrize("length", [1, 9, 10, 19, 1153, 2304, 2305, 4352, 4353, 7680, 7681])
def test_row_lengths_on_both_sides_of_each_tile(length):
    a = np.round(make_random((30_000 // length, length)) * 20)
    a[a > 30] = NAN
    assert_sorts_stably(a)


@pytest.mark.parametrize(
    ("start", "step", "count"),
    [(5, 1, 1), (-100, 1, 256), (-100, 1, 257), (-(2**63), 2**40, 300), (3, 2**54, 500)],
)
def test_keys_that_share_their_high_or_low_bits(start, step, count):
    a = start + step * (make_random(20_001, "uint16") % count).astype("int64")
    assert_sorts_stably(a)
    assert_array_equal(xp.argsort(to_device(a), descending=True), np.argsort(~a, stable=True))


@pytest.mark.parametrize("dtype", [xp.float16, xp.bfloat16, xp.float8_e4m3fn])
def test_every_bit_pattern_of_narrow_floats(dtype):
    a = make_random(70_001, f"u{np.dtype(dtype).itemsize}").view(dtype)
    with np.errstate(invalid="ignore"):
        assert_array_equal(xp.argsort(to_device(a)), np.argsort(a.astype("float32"), stable=True))


@pytest.mark.parametrize("function", [xp.sort, xp.argsort])
def test_an_oversized_expression_is_refused_before_any_launch(function):
    x = to_device(np.ones(2**21, "float32"))
    with xp.profile() as report, pytest.raises(MemoryError):
        function(x[:, None] + x)
    assert not report.sources


@pytest.mark.parametrize("dtype", ["int8", "int32", "uint64"])
def test_labels_at_both_ends_of_a_dtype(dtype):
    info = np.iinfo(dtype)
    offsets = (make_random(100_001, "uint16") % min(info.max, 3000) // 2 * 2).astype(dtype)
    for a in (info.min + offsets, info.max - offsets):
        assert_array_equal(xp.sort(to_device(a)), np.sort(a))
        assert_array_equal(xp.sort(to_device(a), descending=True), np.sort(a)[::-1])


def make_rows(kind, shape):
    a = make_random(shape)
    missing, ties = np.where(a > 0.5, NAN, a), np.round(a * 2).astype("int8")
    return {"distinct": a, "missing": missing, "ties": ties, "constant": a * 0, "sorted": np.sort(a)}[kind]


@pytest.mark.parametrize("kind", ["distinct", "missing", "ties", "constant", "sorted"])
@pytest.mark.parametrize("ranks", [[0], [-1], [4500, 4501], [8000, 3, 3, 700, 701, -2, 6000]])
def test_partitions_of_long_rows(kind, ranks):
    a = make_rows(kind, (19, 9001))
    for descending in (False, True):
        expected = np.sort(a, descending=descending)
        order = np.asarray(xp.argpartition(to_device(a), ranks, descending=descending))
        assert (np.sort(order) == np.arange(9001)).all()
        values = np.asarray(xp.partition(to_device(a), ranks, descending=descending))
        for actual in (values, np.take_along_axis(a, order, 1)):
            parts = np.split(actual, sorted(rank % 9001 + side for rank in ranks for side in (0, 1)), axis=1)
            np.testing.assert_array_equal(
                np.hstack([np.sort(x, descending=descending) for x in parts]), expected
            )


@pytest.mark.parametrize("dtype", ["complex64", "complex128", "int8", "int64"])
@pytest.mark.parametrize("descending", [False, True])
def test_partitions_of_complex_numbers_and_labels(dtype, descending):
    real, imaginary = np.random.default_rng(0).integers(-9, 9, (2, 40_001))
    a = (real + 1j * imaginary if "complex" in dtype else real).astype(dtype)
    ranks = [7, 20_000, 39_000]
    expected = np.sort(a, descending=descending)[ranks]
    assert_array_equal(xp.partition(to_device(a), ranks, descending=descending)[ranks], expected)
    order = np.asarray(xp.argpartition(to_device(a), ranks, descending=descending))
    np.testing.assert_array_equal(a[order[ranks]], expected)
    np.testing.assert_array_equal(np.sort(order), np.arange(a.size))


def test_a_complex_nanmedian_skips_a_nan_in_either_part():
    a = make_random((3, 1001), "complex64")
    a.real[:, ::5], a.imag[:, ::7] = NAN, NAN
    np.testing.assert_allclose(xp.nanmedian(to_device(a), axis=1), np.nanmedian(a, axis=1), 1e-6)


@pytest.mark.parametrize("kind", ["distinct", "missing", "ties"])
def test_quantiles_and_top_k_of_long_rows(kind):
    a = make_rows(kind, (3, 2, 9000))
    x, q = to_device(a), np.array([[0.1], [0.97]])
    for name in ("quantile", "nanquantile"):
        for fractions in (q, to_device(q)):
            np.testing.assert_allclose(getattr(xp, name)(x, fractions, -1), getattr(np, name)(a, q, -1), 1e-6)
    np.testing.assert_allclose(xp.nanmedian(x), np.nanmedian(a), 1e-6)
    values, indices = xp.top_k(x, 7, mode="smallest")
    assert_array_equal(values, np.sort(a)[..., :7])
    assert_array_equal(values, np.take_along_axis(a, np.asarray(indices), -1))


@pytest.mark.parametrize("dtype", ["float32", "float64", "int64"])
@pytest.mark.parametrize("descending", [False, True])
def test_keys_that_end_in_zero_bits(dtype, descending):
    host = (make_random(270_001, "uint8") % 12).astype(dtype) * 4096
    host[9] = -0.0
    expected = np.argsort(-host if descending else host, stable=True)
    assert_array_equal(xp.argsort(xp.asarray(host), descending=descending), expected)
    assert_array_equal(xp.sort(xp.asarray(host), descending=descending), host[expected])
