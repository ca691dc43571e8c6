import io

import numpy as np
import pytest
from numpy_cases import check_case, parametrize_cases
from support import assert_array_equal, make_arange, to_device

import arrayapi_cl as xp
from arrayapi_cl.testing import assert_allclose, assert_equal


@parametrize_cases("""
    f = io.BytesIO(); xp.save(f, m.T); f.seek(0); xp.load(f)
    f = io.BytesIO(); xp.savez(f, v, w=m); f.seek(0); archive = xp.load(f); archive.files, archive["w"], "x" in archive
    f = io.BytesIO(); xp.savez_compressed(f, i); f.seek(0); xp.load(f)["arr_0"]
    f = io.StringIO(); xp.savetxt(f, m, delimiter=","); f.seek(0); f.getvalue(), xp.loadtxt(f, delimiter=",")
    xp.genfromtxt(["a;b", "1;", "3;4"], delimiter=";", skip_header=1)
    xp.loadtxt(["1;2"])
    xp.frombuffer(b"abcd", "<u2"), xp.fromiter(range(3), float), xp.fromstring("1 2", int, sep=" ")
    xp.array2string(m, precision=2), xp.array_str(v), xp.array_repr(u), xp.format_float_positional(single[0])
    xp.format_float_scientific(v[0]), xp.binary_repr(i[0]), xp.base_repr(i[2], 3), xp.iterable(v), xp.iterable(v[0])
    xp.fix(v * 3), xp.isscalar(v[0]), xp.isscalar(v), xp.isscalar(2), xp.require(m, "f4", ["F", "W"]).strides
    a = xp.require(xp.broadcast_to(v, (2, 7)), requirements="writeable"); a[0] = 0; a, v
    xp.common_type(single, i), xp.min_scalar_type(i[0]), xp.min_scalar_type(i), xp.promote_types("u1", "i1")
    xp.require(m, requirements=["C", "F"])
    list(xp.ndindex(2, 1)), [(k, float(value)) for k, value in xp.ndenumerate(m)], xp.broadcast(m, v[:4]).shape
""")
def test_host_functions_match_numpy(code):
    check_case(code, io=io)


def test_files_are_interchangeable_with_numpy(tmp_path):
    a = make_arange(2, 3)
    a.tofile(tmp_path / "a.bin")
    assert_array_equal(xp.fromfile(tmp_path / "a.bin", "int32", offset=4), a.ravel()[1:])
    xp.savez(tmp_path / "a", values=to_device(a), label="text")
    with np.load(tmp_path / "a.npz") as archive:
        assert_array_equal(archive["values"], a)
    with xp.load(tmp_path / "a.npz") as archive, pytest.raises(TypeError, match="dtype"):
        archive["label"]


def test_load_rejects_pickles_and_writable_memory_maps(tmp_path):
    np.save(tmp_path / "objects.npy", np.array([{}], dtype=object))
    with pytest.raises(ValueError, match="allow_pickle"):
        xp.load(tmp_path / "objects.npy")
    with pytest.raises(ValueError, match="mmap_mode"):
        xp.load(tmp_path / "objects.npy", "r+")


def test_frombuffer_loses_no_write():
    with pytest.raises(ValueError, match="read-only"):
        xp.frombuffer(bytearray(4), "uint8")[0] = 1


def test_errstate_rejects_actions_that_kernels_cannot_take():
    with xp.errstate(divide="ignore"):
        assert xp.geterr()["divide"] == "ignore"
    xp.seterr(**xp.seterr(all="ignore"))
    assert xp.geterr()["divide"] == "warn"
    with pytest.raises(ValueError, match="over='raise'"):
        xp.errstate(over="raise")


def test_print_options_apply_to_arrays():
    with xp.printoptions(precision=2):
        assert str(to_device([1 / 3])) == "[0.33]"


def test_assertions_compare_device_arrays():
    x = to_device([1.0, np.nan])
    assert_allclose(x, [1 + 1e-9, np.nan])
    assert_equal({"a": [x, x[0]]}, {"a": [x, 1]})
    with pytest.raises(AssertionError, match="Mismatched elements"):
        xp.testing.assert_array_equal(x, x + 1)
