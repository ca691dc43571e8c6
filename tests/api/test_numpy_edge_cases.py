"""Scalars that do not fit a dtype, non-finite values, and NumPy's defaults under dispatch."""

import numpy as np
import pytest
from support import INF, NAN, assert_same_as_numpy, make_random


@pytest.mark.parametrize("mode", ["full", "same", "valid"])
@pytest.mark.parametrize(
    ("signal", "window"),
    [
        ([1, NAN], [1, NAN]),
        ([1, 2, 3, 4], [1, INF]),
        ([1, NAN, 3, 4, 5], [1, 2]),
        ([1, 2, 3, 4], [NAN, 1, 1]),
    ],
)
def test_convolve_keeps_non_finite_values_in_their_own_sums(signal, window, mode):
    arrays = {"signal": np.array(signal, float), "window": np.array(window, float)}
    assert_same_as_numpy("xp.convolve(signal, window, mode)", mode=mode, **arrays)


@pytest.mark.parametrize(
    ("values", "dtype", "scalar"),
    [
        ([1, 5, 255], "uint8", 256),
        ([1, 5, 255], "uint8", -1),
        ([1, 5], "int32", 2**40),
        ([1, 2, 3], "int64", 2.5),
        ([1, 2], "int8", NAN),
        ([2048, 2050], "float16", 2049),
        ([], "float64", 1),
    ],
)
def test_a_scalar_is_not_wrapped_or_rounded_before_a_search(values, dtype, scalar):
    code = "np.searchsorted(x, v), np.searchsorted(x, v, 'right'), np.isin(x, v), np.isin(v, x), xp.isin(x, [v, 5])"
    assert_same_as_numpy(code, x=np.array(values, dtype), v=scalar)


@pytest.mark.parametrize(
    ("elements", "candidates"),
    [
        (np.array([NAN, -0.0, INF]), np.array([NAN, 0.0, INF] * 9)),
        (np.array([2**53 + 1, 2**62 + 1]), np.array([2**53, 2**62], "uint64")),
        (np.array([2**60 + 1], "uint64"), [2**60]),
        (np.array([0, 44, 255], "uint8"), range(50)),
        (np.array([0, 44, 255], "uint8"), []),
    ],
)
def test_isin_of_mixed_dtypes(elements, candidates):
    assert_same_as_numpy("xp.isin(a, b), xp.isin(a, b, invert=True)", a=elements, b=candidates)


def test_quantile_ranks_are_not_computed_in_float16():
    code = "[xp.quantile(x, 0.37, method=method) for method in ('linear', 'lower', 'nearest')]"
    assert_same_as_numpy(code, rtol=2e-3, x=make_random(70_001, "float16"))


def test_a_negative_integer_exponent_in_an_array_is_refused():
    assert_same_as_numpy("x**x", x=np.array([2, -1]))


@pytest.mark.parametrize(
    "code",
    [
        "np.ravel(x.T, 'K'), np.ravel(x.T, order='F'), np.reshape(x, (4, 3), order='F')",
        "np.take(x, [1, 11]), np.take(x, [-1, 13], mode='wrap'), np.take(x, i > 0), np.take_along_axis(x, i, None)",
        "np.diff(x, 2), np.diff(x, 1, 0), np.diff(i, prepend=0.5), np.diff(i, 0, prepend=1), np.round(i * 15, -1)",
        "np.clip(i, 0.5, 1.5), np.clip(i, 2, 1), np.clip(u, -5, 300), np.clip(x, None, None)",
        "np.linalg.svd(x, compute_uv=False), np.linalg.matrix_rank(x, 1.0), np.linalg.pinv(x, 0.5)",
        "np.mean(i, dtype=int), np.sum(x, dtype=int), np.prod(u, dtype='uint8'), np.std(i, dtype='float32')",
        "np.full_like(i, 2.7), np.full_like(x, i), np.dot(x, 2), np.dot(u, 2), np.dot(i, x.T)",
        "np.linspace(i[0], i[2], 3), np.linspace(i[0], i[2], 4, dtype=int), np.unravel_index(i, (2, 2), 'F')",
        "np.append(u, 300), np.stack([u[0], 300]), np.where(u > 5, u, 0.5), np.add(u, 1e5, dtype='float32')",
        "np.add(xp.asarray([1], 'float16'), 1e5, dtype='float32'), np.sum(x[0, 0], axis=0), np.unique(x, axis=0)",
    ],
)
def test_a_numpy_function_keeps_its_meaning(code):
    arrays = {
        "x": make_random((3, 4), "float64"),
        "i": np.array([0, 1, 3, 1]),
        "u": np.array([3, 200], "uint8"),
    }
    assert_same_as_numpy(code, atol=1e-12, **arrays)
