import numpy as np
import pytest
from support import (
    FLOATING,
    INF,
    LAYOUTS,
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

PRODUCTS = [
    ((131, 300), (300, 259)),
    ((20, 9001), (9001, 20)),
    ((1001, 19), (19, 3)),
    ((70, 131), (131,)),
    ((131,), (2, 131, 70)),
    ((2000, 3, 3), (2000, 3, 3)),
    ((5, 1, 9, 7), (4, 7, 18)),
    ((3, 0), (0, 4)),
]


def get_epsilon(x):
    return np.finfo(x.dtype).eps


def make_ill_conditioned(rows, columns, dtype):
    u, v = (
        np.linalg.qr(make_random((n, columns), np.result_type(dtype, "float64")))[0] for n in (rows, columns)
    )
    return (u * np.geomspace(1, 100 * np.finfo(dtype).eps, columns) @ v).astype(dtype)


@pytest.mark.parametrize("dtype", ["bool", "int8", "int64", "float32", "complex128"])
def test_products(dtype):
    for left, right in PRODUCTS:
        assert_matches_numpy(
            lambda _, a, b: a @ b, make_random(left, dtype), make_random(right, dtype, 1), ulps=30
        )


@layouts
def test_products_on_any_layout(layout):
    for left, right in PRODUCTS:
        assert_matches_numpy(
            lambda _, a, b: a @ b, make_random(left), make_random(right, seed=1), layout=layout, ulps=30
        )


def test_a_transposed_operand_is_read_in_place():
    x = to_device(make_random((20_000, 20)))
    with xp.profile() as report:
        xp.synchronize(x.T @ x)
    assert report.bytes_allocated < 400_000


def test_other_products():
    a, b = make_random((4, 3, 20), "complex128"), make_random((20, 3, 5), "complex128", 1)
    assert_matches_numpy(lambda m, x, y: m.tensordot(x, y, axes=([1, 2], [1, 0])), a, b, ulps=30)
    assert_matches_numpy(
        lambda m, x: (m.vecdot(x, x[0] + 1, axis=-2), m.linalg.cross(x, x[0] + 1, axis=-2)), a, ulps=30
    )
    assert_matches_numpy(
        lambda m, x: (m.linalg.outer(x[0, 0], x[1, 1]), m.linalg.trace(x, offset=2)), a, ulps=30
    )
    assert_matches_numpy(lambda m, x: tuple(m.linalg.diagonal(x, offset=k) for k in (0, 18, -1, -9)), a)
    assert_matches_numpy(
        lambda m, x: tuple(m.linalg.matrix_power(x[..., :3], n) for n in (0, 1, 5, -2)), a, ulps=1000
    )
    with pytest.raises(ValueError, match=r"\(4, 3, 20\) and \(20, 3, 5\)"):
        to_device(a) @ to_device(b)


def test_norms():
    a = make_random((3, 20, 9), "complex128")
    for order in (0, 1, 2, 3, -1, INF, -INF):
        assert_matches_numpy(
            lambda m, x, order=order: m.linalg.vector_norm(x, axis=(0, 2), ord=order), a, ulps=30
        )
    for order in ("fro", "nuc", 1, -1, 2, -2, INF, -INF):
        assert_matches_numpy(
            lambda m, x, order=order: m.linalg.matrix_norm(x, ord=order, keepdims=True), a, ulps=30
        )


@pytest.mark.parametrize("dtype", FLOATING)
@pytest.mark.parametrize("shape", [(1, 1), (20, 20), (300, 5, 5), (2, 19, 33, 33), (90, 90)])
def test_solvers_leave_small_residuals(shape, dtype):
    a, n = make_random(shape, dtype), shape[-1]
    a[..., 0, 0] *= n == 1  # needs pivoting
    x = LAYOUTS["transposed"](a)
    for b in (make_random(n, dtype, 1), make_random((n, 101), dtype, 1)):
        solution = np.asarray(xp.linalg.solve(x, to_device(b))).reshape(*shape[:-1], -1)
        assert (
            np.abs(a @ solution - b.reshape(n, -1)).max() < 20 * n * get_epsilon(a) * np.abs(solution).max()
        )
    inverse = np.asarray(xp.linalg.inv(x))
    assert np.abs(a @ inverse - np.eye(n)).max() < 20 * n * get_epsilon(a) * np.abs(inverse).max()
    assert_matches_numpy(lambda m, x: (m.linalg.det(x / n**0.5), *m.linalg.slogdet(x)), a, ulps=10_000)
    definite = a @ a.conj().mT + np.eye(n, dtype=dtype)
    assert_matches_numpy(
        lambda m, x: (m.linalg.cholesky(m.tril(x)), m.linalg.cholesky(m.triu(x), upper=True)),
        definite,
        ulps=300,
    )
    assert_array_equal(x, a)


@pytest.mark.parametrize("dtype", FLOATING)
@pytest.mark.parametrize("shape", [(7, 7), (200, 1), (5003, 30), (1500, 70)])
def test_qr_and_svd_of_ill_conditioned_matrices(shape, dtype):
    a = make_ill_conditioned(*shape, dtype)
    identity, tolerance = np.eye(shape[1]), 100 * get_epsilon(a)
    q, r = map(np.asarray, xp.linalg.qr(to_device(a)))
    u, s, vh = map(np.asarray, xp.linalg.svd(to_device(a), full_matrices=False))
    for factor in (q, u):
        assert_allclose(factor.conj().T @ factor, identity, 0, tolerance)
    assert_array_equal(r, np.triu(r))
    assert_allclose(q @ r, a, 0, tolerance)
    assert_allclose(u * s @ vh, a, 0, tolerance)
    assert_allclose(xp.linalg.svdvals(to_device(a).T), np.linalg.svdvals(a), 0, tolerance / 5)


@pytest.mark.parametrize("scale", [0, 1e-30, 1e30])
def test_qr_of_rank_deficient_and_badly_scaled_stacks(scale):
    a = make_random((3, 1100, 6)) * np.float32(scale)
    a[..., 2], a[..., 4] = 0, a[..., 0]
    q, r = map(np.asarray, xp.linalg.qr(LAYOUTS["transposed"](a)))
    assert_allclose(q.mT @ q, np.broadcast_to(np.eye(6), (3, 6, 6)), 0, 1e-5)
    assert_allclose(q @ r, a, 0, 1e-4 * scale)


def test_tall_problems_send_only_a_small_matrix_to_the_host():
    a, b = make_random((5000, 12), "float64"), make_random((5000, 2), "float64", 1)
    x, y = to_device(a), to_device(b)
    with xp.profile() as report:
        results = xp.linalg.pinv(x), xp.linalg.matrix_rank(x), *xp.linalg.lstsq(x, y)
    assert report.bytes_downloaded + report.bytes_uploaded < a.nbytes / 20
    for actual, expected in zip(results, (np.linalg.pinv(a), 12, *np.linalg.lstsq(a, b)), strict=True):
        assert_allclose(actual, expected, 1e-9, 1e-14)


def test_eigenvalues():
    a = make_random((2, 9, 9), "float64")
    values, vectors = map(np.asarray, xp.linalg.eig(to_device(a)))
    assert_allclose(a @ vectors, vectors * values[:, None], 0, 1e-12)
    assert xp.linalg.eigvals(xp.eye(3)).dtype == xp.complex128
    assert_matches_numpy(lambda m, x: (*m.linalg.eigh(x + x.mT), m.linalg.eigvalsh(x + x.mT)), a, ulps=100)


@pytest.mark.parametrize("bad", [NAN, INF])
@pytest.mark.parametrize("size", [(5, 5), (400, 5)])
def test_non_finite_input_is_refused_or_propagates(bad, size):
    a = make_random(size)
    a[3, 2] = bad
    with pytest.raises(np.linalg.LinAlgError, match="finite"):
        xp.linalg.svd(to_device(a), full_matrices=False)
    assert not xp.all(xp.isfinite(xp.linalg.qr(to_device(a)).R))


@pytest.mark.parametrize(("size", "dtype"), [(2, "complex128"), (3, "float64"), (4, "float64")])
def test_long_stacks_of_tiny_matrices(size, dtype):
    a = make_random((9001, size, size), dtype)
    definite = a @ a.conj().mT + np.eye(size)
    assert_allclose(xp.linalg.det(to_device(a)), np.linalg.det(a), 1e-9, 1e-12)
    assert_allclose(xp.linalg.inv(to_device(definite)), np.linalg.inv(definite), 1e-9, 1e-12)
    assert_allclose(xp.linalg.cholesky(to_device(definite)), np.linalg.cholesky(definite), 1e-9, 1e-12)
