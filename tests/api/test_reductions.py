import numpy as np
import pytest
from support import (
    INF,
    NAN,
    assert_allclose,
    assert_array_equal,
    assert_matches_numpy,
    layouts,
    make_random,
    to_device,
)

import arrayapi_cl as xp

pytestmark = pytest.mark.usefixtures("backend")

# Past a vector, a tile, a work-group and a split, in each direction.
SHAPES = [(5,), (200_003,), (67, 1031), (30_011, 5), (3, 70_001), (7, 65, 33)]


def list_axes(shape):
    return [None, *range(len(shape)), *([(0, 2)] if len(shape) == 3 else [])]


@layouts
@pytest.mark.parametrize("shape", SHAPES)
def test_sums_on_any_layout(shape, layout):
    for axis in list_axes(shape):
        assert_matches_numpy(
            lambda m, x, axis=axis: m.sum(x, axis=axis), make_random(shape, "int16"), layout=layout
        )


@pytest.mark.parametrize("dtype", ["bool", "uint8", "float64", "complex64"])
@pytest.mark.parametrize("channel_count", [2, 3, 4])
def test_interleaved_channels(channel_count, dtype):
    pixels = make_random((1003, channel_count), dtype)
    assert_matches_numpy(lambda m, x: (x[:, -1].copy(), m.sum(x, axis=1)), pixels, layout="shared", ulps=4)


@pytest.mark.parametrize("dtype", ["bool", "uint8", "int64", "float32", "complex128"])
@pytest.mark.parametrize(
    "name", ["sum", "prod", "max", "min", "argmax", "argmin", "any", "all", "count_nonzero", "mean", "std"]
)
def test_matches_numpy(name, dtype):
    a = make_random((131, 1031), dtype)
    if name == "prod" and a.dtype.kind in "fc":
        a = 1 + a / 1000
    wide = a.astype(np.result_type(a, "float64")) if a.dtype.kind in "fc" else a
    for axis in (None, 0, 1):
        actual, expected = (
            getattr(xp, name)(to_device(a), axis=axis, keepdims=True),
            getattr(np, name)(wide, axis=axis, keepdims=True),
        )
        assert actual.dtype == getattr(np, name)(a[:2, :2]).dtype
        if actual.dtype.kind in "fc":
            assert_allclose(actual, expected, 0, 1000 * np.finfo(actual.dtype).eps * np.abs(expected).max())
        else:
            assert_array_equal(actual, expected)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_first_extreme_or_nan_wins(shape):
    a = np.round(make_random(shape))
    with_nan = np.where(make_random(shape, seed=1) > 2.5, np.float32(NAN), a)
    for values in (a, with_nan, np.full(shape, INF, "float32")):
        for axis in [None, *range(len(shape))]:
            assert_matches_numpy(
                lambda m, x, k=axis: (m.argmin(x, axis=k), m.argmax(x.T, axis=k), m.max(x + 0, axis=k)),
                values,
            )


def test_float32_sum_of_1e8_values():
    for row in (np.full(10**4, 0.1, "float32"), np.abs(make_random(10**4))):
        x = xp.broadcast_to(to_device(row), (10**4, 10**4))
        assert_allclose(xp.sum(x), row.sum(dtype="float64") * 10**4, 1e-6)
        assert_allclose(xp.sum(x, axis=0), row.astype("float64") * 10**4, 1e-6)


def test_sums_keep_infinities_and_repeat_exactly():
    assert float(xp.sum(to_device([1.0, INF] * 1000))) == INF
    x = to_device(make_random(1_000_003))
    assert len({float(xp.sum(x)) for _ in range(5)}) == 1


def test_reductions_of_empty_arrays():
    with pytest.raises(ValueError, match="max: cannot reduce zero-size axis"):
        xp.max(xp.ones((3, 0)), axis=1)
    assert xp.max(xp.ones((3, 0)), axis=0).shape == (0,)
    assert_array_equal(xp.mean(xp.ones(0)), NAN)
    with pytest.raises(np.exceptions.AxisError):
        xp.sum(xp.ones(3), axis=1)


@pytest.mark.parametrize("shape", [(0,), *SHAPES])
@pytest.mark.parametrize("dtype", ["bool", "int32", "float64", "complex128"])
def test_cumulative(shape, dtype):
    a = make_random(shape, dtype)
    for axis in range(len(shape)):
        assert_matches_numpy(
            lambda m, x, k=axis: m.cumulative_sum(x, axis=k, include_initial=bool(k)),
            a,
            layout="reversed",
            ulps=1000,
        )
    odd = a | 1 if dtype == "int32" else a if dtype == "bool" else 1 + a / 1000
    assert_matches_numpy(lambda m, x: m.cumulative_prod(x, axis=0, include_initial=True), odd, ulps=10_000)
