"""Ways in which other libraries have gone wrong. Each case names the report that prompted it."""

import math

import numpy as np
import pytest
from support import INF, assert_allclose, assert_array_equal, make_arange, make_random, to_device, to_numpy

import arrayapi_cl as xp

pytestmark = pytest.mark.usefixtures("backend")


def test_matmul_odd_sizes():
    """Double GEMM is wrong for some dimensions on some devices while single precision is right.
    https://github.com/CNugteren/CLBlast/issues/51"""
    for dt in ("float32", "float64", "int32"):
        for m, k, n in ((1, 1, 1), (2, 7, 3), (15, 17, 33), (65, 1, 63), (1, 515, 1), (129, 64, 31)):
            a, b = (make_arange(m, k) % 7).astype(dt), (make_arange(n, k) % 5).astype(dt)
            assert_array_equal(to_device(a) @ to_device(b).mT, a @ b.T)


def test_tensordot_small_ints():
    """An outer tensordot is wrong for small arrays of narrow integers.
    https://github.com/IntelPython/dpctl/issues/1570"""
    for dt in ("int8", "uint8", "int16"):
        assert_array_equal(
            xp.tensordot(to_device(3, dt), to_device([2, 0, 0, 5, 0], dt), axes=0),
            np.array([6, 0, 0, 15, 0], dt),
        )


def test_linalg_failure_raises():
    """inv of a singular matrix silently returns infinities.
    https://github.com/cupy/cupy/issues/8833"""
    bad = to_device([[[2, 0], [0, 2]], [[4, 2], [2, 1]]], "float32")
    with pytest.raises(np.linalg.LinAlgError):
        to_numpy(xp.linalg.inv(bad))
    with pytest.raises(np.linalg.LinAlgError):
        to_numpy(xp.linalg.cholesky(-bad))


def test_det_singular():
    """det and slogdet mishandle singular input.
    https://github.com/cupy/cupy/pull/2660"""
    x = to_device([[[0, 3], [0, 1]], [[0, 1], [1, 0]]], "float32")
    with np.errstate(all="ignore"):
        assert_array_equal(xp.linalg.det(x), [0, -1], zero_sign=False)
        r = xp.linalg.slogdet(x)
    assert_array_equal(r.sign, [0, -1], zero_sign=False)
    assert_array_equal(r.logabsdet, [-INF, 0], zero_sign=False)


def test_linalg_empty():
    """cholesky and matrix_power fail on a 0 x 0 matrix.
    https://github.com/cupy/cupy/issues/6160"""
    for shape in ((0, 0), (0, 3, 3), (2, 0, 0)):
        x = xp.empty(shape, dtype=xp.float32)
        for r in (xp.linalg.cholesky(x), xp.linalg.inv(x), xp.linalg.matrix_power(x, -2)):
            assert_array_equal(r, np.empty(shape, "float32"))
        assert_array_equal(xp.linalg.det(x), np.ones(shape[:-2], "float32"))


def test_irfft_keeps_input():
    """A multi-dimensional inverse real FFT overwrites its input.
    https://github.com/jax-ml/jax/issues/9946"""
    a = make_random((6, 10))
    spectrum = np.fft.rfftn(a).astype("complex64")
    x = to_device(spectrum)
    for _ in range(2):
        assert_allclose(xp.fft.irfftn(x, s=(6, 10), axes=(0, 1)), a, 0, 1e-5)
    assert_array_equal(x, spectrum)


def test_fft_awkward_lengths():
    """The inverse real FFT is wrong at one isolated length while its neighbours pass.
    https://github.com/vincefn/pyvkfft/issues/32"""
    for n in (2, 3, 17, 210, 1009, 13090, 65537):
        a = make_random((2, n))
        expected = np.fft.rfft(a.astype("float64"))
        assert_allclose(xp.fft.rfft(to_device(a)), expected, 0, 2e-5 * math.sqrt(n))
        assert_allclose(xp.fft.irfft(to_device(expected, "complex64"), n=n), a, 0, 5e-5)
