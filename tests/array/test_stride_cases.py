"""Ways in which other libraries have gone wrong. Each case names the report that prompted it."""

import numpy as np
import pytest
from support import assert_array_equal, make_arange, to_device, to_numpy

import arrayapi_cl as xp

pytestmark = pytest.mark.usefixtures("backend")


def test_mixed_layout_operands():
    """Adding a C-ordered and an F-ordered array pairs elements by memory position.
    https://github.com/inducer/pyopencl/issues/681"""
    a, b = make_arange(6, 6), make_arange(6, 6) ** 2
    assert_array_equal(to_device(a) - xp.asarray(np.asfortranarray(b)), a - b)
    assert_array_equal(to_device(a) - to_device(b).mT, a - b.T)
    assert_array_equal(xp.asarray(b[::-2, 1::2]), b[::-2, 1::2])


def test_reduce_negative_stride():
    """One shape-selected reduction kernel mishandles reversed views.
    https://github.com/ml-explore/mlx/issues/4528"""
    for shape in ((3, 2050, 8), (3, 5, 700), (300, 7, 3)):
        a = make_arange(*shape, dtype="int64")
        for flip in range(3):
            x, n = xp.flip(to_device(a), axis=flip), np.flip(a, flip)
            for axis in (0, 1, 2, (0, 2)):
                assert_array_equal(xp.sum(x, axis=axis), n.sum(axis=axis))


def test_reduce_permuted_unit_axis():
    """sum over a length-one axis of a permuted array returns elements in memory order.
    https://github.com/IntelPython/dpctl/issues/1391"""
    a = make_arange(4, 1, 5, dtype="int64")
    x, n = xp.permute_dims(to_device(a), (2, 1, 0)), a.T
    for axis in (0, 1, 2, ()):
        assert_array_equal(xp.sum(x, axis=axis), n.sum(axis=axis))
        assert_array_equal(xp.max(x, axis=axis), n.max(axis=axis))
        assert_array_equal(xp.all(x - 7, axis=axis), (n - 7).all(axis=axis))


def test_where_broadcast_condition():
    """where picks wrong elements when only the condition needs broadcasting.
    https://github.com/IntelPython/dpctl/issues/1170"""
    a = make_arange(5, 7)
    for c in (make_arange(7) % 3 == 0, make_arange(5, 1) % 2 == 0, np.array(True)):
        assert_array_equal(xp.where(to_device(c), to_device(a), to_device(-a)), np.where(c, a, -a))


def test_setitem_from_offset_scalar():
    """Assigning from a 0-d view ignores the view's offset.
    https://github.com/IntelPython/dpctl/issues/1503"""
    src, x = to_device(make_arange(10)), xp.zeros((3, 2), dtype=xp.int32)
    x[2, :] = src[6]
    x[0, 1] = src[-1]
    assert_array_equal(x, [[0, 10], [0, 0], [7, 7]])


def test_concat_strided_inputs():
    """concat ignores the strides of non-contiguous inputs.
    https://github.com/pytorch/pytorch/issues/85675"""
    a = make_arange(6, 6)

    def parts(m, x):
        return [x.mT, m.flip(x), m.broadcast_to(x[2:3, :], (6, 6)), x]

    for axis in (0, 1, None):
        assert_array_equal(xp.concat(parts(xp, to_device(a)), axis=axis), np.concat(parts(np, a), axis=axis))


def test_searchsorted_reversed_view():
    """searchsorted raises for a negatively strided haystack and a 0-d needle.
    https://github.com/IntelPython/dpctl/pull/1693"""
    x = to_device([50, 40, 30, 30, 10], "int32")[::-1]
    assert int(xp.searchsorted(x, to_device(30, "int32"))) == 1
    assert int(xp.searchsorted(x, to_device(30, "int32"), side="right")) == 3


def test_reduce_empty():
    """sum of an empty array drops the keepdims axes.
    https://github.com/IntelPython/dpctl/issues/1293"""
    x = xp.empty((3, 0), dtype=xp.float32)
    assert_array_equal(xp.sum(x, keepdims=True), np.zeros((1, 1), "float32"))
    assert_array_equal(xp.prod(x, axis=1), np.ones(3, "float32"))
    assert_array_equal(xp.all(x, axis=1), np.ones(3, "bool"))
    assert_array_equal(x @ x.mT, np.zeros((3, 3), "float32"))


def test_index_out_of_bounds():
    """An out-of-range index array wraps silently and is itself overwritten.
    https://github.com/cupy/cupy/issues/705"""
    x = to_device(make_arange(6))
    with pytest.raises(IndexError):
        x[6]
    for bad in (6, -7, 2**32 + 1):
        i = to_device([-1, bad], "int64")
        with pytest.raises(IndexError):
            to_numpy(xp.take(x, i))
        with pytest.raises(IndexError):
            to_numpy(x[i])
        assert_array_equal(i, [-1, bad])
