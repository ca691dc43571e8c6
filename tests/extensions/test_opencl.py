import gc

import numpy as np
import pyopencl as cl
import pyopencl.array
import pytest
from support import assert_array_equal, make_arange, to_device

import arrayapi_cl as xp

pytestmark = pytest.mark.usefixtures("backend")


def test_an_outside_write_reaches_the_array_but_no_earlier_result():
    x = to_device(make_arange(4, 20))
    before = x * 2
    pyopencl_array = xp.opencl.to_pyopencl(x[1:])
    between = x + 1
    pyopencl_array.fill(np.int32(7))
    assert_array_equal(before, make_arange(4, 20) * 2)
    assert_array_equal(between, make_arange(4, 20) + 1)
    assert_array_equal(x[:, 0], [1, 7, 7, 7])


def test_a_pyopencl_array_is_used_in_place():
    pyopencl_array = cl.array.to_device(xp.opencl.queue(), make_arange(4, 20))
    x = xp.opencl.from_pyopencl(pyopencl_array[::-1, 3:])
    before = xp.sum(x, axis=0)
    x += 100
    assert_array_equal(pyopencl_array.get()[:, 3:], make_arange(4, 20)[:, 3:] + 100)
    pyopencl_array.fill(np.int32(0))
    assert_array_equal(before, make_arange(4, 20)[:, 3:].sum(axis=0))
    assert_array_equal(np.from_dlpack(x, device="cpu"), np.zeros((4, 17), "int32"))


def test_an_exported_buffer_is_never_reused():
    pyopencl_array = xp.opencl.to_pyopencl(to_device(make_arange(100)))
    buffer = pyopencl_array.data
    del pyopencl_array
    gc.collect()
    xp.synchronize(xp.zeros(100, dtype=xp.int32))
    assert_array_equal(
        cl.array.Array(xp.opencl.queue(), (100,), np.int32, data=buffer).get(), make_arange(100)
    )


def test_another_context_is_refused():
    context = cl.Context([xp.default_device().handle])
    queue = cl.CommandQueue(context)
    with pytest.raises(ValueError, match="context"):
        xp.opencl.from_pyopencl(cl.array.to_device(queue, make_arange(3)))
