"""Integer elements come from a host copy while their array is unchanged, and never from a stale one."""

import gc
import weakref

import numpy as np
import pytest
from support import SIGNED, UNSIGNED, assert_array_equal

import arrayapi_cl as xp
from arrayapi_cl._executor import get_stream


@pytest.fixture(autouse=True, params=["cpu", "gpu"])
def _use_interpreter(request, use_variant):
    get_stream(
        use_variant(backend=request.param, shares_host_memory=request.param == "cpu")
    ).interpreter.build()


def read_all(x):
    return [int(x[index]) for index in range(len(x))]


@pytest.mark.parametrize("dtype", [*SIGNED, *UNSIGNED])
def test_every_integer_dtype_and_stride(dtype):
    host = np.resize(np.array([np.iinfo(dtype).min, np.iinfo(dtype).max, 5], dtype), 40_000)
    assert read_all(xp.asarray(host)[::-331]) == host[::-331].tolist()


def test_a_sparse_product_waits_only_a_few_times():
    starts, columns, values = np.arange(0, 900, 3), np.arange(900) * 7 % 50 - 9, np.arange(50.0)

    def multiply(m, starts, columns, values):
        result = m.zeros(len(starts) - 1)
        for row in range(len(result)):
            result[row] = m.sum(values[columns[starts[row] : starts[row + 1]]])
        return result

    with xp.profile() as report:
        result = multiply(xp, *map(xp.asarray, (starts, columns, values)))
    assert_array_equal(result, multiply(np, starts, columns, values))
    assert report.launches < 100


def test_slices_of_an_array_with_one_bad_index_are_checked_one_by_one():
    x, indices = xp.arange(5.0), xp.asarray([1] * 30 + [5])
    assert [x[indices[start : start + 2]].tolist() for start in range(29)] == [[1, 1]] * 29
    with pytest.raises(IndexError, match="index 5"):
        x[indices[29:]]


WRITES = {
    "element": lambda x: x.__setitem__(3, -1),
    "whole": lambda x: x.__setitem__(..., -1),
    "in place": lambda x: x[:9].__isub__(4),
    "scatter": lambda x: x.__setitem__([3], -1),
    "other dtype": lambda x: x.view(xp.int32).__setitem__(slice(6, 8), -1),
}


@pytest.mark.parametrize("size", [10, 70_000])
@pytest.mark.parametrize("write", WRITES)
def test_a_write_changes_later_elements_and_no_earlier_one(write, size):
    for _ in range(2):  # the second time, the write has its signature
        x = xp.asarray(np.arange(size))
        assert read_all(x[:10]) == list(range(10))
        earlier = x[3]
        WRITES[write](x)
        assert (int(x[3]), int(earlier)) == (-1, 3)


def test_a_write_by_another_library_is_seen():
    x = xp.asarray(np.arange(10))
    read_all(x)
    shared = np.from_dlpack(x) if x.device.shares_host_memory else x
    for value in (7, 8, 9):
        shared[...] = value
        assert read_all(x) == [value] * 10


def test_a_write_to_an_element_replaces_its_value():
    x = xp.asarray(np.arange(10))
    read_all(x)
    for _ in range(2):
        element = x[3]
        element[...] = 8
        assert (int(element), int(x[3])) == (8, 3)


def test_an_element_does_not_keep_its_array():
    x = xp.asarray(np.arange(100_000))
    element, storage = x[3], weakref.ref(x._storage)
    del x
    gc.collect()
    assert storage() is None and int(element) == 3


def test_a_download_limit_allows_reading_elements():
    x = xp.asarray(np.arange(100))
    with xp.forbid_downloads(above=8):
        assert read_all(x) == list(range(100))
