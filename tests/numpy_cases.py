"""Table-driven comparison with NumPy: one case per line, over shared sample arrays."""

import numpy as np
import pytest
from support import INF, NAN, assert_same_as_numpy, make_arange, make_random

SAMPLES = frozendict(
    v=make_random(7, "float64"),
    m=make_random((3, 4), "float64", 1),
    t=make_arange(2, 3, 4, dtype="float64"),
    i=np.array([2, 0, 3, 0, 1, 2, 2]),
    u=np.array([3, 200], "uint8"),
    z=make_random(7, "complex128"),
    single=make_random(7, "float32"),
    nonfinite=np.array([[1.0, NAN, -INF, 4], [NAN, 2, INF, 0], [5, 3, 3, -1]]),
    missing=np.array([[1.0, NAN, 7, 4], [NAN, NAN, NAN, NAN], [5, 3, 2, -1]]),
    empty=np.zeros(0),
)


def parametrize_cases(table):
    return pytest.mark.parametrize("code", [line.strip() for line in table.strip().splitlines()])


def check_case(code, **options):
    assert_same_as_numpy(code, **{"rtol": 1e-12, "atol": 1e-14, **SAMPLES, **options})
