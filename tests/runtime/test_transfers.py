"""Transfers through pinned memory, on a device that does not share the host's."""

import numpy as np
import pyopencl as cl
import pytest

import arrayapi_cl as xp
from arrayapi_cl._runtime.staging import BLOCK_BYTES


@pytest.fixture
def device(use_variant):
    return use_variant(backend="gpu", shares_host_memory=False, tier="jit", max_small_size=0)


@pytest.mark.parametrize("nbytes", [5000, 2**18 + 1, BLOCK_BYTES, 2 * BLOCK_BYTES + 77])
def test_round_trip_keeps_the_values_at_the_call(device, nbytes):
    expected = np.random.default_rng(0).integers(0, 256, nbytes, np.uint8)
    host = expected.copy()
    x = xp.asarray(host)
    host[:] = 0
    assert np.array_equal(np.asarray(x), expected)
    assert np.array_equal(np.asarray(x[3:]), expected[3:])


def test_uploads_that_fill_every_block_do_not_overwrite_each_other(device):
    arrays = [xp.asarray(np.full(BLOCK_BYTES // 3, value, np.uint8)) for value in range(8)]
    assert all((np.asarray(x) == value).all() for value, x in enumerate(arrays))


def test_small_uploads_do_not_wait_for_the_queue(device):
    xp.synchronize(xp.asarray(np.zeros(2000, np.int32)))
    device.queue.staging.blocks[0].wait_until_idle()
    blocker = cl.UserEvent(device.context)
    cl.enqueue_barrier(device.queue.handle, wait_for=[blocker])
    try:
        arrays = [xp.asarray(np.full(2000, value, np.int32)) for value in range(3)]
    finally:
        blocker.set_status(cl.command_execution_status.COMPLETE)
    assert [int(np.asarray(x)[-1]) for x in arrays] == [0, 1, 2]
