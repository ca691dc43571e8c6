"""Kernels whose own work-group limit is below the device's."""

import numpy as np
import pytest
from support import assert_allclose, assert_array_equal, make_random

import arrayapi_cl as xp
from arrayapi_cl._executor import get_stream
from arrayapi_cl._runtime import work_groups
from arrayapi_cl._self_check import CHECKS


@pytest.fixture
def limit_kernels(monkeypatch):
    """Makes kernels report a limit of 100, after `exempt_count` that report none."""
    enforce_limit = work_groups.enforce_limit

    def apply(exempt_count=0):
        limits = iter([256] * exempt_count)
        monkeypatch.setattr(work_groups, "enforce_limit", lambda d, _: enforce_limit(d, next(limits, 100)))

    return apply


def make_device(tier):
    device = xp.Device(xp.default_device().handle, backend="gpu", tier=tier)
    if device.work_group_size != 256:
        pytest.skip("the device's own limit is already lower")
    return device


@pytest.mark.parametrize(
    ("name", "exempt_count"),
    [("sums", 0), ("sums", 1), ("masks", 3), ("radix sorts", 3), ("matmul", 0), ("qr", 3)],
)
def test_an_operation_is_planned_again_for_a_lower_limit(name, exempt_count, limit_kernels):
    device, host = make_device("jit"), make_random((67, 131))
    x = xp.asarray(host, device=device)
    limit_kernels(exempt_count)
    expected = CHECKS[name](np, host)
    assert_allclose(CHECKS[name](xp, x), expected, 0, 1e-5 * np.abs(expected).max())
    assert device.work_group_size == 64


@pytest.mark.parametrize("exempt_count", [0, 1])
def test_the_interpreter_keeps_the_size_that_it_was_built_for(exempt_count, limit_kernels):
    limit_kernels(exempt_count)
    device, host = make_device("interpreter"), np.arange(70_000).reshape(350, 200)
    x = xp.asarray(host, device=device)
    small = x[0].sum()  # on the tape while the size changes
    assert_array_equal(xp.cumsum(x[:9], axis=1), host[:9].cumsum(axis=1))
    assert device.work_group_size == 64
    assert get_stream(device).interpreter.kernel.work_group_size == (256 if exempt_count else 64)
    assert int(small + x[1].sum()) == host[:2].sum()
    for axis in (None, 0, 1):
        assert_array_equal((x + 1).sum(axis), (host + 1).sum(axis))
    assert_array_equal(x * 2, host * 2)
