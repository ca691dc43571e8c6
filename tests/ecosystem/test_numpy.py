"""NumPy's functions, called on our arrays."""

from collections import deque, namedtuple

import numpy as np
import pytest
from support import (
    INF,
    assert_array_equal,
    assert_same_as_numpy,
    get_output,
    make_arange,
    make_random,
    to_device,
)

import arrayapi_cl as xp

VARIABLES = {
    "x": make_random((3, 4), "float64"),
    "f": np.array([0.1, 0.2, INF], "float32"),
    "i": np.array([0, 1, 3, 1]),
    "u": np.array([3, 200], "uint8"),
}
Pair = namedtuple("Pair", ["first", "second"])


class ListSubclass(list):
    pass


@pytest.mark.parametrize(
    "code",
    [
        "np.float64(2) * x + np.ones(4) * x, np.arctan2(np.absolute(x), 2), np.cbrt(x), np.divmod(i, 2)",
        "np.add.reduce(x), np.maximum.accumulate(x, 1), np.multiply.outer(i, u), np.add.reduceat(i, [0, 2])",
        "np.sum(x, 1, None, None, True), np.std(x, axis=0, ddof=1), np.max(x, keepdims=np._NoValue)",
        "np.concatenate([x, x], 1), np.concatenate([u, [300]]), np.hstack([u, 300]), np.pad(x, 1), np.round(x, 1)",
        "np.dot(x, np.transpose(x)), np.linalg.matmul(x.T, x), np.matmul(x, x.T, out=xp.zeros((3, 3)))",
        "np.einsum('ij,j', x, i), np.fft.fft(x, 3, 0), np.lib.stride_tricks.sliding_window_view(i, 2)",
        "np.zeros_like(x, shape=(2, 3)) + np.full_like(x, 2, shape=3) + np.arange(3, like=x)",
        "np.atleast_1d(i, u), np.unique(i, return_counts=True), np.isin(u, 300), np.astype(x, 'f4')",
        "np.multiply(f, 0.1, dtype=np.float64), np.result_type(x, 'U1'), np.ndim(x), np.linspace(x[0], x[1], 3)",
        "first, _ = np.split(x, 3)[:2]; x += 10; first",
        "np.dstack(deque([x, x])), np.dstack(Pair(x, x)), np.dstack(ListSubclass([x, x]))",
        # The standard's functions of these names differ from NumPy's.
        "np.searchsorted(f, 0.1, 'right'), np.searchsorted(f, 1e300), np.searchsorted(u, -1)",
        "np.reciprocal(u), np.sqrt(u), np.floor_divide(f, 2), np.floor_divide(-1, f), np.floor_divide(f, 0)",
        "np.linalg.pinv(xp.asarray([[1, 0], [0, 1e-8]], 'f4'))",
    ],
)
def test_numpy_calls_give_our_arrays_with_numpy_values(code):
    containers = {"deque": deque, "Pair": Pair, "ListSubclass": ListSubclass}
    assert_same_as_numpy(code, rtol=1e-5, atol=1e-12, **VARIABLES, **containers)


def test_dispatched_calls_download_nothing():
    x = to_device(make_random((20, 30)))
    with xp.forbid_downloads(above=16):
        assert np.pad(np.cumsum(np.clip(x, -1, 0.5)), 1).round(2).shape == (602,)


@pytest.mark.parametrize(
    "code",
    [
        "np.where(x > 0, 'yes', 'no').tolist(), np.zeros_like(i, dtype=object).tolist(), np.array_equal(x, None)",
        "np.broadcast_arrays(i, None)[1].tolist(), np.take(np.array([*'abcd']), i).tolist()",
        "np.concatenate(deque([i, np.array(['a'])])).tolist(), np.concatenate(Pair(i, np.array(['a']))).tolist()",
        "host = np.zeros(4); np.sum(x, 0, None, host); host += i; np.add.at(host, i, 1); host",
        "host = np.zeros(4); np.copyto(host, i); host",
        "np.add(i, np.ma.masked_array([1, 2, 3, 4], [0, 1, 0, 0])).filled(-1)",
    ],
)
def test_calls_that_no_device_can_run_use_the_host(code):
    assert_same_as_numpy(code, check_type=False, deque=deque, Pair=Pair, **VARIABLES)


def test_host_copies_are_counted_and_their_views_are_read_only():
    x = to_device(make_random(100, "float64"))
    with xp.profile() as report:
        view, _ = np.broadcast_arrays(x, None)
        (row, _) = np.atleast_2d(x, None)
    assert report.bytes_downloaded == 2 * x.nbytes and view is x
    with pytest.raises(ValueError, match="read-only"):
        row[0] = 0
    with pytest.raises(xp.DownloadError), xp.forbid_downloads(above=100):
        np.zeros_like(x, dtype=object)


def test_our_errors_reach_the_caller():
    x = xp.ones(3)
    with pytest.raises(TypeError, match="signature"):
        np.add(x, x, signature="dd->d")
    with pytest.raises(ValueError, match="cannot join"), xp.forbid_downloads(above=0):
        np.concatenate([x, x[None]])


def test_no_write_is_lost():
    def write_in_place(x):
        np.fill_diagonal(x[1:], -1)
        np.add.at(x, ([0, 0], [1, 1]), 10)
        assert np.negative(x, out=x, where=x > 8) is x
        np.cumsum(x[0], out=x[2])
        np.copyto(x[:, 3], 5)
        np.multiply(x, 2, out=x)
        np.add(x, np.array(1, object), out=x, casting="unsafe")  # on the host
        return x

    assert_array_equal(write_in_place(to_device(make_arange(3, 4))), write_in_place(make_arange(3, 4)))


def test_scipy_special_ufuncs_are_dispatched():
    code = """
        from scipy.special import erf
        x = xp.asarray([0.5, 2.0])
        print(type(erf(x)).__name__, np.allclose(erf(x * 1j), erf(x.get() * 1j)))
    """
    assert get_output(code, SCIPY_ARRAY_API="") == "Array True"


def test_parts_of_complex_arrays_are_views():
    z = to_device([1 + 2j, 3 + 4j]) * 1
    z.real[0], z.imag = 9, 0.5
    assert_array_equal(z, [9 + 0.5j, 3 + 0.5j])
    assert np.may_share_memory(z, z.real) and not np.may_share_memory(z, z + 0)


def test_isin_does_not_round_a_python_scalar():
    code = "np.isin(x, 0.1), np.isin(0.1, x), np.isin(x, 0.5, invert=True), np.isin(x, 2**24 + 1)"
    assert_same_as_numpy(code, x=np.array([0.1, 0.5, 2**24], "float32"))
