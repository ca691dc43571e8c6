import gc

import numpy as np
import pytest
from support import assert_array_equal, make_arange, to_device

import arrayapi_cl as xp


@pytest.fixture
def require_shared_memory():
    if not xp.default_device().shares_host_memory:
        pytest.skip("the device has memory of its own")


def test_dlpack_shares_memory_both_ways(require_shared_memory):
    a = make_arange(5, 40)
    x = xp.from_dlpack(a[1:, ::-1])
    before = x + 0
    a[1, -1] = -1
    x[-1] += 1000
    assert int(x[0, 0]) == -1 and a[-1, 0] == 1161
    assert_array_equal(before, make_arange(5, 40)[1:, ::-1])

    y = to_device(make_arange(100))
    earlier, view = y * 2, np.from_dlpack(y)
    view[:] = 0
    y += 5
    assert (view == 5).all()
    assert_array_equal(earlier, make_arange(100) * 2)
    del y
    gc.collect()
    xp.synchronize(xp.zeros(100, dtype=xp.int32))
    assert (view == 5).all()


def test_two_imports_of_one_memory_may_overlap(require_shared_memory):
    a = make_arange(50_000)
    xp.from_dlpack(a[1:])[...] = xp.asarray(a[:-1], copy=False)
    assert_array_equal(a[1:], make_arange(49_999))


def test_read_only_memory_stays_so(require_shared_memory):
    a = make_arange(4)
    a.flags.writeable = False
    x = xp.from_dlpack(a)
    with pytest.raises(ValueError, match="read-only"):
        x[0] = 0
    assert not np.from_dlpack(x).flags.writeable


def test_numpy_conversions_copy_by_default():
    a = make_arange(4)
    x = xp.asarray(a)
    a[:] = 0
    assert_array_equal(x, make_arange(4))
    assert not np.shares_memory(np.asarray(x), np.asarray(x))
    assert_array_equal(np.asarray(x, dtype="float64"), make_arange(4, dtype="float64"))


def test_a_device_with_its_own_memory_copies_on_request(use_variant):
    use_variant(shares_host_memory=False)
    x = to_device(make_arange(4))
    assert_array_equal(np.from_dlpack(x, device="cpu"), make_arange(4))
    with pytest.raises(BufferError):
        np.from_dlpack(x, device="cpu", copy=False)
    with pytest.raises(BufferError):
        xp.from_dlpack(make_arange(4), copy=False)


def test_printing_downloads_only_what_it_shows():
    a = make_arange(300, 2, 400)
    x = to_device(a)
    with xp.profile() as report:
        assert str(x) == str(a)
    assert report.bytes_downloaded < 1000
    assert repr(x[0, 0, :3]) == "Array([1, 2, 3], dtype=int32)"
    assert repr(x).endswith("]]], shape=(300, 2, 400), dtype=int32)")
    assert f"{to_device(0.25):.1e}" == "2.5e-01"


def test_scalar_conversions():
    assert (
        bool(to_device(0)),
        int(to_device(2.7)),
        float(to_device(3)),
        complex(to_device(1j)),
        [5, 6][to_device(1)],
    ) == (
        False,
        2,
        3.0,
        1j,
        6,
    )
    with pytest.raises(ValueError, match="one element"):
        bool(to_device([1, 2]))
    with pytest.raises(TypeError):
        [5, 6][to_device(1.0)]
