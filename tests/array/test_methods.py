import copy
import io
import pickle
from collections import Counter

import numpy as np
import pytest
from support import assert_array_equal, assert_same_as_numpy, make_random, to_device

import arrayapi_cl as xp

VARIABLES = {"x": make_random((3, 4), "float64"), "i": np.array([2, 0, 1]), "z": make_random(3, "complex64")}


@pytest.mark.parametrize(
    "code",
    [
        "x.sum(0), x.max(1, keepdims=True), x.std(ddof=1), x.cumsum(1), x.argsort(0), x.clip(min=0), x.round(2)",
        "x.dot(x.T), x.trace(1), x.diagonal(), x.take(i, 1), x.repeat(2), x.compress([True, False, True], 0)",
        "i.choose(x[:, :3]), x.argpartition(1)[:, 1], z.conj(), x.nonzero(), x[None].squeeze(0)",
        "x.reshape(4, 3, order='F'), x.flatten('F'), x.transpose(), x.transpose(1, 0), x.T.ravel('K')",
        "x.T.copy().strides, x.copy('F').strides",
        "x.T.astype('f4', 'C').strides, x.T.astype(float, 'C', copy=False).strides",
        "x.astype(int, casting='safe')",
        "x.round().astype('i1', casting='same_value')",
        "(i + 2**53).astype(float, casting='same_value')",
        "y = x.take(1, 1); y[0] = 9; x",
        "y = x.flatten(); y[0] = 9; x, x.astype(float, copy=False) is x",
        "x.T.sort(), i.put([0, 1], 5), z.fill(1j), x, i, z",
        "x.partition(2), x[:, 2]",
        "x.fill([1, 2, 3, 4])",
        "xp.asarray([0.1, 0.2], 'f4').searchsorted(0.1, 'right')",
        "i.byteswap(), z.byteswap().tobytes(), x.T.byteswap(True).tobytes('A'), z.getfield('f4', 4)",
        "z.setfield(3, 'f4'), z, x.T.tobytes(), x.tolist()",
        "[(y.strides, y.flags.c_contiguous, y.flags['F'], y.flags.writeable) for y in (x, x.T, x[::2], x.imag)][:3]",
        "x.T.flat[5], x.flat[1:7:2], x.T.flat[i], list(x.T.flat), len(x.flat), xp.asarray(x.flat)",
        "x.T.flat[::5] = [1, 2]; x.flat[-1] = 7; i.flat = [8, 9]; z.flat[i > 8] = 0; x, i, z",
        "x.flat[12]",
    ],
)
def test_methods_match_numpy(code):
    assert_same_as_numpy(code, **VARIABLES)


@pytest.mark.parametrize(
    "code",
    [
        "round(x[0]), round(x.mean(), 2), divmod(7, i), divmod(i[1], 2), math.floor(x[0]), math.trunc(x[0])",
        "f'{x[0]:.2f} {i[0]:03d} {x[1]} {i[0]!s}', '%d %.1f' % (i[0], x[0]), x[1].is_integer()",
        "list(range(i[1])), [5, 6, 7][i[0]], sum(x), max(x), sorted(i)",
        "round(x)",
    ],
)
def test_element_acts_as_a_number(code):
    assert_same_as_numpy(code, x=np.array([1.256, 4.0]), i=np.array([1, 2, 3]))


def test_host_copies_are_writable_and_independent(tmp_path):
    x, expected = to_device([[1, 2], [3, 4]]).T, np.array([[1, 3], [2, 4]])
    for host in (x.get(), x.to_numpy(), xp.asnumpy(x), x.get(out=np.empty((2, 2), int))):
        assert type(host) is np.ndarray and (host == expected).all()
        host[...] = 0
    x.tofile(tmp_path / "raw")
    x.dump(tmp_path / "pickle")
    x.dump(stream := io.BytesIO())
    assert_array_equal(np.fromfile(tmp_path / "raw", int), expected.ravel())
    for data in (x.dumps(), stream.getvalue(), (tmp_path / "pickle").read_bytes()):
        assert_array_equal(pickle.loads(data), expected)


def test_elements_are_hashable_by_value():
    x = to_device([2, 1, 2, 7])
    assert Counter(x) == {2: 2, 1: 1, 7: 1}
    assert {12.0: "found"}[x.sum()] == "found" and hash(to_device([0.5j])[0]) == hash(0.5j)
    for restored in (copy.deepcopy({x[3]: 1}), pickle.loads(pickle.dumps({x[3]: 1}))):
        assert restored == {7: 1}
    nan = to_device([np.nan])[0]
    assert nan in {nan}
    for array in (x, x[:1], x[0, ...], xp.asarray(1)):
        with pytest.raises(TypeError, match="hashable"):
            hash(array)


def test_an_element_in_an_index_is_downloaded_once():
    x = to_device([2, 1, 3, 7])
    start, stop, index = x[1], x.copy()[2], x.copy()[2]  # a second read from one array downloads its page
    assert x[1:3].shape == (2,)
    with xp.profile() as report:
        view, element = x[start:stop], x[index]
    assert report.bytes_downloaded == 3 * x.itemsize
    assert (view.tolist(), int(element)) == ([1, 3], 7)


@pytest.mark.parametrize(
    "view",
    ["s[None]", "s.reshape(1)", "s[...]", "s.T", "s.ravel()", "s.imag", "xp.atleast_1d(s)", "xp.asarray(s)"],
)
def test_a_write_to_a_view_of_an_element_leaves_the_element(view):
    x = to_device([1 + 2j, 3])
    for s, expected in ((x[0], 1 + 2j), (x.sum(), 4 + 2j)):
        eval(view, {"s": s, "xp": xp})[...] = 9
        assert complex(s) == expected


@pytest.mark.parametrize(
    "code",
    [
        "first = total = x[0]; total += x[1]; x[1] += 1; first, total, x",
        "first = total = x.sum(); total *= 2; first, total",
        "a = alias = xp.asarray(1.0); a += 1; a[None][0] += 1; a.reshape(1)[0] += 1; alias",
        "a = x[0, ...]; a += 1; x",
        "s = x[0]; xp.put(s, 0, 5); s, x",
        "view = x[:]; x.setflags(write=False); view[0] = 5; x, x.flags.writeable, x[1:].flags.writeable",
        "x.flags.writeable = False; x[0] = 1",
        "x.flags['WRITEABLE'] = False; x += 1",
        "x.flags.writeable = False; x.setflags(write=True); x += 1; x",
    ],
)
def test_writes_reach_what_they_do_in_numpy(code):
    assert_same_as_numpy(code, x=np.array([1.0, 2.0]))


def test_overlapping_or_imported_memory_cannot_be_made_writable():
    host = np.zeros(3)
    host.flags.writeable = False
    arrays = [xp.broadcast_to(xp.zeros(3), (2, 3))]
    if xp.default_device().shares_host_memory:
        arrays.append(xp.from_dlpack(host))
    for x in arrays:
        with pytest.raises(ValueError, match="write=True"):
            x.setflags(write=True)


def test_as_strided_is_bounded_by_the_storage():
    x, as_strided = to_device(np.arange(6)), xp.lib.stride_tricks.as_strided
    assert as_strided(x[2:3], (4,), (8,)).tolist() == [2, 3, 4, 5]
    for shape, strides in (((5,), (8,)), ((4,), (-8,))):
        with pytest.raises(ValueError, match="out of bounds"):
            as_strided(x[2:3], shape, strides)
    with pytest.raises(ValueError, match="out of bounds"):
        as_strided(xp.from_dlpack(np.arange(6)[2:]), (2,), (-8,))
