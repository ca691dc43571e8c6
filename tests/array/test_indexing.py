import numpy as np
import pytest
from support import LAYOUTS, assert_array_equal, assert_matches_numpy, make_arange, make_random, to_device

import arrayapi_cl as xp

pytestmark = pytest.mark.usefixtures("backend")

A = make_arange(6, 7, 19)
ROWS, MASK = np.array([4, -1, 0, 4]), make_random((6, 7), "bool")
KEYS = [
    *(
        (),
        ...,
        2,
        (1, -2, 3),
        (None, ..., None, 0),
        np.s_[::-2, 5:1:-1, 100:],
        np.s_[np.int8(1) :, np.uint64(2)],
    ),
    *(
        ROWS,
        [1, 2],
        [],
        (..., ROWS),
        np.s_[:, ROWS, ::-1],
        np.s_[ROWS, :, ROWS],
        np.s_[1, :, ROWS],
        np.s_[:, 1, ROWS],
    ),
    *(
        (ROWS[:, None], ROWS),
        np.s_[:, ROWS, None, ROWS],
        np.array(3),
        (ROWS, ..., ROWS, ROWS),
        ROWS.astype("int8"),
    ),
    *(
        A % 3 == 0,
        MASK,
        np.s_[:, A[0] > 60],
        (MASK, 2),
        np.s_[MASK[:, 0], :, [1]],
        True,
        False,
        np.s_[0, True],
    ),
]


def move_key_to_device(key):
    return (
        tuple(map(move_key_to_device, key))
        if isinstance(key, tuple)
        else to_device(key)
        if isinstance(key, np.ndarray)
        else key
    )


@pytest.mark.parametrize("layout", ["contiguous", "transposed"])
@pytest.mark.parametrize("key", KEYS, ids=range(len(KEYS)))
def test_reading_and_writing_match_numpy(key, layout):
    for ours in (key, move_key_to_device(key)):
        assert_array_equal(LAYOUTS[layout](A)[ours], A[key])
        for value in (-1, -make_arange(*A[key].shape, dtype="float64")):
            x, expected = LAYOUTS[layout](A), A.copy()
            x[ours] = value
            expected[key] = value
            assert_array_equal(x, expected)


def test_the_last_of_many_repeated_writes_stays():
    def write(_, x, i, values):
        x[i] = values
        return x

    assert_matches_numpy(write, make_arange(50), make_random(100_003, "uint8") % 50, make_arange(100_003))


def test_a_scatter_may_read_its_own_target():
    def permute(_, x):
        x[x] = x[::-1]
        return x

    assert_matches_numpy(permute, np.random.default_rng(0).permutation(1000))


def test_one_element_is_a_value_of_its_own():
    x = to_device([1, 2, 3])
    x[0], x[2] = x[2], x[0]
    assert_array_equal(x, [3, 2, 1])
    x[1, ...][...] = 7
    assert [int(value) for value in x] == [3, 7, 1]


@pytest.mark.parametrize(
    "key", [6, (0, 0, 0, 0), (..., ...), 1.5, [0, 6], ([0, 1], [0, 1, 2]), np.ones(5, bool), "a", 2**70]
)
def test_bad_indices_leave_the_array_unchanged(key):
    x = to_device(A)
    with pytest.raises(IndexError):
        x[key]
    with pytest.raises(IndexError):
        x[move_key_to_device(np.array(key)) if isinstance(key, list) else key] = 0
    assert_array_equal(x, A)


def test_bad_values_leave_the_array_unchanged():
    x = to_device(A)
    for key in (0, ROWS, MASK):
        with pytest.raises(ValueError, match="broadcast"):
            x[key] = xp.ones(5)
        with pytest.raises(OverflowError):
            x[key] = 2**40
        with pytest.raises(ValueError, match="broadcast view"):
            xp.broadcast_to(x[0], A.shape)[key] = 0
    assert_array_equal(x, A)


def test_assignment_to_a_view_is_one_kernel():
    x, y = to_device(A), to_device(A)
    for value in (5, y[::2, 1:]):
        with xp.profile() as report:
            x[1::2, :-1] = value
        assert (report.launches, report.bytes_allocated) == (1, 0)
