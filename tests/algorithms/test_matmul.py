import numpy as np
import pytest
from support import LAYOUTS, assert_array_equal, to_device

import arrayapi_cl as xp

pytestmark = pytest.mark.usefixtures("backend")


def make_integers(shape, dtype, seed=0):
    """Small integers, so that products are exact in any order of summation."""
    real, imaginary = np.random.default_rng(seed).integers(-3, 4, (2, *shape))
    return (real + 1j * imaginary if np.dtype(dtype).kind == "c" else real).astype(dtype)


@pytest.mark.parametrize(
    ("m", "k", "n"),
    [(127, 15, 129), (128, 16, 128), (129, 17, 127), (16, 16, 16), (17, 16, 16), (3, 70_001, 2)],
)
def test_extents_at_tile_and_chunk_boundaries(m, k, n):
    a, b = make_integers((m, k), "float32"), make_integers((k, n), "float32", 1)
    for layout in LAYOUTS.values():
        assert_array_equal(layout(a) @ layout(b), a @ b, zero_sign=False)


@pytest.mark.parametrize(("m", "k", "n"), [(4, 4, 4), (2, 8, 3), (15, 9, 17), (16, 9, 16)])
def test_stacks_of_small_matrices(m, k, n):
    a, b = make_integers((1031, m, k), "float32"), make_integers((1031, k, n), "float32", 1)
    assert_array_equal(to_device(a) @ to_device(b), a @ b, zero_sign=False)
    assert_array_equal(to_device(a[0]) @ to_device(b.mT.copy()).mT, a[0] @ b, zero_sign=False)


@pytest.mark.parametrize(("shape", "dtype"), [((2, 2100, 257), "float32"), ((256, 300), "complex64")])
def test_a_product_with_its_own_transpose(shape, dtype):
    a = make_integers(shape, dtype)
    x = to_device(a)
    assert_array_equal(x.mT @ x, a.mT @ a, zero_sign=False)
    assert_array_equal(
        x[..., :-1, 1:].mT @ x[..., 1:, 1:], a[..., :-1, 1:].mT @ a[..., 1:, 1:], zero_sign=False
    )


def test_a_non_finite_element_affects_only_its_row():
    a, b = make_integers((130, 19), "float32"), np.ones((19, 130), "float32")
    a[5, 18], a[129, 0] = np.inf, np.nan
    assert_array_equal(to_device(a) @ to_device(b), a.sum(axis=1, keepdims=True) * b[0], zero_sign=False)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float64"])
def test_dtypes_that_may_use_matrix_units(dtype):
    dtype, size = np.dtype(getattr(xp, dtype)), 801 if xp.default_device().is_gpu else 130
    a, b = make_integers((size, 97), "float64"), make_integers((97, size), "float64", 1)
    x, y = to_device(a.astype(dtype)), to_device(b.astype(dtype))
    for length in (97, 96):
        product = x[:, :length] @ y[:length]
        assert product.dtype == dtype
        expected = (a[:, :length] @ b[:length]).astype(dtype).astype("float64")
        np.testing.assert_array_equal(np.asarray(product).astype("float64"), expected)


@pytest.mark.parametrize("orders", ["CC", "CF", "FC", "FF"])
def test_several_panels_slices_and_strips(orders):
    a, b = make_integers((403, 531), "float64"), make_integers((531, 301), "float64", 1)
    assert_array_equal(
        xp.asarray(a, order=orders[0]) @ xp.asarray(b, order=orders[1]), a @ b, zero_sign=False
    )


def test_stacked_vectors_times_one_matrix():
    vectors, matrix = make_integers((3, 40, 50), "float32"), make_integers((50, 60), "float32", 1)
    assert_array_equal(xp.vecmat(vectors, matrix), np.vecmat(vectors, matrix), zero_sign=False)
    assert_array_equal(
        xp.matvec(matrix.T[None], vectors), np.matvec(matrix.T[None], vectors), zero_sign=False
    )


@pytest.mark.parametrize("vector_bytes", [16, 32])
def test_register_tiles_of_narrower_processors(monkeypatch, vector_bytes):
    monkeypatch.setattr(xp.default_device(), "vector_bytes", vector_bytes)
    for dtype in ("float32", "float64"):
        a, b = make_integers((70, 300), dtype), make_integers((90, 300), dtype, 1)
        assert_array_equal(to_device(a).T.copy().T @ to_device(b).T, a @ b.T, zero_sign=False)


@pytest.mark.parametrize(
    ("left", "right"),
    [((3, 50, 1), (3, 1, 9)), ((2000, 3, 5), (2000, 5, 2)), ((4, 30, 9), (9, 40)), ((2, 9000), (9000, 3))],
)
def test_complex_products(left, right):
    a, b = make_integers(left, "complex64"), make_integers(right, "complex64", 1)
    for layout in LAYOUTS.values():
        assert_array_equal(layout(a) @ layout(b), a @ b, zero_sign=False)


def test_a_matrix_times_a_strided_vector():
    a = make_integers((300, 300), "float32")
    x = to_device(a)
    assert_array_equal(
        xp.stack([x @ x[:, 1], x[:, 1] @ x]), np.stack([a @ a[:, 1], a[:, 1] @ a]), zero_sign=False
    )


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("shape", [(515, 517), (64, 9001), (17_003, 67)])
def test_a_large_matrix_times_a_vector(shape, dtype):
    host = make_integers((shape[0], shape[1] + 2), dtype)
    host[:, 0] = host[:, -1] = np.nan  # outside the view
    a, x = host[::-1, 1:-1], xp.asarray(host)[::-1, 1:-1]
    assert_array_equal(x @ x[3, ::-1], a @ a[3, ::-1], zero_sign=False)
    assert_array_equal(x[:, 5] @ x, a[:, 5] @ a, zero_sign=False)
    assert_array_equal(x.T @ x[:, :1], a.T @ a[:, :1], zero_sign=False)
    assert_array_equal(x[:1] @ x.T, a[:1] @ a.T, zero_sign=False)


@pytest.mark.parametrize("dtype", ["float32", "complex64"])
def test_a_few_rows_times_a_large_matrix(dtype):
    a, b = make_integers((2, 5, 520), dtype), make_integers((2, 520, 530), dtype, 1)
    for layout in LAYOUTS.values():
        assert_array_equal(layout(a) @ layout(b), a @ b, zero_sign=False)
    for x, y in ((a, b), (a[0], b[0])):
        product = xp.asarray(x) @ xp.asarray(y.mT.copy()).mT
        assert_array_equal(product, x @ y, zero_sign=False)
        assert product.flags.c_contiguous
