"""The tensor products of the main namespace, and `einsum`."""

import numpy as np
import pytest
from support import assert_array_equal, assert_matches_numpy, make_arange, make_random, to_device

import arrayapi_cl as xp


def make_operands(*shapes):
    return [make_random(shape, "float64", seed) for seed, shape in enumerate(shapes)]


@pytest.mark.parametrize(
    "shapes",
    [((5,), (5,)), ((4, 5), (5,)), ((5,), (5, 5)), ((), (3,)), ((2, 4, 5), (3, 5, 5)), ((2, 0), (0,))],
)
@pytest.mark.filterwarnings("ignore:numpy.dot received")
def test_dot_inner_outer_kron(shapes):
    assert_matches_numpy(
        lambda m, a, b: (m.dot(a, b), m.inner(a, b), m.outer(a, b), m.kron(a, b)),
        *make_operands(*shapes),
        ulps=30,
    )


def test_promotion_and_conjugation():
    assert_matches_numpy(lambda m, u: (m.dot(u, 2), m.dot(u, u), m.inner([1.5, 2], u)), np.uint8([3, 200]))
    assert_matches_numpy(lambda m, h: (m.dot(h, h), m.einsum("i,i", h, h)), np.full(3000, 1, "float16"))
    z = make_random((2, 3, 3), "complex128")
    assert_matches_numpy(
        lambda m, z: (m.vdot(z, z.T), m.vecmat(z[0], z[1]), m.matvec(z, z[0, 0])), z, ulps=30
    )


def test_cross_diagonal_trace():
    assert_matches_numpy(
        lambda m, x: (
            m.cross(x, x[0] + 1, axisa=1, axisb=0, axisc=0),
            m.diagonal(x, -1, 2, 0),
            m.trace(x),
            m.trace(x, 1, 1, 2, float),
        ),
        make_arange(2, 3, 4),
    )
    x = xp.zeros((2, 2))
    views = xp.diagonal(x), xp.einsum("ii->i", x)
    xp.einsum("ji", x)[0] = 7
    for view in views:
        assert_array_equal(view, [7, 0])


def test_gufunc_keywords():
    def compute(m, x):
        out = m.zeros((2, 3, 3))
        assert m.matmul(x, x.mT, out) is out
        return (
            out,
            m.matmul(x, x, axes=[(0, 2), (2, 0), (2, 1)]),
            m.vecdot(x, x, axis=1, keepdims=True),
            m.vecdot(x, x[0], axes=[1, 0], dtype="float32"),
            m.tensordot(x, x, (1, 1)),
            m.dot(x[0], x[1].T, out=m.zeros((3, 3))),
        )

    assert_matches_numpy(compute, make_arange(2, 3, 4, dtype="float64"))
    square = to_device(make_arange(3, 3, dtype="float64"))
    assert np.asarray(xp.matmul(square, square, order="F")).flags.f_contiguous
    expected = np.asarray(square @ square)
    assert_array_equal(xp.matmul(square, square, out=square), expected)


@pytest.mark.parametrize(
    ("subscripts", "shapes"),
    [
        ("ii", [(4, 4)]),
        ("iji->j", [(4, 3, 4)]),
        ("ba", [(2, 3)]),
        ("ij, jk", [(4, 3), (3, 5)]),
        ("j,ij->i", [(3,), (4, 3)]),
        ("bhqd,bhkd->bqhk", [(2, 3, 4, 5), (2, 3, 6, 5)]),
        ("...ij,...jk", [(2, 1, 4, 3), (5, 3, 2)]),
        ("i...,i->...", [(3, 2), (1,)]),
        ("ij,kl->li", [(2, 3), (4, 5)]),
        (",i->i", [(), (3,)]),
        ("ij,jk->ik", [(2, 0), (0, 3)]),
        ("ea,fb,abcd,gc,hd->efgh", [(3, 3), (3, 3), (3, 3, 3, 3), (3, 3), (3, 3)]),
    ],
)
def test_einsum(subscripts, shapes):
    assert_matches_numpy(lambda m, *x: m.einsum(subscripts, *x), *make_operands(*shapes), ulps=50)


def test_einsum_sublists_paths_and_keywords():
    def compute(m, a, b):
        path, report = m.einsum_path("ij,jk,kl", a, b, a, optimize="optimal")
        assert path[0] == "einsum_path" and "FLOP" in report
        return (
            m.einsum(a, [0, 1], b, [1, 27], [27, 0]),
            m.einsum(a, [..., 1]),
            m.einsum("ij,jk,kl", a, b, a, optimize=path),
            m.einsum("ij->", a * 20, dtype="int64"),
            m.einsum("ij->j", a * 20, out=m.zeros(3)),
            m.einsum("ij,jk", a > 3, b > 3),
        )

    assert_matches_numpy(compute, make_arange(2, 3, dtype="int8"), make_arange(3, 2, dtype="int8"))


def test_einsum_contracts_in_the_cheapest_order():
    column = xp.ones((20_000, 2))
    with xp.profile() as report:
        total = float(xp.sum(xp.einsum("ij,kj,kl->il", column, column, column)))
    assert total == 20_000**2 * 4 and report.bytes_allocated < 10**7


@pytest.mark.parametrize(
    "call",
    [
        lambda m, x: m.dot(x, x),
        lambda m, x: m.vdot(x, x[0]),
        lambda m, x: m.matmul(x[0], x[0, :1]),
        lambda m, x: m.matmul(x, x.T, out=m.zeros((3, 3))),
        lambda m, x: m.matmul(x, x.T, dtype=int),
        lambda m, x: m.matvec(x[0], x[0]),
        lambda m, x: m.cross(x.T, x.T),
        lambda m, x: m.diagonal(x, 0, 1, 1),
        lambda m, x: m.einsum("ii", x),
        lambda m, x: m.einsum("i", x),
        lambda m, x: m.einsum("ij,ji", x, x),
        lambda m, x: m.einsum("ij->k", x),
        lambda m, x: m.einsum("...j->j", x),
        lambda m, x: m.einsum("i1", x),
        lambda m, x: m.einsum("ij->", x, dtype="float32"),
    ],
)
def test_invalid_arguments_raise_as_in_numpy(call):
    with pytest.raises((ValueError, TypeError)) as expected:
        call(np, np.ones((2, 3)))
    with pytest.raises(ValueError if isinstance(expected.value, ValueError) else TypeError):
        call(xp, xp.ones((2, 3)))
