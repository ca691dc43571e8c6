"""Scans, sorts and counts on devices with small work-groups, bounded loops or no subnormals."""

import sys

import numpy as np
import pytest
from support import assert_allclose, assert_array_equal, get_output, make_random, to_device

import arrayapi_cl as xp


def assert_families_match_numpy(size):
    a, labels = make_random(size), (make_random(size, "uint16") % 999).astype("int64")
    x, indices = to_device(a), to_device(labels)
    assert_allclose(xp.cumulative_sum(x * x), np.cumsum(a * a, dtype="float64"), 2e-7)
    assert_array_equal(
        xp.cumulative_sum(xp.reshape(indices, (-1, 7)), axis=0), labels.reshape(-1, 7).cumsum(0)
    )
    assert_array_equal(x[x > 0], a[a > 0])
    assert_array_equal(xp.argsort(x), np.argsort(a, stable=True))
    assert_array_equal(xp.sort(xp.reshape(x, (-1, 7))), np.sort(a.reshape(-1, 7)))
    assert_array_equal(xp.sort(indices), np.sort(labels))
    assert_array_equal(xp.searchsorted(xp.sort(indices), indices), np.searchsorted(np.sort(labels), labels))
    assert_array_equal(xp.bincount(indices), np.bincount(labels))
    assert_allclose(xp.bincount(indices // 400, x * x), np.bincount(labels // 400, a * a), 1e-6)
    assert_array_equal(xp.concat([x[1:], x]), np.concat([a[1:], a]))
    x[indices], a[labels] = x * 2, a * 2
    assert_array_equal(x, a)


@pytest.mark.parametrize("work_group_size", [1, 64])
def test_small_work_groups(work_group_size, use_variant):  # the fixture restores the default device
    device = xp.Device(xp.default_device().handle, backend="gpu")
    device.work_group_size = work_group_size
    xp.set_default_device(device)
    assert_families_match_numpy(7 * 1001)


@pytest.mark.runtimes
def test_large_inputs_and_subnormals_on_rusticl():
    """llvmpipe silently ends a work-item's loops after 65,535 iterations, and flushes float32 subnormals."""
    code = f"""
        import runpy, sys
        sys.path[:0] = {sys.path!r}
        runpy.run_path({__file__!r})["assert_families_match_numpy"](7 * 200_001)
        a = np.array([3, 0, 1, 2**31 + 2, 2] * 1000, "uint32").view("float32")
        for each in (a[:5], a):
            np.testing.assert_array_equal(np.asarray(xp.argsort(xp.asarray(each))), np.argsort(each, stable=True))
        print(xp.default_device().platform)
    """
    assert get_output(code, LP_CL="1", RUSTICL_ENABLE="llvmpipe", PYOPENCL_CTX="rusticl") == "rusticl"
