import numpy as np
import pytest
from support import assert_allclose, assert_matches_numpy, layouts, make_random, to_device

import arrayapi_cl as xp

pytestmark = pytest.mark.usefixtures("backend")


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize(
    "n", [1, 2, 3, 8, 30, 37, 49, 121, 29 * 31, 1009, 2048, 4099, 2 * 4099, 3**9, 101_250, 2**17]
)
def test_lengths(n, dtype):
    lines = 19 if n < 3000 else 2
    real, mixed = make_random((lines, n), dtype), make_random((lines, n), np.result_type(dtype, "complex64"))
    assert_matches_numpy(lambda m, x: (m.fft.fft(x), m.fft.ifft(x), m.fft.irfft(x, n=n)), mixed, ulps=8)
    assert_matches_numpy(lambda m, x: m.fft.rfft(x), real, ulps=8)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("n", [4 * 1009, 61 * 375, 67 * 71, 2 * 37 * 41 * 43, 37 * 41 * 43 * 47])
def test_long_lengths_with_large_prime_factors(n, dtype):
    shape = (2, n) if n < 10**5 else (n,)
    real, mixed = make_random(shape, dtype), make_random(shape, np.result_type(dtype, "complex64"))
    assert_matches_numpy(lambda m, x: (m.fft.ifft(x), m.fft.fft(x.T, axis=0)), mixed, ulps=16)
    assert_matches_numpy(lambda m, x: (m.fft.rfft(x), m.fft.rfft(x.T, axis=0)), real, ulps=16)


@layouts
@pytest.mark.parametrize("norm", ["backward", "ortho", "forward"])
def test_axes_sizes_and_norms(norm, layout):
    real, mixed = make_random((6, 35, 20)), make_random((6, 35, 20), "complex64")
    for options in ({}, {"s": (9, 12), "axes": (2, 0)}):
        for name, a in [("fftn", mixed), ("ifftn", mixed), ("rfftn", real), ("irfftn", mixed)]:
            assert_matches_numpy(
                lambda m, x, f=name, k=options: getattr(m.fft, f)(x, norm=norm, **k), a, layout=layout, ulps=8
            )
    assert_matches_numpy(lambda m, x: m.fft.hfft(x, n=41, axis=1, norm=norm), mixed, layout=layout, ulps=8)
    assert_matches_numpy(lambda m, x: m.fft.ihfft(x, axis=0, norm=norm), real, layout=layout, ulps=8)


def test_helpers():
    for n in (1, 6, 7):
        assert_matches_numpy(lambda m, n=n: (m.fft.fftfreq(n, d=0.3), m.fft.rfftfreq(n)), ulps=1)
    assert_matches_numpy(lambda m, x: (m.fft.fftshift(x), m.fft.ifftshift(x, axes=1)), make_random((4, 7)))


def test_empty_batches_and_bad_arguments():
    assert xp.fft.rfft(xp.ones((0, 8))).shape == (0, 5)
    with pytest.raises(ValueError, match="at least 1 point"):
        xp.fft.fft(xp.ones(0))
    with pytest.raises(ValueError, match="norm"):
        xp.fft.hfft(xp.ones(4), norm="unit")
    with pytest.raises(TypeError, match="real"):
        xp.fft.rfft(to_device([1j, 2]))


@pytest.mark.parametrize("vector_bytes", [16, 64])
@pytest.mark.parametrize("n", [1, 16, 99, 385, 1024, 1125])
def test_batches_that_fill_the_lanes(monkeypatch, n, vector_bytes):
    monkeypatch.setattr(xp.default_device(), "vector_bytes", vector_bytes)
    real, complex_ = make_random((37, n)), make_random((37, n + 1), "complex64")
    for name, host in (
        ("rfft", real),
        ("irfft", complex_),
        ("fft", complex_[:, 1:]),
        ("ifft", complex_[:, 1:]),
    ):
        expected = getattr(np.fft, name)(host)
        assert_allclose(getattr(xp.fft, name)(to_device(host)), expected, 0, 2e-6 * abs(expected).max())
