import numpy as np
import pytest
from support import INF, NAN, assert_allclose, assert_array_equal, make_random, to_device

import arrayapi_cl as xp

pytestmark = pytest.mark.usefixtures("backend")


@pytest.mark.parametrize("bin_count", [1, 256, 257, 1025, 12_033, 65_537])
@pytest.mark.parametrize("size", [1, 64, 4097, 300_001])
def test_counts_and_integer_valued_weights_are_exact(size, bin_count):
    a = (make_random(size, "uint32") % bin_count).astype("int64")
    a[::3] = bin_count - 1
    weights = np.round(make_random(size, "float64") * 99)
    assert_array_equal(xp.bincount(to_device(a)), np.bincount(a))
    assert_array_equal(xp.bincount(to_device(a), to_device(weights)), np.bincount(a, weights))


def test_a_weight_reaches_only_its_own_bin():
    a, weights = make_random(9000, "uint8") % 5, make_random(9000, "float64")
    weights[a == 1] *= 1e300
    weights[np.argmax(a == 2)], weights[np.argmax(a == 3)] = NAN, INF
    assert_allclose(xp.bincount(to_device(a), to_device(weights)), np.bincount(a, weights), 1e-12)
