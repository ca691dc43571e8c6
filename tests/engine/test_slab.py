"""Small arrays, which are cells of one buffer."""

import numpy as np
import pytest
from support import assert_array_equal

import arrayapi_cl as xp
from arrayapi_cl._executor import get_stream
from arrayapi_cl._runtime import slab


@pytest.fixture
def device(monkeypatch):
    """A new device whose slab has four pages."""
    monkeypatch.setattr(slab, "MAX_SLAB_BYTES", 4 * slab.PAGE)
    return xp.Device(xp.default_device().handle, tier="interpreter")


def is_in_slab(x):
    stream = get_stream(x.device)
    return stream.materialize([x._storage], "test")[0].allocation is stream.slab.buffer.allocation


def test_free_pages_are_reused_by_other_sizes(device):
    arrays = [xp.full(512, i, device=device) for i in range(4 * slab.PAGE // 4096)]
    assert all(map(is_in_slab, arrays))
    survivor = arrays[7]
    del arrays
    larger = [xp.full(2048, i, device=device) for i in range(3 * slab.PAGE // 16384)]
    assert all(map(is_in_slab, larger))
    assert_array_equal(survivor, np.full(512, 7))
    assert_array_equal(xp.stack(larger), np.arange(len(larger))[:, None].repeat(2048, 1))


def test_a_full_slab_still_gives_right_results(device):
    arrays = [xp.arange(2048, device=device)]
    for _ in range(199):
        arrays.append(arrays[-1] + 1)
        arrays[-2][0] = -1
    assert is_in_slab(arrays[0]) and not is_in_slab(arrays[-1])
    expected = np.arange(200)[:, None] + np.arange(2048)
    expected[:-1, 0] = -1
    assert_array_equal(xp.stack(arrays), expected)


def test_a_small_array_exported_through_dlpack_takes_writes_from_both_sides(device):
    if not device.shares_host_memory:
        pytest.skip("the export is a copy")
    x = xp.arange(4, device=device) + 1
    before, host = x * 2, np.from_dlpack(x)
    host[0] = 10
    x[1] += x[0]
    after = x * 1
    host[2] = 0
    assert (before.tolist(), after.tolist()) == ([2, 4, 6, 8], [10, 12, 3, 4])
    assert x.tolist() == host.tolist() == [10, 12, 0, 4]
    del x
    xp.synchronize(*[xp.full(4, -1, device=device) for _ in range(100)])  # none may take the exported cell
    assert host.tolist() == [10, 12, 0, 4]


def test_a_small_array_exported_to_pyopencl_takes_writes_from_both_sides(device):
    x, neighbour = (xp.arange(4, device=device) + 1 for _ in range(2))
    view, before = x[2:], x * 2
    exported = xp.opencl.to_pyopencl(x)
    x[0] = 10
    assert exported.get().tolist() == [10, 2, 3, 4]
    exported.set(np.array([5, 6, 7, 8]))
    view += 1
    assert x.tolist() == exported.get().tolist() == [5, 6, 8, 9]
    assert (before.tolist(), neighbour.tolist()) == ([2, 4, 6, 8], [1, 2, 3, 4])
