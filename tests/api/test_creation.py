import array

import numpy as np
import pytest
from support import (
    DTYPES,
    LAYOUTS,
    assert_array_equal,
    assert_matches_numpy,
    layouts,
    make_arange,
    make_random,
    to_device,
)

import arrayapi_cl as xp

pytestmark = pytest.mark.usefixtures("backend")


@pytest.mark.parametrize("dtype", DTYPES)
def test_constants_and_triangles_in_every_dtype(dtype):
    assert_matches_numpy(
        lambda m: (m.zeros((3, 19), dtype=dtype), m.ones(0, dtype=dtype), m.full((), 1, dtype=dtype))
    )
    assert_matches_numpy(lambda m: m.eye(18, 35, k=2, dtype=dtype))
    assert_matches_numpy(lambda m, x: m.tril(x, k=-1), make_random((2, 19, 37), dtype))


@layouts
@pytest.mark.parametrize("shape", [(1, 1), (0, 4), (67, 131), (3001, 3, 3), (2, 3, 40, 17)])
def test_triangles_on_any_layout(shape, layout):
    for k in (0, 2, -5):
        assert_matches_numpy(
            lambda m, x, k=k: (m.tril(x, k=k), m.triu(x, k=k)), make_random(shape), layout=layout
        )


def test_triangles_of_a_broadcast_batch_allocate_only_their_result():
    a = make_random((50, 60))
    x = xp.broadcast_to(to_device(a), (7, 50, 60))
    with xp.profile() as report:
        xp.synchronize(result := xp.triu(x))
    assert (report.launches, report.bytes_allocated) == (1, 7 * a.nbytes)
    assert_array_equal(result, np.triu(np.broadcast_to(a, (7, 50, 60))))


def test_triangle_errors_name_the_function_and_the_shape():
    with pytest.raises(ValueError, match=r"triu .*\(\)"):
        xp.triu(xp.ones(()))
    with pytest.raises(ValueError, match=r"tril .*\(2, 2\).*\(3, 2, 2\)"):
        xp.tril(xp.ones((2, 2)), out=xp.ones((3, 2, 2)))


@layouts
def test_triangle_in_place(layout):
    a = make_random((3, 40, 70))
    x = LAYOUTS[layout](a)
    assert xp.tril(x, k=3, out=x) is x
    assert_array_equal(x, np.tril(a, 3))


def test_ranges():
    for arguments in [(7,), (3, -40, -3), (5, 2), (0.5, 9), (-(2**62), 2**62, 2**60), (np.int8(3), 9)]:
        assert_matches_numpy(lambda m, arguments=arguments: m.arange(*arguments))
    assert_matches_numpy(lambda m: m.arange(3, 200, 7, dtype="uint8"))
    for num in (0, 1, 2, 50):
        assert_matches_numpy(
            lambda m, num=num: (m.linspace(-1, 2.5, num), m.linspace(1j, 3, num, endpoint=False)), ulps=2
        )
    assert_matches_numpy(lambda m: m.linspace(m.asarray(0.1, dtype="float32"), np.float32(0.73), 11))
    assert_matches_numpy(lambda m: m.logspace(-3, 2, 7, base=2), ulps=2)
    assert float(xp.linspace(0.1, 0.7, 7)[-1]) == 0.7
    assert float(xp.linspace(-1e308, 1e308, 3)[1]) == 0


def test_grids_and_likes():
    for indexing in ("xy", "ij"):
        assert_matches_numpy(
            lambda m, *xs, i=indexing: m.meshgrid(*xs, indexing=i),
            make_arange(2),
            make_arange(19),
            make_arange(3),
        )
    assert_matches_numpy(
        lambda m, x: (m.zeros_like(x), m.ones_like(x, dtype=float), m.full_like(x, 7)), make_arange(3, 4)
    )
    assert xp.empty_like(to_device(make_arange(3, 4))).shape == (3, 4)
    assert_array_equal(xp.iota((3, 20, 2), axis=-2, dtype=xp.float32), np.indices((3, 20, 2), "float32")[1])
    assert_matches_numpy(lambda m: m.tri(5, 19, 2, dtype="int8"))
    assert_array_equal(xp.full([2, np.int8(3)], to_device(1.5)), np.full((2, 3), 1.5))


def test_asarray_reads_data_as_users_write_it():
    a = make_arange(4, 6, dtype="float32")
    frozen = a.copy()
    frozen.flags.writeable = False
    unaligned = np.frombuffer(b"\0" + a.tobytes(), "float32", offset=1).reshape(4, 6)
    for data in (
        a.astype(">f4"),
        np.asfortranarray(a),
        frozen,
        unaligned,
        [to_device(row) for row in a],
        list(a),
    ):
        assert_array_equal(xp.asarray(data), a)
    assert_array_equal(xp.asarray(array.array("h", [1, 2])), np.array([1, 2], "int16"))
    assert_array_equal(xp.asarray([[to_device(1), 2.5]]), np.array([[1, 2.5]]))
    assert_array_equal(xp.asarray(range(3), dtype=bool), [False, True, True])
    for bad in (["a"], [None], np.zeros(2, "datetime64[s]"), np.ma.array([1, 2], mask=[0, 1])):
        with pytest.raises(TypeError):
            xp.asarray(bad)


def test_asarray_copies_only_when_it_must():
    x = to_device(make_arange(3))
    assert xp.asarray(x) is x and xp.astype(x, xp.int32, copy=False) is x
    xp.asarray(x, copy=True)[0] = 9
    assert_array_equal(x, make_arange(3))
    with pytest.raises(ValueError, match="copy"):
        xp.asarray(x, dtype=xp.int64, copy=False)
    with pytest.raises(ValueError):
        xp.asarray([1, 2], copy=False)


@pytest.mark.parametrize("shape", [(2**40, 2**40), (-1,), (1,) * 65, (2**50,), (0, 2**70)])
def test_impossible_shapes_are_refused_at_the_call(shape):
    for create in (xp.zeros, xp.empty):
        with pytest.raises((ValueError, MemoryError)):
            create(shape)


def test_sixty_four_axes():
    shape = (2,) * 14 + (1,) * 50
    a, order = make_arange(*shape), np.random.default_rng(0).permutation(64)
    assert_matches_numpy(lambda m, x: m.reshape(m.permute_dims(x, order), shape) + x, a)
