"""NumPy's names, signatures and cutoffs in `linalg` and `fft`."""

import inspect

import numpy as np
import pytest
from support import INF, NAN, assert_allclose, assert_matches_numpy, make_random, to_device

import arrayapi_cl as xp


@pytest.mark.parametrize("module", ["linalg", "fft"])
def test_every_numpy_function_exists_with_its_parameter_names(module):
    for name in set(getattr(np, module).__all__) - {"LinAlgError"}:
        expected, actual = (inspect.signature(getattr(getattr(m, module), name)).parameters for m in (np, xp))
        for index, parameter in enumerate(expected.values()):
            if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
                assert list(actual.values())[index].name == parameter.name
            elif parameter.kind is parameter.KEYWORD_ONLY:
                assert parameter.name in actual


@pytest.mark.parametrize("fp64", [True, False])
@pytest.mark.parametrize("row_count", [50, 200_000])
def test_lstsq_fits_a_line_in_float32(row_count, fp64, use_variant):
    """https://github.com/jax-ml/jax/issues/16715"""
    use_variant(fp64=fp64)
    t = np.linspace(0, 100, row_count)
    a, b = to_device(np.stack([t, np.ones(row_count)], axis=1), "float32"), to_device(2 * t + 30, "float32")
    solution, _, rank, values = xp.linalg.lstsq(a, b)
    assert int(rank) == 2 and solution.dtype == values.dtype == "float32"
    assert_allclose(solution, [2, 30], 1e-4)
    assert_allclose(xp.linalg.pinv(a, 1e-15) @ b, [2, 30], 1e-3)
    duplicated = xp.linalg.lstsq(a[:, [0, 0, 1]], b)
    assert int(duplicated.rank) == 2
    assert_allclose(duplicated.solution, [1, 1, 30], 1e-3)


def test_explicit_cutoffs_below_float32_resolution():
    a = np.repeat(make_random((300, 2)), 2, axis=1)
    assert_matches_numpy(lambda m, x: (m.linalg.pinv(x, 1e-12), m.linalg.matrix_rank(x, 1e-9)), a, ulps=8)


@pytest.mark.parametrize("order", [0, 1, 2, 3, 0.5, -1, INF, -INF, "inf"])
def test_vector_norm_of_empty_and_non_finite_input(order):
    """https://github.com/IntelPython/dpnp/issues/2319"""
    for x in (np.zeros(0), np.zeros((3, 0)), np.array([[0, 2, -3], [INF, 1, 0], [NAN, 1, 2]])):
        if order == "inf" or (order == -INF and not x.size):
            with pytest.raises(ValueError):
                xp.linalg.vector_norm(to_device(x), axis=-1, ord=order)
        else:
            assert_matches_numpy(lambda m, x: m.linalg.vector_norm(x, axis=-1, ord=order), x, ulps=8)


@pytest.mark.parametrize("order", [None, "fro", "nuc", 1, -1, 2, -2, INF])
def test_norm_and_cond(order):
    a = make_random((3, 2, 3), "float64")
    assert_matches_numpy(lambda m, x: m.linalg.norm(x, order, (2, 0), True), a, ulps=30)
    assert_matches_numpy(
        lambda m, x: m.linalg.cond(x, order), np.stack([a[:, 0], np.zeros((3, 3))]), ulps=300
    )
    if order not in (-1, -2):
        assert_matches_numpy(lambda m, x: m.linalg.norm(x, order), np.zeros((0, 3)))


@pytest.mark.parametrize(
    ("diagonal", "dtype"),
    [
        ([3e-23, 1e18, 7e-23, 1e18], "float32"),
        ([1e30, 1e30, 1e-30, -1e-30], "float32"),
        ([1e30, 1e30, 1e30, 0], "float32"),
        ([1e-30, 1e-30, 1e-30, 1e-30], "float32"),
        ([1e30, 1e30, -1, 1], "float32"),
        ([1e15j, 1e15, 1e15, 1e-15, 1e-15], "complex64"),
        ([1e200, 1e200, 1e-160, 1e-160], "float64"),
        ([1.99] * 150 + [0.51] * 151, "float32"),
    ],
)
def test_det_with_partial_products_out_of_range(diagonal, dtype):
    a = np.diag(diagonal).astype(dtype)
    with np.errstate(all="ignore"):
        assert_allclose(xp.linalg.det(to_device(a)), np.linalg.det(a), 1e-4)


def test_numpy_keywords():
    def compute(m, x):
        tensor = m.reshape(x, (2, 3, 6))
        return (
            m.linalg.norm(tensor),
            m.linalg.norm(x, 1, 0),
            m.linalg.svd(x, compute_uv=False),
            m.linalg.svd(x, True, False, True),
            *m.linalg.svd(x, hermitian=True),
            m.abs(m.linalg.qr(x, "r")),
            *m.linalg.qr(x, "raw"),
            m.linalg.eigvalsh(x, "U"),
            m.linalg.eigh(a=x, UPLO="U").eigenvalues,
            m.linalg.pinv(x, 0.5, True),
            m.linalg.matrix_rank(x, 1.0),
            m.linalg.tensorinv(tensor),
            m.linalg.tensorsolve(m.moveaxis(tensor, 2, 0), x[:2, :3], axes=(0,)),
            m.linalg.multi_dot([x[0], x, x[:, :2], x[:2], x[1]]),
            m.linalg.multi_dot([x, x[:, :2], x[:2]], out=m.zeros((6, 6))),
        )

    assert_matches_numpy(compute, make_random((6, 6), "float64"), ulps=1000)


def test_fft_positional_arguments_and_out():
    def compute(m, x):
        out = m.zeros((2, 6, 5), dtype="complex128")
        assert m.fft.rfft2(x, out=out) is out
        return (
            out,
            m.fft.fft(x, 3, 0, "ortho"),
            m.fft.fft2(x, (4, 4)),
            m.fft.ifft2(a=x, axes=(0, 1)),
            m.fft.irfft2(out),
            m.fft.fftshift(x, 1),
            m.fft.fftfreq(5, 0.1),
        )

    assert_matches_numpy(compute, make_random((2, 6, 8), "float64"), ulps=16)
