"""Ways in which other libraries have gone wrong. Each case names the report that prompted it."""

import copy
import gc
import operator
import pickle
import sys
import threading
import tracemalloc

import numpy as np
import pytest
from support import assert_array_equal, make_arange, to_device

import arrayapi_cl as xp

pytestmark = pytest.mark.usefixtures("backend")


def test_dlpack_export_offset_view():
    """A DLPack round trip fails for a view with an offset and a negative stride.
    https://github.com/IntelPython/dpctl/issues/1071"""
    a = make_arange(7, 9)
    x = to_device(a)
    for key in (np.s_[3:, 2:], np.s_[::-3, 7:1:-2], np.s_[4, 5, ...], np.s_[2:2, :]):
        assert_array_equal(x[key], a[key])
        assert_array_equal(xp.from_dlpack(x[key]), a[key])


def test_dlpack_import_strided():
    """Importing a negatively strided NumPy array through DLPack aborts the process.
    https://github.com/pytorch/pytorch/issues/188023"""
    a = make_arange(5, 8, dtype="float32")
    for v in (a[::-1, ::-3], a.T, np.broadcast_to(a[2], (4, 8))):
        assert_array_equal(xp.from_dlpack(v) + 1, v + 1)


def test_pickle_and_deepcopy():
    """Arrays cannot be pickled because they hold a queue.
    https://github.com/IntelPython/dpnp/issues/2602"""
    a = make_arange(4, 6)
    x = to_device(a)
    for v, expected in ((x, a), (x[::-1, 1::2], a[::-1, 1::2]), (x * 2 + 1, a * 2 + 1)):
        for clone in (pickle.loads(pickle.dumps(v)), copy.deepcopy(v), copy.copy(v)):
            assert clone.dtype == xp.int32 and clone.device == v.device
            assert_array_equal(clone + v, expected * 2)
            clone[0, 0] = -5
            assert_array_equal(v, expected)


def test_threads_share_kernel():
    """Threads that share one kernel object overwrite each other's arguments.
    https://github.com/clMathLibraries/clFFT/issues/146"""
    a, failures = make_arange(500), []
    lazy_array = to_device(a) + 1  # all threads race to evaluate this too

    def work(k):
        try:
            x = to_device(a * k)
            for _ in range(100):
                assert_array_equal(x * k + lazy_array, a * k * k + a + 1)
        except BaseException as e:
            failures.append(e)

    threads = [threading.Thread(target=work, args=(k,), daemon=True) for k in range(1, 5)]
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        for t in threads:
            t.start()
        for t in threads:
            t.join(30)
    finally:
        sys.setswitchinterval(before)
    assert not any(t.is_alive() for t in threads) and not failures, failures


def test_oversized_allocation():
    """A failed OpenCL allocation shows up as an internal error, or only at a later launch.
    https://github.com/arrayfire/arrayfire/issues/2650"""

    def touch():
        x = xp.empty(2**58, dtype=xp.int8)
        x[0] = 1
        return int(x[0])

    with pytest.raises(MemoryError):
        touch()
    assert_array_equal(xp.ones(2, dtype=xp.int8), [1, 1])


def test_inplace_loop_no_leak():
    """Each in-place operation adds an event to a list on the array, so host memory grows.
    https://github.com/inducer/pyopencl/issues/56"""
    x = xp.zeros(16, dtype=xp.int32)

    def spin(n):
        for _ in range(n):
            operator.iadd(x, 1)
        return int(x[0])

    for _ in range(5):  # a trace is cut elsewhere in the first runs, and each new cut caches a plan
        spin(5000)
    tracemalloc.start()
    try:
        assert spin(5000) == 30000
        gc.collect()
        assert tracemalloc.get_traced_memory()[0] < 100_000
    finally:
        tracemalloc.stop()


def test_unknown_operand_defers():
    """An operator raises on an unknown operand instead of letting its reflected method run.
    https://github.com/data-apis/array-api-strict/issues/188"""

    class UnknownOperand:
        __array_ufunc__ = None

        def __rmatmul__(self, other):
            return "reflected"

        __radd__ = __rmatmul__

    x = to_device(make_arange(2, 2))
    assert x @ UnknownOperand() == "reflected" and x + UnknownOperand() == "reflected"


def test_np_asarray_not_object():
    """Without __array__, np.asarray silently wraps the array in an object scalar.
    https://github.com/data-apis/array-api-strict/issues/67"""
    try:
        actual = np.asarray(to_device(make_arange(3)))
    except TypeError, RuntimeError:
        return
    assert actual.dtype == np.int32 and actual.tolist() == [1, 2, 3]
