import numpy as np
import pytest
from numpy_cases import check_case, parametrize_cases
from support import INF, NAN, assert_array_equal, assert_same_as_numpy, make_random, to_device

import arrayapi_cl as xp
from arrayapi_cl._api.distributions import METHODS


@parametrize_cases("""
    xp.histogram(m), xp.histogram(i, 3), xp.histogram(v, 4, (-0.5, 0.5), True), xp.histogram(empty, 2)
    xp.histogram(v, 3, weights=i), xp.histogram(v, 3, weights=z), xp.histogram(i * 0, 2), xp.histogram(single, 3)
    xp.histogram(nonfinite, [0, 3, 3, 5]), xp.histogram(nonfinite, 2, (0, 4)), xp.histogram(v, [-inf, 0, inf])
    [xp.histogram_bin_edges(t**2, name) for name in ("auto", "fd", "doane", "scott", "rice", "sturges", "sqrt")]
    xp.histogram(v, "stone"), xp.histogram(i, "auto", (0, 2)), xp.histogram(empty, "auto")
    xp.histogram(missing)
    xp.histogram(v, 0)
    xp.histogram(v, 2.5)
    xp.histogram(v, [1, 0])
    xp.histogram(v, 2, (1, 0))
    xp.histogram(v, 9, (1, 1 + 1e-15))
    xp.histogram(v, weights=m)
    xp.histogram2d(v, i, (2, 3)), xp.histogram2d(v, i, [0, 1, 3], weights=v), xp.histogram2d(v, v, 2, [(0, 1), None])
    xp.histogramdd(t.reshape(8, 3), (2, [0, 5, 30], 3), density=True), xp.histogramdd([v, v], 2), xp.histogramdd(v)
    xp.histogramdd(m, (2, 2))
    xp.digitize(i, [0, 2, 2.5]), xp.digitize(i, [0, 2], True), xp.digitize(i, [2, 1, 0]), xp.digitize(i, [2, 0], True)
    xp.digitize(missing, [0, 2]), xp.digitize(v, [])
    xp.digitize(v, [0, 2, 1])
    xp.average(m), xp.average(m, 1, v[:4]), xp.average(i, weights=i, returned=True), xp.average(m, 0, returned=True)
    xp.average(t, (2, 1), m.T, keepdims=True)
    xp.average(m, weights=v)
    xp.average(v, weights=v * 0)
    xp.ptp(m), xp.ptp(m, 0, keepdims=True), xp.minmax(m, 1), xp.minmax(v, initial=(0, 0.5), where=v > 0)
    xp.cov(m), xp.cov(m, rowvar=False, bias=True), xp.cov(v, i), xp.cov(v), xp.cov(z, v, ddof=2), xp.cov(m[:0])
    xp.cov(v, -v, fweights=i), xp.cov(v, i, fweights=i, aweights=v * v), xp.cov(v[:1])
    xp.cov(v, aweights=v)
    xp.cov(t)
    xp.corrcoef(m), xp.corrcoef(v, z), xp.corrcoef(v)
    xp.nanargmax(missing, 0), xp.nanargmin(missing), xp.nanargmin(i, keepdims=True)
    xp.nanargmax(missing, 1)
    xp.nancumsum(missing), xp.nancumprod(missing, 0)
    xp.nan_to_num(nonfinite), xp.nan_to_num(nonfinite, nan=v[:4], posinf=9, neginf=-9), xp.nan_to_num(i)
    xp.nan_to_num(nonfinite, copy=False); nonfinite, xp.nan_to_num(z * nan), xp.asarray_chkfinite(v)
    xp.asarray_chkfinite(missing)
    xp.bincount(i), xp.bincount(i, v, 6)
    xp.bincount(-i)
""")
def test_statistics_match_numpy(code):
    check_case(code)


@pytest.mark.parametrize("dtype", ["float64", "float32", "float16"])
def test_histogram_agrees_at_bin_edges(dtype):
    for count, bounds in [(10, (0.1, 0.7)), (49, (-3, 4)), (300, (1.0, 2.0))]:
        edges = np.histogram_bin_edges(np.zeros(1, dtype), count, bounds)
        x = np.concatenate([edges, np.nextafter(edges, INF), np.nextafter(edges, -INF)])
        check_case(
            "xp.histogram(x, n, bounds), xp.histogram(x, n)", x=x, n=count, bounds=bounds, rtol=0, atol=0
        )


@pytest.mark.usefixtures("backend")
def test_large_histogram_with_a_range_downloads_nothing():
    a = make_random(100_003, "float64")
    x = to_device(a)
    with xp.forbid_downloads():
        counts, _ = xp.histogram(x, 1000, (-2, 2))
        quartiles = xp.percentile(x, [25, 75], method="lower")
    assert_array_equal(counts, np.histogram(a, 1000, (-2, 2))[0])
    assert_array_equal(quartiles, np.percentile(a, [25, 75], method="lower"))


@pytest.mark.parametrize("method", METHODS)
def test_quantile_ranks_match_numpy(method):
    for count in (1, 2, 11, 101):
        x, q = np.arange(count) ** 2, np.arange(101) / 100
        check_case("xp.quantile(x, q, method=method)", x=x, q=q.tolist(), method=method)


@parametrize_cases("""
    xp.quantile(t, m[:2, :2] ** 2 % 1, (0, 2), keepdims=True), xp.quantile(missing, 0.3, 1), xp.percentile(v, [5, 50])
    [xp.quantile(i, v * v % 1, method=name) for name in ("nearest", "closest_observation", "hazen")]
    [xp.quantile(single, q).dtype for q in (0.25, [0.25], np.float32(0.25), 1)], xp.quantile(i, 1), xp.quantile(v, [])
    xp.quantile(xp.arange(11), xp.asarray([0.1, 0.7, 0.9], dtype="float32"), method="lower")
    xp.quantile(xp.arange(70001).astype("float16") / 2, 0.37, method="higher")
    xp.median(m, 0), xp.median(i), xp.median(missing, 1, keepdims=True), xp.median(z), xp.median(empty)
    xp.nanmedian(missing, 1), xp.nanquantile(missing, [0.2, 1], 0), xp.nanpercentile(missing, 30), xp.nanmedian(i)
    xp.quantile(v, [0, 0.4, 1], method="inverted_cdf", weights=i)
    xp.nanpercentile(missing, 50, 1, method="inverted_cdf", weights=t[0])
    xp.median(m, 1, out=v[:3]); v
    xp.quantile(v, nan)
    xp.quantile(v, -0.1)
    xp.percentile(v, 101)
    xp.quantile(z, 0.5)
    xp.quantile(v, 0.5, weights=i)
    xp.quantile(v, 0.5, method="inverted_cdf", weights=-i)
""")
def test_quantiles_match_numpy(code):
    check_case(code)


@pytest.mark.parametrize("mode", ["full", "same", "valid"])
def test_convolution_confines_nonfinite_values(mode):
    for a, b in [
        ([1, NAN], [1, NAN]),
        ([1, 2, 3, 4], [1, INF]),
        ([1, NAN, 3, 4, 5], [1, 2]),
        ([NAN, 1], [1, 2, 3, 4]),
    ]:
        code = "xp.convolve(a, b, mode), xp.correlate(a, b, mode)"
        check_case(code, a=np.array(a, float), b=np.array(b, float), mode=mode)


@parametrize_cases("""
    xp.correlate(z[:4], z, "same"), xp.correlate(z, z[:3]), xp.convolve(i, 2)
    xp.convolve(v, empty)
    xp.gradient(m), xp.gradient(i, 0.5, edge_order=2), xp.gradient(m, 2, [0, 1, 3, 7]), xp.gradient(v[:2])
    xp.gradient(m, [0, 1, 4], axis=0, edge_order=2)
    xp.gradient(v[:1])
    xp.gradient(m, 1, 2, 3)
    xp.gradient(v, [0, 1])
    xp.trapezoid(i), xp.trapezoid(m, v[:3], axis=0), xp.trapezoid(m, m), xp.trapezoid(v, dx=0.5), xp.trapezoid(empty)
    xp.ediff1d(m), xp.ediff1d(i, 9, [7, 8])
    xp.ediff1d(i, 0.5)
    xp.interp(v, [-0.5, 0, 0.5], [1, 3, 2]), xp.interp(nonfinite, [1, 2, 4], z[:3], -1, -2), xp.interp(1, [0], [5])
    xp.interp(t / 4, [0, 1, 2, 3, 4, 5], [1, inf, 2, inf, inf, nan]), xp.interp(t, [9, 2, -1], v[:3], period=6)
    xp.interp(v, [1, 2], [1])
    xp.unwrap(v * 9), xp.unwrap(i * 2, period=4), xp.unwrap(m * 9, 5, 0), xp.unwrap(i, period=3)
    xp.sinc(i / 2), xp.angle(z), xp.angle(v, True), xp.real_if_close(v + 1e-15j), xp.real_if_close(z)
    xp.i0(t * 1.7 - 5), xp.i0(i * 200)
    xp.emath.sqrt(v), xp.emath.sqrt(i), xp.emath.log(v), xp.emath.logn(2, -t), xp.emath.power([-2, 4], -2)
    xp.emath.log2(v), xp.emath.log10(t), xp.emath.arccos(i), xp.emath.arcsin(i / 4), xp.emath.arctanh(i / 4)
""")
def test_numerical_functions_match_numpy(code):
    check_case(code)


@parametrize_cases("""
    xp.polyval([1, 2, 3], m), xp.polyval(v, 2), xp.polyadd(v, [1, 2]), xp.polysub([1], v), xp.polymul([0, 1, 2], v)
    xp.polydiv(v, [2, 1, 1]), xp.polydiv([1, -3, 2], [1, -1]), xp.polydiv([1], [1, 2])
    xp.polyder(v, 2), xp.polyint(v, 2, [1, 2]), xp.polyint(i)
    xp.polyder(v, -1)
    xp.poly(v), xp.poly([1j, -1j]), xp.poly(m[:, :3]), xp.roots([0, 1, -3, 2, 0]), xp.roots(v), xp.roots([5])
    xp.polyfit(v, i, 2), xp.polyfit(v[:4], m.T, 1, w=i[:4] + 1, cov=True)
    xp.polyfit(v, m, 1)
    p = xp.poly1d([0, 1.0, 2]); p(v), (p**2 - 3 * p + 1).c, p.r, p.deriv().c, p.integ().c, p(p).c, p[1], len(p), str(p)
""")
def test_polynomials_match_numpy(code):
    check_case(code, rtol=1e-9, atol=1e-12)


def test_a_device_without_float64_computes_in_float32(use_variant):
    use_variant(fp64=False)
    code = (
        "xp.histogram(single, 3, weights=single), xp.percentile(single, [30]), xp.cov(single), xp.hanning(4)"
    )
    check_case(
        f"{code}, xp.interp(single, [0, 1], [2, 3]), xp.mgrid[0:1:3j]",
        rtol=1e-5,
        atol=1e-6,
        check_dtype=False,
        **dict.fromkeys(("v", "m", "t", "z", "nonfinite", "missing", "empty")),
    )


@pytest.mark.parametrize("coordinates", [[0.0, 2, 4, 6, 8, 10, 12], [0.0, 1, 4, 6, 7, 10, 12]])
def test_gradient_spreads_nan_as_numpy_does(coordinates):
    y = np.array([1, 2, 4, np.nan, 3, 5, 9])
    assert_same_as_numpy("xp.gradient(y, t), xp.gradient(y, t, edge_order=2)", y=y, t=np.array(coordinates))
