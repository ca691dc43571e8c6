import numpy as np
import pytest
from support import assert_array_equal, make_random

import arrayapi_cl as xp

pytestmark = pytest.mark.usefixtures("backend")


@pytest.mark.parametrize(("size", "index_count"), [(1, 5), (300, 70_001), (70_001, 70_001), (500_000, 2047)])
@pytest.mark.parametrize("step", [1, -3])
def test_the_last_write_wins_in_dense_and_hashed_tables(size, index_count, step):
    expected = np.zeros(size * abs(step), "float32")
    indices, values = make_random(index_count, "uint32") % size, make_random(index_count)
    indices[1::3] = indices[:-1:3]
    actual = xp.asarray(expected)
    actual[::step][xp.asarray(indices)] = xp.asarray(values)
    expected[::step][indices] = values
    assert_array_equal(actual, expected)


@pytest.mark.parametrize("dtype", ["int8", "complex64"])
def test_the_last_row_wins_beside_sliced_axes(dtype):
    indices = make_random(40, "uint8") % 7
    for key in [(indices,), np.s_[::-1, indices, 1:], np.s_[indices, ::2, indices[::-1]]]:
        expected = np.zeros((7, 9, 11), dtype)
        actual, values = xp.asarray(expected), make_random(expected[key].shape, dtype)
        actual[key], expected[key] = xp.asarray(values), values
        assert_array_equal(actual, expected)
