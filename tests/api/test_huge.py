"""Arrays of more than 2**31 elements. Each case names the report that prompted it."""

import numpy as np
import pytest
from support import assert_allclose, assert_array_equal, make_random, to_device

import arrayapi_cl as xp

pytestmark = [pytest.mark.huge, pytest.mark.usefixtures("backend")]


def test_big_triu_single():
    """triu goes wrong in the later rows of a very large matrix (32-bit linear index).
    https://github.com/pytorch/pytorch/issues/136611"""
    m, n = 2049, 2**20
    t = xp.triu(xp.broadcast_to(xp.asarray(7, dtype=xp.int8), (m, n)), k=3)
    for r in (0, m - 2, m - 1):
        assert_array_equal(t[r, :], np.where(np.arange(n) >= r + 3, 7, 0).astype("int8"))


def test_big_concat():
    """concat leaves output past 2**31 elements unwritten although every input and dimension is smaller.
    https://github.com/pytorch/pytorch/issues/189960"""
    rows = [np.full(2**18, v, dtype="int8") for v in (3, 5, 9)]
    out = xp.concat([xp.broadcast_to(to_device(r), (2732, 2**18)) for r in rows], axis=1)
    for r in (0, 2730, 2731):
        assert_array_equal(out[r, :], np.concatenate(rows))


def test_big_argmax():
    """argmax gives a negative index on a very long array.
    https://github.com/cupy/cupy/issues/8014"""
    x = xp.zeros(2**31 + 100, dtype=xp.int8)
    x[2**31 + 41] = 1
    assert int(xp.argmax(x)) == 2**31 + 41


def test_big_full_over_4gib():
    """A driver's fill call leaves the part of a buffer beyond 4 GiB unfilled.
    https://github.com/pytorch/pytorch/issues/161265"""
    n = 2**29 + 64
    x = xp.full(n, 11, dtype=xp.int64)
    for i in (0, 2**28, 2**29 - 1, 2**29, n - 1):
        assert int(x[i]) == 11


def test_reduce_huge_broadcast():
    """Summing a broadcast comparison is wrong once the logical size passes 2**32.
    https://github.com/cupy/cupy/issues/9186"""
    row = (np.arange(2**20) % 251).astype("uint8")
    x = xp.broadcast_to(to_device(row), (4097, row.size))  # 2**32 + 2**20 elements in 1 MiB
    assert_array_equal(xp.max(x, axis=1), np.full(4097, 250, dtype="uint8"))
    y = xp.broadcast_to(to_device(row > 0), (2100, row.size))
    assert int(xp.count_nonzero(y)) == 2100 * np.count_nonzero(row) > 2**31


def test_every_family_past_two_to_the_31():
    n = 2**31 + 77
    x = xp.zeros(n, dtype=xp.int8)
    x[xp.asarray([5, n - 2])] = xp.asarray([3, -4])
    assert_array_equal(xp.nonzero(x)[0], [5, n - 2])
    assert_array_equal(x[x != 0], [3, -4])
    assert_array_equal(xp.take(x, xp.asarray([-2, 5])), [-4, 3])
    assert_array_equal(xp.cumulative_sum(x, dtype=xp.int8)[-3:], [3, -1, -1])
    assert_array_equal(xp.concat([x[3:], x[:9]])[-12:], [0, -4, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0])
    ordered = xp.sort(x)
    assert_array_equal(ordered[:: n - 1], [-4, 3])
    assert int(xp.searchsorted(ordered, 1)) == n - 1
    del ordered
    assert_array_equal(xp.sort(xp.reshape(x[5:], (-1, 8)))[-1], [-4, 0, 0, 0, 0, 0, 0, 0])
    rows = xp.reshape(x[77:], (2**15, 2**16))
    assert_array_equal((rows @ xp.ones((2**16, 2), dtype=xp.int8))[-2:], [[0, 0], [-4, -4]])


def test_strides_past_two_to_the_31_in_factorisations_and_transforms():
    if xp.default_device().largest_buffer < 2**33 + 2**23:
        pytest.skip("the device has no buffer of 2**31 floats")
    x = xp.empty(2**31 + 2**20, dtype=xp.float32)
    stack = xp.reshape(x[: 3 * (x.size // 3)], (3, -1))[:, -16:]
    a = make_random((3, 16))
    stack[...] = a
    matrices, expected = xp.reshape(stack, (3, 4, 4)), a.reshape(3, 4, 4)
    assert_allclose(xp.linalg.inv(matrices), np.linalg.inv(expected), 1e-3)
    assert_allclose(xp.linalg.qr(matrices).R, np.linalg.qr(expected).R, 1e-3, 1e-5)
    assert_allclose(xp.fft.rfft(stack), np.fft.rfft(a), 1e-4, 1e-5)
