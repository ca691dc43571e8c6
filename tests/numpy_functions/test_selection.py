import numpy as np
import pytest
from numpy_cases import check_case, parametrize_cases
from support import INF, NAN, assert_array_equal, make_random

import arrayapi_cl as xp


@parametrize_cases("""
    xp.flatnonzero(m > 0), xp.argwhere(m > 0), xp.argwhere(i[0]), xp.argwhere(i[1]), xp.argwhere(empty)
    xp.ravel_multi_index((i, i), (4, 5)), xp.ravel_multi_index((i, -i), (2, 3), ("clip", "wrap"), "F")
    xp.ravel_multi_index((i, i), (3, 5))
    xp.ravel_multi_index((v,), 4)
    xp.select([v < 0, i > 1], [i, v], 9), xp.select([u > 5], [u]), xp.select([v > 0], [1], 2.5)
    xp.select([i], [v])
    xp.choose(i, [v, 1, i, -v]), xp.choose(i[:4], m, mode="clip"), xp.choose(-i, list(range(12)), mode="wrap")
    xp.choose(i, t.reshape(24, 1)), xp.choose([[0], [1]], [v, i])
    xp.choose(i, [v, v])
    xp.compress([0, 1], m, 0), xp.compress(i, m), xp.compress([1, 0, 1, 0, 0], m, 1)
    xp.compress(i, m, 0)
    xp.piecewise(v, [v < 0, v > 0.5], [lambda x: -x, 7, lambda x: x * 2]), xp.piecewise(v, v < 0, [1])
    xp.piecewise(2.5, [False, True], [-1, 1])
    xp.copyto(m, v[:4]); xp.copyto(v, i, where=v > 0); xp.copyto(u, 7); m, v, u
    xp.copyto(v, -v[None], where=v > 0); v, xp.array_equal(v, None)
    xp.copyto(i, v)
    xp.copyto(i, 1.5)
    xp.copyto(u, 300)
    xp.copyto(v, 0, where=m > 0)
    xp.putmask(m, m > 0, v); xp.putmask(v, i, 0); m, v
    xp.place(m, m > 0, [7, 8]); xp.place(v, i, 0); m, v
    xp.place(v, i, [])
    xp.put(v, i, [7, 8, 9]); xp.put(m, [-13, 20], 0, "wrap"); xp.put(t, [-3, 99], v, "clip"); v, m, t
    xp.put(v, 7, 0)
    xp.packbits(i), xp.packbits(t > 9, 1), xp.packbits(t % 3 > 0, bitorder="little"), xp.packbits(i[:0])
    xp.unpackbits(u), xp.unpackbits(u[None], 0, 3, "little"), xp.unpackbits(u, count=-3), xp.unpackbits(u, count=20)
    xp.packbits(v)
    xp.unpackbits(i)
    xp.isclose(v, v + 1e-7), xp.isclose(nonfinite, nonfinite), xp.isclose(nonfinite, nonfinite, equal_nan=True)
    xp.isclose(u, u[::-1], atol=100), xp.isclose(1, 1.0), xp.isclose(z, 0, atol=1), xp.isclose(nonfinite, inf)
    xp.allclose(v, v), xp.allclose(v, i), xp.array_equal(v, m), xp.array_equal(missing, missing, True)
    xp.array_equal(i, i * 1.0), xp.array_equiv(v, v[None]), xp.array_equiv(v, m), xp.array_equal(missing, missing)
    xp.isposinf(nonfinite), xp.isneginf(nonfinite), xp.isreal(z * i), xp.iscomplex(z * i), xp.iscomplex(v)
    xp.isposinf(z)
    xp.apply_along_axis(xp.sum, 0, m), xp.apply_along_axis(xp.diag, 1, t), xp.apply_along_axis(len, 0, v)
    xp.apply_over_axes(lambda a, axis: xp.sum(a, axis=axis), t, [0, -1])
    xp.vectorize(lambda a, b: a if a > b else b)(v, 0.0), xp.vectorize(otypes=[int, int])(divmod)(i, 2)
""")
def test_selection_matches_numpy(code):
    check_case(code)


@parametrize_cases("""
    xp.unique(i), xp.unique(i, True, True, True), xp.unique(m > 0, return_inverse=True), xp.unique(empty, True)
    xp.unique(missing, True, True, True), xp.unique(missing, equal_nan=False), xp.unique(z * missing[0, i])[:3]
    xp.unique(t % 2, True, True, True, 2), xp.unique(t % 12, axis=0), xp.unique(i, return_counts=True, axis=0)
    xp.unique(m[:0], axis=0), xp.unique(m[:, :0], axis=0)
    xp.union1d(i, [9]), xp.intersect1d(i, [3, 1, 7]), xp.intersect1d(i, [3, 2, 2], return_indices=True)
    a = np.array([2**53 + 1, 2**62, 2**64 - 1], "uint64"); xp.intersect1d(a, [-1, 2**62, 2**53], False, True)
    xp.setdiff1d(i, [2]), xp.setdiff1d([5, 1, 4], i, True), xp.setxor1d(i, [3, 8]), xp.setxor1d(empty, [])
    xp.lexsort((v, i)), xp.lexsort(t % 3), xp.lexsort((m, m > 0), 0), xp.lexsort([empty])
    xp.lexsort((v, m))
    xp.sort_complex(z), xp.sort_complex(u), xp.sort_complex(single)
    xp.partition(v, [1, -2])[[1, -2]], xp.sort(xp.argpartition(v, 3)[:3]), xp.partition(m, 0, None)[0]
    xp.partition(m, 1, 0, descending=True)[1]
    xp.partition(v, 7)
    xp.partition(v, 1.0)
    xp.top_k(m, 2), xp.top_k(m, 1, axis=0, mode="smallest"), xp.top_k(missing, 3, axis=None), xp.top_k(v, 0)
    xp.top_k(v, 8)
""")
def test_sets_and_ordering_match_numpy(code):
    check_case(code)


BYTES = np.array([0, 44, 255], "uint8")


@pytest.mark.parametrize(
    ("a", "b"),
    [
        *[(BYTES, value) for value in (44, 300, -1, 44.5, 2**70, [300, -1, 0], [], range(50))],
        (44, BYTES),
        (-1, BYTES),
        (np.array([NAN, -0.0, INF]), np.array([NAN, 0.0, INF] * 9)),
        (np.array([2**53 + 1, 2**62, -1]), np.array([2**53, 2**62, 2**64 - 1], "uint64")),
        (np.array([2**60 + 1, 2**64 - 1], "uint64"), [2**60, -1]),
        (np.array([-(2**63), 2**63 - 1, 5] * 30000), np.arange(40)),
    ],
)
def test_isin_compares_exact_values(a, b):
    check_case("xp.isin(a, b), xp.isin(a, b, invert=True)", a=a, b=b, check_type=True)


@pytest.mark.usefixtures("backend")
def test_large_inputs_match_numpy():
    keys = make_random((3, 5000), "int64") % 7
    code = (
        "xp.put(a, keys[0], keys[1]); a, xp.unique(keys, True, True, True, 1), xp.insert(a, keys[0], keys[1])"
    )
    check_case(code, keys=keys, a=np.arange(9))


@pytest.mark.parametrize(
    "write",
    [
        lambda a: xp.copyto(a, 1),
        lambda a: xp.put(a, 0, 1),
        lambda a: xp.putmask(a, a == 0, 1),
        lambda a: xp.place(a, a == 0, 1),
        lambda a: xp.fill_diagonal(a, 1),
        lambda a: xp.nan_to_num(a, copy=False),
    ],
)
def test_a_host_destination_is_rejected(write):
    with pytest.raises(TypeError, match="must be an arrayapi_cl array"):
        write(np.zeros((2, 2)))


def test_a_rejected_put_leaves_the_array_unchanged():
    x = xp.arange(3)
    with pytest.raises(IndexError, match="out of bounds"):
        xp.put(x, [0, 3], 7)
    assert_array_equal(x, [0, 1, 2])
