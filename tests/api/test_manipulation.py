import numpy as np
import pytest
from support import (
    LAYOUTS,
    assert_array_equal,
    assert_matches_numpy,
    layouts,
    make_arange,
    make_random,
    to_device,
)

import arrayapi_cl as xp

VIEWS = {
    "permute_dims": lambda m, x: m.permute_dims(x, [2, 0, -2]),
    "T": lambda m, x: x.T,
    "matrix_transpose": lambda m, x: m.matrix_transpose(x),
    "swapaxes": lambda m, x: m.swapaxes(x, 0, -1),
    "moveaxis": lambda m, x: m.moveaxis(x, (0, 1), (-1, 0)),
    "flip": lambda m, x: m.flip(x, axis=(0, 2)),
    "expand_dims": lambda m, x: m.expand_dims(x, axis=(0, -1)),
    "squeeze": lambda m, x: m.squeeze(x[:, :1], axis=1),
    "unstack": lambda m, x: m.unstack(x, axis=1)[2],
    "reshape": lambda m, x: m.reshape(x[:, ::2], (2, 2, -1, 3, 6)),
}
COPIES = {
    "reshape": lambda m, x: m.reshape(x.mT, (-1, 5)),
    "broadcast": lambda m, x: m.broadcast_arrays(x[:, :1], x[0]),
    "roll": lambda m, x: (m.roll(x, 7), m.roll(x, (1, -20), axis=(0, 2)), m.roll(x, 0, axis=1)),
    "tile": lambda m, x: (m.tile(x, (2, 1, 1, 3)), m.tile(x, (0,))),
    "repeat": lambda m, x: (m.repeat(x, 2), m.repeat(x, m.asarray([2, 0, 1, 3, 0]), axis=1)),
    "diff": lambda m, x: m.diff(x, n=2, axis=1, prepend=x[:, :2]),
}


@pytest.mark.parametrize("name", VIEWS)
def test_views_match_numpy_and_write_through(name):
    def write_through(m, x):
        view = VIEWS[name](m, x)
        view[1:] = -view[1:]
        return view, x

    assert_matches_numpy(write_through, make_arange(4, 5, 18))


@layouts
@pytest.mark.parametrize("name", COPIES)
def test_copies_match_numpy(name, layout, backend):
    assert_matches_numpy(COPIES[name], make_arange(4, 5, 18), layout=layout)


def test_reshape_says_when_it_cannot():
    with pytest.raises(ValueError, match="copy"):
        xp.reshape(to_device(make_arange(3, 4)).T, (12,), copy=False)
    for shape in [(5, -1), (-1, -1), (-3, -4), (0, -1)]:
        with pytest.raises(ValueError, match=r"\(3, 4\)"):
            xp.reshape(to_device(make_arange(3, 4)), shape)


@layouts
@pytest.mark.parametrize("dtype", ["int8", "complex64"])
def test_concat_of_every_width(layout, dtype, backend):
    pieces = [make_random((70, width), dtype, width) for width in [*range(20), 33, 64, 150]]
    assert_matches_numpy(lambda m, *xs: m.concat(xs, axis=1), *pieces, layout=layout)
    assert_matches_numpy(lambda m, *xs: m.concat([x.T for x in xs]), *pieces, layout=layout)
    assert_matches_numpy(lambda m, x: m.stack([x, x + x, x], axis=-1), pieces[-1], layout=layout)


@pytest.mark.parametrize("widths", [(3, 1, 2), (1,) * 19, (301, 5000), (70_001, 3)])
def test_concat_that_bypasses_the_cache(monkeypatch, widths):
    monkeypatch.setattr(xp.default_device(), "min_nontemporal_bytes", 2**22)
    rows = 2**22 // 4 // sum(widths) + 1
    pieces = [np.resize(make_random(9973, seed=seed), (rows, width)) for seed, width in enumerate(widths)]
    assert_matches_numpy(lambda m, *xs: m.concat(xs, axis=1), *pieces)


def test_concat_promotes_and_writes_to_overlapping_out():
    assert_matches_numpy(
        lambda m, x, y: m.concat([x, y], axis=None), make_arange(2, 3, dtype="int8"), make_random(4)
    )
    x = LAYOUTS["stepped"](make_arange(10))
    assert xp.concat([x[6:], x[:6]], out=x) is x
    assert_array_equal(x, np.roll(make_arange(10), 4))


def test_concat_errors_name_the_function_and_the_shapes():
    with pytest.raises(ValueError, match="concat requires at least one"):
        xp.concat([])
    for other in [(2,), (3, 4)]:
        with pytest.raises(ValueError, match=r"concat .*\(2, 3\) and \(" + str(other[0])):
            xp.concat([xp.ones((2, 3)), xp.ones(other)])
    with pytest.raises(ValueError, match=r"stack .*\(2,\) and \(3,\)"):
        xp.stack([xp.ones(2), xp.ones(3)])


@layouts
def test_roll_of_a_large_array_along_several_axes(layout):
    assert_matches_numpy(
        lambda m, x: m.roll(x, (3, -50, 7, 1), axis=(0, 2, 1, 0)), make_random((31, 53, 47)), layout=layout
    )


@pytest.mark.parametrize("dtype", ["bool", "uint8", "float16", "float32", "int64"])
@pytest.mark.parametrize("min_nontemporal_bytes", [0, 2**40])
def test_transposed_operands_across_blocks(monkeypatch, dtype, min_nontemporal_bytes):
    monkeypatch.setattr(xp.default_device(), "min_nontemporal_bytes", min_nontemporal_bytes)
    offset = bool(min_nontemporal_bytes)  # a new shape, since plans are cached
    for shape in (2, 513 + offset, 275), (3, 33 + offset, 17), (1, 256 + offset, 16):
        host = make_random(shape, dtype)
        assert_matches_numpy(lambda m, x: x[:, ::-1].mT.copy(), host, layout="shared")
        assert_matches_numpy(lambda m, x: m.maximum(x.mT[::-1].copy(), x.mT), host)
