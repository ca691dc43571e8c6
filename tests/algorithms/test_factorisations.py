"""Blocked LU, Cholesky and QR at the boundaries of their blocks and trees, mostly on the GPU backend."""

import numpy as np
import pytest
from support import assert_allclose, assert_array_equal, make_random, to_device

import arrayapi_cl as xp


@pytest.fixture(autouse=True)
def _use_gpu_backend(use_variant):
    use_variant(backend="gpu", shares_host_memory=False)


def assert_small_residual(a, solution, b):
    solution = np.asarray(solution)
    bound = 10 * a.shape[-1] * np.finfo(a.dtype).eps * np.abs(a).max() * np.abs(solution).max()
    assert np.abs(a @ solution - b).max() < bound


@pytest.mark.parametrize(
    ("shape", "dtype"),
    [((63, 63), "float32"), ((3, 64, 64), "float32"), ((2, 65, 65), "float32"), ((256, 256), "float32"),
     ((257, 257), "float32"), ((2, 70, 70), "complex128")],
)  # fmt: skip
def test_solutions_and_determinants(shape, dtype):
    a, b = make_random(shape, dtype), make_random((shape[-1], 17), dtype, 1)
    x, y = to_device(a), to_device(b)
    with xp.forbid_downloads(above=8):
        solution, (sign, logarithm) = xp.linalg.solve(x, y), xp.linalg.slogdet(x)
    assert_small_residual(a, solution, b)
    expected = np.linalg.slogdet(a.astype("complex128"))
    assert_allclose(sign, expected.sign, 1e-4)
    assert_allclose(logarithm, expected.logabsdet, 1e-4)
    assert_array_equal(x, a)


def test_pivots_are_found_in_any_row():
    permutation = np.eye(330, dtype="float32")[np.random.default_rng(0).permutation(330)]
    assert_array_equal(xp.linalg.inv(to_device(permutation)), permutation.T, zero_sign=False)
    assert xp.linalg.det(to_device(permutation)) == np.linalg.det(permutation)


def test_an_ill_conditioned_panel_leaves_a_small_residual():
    a = make_random((200, 200))
    a[:, 1:40] = a[:, :1] + 1e-4 * a[:, 1:40]
    b = a @ make_random((200, 2), seed=1)
    assert_small_residual(a, xp.linalg.solve(to_device(a), to_device(b)), b)


@pytest.mark.parametrize("index", [np.s_[:, 3], np.s_[:, 149], np.s_[70], np.s_[:]])
def test_singular_matrices(index):
    a = make_random((150, 150))
    a[index] = 0
    assert xp.linalg.det(to_device(a)) == 0
    with pytest.raises(np.linalg.LinAlgError, match="Singular"):
        xp.linalg.inv(to_device(a))


@pytest.mark.parametrize(
    ("backend_name", "size", "dtype"),
    [("gpu", 64, "float32"), ("gpu", 65, "float32"), ("gpu", 600, "float32"), ("gpu", 70, "complex128"),
     ("cpu", 512, "float32"), ("cpu", 577, "complex128")],
)  # fmt: skip
def test_cholesky(use_variant, backend_name, size, dtype):
    use_variant(backend=backend_name, shares_host_memory=False)
    root = make_random((2, size, size), dtype)
    a = root @ root.conj().mT + size * np.eye(size, dtype=dtype)
    x = to_device(np.where(np.tri(size), a, np.nan))
    with xp.forbid_downloads(above=8):
        lower = xp.linalg.cholesky(x)
    assert_allclose(lower, np.linalg.cholesky(a), 0, size * np.finfo(dtype).eps)
    x[1, -2, -2] = 0
    with pytest.raises(np.linalg.LinAlgError, match="positive definite"):
        xp.linalg.cholesky(x)


@pytest.mark.parametrize(
    ("shape", "mode", "dtype"),
    [((2, 3, 9), "reduced", "float32"), ((256, 16), "reduced", "float32"), ((2, 257, 16), "reduced", "float32"),
     ((4097, 16), "reduced", "float32"), ((290, 65), "reduced", "float32"), ((40, 90), "reduced", "float32"),
     ((2, 33, 9), "complete", "float32"), ((2, 290, 33), "reduced", "complex128")],
)  # fmt: skip
def test_qr(shape, mode, dtype):
    a = make_random(shape, dtype)
    x, expected = to_device(a), np.linalg.qr(a, mode)
    with xp.forbid_downloads(above=0):
        q, r = xp.linalg.qr(x, mode)
    q, r, tolerance = np.asarray(q), np.asarray(r), 200 * np.finfo(dtype).eps
    assert (q.shape, r.shape) == (expected.Q.shape, expected.R.shape)
    assert_allclose(q @ r, a, 0, tolerance)
    assert np.abs(q.conj().mT @ q - np.eye(q.shape[-1])).max() < tolerance
    # Only a tree of several blocks may negate rows of LAPACK's factor.
    is_tree = shape[-2] > 256 and shape[-1] == 16
    assert_allclose(
        abs(r) if is_tree else r, abs(expected.R) if is_tree else expected.R, tolerance, tolerance
    )


def test_a_tall_matrix_of_many_columns_is_reduced_on_the_device():
    a = make_random((290, 65))
    x = to_device(a)
    with xp.forbid_downloads(above=65 * 65 * a.itemsize):
        u, s, vh = xp.linalg.svd(x, full_matrices=False)
    assert_allclose(u * s @ vh, a, 0, 1e-4)
