import numpy as np
import pytest
from support import NAN, assert_array_equal, assert_matches_numpy, layouts, make_random, to_device

import arrayapi_cl as xp

pytestmark = pytest.mark.usefixtures("backend")


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint16", "int64", "float32", "float64", "complex64"])
def test_sorts(dtype):
    for shape in [(0,), (1,), (300, 19), (77, 200), (9, 1031), (2, 70_001), (150_001,)]:
        a = make_random(shape, dtype)
        if a.dtype.kind == "f":
            a[a > 1], a[a < -1.5], a[abs(a) < 0.1] = 0.0, -0.0, NAN
        assert_matches_numpy(lambda m, x: (m.sort(x, stable=True), m.argsort(x, stable=True)), a)


@pytest.mark.parametrize("dtype", ["uint32", "int64", "float32", "float64"])
@pytest.mark.parametrize("shape", [(3000, 5), (67, 256), (41, 257), (3, 4097), (131_073,)])
def test_sorts_of_any_bit_pattern_in_both_directions(shape, dtype):
    a = (
        np.frombuffer(np.random.default_rng(0).bytes(np.prod(shape) * 8), dtype)[: np.prod(shape)]
        .reshape(shape)
        .copy()
    )
    a[..., ::3] = [np.inf if a.dtype.kind == "f" else np.iinfo(dtype).max]  # ties with the padding
    with np.errstate(invalid="ignore"):
        for descending, keys in ((False, a), (True, -a if a.dtype.kind == "f" else ~a)):
            order = np.argsort(keys, stable=True)
            assert_array_equal(xp.argsort(to_device(a), descending=descending), order)
            for stable in (False, True):
                assert_array_equal(
                    xp.sort(to_device(a), descending=descending, stable=stable),
                    np.take_along_axis(a, order, -1),
                )


@layouts
def test_sorts_along_any_axis_and_direction(layout):
    a = make_random((300, 3, 40), "int32") % 50 - 25
    for axis in range(3):
        assert_matches_numpy(lambda m, x, axis=axis: m.argsort(x, axis=axis, stable=True), a, layout=layout)
        assert_array_equal(
            xp.argsort(to_device(a), axis=axis, descending=True), np.argsort(-a, axis=axis, stable=True)
        )


@pytest.mark.parametrize("size", [0, 1, 70, 100_003])
def test_sets(size):
    for a in (make_random((1, size), "int64") % 11 - 3, np.round(make_random(size) * 30) + 0):
        assert_matches_numpy(lambda m, x: (*m.unique_all(x), *m.unique_inverse(x), *m.unique_counts(x)), a)
        assert_array_equal(xp.unique_values(to_device(a)), np.unique(a))
        for count in (0, 3, 40):
            assert_matches_numpy(lambda m, x, y: m.isin(x, y, invert=True), a, np.arange(count) * 2)
    assert_array_equal(xp.unique_counts(to_device([NAN, 1, NAN, -0.0, 0.0])).counts, [2, 1, 1, 1])


@layouts
def test_searchsorted(layout):
    haystack, needles = np.sort(np.round(make_random(1000) * 9)), np.round(make_random((7, 300), seed=1) * 12)
    haystack[-3:] = needles[0, 0] = NAN
    for side in ("left", "right"):
        for length in (0, 1, 2, 1000):
            assert_matches_numpy(
                lambda m, x, y, s=side: m.searchsorted(x, y, side=s),
                haystack[:length],
                needles,
                layout=layout,
            )
    assert_matches_numpy(lambda m, x: m.searchsorted(x, 0.5, sorter=m.argsort(x)), make_random(50))


@layouts
@pytest.mark.parametrize("shape", [(0,), (33,), (200_003,), (31, 5, 70)])
def test_nonzero_where_and_take(shape, layout):
    a = make_random(shape, "int8") // 64
    assert_matches_numpy(
        lambda m, x: (*m.nonzero(x), m.where(x, x, 2.5), m.extract(x > 0, x)), a, layout=layout
    )
    indices = np.argsort(make_random(shape), axis=0)[::2] - 1
    assert_matches_numpy(
        lambda m, x, i: (m.take_along_axis(x, i, axis=0), m.take(x, i[:5], axis=0)), a, indices, layout=layout
    )


def test_put_along_axis():
    def put(m, x, i):
        m.put_along_axis(x, i, m.astype(i, x.dtype), 1)
        return x

    assert_matches_numpy(put, make_random((20, 30)), make_random((20, 4), "uint8") % 30)


@pytest.mark.parametrize("shape", [(3001, 70), (30_001, 5), (3, 301, 203), (2, 70_001)])
@pytest.mark.parametrize("order", ["C", "F"])
def test_the_last_of_repeated_indices_wins_along_any_axis(shape, order):
    for axis, extent in enumerate(shape):
        expected, values, indices = (
            np.zeros(shape),
            make_random(shape),
            make_random(shape, "uint16") % min(extent, 9),
        )
        x, *operands = (xp.asarray(to_device(each), order=order) for each in (expected, indices, values))
        xp.put_along_axis(x, *operands, axis)
        np.put_along_axis(expected, indices, values, axis)
        assert_array_equal(x, expected)


def test_the_last_row_of_indices_wins_in_a_broadcast_destination():
    x = xp.zeros((1, 2))
    indices, values = (xp.asarray(each, order="F") for each in ([[1, 0], [0, 1]], [[1.0, 2.0], [3.0, 4.0]]))
    xp.put_along_axis(x, indices, values, 1)
    assert_array_equal(x, np.array([[3.0, 4.0]]))


@pytest.mark.parametrize("dtype", ["int16", "uint32", "int64", "uint64"])
def test_isin_at_the_ends_of_a_dtype(dtype):
    info, offsets = np.iinfo(dtype), make_random(70_001, "uint8").astype(dtype)
    a = np.concat([info.min + offsets, info.max - offsets])
    for candidates in (a[:30], a[-30:], a[::4001]):
        assert_matches_numpy(lambda m, x, y: m.isin(x, y), a, candidates)
