"""Special cases of the standard that array-api-tests does not parse from its docstrings under Python 3.15."""

import numpy as np
import pytest
from support import NAN, assert_array_equal, to_device

import arrayapi_cl as xp

real_dtypes = pytest.mark.parametrize("dtype", ["float32", "float64"])


@real_dtypes
@pytest.mark.parametrize("name", ["ceil", "floor", "trunc"])
def test_rounding_keeps_integer_values(name, dtype):
    info = np.finfo(dtype)
    magnitudes = np.array([0, 1, 7, 2**info.nmant - 1, 2**info.nmant + 1, 2.0**31, 2.0**64, info.max], dtype)
    values = np.concat([magnitudes, -magnitudes])
    assert_array_equal(getattr(xp, name)(to_device(values)), values)


@real_dtypes
def test_clip_propagates_nan_from_each_argument(dtype):
    x, lower, upper = (to_device(row, dtype) for row in ([NAN, 5, 5, 5], [0, NAN, 0, 0], [1, 1, NAN, 1]))
    assert_array_equal(xp.clip(x, lower, upper), np.array([NAN, NAN, NAN, 1], dtype))
    assert_array_equal(xp.clip(x, 0, 1), np.array([NAN, 1, 1, 1], dtype))
    for bounds in ({"min": NAN}, {"max": NAN}):
        assert_array_equal(xp.clip(x, **bounds), np.full(4, NAN, dtype))
