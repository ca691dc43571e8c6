import numpy as np
import pytest
from support import assert_array_equal, make_random

import arrayapi_cl as xp

pytestmark = pytest.mark.usefixtures("backend")


@pytest.mark.parametrize(
    ("dtype", "widths"),
    [
        ("int8", [1, 7, 300]),
        ("int8", [16, 48]),
        ("float16", [2, 6]),
        ("float32", [1] * 19),
        ("float32", [4, 0, 1028]),
        ("float64", [3, 1]),
        ("complex128", [5, 1]),
    ],
)
def test_concat_of_aligned_misaligned_and_reversed_rows(dtype, widths):
    arrays = [make_random((301, width + 1), dtype, seed) for seed, width in enumerate(widths)]
    for rows, columns in [(np.s_[:], np.s_[:-1]), (np.s_[::-1], np.s_[1:]), (np.s_[:1], np.s_[1:])]:
        expected = np.concat([a[rows, columns] for a in arrays], axis=1)
        assert_array_equal(xp.concat([xp.asarray(a)[rows, columns] for a in arrays], axis=1), expected)
