import os
from functools import cache

import pytest

import arrayapi_cl as xp

os.environ["SCIPY_ARRAY_API"] = "1"
pytest.register_assert_rewrite("support")


@cache
def _get_variant(handle, **differences):
    return xp.Device(handle, **differences)


@pytest.fixture
def use_variant():
    """Makes the default device, for one test, act as a different kind of device."""
    original = xp.default_device()

    def use(**differences):
        xp.set_default_device(_get_variant(original.handle, **differences))
        return xp.default_device()

    yield use
    xp.set_default_device(original)


@pytest.fixture(params=["cpu", "gpu"])
def backend(request, use_variant):
    """Runs a test on each backend, with small arrays scheduled and compiled as large ones are.

    A GPU does not share the host's memory either.
    """
    use_variant(
        backend=request.param, shares_host_memory=request.param == "cpu", tier="jit", max_small_size=0
    )
    return request.param
