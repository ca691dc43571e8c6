"""A pytest plugin that gives SciPy's tests arrayapi_cl as their `xp` fixture."""

import pytest
import scipy.conftest

import arrayapi_cl

NAME = arrayapi_cl.__name__

scipy.conftest.xp_known_backends.add(NAME)
# The fixture took its parameters when it was defined, so it has to be made again.
scipy.conftest.xp = pytest.fixture(
    params=[pytest.param(arrayapi_cl, id=NAME, marks=pytest.mark.array_api_backends)]
)(scipy.conftest.xp.__wrapped__)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Some marked tests name their own library."""
    items[:] = [item for item in items if NAME in item.nodeid]
