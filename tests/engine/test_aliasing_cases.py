"""Ways in which other libraries have gone wrong. Each case names the report that prompted it."""

import operator

import numpy as np
import pytest
from support import assert_array_equal, make_arange, to_device

import arrayapi_cl as xp

pytestmark = pytest.mark.usefixtures("backend")


def test_setitem_overlapping_slices():
    """A copy between two slices of one array is skipped, or fails when they overlap.
    https://github.com/nv-legate/cupynumeric/issues/16"""
    a = make_arange(50001)
    for dst, src in (
        (np.s_[1:], np.s_[:-1]),
        (np.s_[:-1], np.s_[1:]),
        (np.s_[::-1], np.s_[:]),
        (np.s_[1::2], np.s_[:-1:2]),
    ):
        x, expected = to_device(a), a.copy()
        x[dst] = x[src]
        expected[dst] = a[src]
        assert_array_equal(x, expected)


def test_write_to_broadcast_view():
    """An in-place op on a zero-stride view gives a different answer on each run.
    https://github.com/cupy/cupy/issues/2405"""
    base = xp.zeros(3, dtype=xp.int32)
    view = xp.broadcast_to(base, (4000, 3))
    with pytest.raises((ValueError, TypeError)):
        operator.iadd(view, 5)
    assert_array_equal(base, [0, 0, 0])


def test_lazy_reader_then_write():
    """A lazy expression sees a write made to its input afterwards.
    https://github.com/tinygrad/tinygrad/issues/17074"""
    a = make_arange(4, 4)
    for write in (
        lambda x: x.__setitem__((1, slice(None)), -9),
        lambda x: operator.imul(x, 5),
        lambda x: operator.iadd(x[2:, :], 100),
        lambda x: x.__setitem__(x > 3, 0),
    ):
        x = to_device(a)
        actual = [
            x * 2,
            x.mT - 1,
            xp.tril(x),
            xp.sum(x, dtype=xp.int32),
            xp.concat([x, x]),
            xp.astype(x, xp.float32),
            xp.asarray(x, copy=True),
        ]
        write(x)
        for g, w in zip(
            actual,
            [a * 2, a.T - 1, np.tril(a), a.sum(dtype="int32"), np.concat([a, a]), a.astype("float32"), a],
        ):
            assert_array_equal(g, w)


def test_lazy_write_cycle():
    """Two arrays updated from each other's earlier values look like a cycle to the scheduler.
    https://github.com/tinygrad/tinygrad/pull/3806"""
    p, q = to_device([1, 2], "int32"), to_device([30, 40], "int32")
    saved = p * 7
    p[...] = q - p
    q[...] = saved + p
    assert_array_equal(q, [36, 52])
    assert_array_equal(p, [29, 38])
    assert_array_equal(saved, [7, 14])


def test_host_buffer_reused():
    """An upload that was asked to copy keeps aliasing the host array.
    https://github.com/jax-ml/jax/pull/38086"""
    staging, uploads = np.empty(2**20, "int32"), []
    for i in range(8):
        staging[:] = i
        uploads.append(xp.asarray(staging, copy=True))
    staging[:] = -1
    for i, x in enumerate(uploads):
        assert int(xp.min(x)) == int(xp.max(x)) == i


def test_download_is_complete():
    """A device-to-host copy can return before the data has arrived.
    https://github.com/cupy/cupy/pull/7938"""
    x = xp.zeros(2**21, dtype=xp.int32)
    for i in range(1, 6):
        x += 1
        snapshot = np.from_dlpack(x, device="cpu", copy=True)
        assert snapshot[-1] == i
        x[...] = -x
        assert (snapshot == i).all()
        x[...] = -x


@pytest.mark.parametrize("update", ["subtract", "where"])
def test_an_update_in_place_does_not_change_earlier_readers_of_a_value_that_it_forces(update):
    """The update takes the expression past its cap, so its operand is computed in the middle of the call."""
    a = make_arange(6, 6, dtype="int32")
    x, other = to_device(a), to_device(a)
    for _ in range(20):
        x = x + 1
    for _ in range(14):
        other = other + 1
    earlier = x + 1
    if update == "subtract":
        xp.subtract(x, other, out=x)
    else:
        xp.where(to_device(a) > 9, x, other, out=x)
    assert_array_equal(earlier, a + 21)
