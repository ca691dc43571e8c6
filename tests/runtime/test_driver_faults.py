"""What OpenCL allows a driver to do, imitated on the test device."""

import ctypes

import numpy as np
import pyopencl as cl
import pytest
from support import assert_array_equal, make_arange

import arrayapi_cl as xp
from arrayapi_cl._runtime import compiler
from arrayapi_cl._runtime.memory import probe_host_coherence

DLPACK_IS_COPIED = 2


def make_device(**options):
    """A device that no other test uses, so that it can be modified."""
    return xp.Device(xp.default_device().handle, **options)


class Proxy:
    """`target`, with some attributes replaced."""

    def __init__(self, target, **attributes):
        vars(self).update(attributes, target=target)

    def __getattr__(self, name):
        return getattr(self.target, name)


def test_a_driver_that_gives_no_program_binary(monkeypatch, tmp_path):
    build_program, origins = compiler._build_program, []

    def build_without_binary(device, *origin):
        origins.append(type(origin[0]))
        return Proxy(build_program(device, *origin), get_info=lambda _: [b""])

    monkeypatch.setenv("ARRAYAPI_CL_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(compiler, "_build_program", build_without_binary)
    assert_array_equal(xp.arange(5, device=make_device(tier="jit")) * 3, np.arange(5) * 3)
    assert set(origins) == {str}


@pytest.fixture
def launch_failures(monkeypatch):
    """A list: while it has an item, a launch removes one and fails to allocate."""
    enqueue, failures = cl.enqueue_nd_range_kernel, []

    def enqueue_or_fail(*args):
        if failures:
            failures.pop()
            code = cl.status_code.MEM_OBJECT_ALLOCATION_FAILURE
            raise cl.MemoryError(
                cl._cl._ErrorRecord(msg="imitated", code=code, routine="clEnqueueNDRangeKernel")
            )
        return enqueue(*args)

    monkeypatch.setattr(cl, "enqueue_nd_range_kernel", enqueue_or_fail)
    return failures


@pytest.mark.parametrize("size", [10, 100_000])
@pytest.mark.parametrize("tier", ["jit", "interpreter"])
def test_a_failed_allocation_at_a_launch_leaves_every_array_intact(tier, size, launch_failures):
    host = make_arange(size, dtype="int64")
    x = xp.asarray(host, device=make_device(tier=tier, max_small_size=0 if tier == "jit" else 100))
    doubled = x * 2
    x[1:] += 1
    launch_failures += [None] * 100
    for read in (doubled.get, x.get, lambda: xp.cumsum(x).get()):
        with pytest.raises(MemoryError, match="too little memory"):
            read()
    launch_failures.clear()
    assert_array_equal(doubled, host * 2)
    host[1:] += 1
    assert_array_equal(x, host)
    assert_array_equal(xp.cumsum(x), host.cumsum())


def test_a_failed_launch_is_repeated_after_idle_memory_is_freed(launch_failures):
    device = make_device(tier="jit")
    xp.empty(2**20, device=device)
    result = xp.arange(100_000, device=device) * 3
    launch_failures.append(None)
    assert_array_equal(result, np.arange(100_000) * 3)
    assert not launch_failures and device.pool.idle_bytes == 0


def test_no_grid_exceeds_the_device_limit(monkeypatch):
    """A map gives each work-item more elements. A reduction with too many results fails alone."""
    device, enqueue, sizes = make_device(backend="gpu", tier="jit"), cl.enqueue_nd_range_kernel, []
    device.max_global_size = 2**13 - 1
    monkeypatch.setattr(cl, "enqueue_nd_range_kernel", lambda *args: sizes.extend(args[2]) or enqueue(*args))
    host = make_arange(2**14, 4, dtype="int64")
    x = xp.asarray(host, device=device)
    sums = x.sum(axis=1)
    with pytest.raises(MemoryError, match="at most 8191 work-items"):
        sums.get()
    assert_array_equal(x * 3, host * 3)
    assert max(sizes) <= device.max_global_size


def test_the_queue_of_a_gpu_is_flushed_before_any_read(monkeypatch):
    device, calls = make_device(backend="gpu", tier="jit", shares_host_memory=False), []
    device.is_gpu = True
    enqueue = cl.enqueue_nd_range_kernel

    class RecordingQueue(cl.CommandQueue):
        def flush(self):
            calls.append("flush")
            super().flush()

    device.queue.handle = RecordingQueue(device.context)
    monkeypatch.setattr(cl, "enqueue_nd_range_kernel", lambda *args: calls.append("launch") or enqueue(*args))
    totals = xp.cumsum(xp.arange(5000, device=device))
    assert calls[-2:] == ["launch", "flush"]
    assert_array_equal(totals, np.arange(5000).cumsum())


class VersionedTensor(ctypes.Structure):
    """The head of DLPack's `DLManagedTensorVersioned`."""

    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("context", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
    )


@pytest.mark.parametrize("copy", [None, True])
@pytest.mark.parametrize("shares_host_memory", [True, False])
def test_an_export_sets_the_copied_flag_exactly_when_it_copies(shares_host_memory, copy, use_variant):
    device = use_variant(shares_host_memory=shares_host_memory)
    capsule = xp.asarray([1, 2, 3]).__dlpack__(max_version=(1, 0), dl_device=(1, 0), copy=copy)
    prototype = ctypes.PYFUNCTYPE(ctypes.POINTER(VersionedTensor), ctypes.py_object, ctypes.c_char_p)
    tensor = prototype(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor_versioned").contents
    assert bool(tensor.flags & DLPACK_IS_COPIED) == (bool(copy) or not device.shares_host_memory)


@pytest.mark.parametrize("keeps_a_copy", [False, True])
def test_the_probe_detects_a_driver_that_copies_wrapped_memory(monkeypatch, keeps_a_copy):
    create_buffer, handle = cl.Buffer, xp.default_device().handle
    if not xp.default_device().shares_host_memory:
        pytest.skip("the device has memory of its own")
    if keeps_a_copy:
        monkeypatch.setattr(cl, "Buffer", lambda *args, hostbuf: create_buffer(*args, hostbuf=hostbuf.copy()))
    assert probe_host_coherence(handle) is not keeps_a_copy


def test_the_gpu_backend_works_in_host_memory():
    device = make_device(backend="gpu")
    if not device.shares_host_memory:
        pytest.skip("the device has memory of its own")
    device.is_gpu = True
    host = np.arange(5001.0)
    with xp.profile() as report:
        x = xp.asarray(host[3:], device=device, copy=False)
        x *= 2
        sums = np.from_dlpack(xp.cumulative_sum(x))
    assert report.bytes_uploaded == report.bytes_downloaded == 0
    assert (host[3:] == np.arange(3, 5001) * 2).all() and (sums == np.cumsum(host[3:])).all()
