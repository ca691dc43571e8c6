import importlib.metadata
import itertools

import numpy as np
import pytest
from support import DTYPES

import arrayapi_cl as xp


def test_promotion_is_numpys():
    for a, b in itertools.product(DTYPES, repeat=2):
        assert xp.result_type(getattr(xp, a), xp.ones(1, dtype=b)) == np.result_type(a, b)
        assert xp.can_cast(a, b) == np.can_cast(a, b)
    assert xp.result_type(xp.float32, 1, 2j) == xp.complex64


@pytest.mark.parametrize("name", DTYPES)
def test_dtype_names_are_numpy_scalar_types(name):
    scalar_type = getattr(xp, name)
    assert scalar_type is np.dtype(name).type and scalar_type not in (None, np.float16)
    x = xp.asarray([0, 1], scalar_type) * scalar_type(1)
    assert isinstance(x, xp.ndarray) and isinstance(x.dtype, xp.dtype) and x.dtype == scalar_type
    assert xp.issubdtype(x.dtype, xp.generic)


@pytest.mark.parametrize(
    "data", [["a"], [b"a"], [None], [2**70], np.zeros(1, "M8[s]"), np.zeros(1, "m8[s]"), np.zeros(1, "i4,f4")]
)
def test_non_numeric_data_raises_type_error(data):
    with pytest.raises(TypeError, match="does not support dtype"):
        xp.array(data)


def test_version_matches_package_metadata():
    assert xp.__version__ == importlib.metadata.version("arrayapi-cl")


def test_limits_are_python_numbers():
    assert xp.iinfo(xp.ones(1, dtype=xp.uint8)) == (8, 255, 0, xp.uint8)
    info = xp.finfo(xp.complex64)
    assert (info.eps, type(info.max), info.dtype) == (2.0**-23, float, xp.float32)


def test_kinds():
    assert xp.isdtype(xp.uint8, ("bool", "integral")) and not xp.isdtype(xp.bool, "numeric")
    with pytest.raises(ValueError, match="integral"):
        xp.isdtype(xp.int8, "integer")


def test_inspection():
    info = xp.__array_namespace_info__()
    assert list(info.dtypes()) == list(DTYPES)
    assert list(info.dtypes(kind="real floating")) == ["float32", "float64"]
    assert info.default_device() in info.devices()
    assert xp.ones(1).__array_namespace__(api_version="2025.12") is xp
    with pytest.raises(ValueError, match="2099"):
        xp.ones(1).__array_namespace__(api_version="2099.12")
