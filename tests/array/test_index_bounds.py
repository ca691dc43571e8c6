"""Bounds checks read the device as little as possible, and never trust indices that have changed."""

import numpy as np
import pytest

import arrayapi_cl as xp
from arrayapi_cl import opencl

SIZES = [10, 70_000]  # on the tape, and in the trace


def test_one_read_checks_all_index_arrays():
    x, rows, columns = xp.ones((4, 5)), xp.asarray([0, -4]), xp.asarray([4, 1])
    with xp.profile() as report:
        x[rows, columns]
    assert report.bytes_downloaded == 1
    with pytest.raises(IndexError, match=r"index 5 .* size 5"):
        x[rows, columns + 1]


def test_known_indices_need_no_read():
    x, checked = xp.asarray([3.0, 0.0, 2.0, 1.0]), xp.asarray([[0, -1], [2, 9]])
    x[checked[0]]
    indices = [xp.argsort(x), xp.nonzero(x)[0][1:], xp.clip(checked[1], 0, 3), checked[0], np.array([1])]
    with xp.forbid_downloads():
        results = [x[each] for each in indices] + [xp.take(x, checked[1], mode="wrap")]
    assert [each.tolist() for each in results] == [[0, 1, 2, 3], [2, 1], [2, 1], [3, 1], [0], [2, 0]]
    for array, each in ((x, checked[1]), (x, checked), (x[:3], indices[0]), (x[:3], indices[2])):
        with pytest.raises(IndexError):
            array[each]


WRITES = {
    "element": lambda x: x.__setitem__(3, 10**6),
    "whole": lambda x: x.__setitem__(..., 10**6),
    "in place": lambda x: x.__iadd__(10**6),
    "view": lambda x: xp.add(x[1:], 10**6, out=x[1:]),
    "scatter": lambda x: x.__setitem__([3], 10**6),
    "other dtype": lambda x: x.view(xp.int32).__setitem__(6, 10**6),
    "pyopencl": lambda x: opencl.to_pyopencl(x).set(np.full(x.size, 10**6)),
}


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("write", WRITES)
def test_a_write_repeats_the_check(write, size):
    x = xp.ones(size)
    for indices in (xp.asarray(np.arange(size)), xp.clip(xp.arange(size), 0, 5)):
        x[indices]
        WRITES[write](indices)
        with pytest.raises(IndexError):
            x[indices]


def test_indices_that_numpy_shares_are_always_checked():
    if not xp.default_device().shares_host_memory:
        pytest.skip("the device has its own memory")
    x, indices = xp.ones(4), xp.asarray([0, 1])
    x[indices]
    host = np.from_dlpack(indices, device="cpu")
    x[indices]
    host[0] = 4
    del host
    with pytest.raises(IndexError):
        x[indices]
