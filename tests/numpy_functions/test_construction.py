import numpy as np
import pytest
from numpy_cases import check_case, parametrize_cases
from support import assert_array_equal, layouts, to_device

import arrayapi_cl as xp
from arrayapi_cl.lib.stride_tricks import as_strided, sliding_window_view


@parametrize_cases("""
    xp.mgrid[0:3, 1:5], xp.mgrid[-1:1:5j], xp.mgrid[2:7], xp.mgrid[0:1:0.25, 0:2:3j], xp.mgrid[0:1:1j, :0]
    xp.ogrid[0:3, 1:5], xp.ogrid[:2, -1:1:3j]
    xp.indices((2, 3)), xp.indices((2, 3), sparse=True), xp.indices(())
    xp.fromfunction(lambda a, b, k: (a * b + k) % 3, (3, 4), k=1), xp.fromfunction(lambda a: a, (2,), dtype=int)
    m[xp.ix_([0, 2], [True, False, True, True])], xp.ix_(i, [])
    xp.ix_(m)
    xp.r_[v, 0, 1:4, -1:1:3j], xp.r_[u, 5], xp.r_["1,2,0", v, v], xp.r_["0,2", v, v], xp.r_["-1", m, m]
    xp.c_[v, i], xp.c_[m, 0:3], xp.c_[[[1, 2]], 0], m[xp.s_[1:, ::2]]
    xp.r_["x", v]
    xp.geomspace(1, 1000, 4), xp.geomspace(-1, -8, 3, endpoint=False), xp.geomspace(1, [4, 9], 3, axis=1)
    xp.geomspace(1j, 100j, 3), xp.geomspace(2, 3, 1), xp.geomspace(2, 3, 0)
    xp.geomspace(0, 1)
    xp.identity(3), xp.diag(v), xp.diag(v, 2), xp.diag(v, -1), xp.diag(m, 1), xp.diagflat(m), xp.diag(empty)
    xp.diag(t)
    xp.diag_indices(3), xp.diag_indices_from(m[:, :3]), xp.mask_indices(3, lambda a, k: xp.triu(a, k=k), 1)
    xp.tril_indices(3), xp.triu_indices(3, 1, 4), xp.tril_indices_from(m, -1), xp.triu_indices_from(m)
    [f(n, k, 3) for f in (xp.tril_indices, xp.triu_indices) for n in (0, 2, 5) for k in (-9, -2, 0, 2, 3, 9)]
    xp.diag_indices_from(m)
    xp.vander(v, 3), xp.vander(u, increasing=True), xp.vander(v, 0)
    xp.fill_diagonal(m, [1, 2]); xp.fill_diagonal(t[:, :2, :2], 0); m, t
    a = t.reshape(12, 2)[:10]; xp.fill_diagonal(a, v, wrap=True); xp.fill_diagonal(m, [], True); t, m
    xp.fill_diagonal(t, 0)
    xp.bartlett(5), xp.hanning(6), xp.hamming(5), xp.blackman(6), xp.kaiser(5, 14)
    xp.hanning(0), xp.hamming(1), xp.bartlett(-2), xp.kaiser(1, 2)
""")
def test_constructors_match_numpy(code):
    check_case(code)


@parametrize_cases("""
    xp.atleast_1d(i, u), xp.atleast_1d(1.5), xp.atleast_2d(i, u), xp.atleast_3d(v[0], v, m, t), xp.atleast_1d()
    xp.hstack([u, 300]), xp.hstack(m), xp.hstack([m, m]), xp.vstack([v, i]), xp.dstack([m, m]), xp.dstack([v])
    xp.column_stack([v, i]), xp.column_stack([m, m[:, 0]]), xp.vstack([i, i], dtype=float)
    xp.hstack([v], dtype=int)
    xp.vstack([v, i], casting="no")
    xp.vstack([v, m])
    xp.hstack([])
    xp.vstack(row for row in m)
    xp.append(u, 300), xp.append(m, m, 0), xp.append(m, empty), xp.append([], 1)
    xp.block([[m, m], [v, 1]]), xp.block([v, 2]), xp.block([[[1]]]), xp.block(m)
    xp.block([[m], m])
    xp.block([(v, v)])
    xp.split(m, 2, 1), xp.split(v, [2, 5, 9]), xp.split(v, i[:3]), xp.array_split(v, 3), xp.array_split(u, 3)
    xp.hsplit(m, 2), xp.hsplit(v, [1]), xp.vsplit(m, 3), xp.dsplit(t, [1])
    xp.split(v, 2)
    xp.array_split(v, 0)
    xp.vsplit(v, 1)
    xp.delete(m, 1, 0), xp.delete(m, [0, -1, 0], 1), xp.delete(m, slice(1, None, 3)), xp.delete(v, i > 1)
    xp.delete(v, []), xp.delete(v, slice(5, 2)), xp.delete(v, -1), xp.delete(v, i)
    xp.delete(v, 7)
    xp.delete(v, [1.5])
    xp.insert(m, 1, 5), xp.insert(m, 1, [7, 8, 9], 1), xp.insert(m, [1], [[7], [8], [9]], 1), xp.insert(i, 7, 2.5)
    xp.insert(v, i, v), xp.insert(m, [4, -1, 0], 0, 1), xp.insert(v, slice(2, 4), [5, 6]), xp.insert(v, [], 1)
    xp.insert(v, i > 1, 0), xp.insert(v, [-1], [1, 2]), xp.insert(empty, 0, 1)
    xp.insert(v, [1, 8], 0)
    xp.resize(m, (2, 9)), xp.resize(m, 5), xp.resize(empty, 3), xp.resize(v, (0, 2))
    xp.trim_zeros(i[1:4]), xp.trim_zeros(i[1:4], "b"), xp.trim_zeros(i * 0, "b"), xp.trim_zeros(xp.pad(m, 1))
    xp.trim_zeros(xp.pad(m, 1), "f", 1), xp.trim_zeros(m * 0), xp.trim_zeros(empty)
    [xp.rot90(t, k, (2, 1)) for k in range(-1, 4)], xp.fliplr(m), xp.flipud(m)
    xp.rot90(v)
    [xp.rollaxis(t, axis, start) for axis in (0, 2) for start in (-1, 0, 1, 3)]
""")
def test_joining_and_editing_match_numpy(code):
    check_case(code)


@parametrize_cases("""
    xp.pad(m, 1), xp.pad(m, ((1, 2), (0, 3)), constant_values=((1, 2), (3, 4))), xp.pad(m, {1: (2, 0)})
    xp.pad(empty, 2), xp.pad(v, 1, constant_values=v[0]), xp.pad(v, 2, "empty")[2:-2], xp.pad(v[0], 1)
    [xp.pad(m, (1, 2), mode) for mode in ("edge", "wrap", "reflect", "symmetric", "linear_ramp")]
    [xp.pad(v[:n], (9, 14), mode) for mode in ("wrap", "reflect", "symmetric") for n in (1, 2, 3)]
    [xp.pad(v[:3], (2, 14), mode, reflect_type="odd") for mode in ("reflect", "symmetric")]
    [xp.pad(v, 2, mode, stat_length=(2, 3)) for mode in ("maximum", "minimum", "mean", "median")]
    xp.pad(i, 2, "mean"), xp.pad(i, (2, 3), "linear_ramp", end_values=(5, -4))
    xp.pad(m, 1, lambda vector, widths, axis, kwargs: vector[: widths[0]].fill(kwargs["value"]), value=7)
    xp.pad(v, -1)
    xp.pad(v, 1.5)
    xp.pad(v, 1, "edge", constant_values=1)
    xp.pad(empty, 1, "edge")
    xp.pad(v, 1, "unknown")
""")
def test_pad_matches_numpy(code):
    check_case(code)


@parametrize_cases("""
    first, _ = xp.split(m, 2, 1); m += 10; first
    xp.array_split(v, 3)[1][...] = 0; xp.rot90(m)[0] = 0; xp.trim_zeros(i)[0] = 9; v, m, i
    xp.atleast_3d(v)[...] = 1; xp.fliplr(m)[:, 0] = 2; v, m
    copies = xp.resize(v, 7), xp.delete(v, []), xp.pad(v, 0), xp.block(v), xp.append(v, []); v += 1; copies
    windows = xp.lib.stride_tricks.sliding_window_view(m, (2, 3)); m += 1; windows
    xp.lib.stride_tricks.sliding_window_view(v * 2, (2, 3), (0, 0)), xp.lib.stride_tricks.sliding_window_view(m, 2, 1)
    xp.lib.stride_tricks.sliding_window_view(v, 3)[0, 0] = 1; v
    xp.lib.stride_tricks.sliding_window_view(v, 8)
    xp.lib.stride_tricks.as_strided(m, (3,), (40,))[...] = 0; m, xp.lib.stride_tricks.as_strided(v, (5, 3), (8, 8))
""")
def test_views_and_copies_match_numpy(code):
    check_case(code)


@layouts
def test_results_do_not_depend_on_the_layout(layout):
    check_case(
        "xp.fill_diagonal(m, 0); xp.put(m, [1, -2], v[:2]); xp.pad(m, 1, 'edge'), xp.diag(v, 1)",
        layout=layout,
    )


@pytest.mark.parametrize(("shape", "strides"), [((5,), (8,)), ((2,), (-8,)), ((2,), (4,)), ((2, 2), (8,))])
def test_as_strided_rejects_invalid_strides(shape, strides):
    with pytest.raises(ValueError, match="strides="):
        as_strided(xp.zeros(4), shape, strides)


def test_overlapping_views_are_read_only():
    x = to_device([1.0, 2, 3])
    with pytest.raises(ValueError, match="read-only"):
        as_strided(x, (2, 2), (8, 8))[...] = 0
    with pytest.raises(ValueError, match="writeable"):
        sliding_window_view(x, 2, writeable=True)
    assert_array_equal(x, np.array([1.0, 2, 3]))
