"""A write reaches the array that it reaches in NumPy, or is refused."""

import numpy as np
import pytest
from support import assert_array_equal, assert_same_as_numpy, make_arange, to_device

import arrayapi_cl as xp


@pytest.mark.parametrize(
    "code",
    [
        "column = x[:, 0].ravel(); x += 10; column",
        "flat = x.ravel(); x += 10; flat",
        "y = x.T.astype(float, order='C'); y.reshape(-1)[0] = 9; y",
        "z = x + 1j; xp.real(z)[...] = 0; z",
    ],
)
def test_a_result_is_a_view_exactly_where_numpy_gives_one(code):
    assert_same_as_numpy(code, x=make_arange(2, 2, dtype="float64"))


def test_an_in_place_operator_with_a_series_writes_to_the_array():
    pandas = pytest.importorskip("pandas")
    x = alias = to_device([1.0, 2, 3])
    alias += pandas.Series([1.0, 1, 1])
    assert alias is x
    assert_array_equal(x, [2, 3, 4])


@pytest.mark.parametrize("convert", [np.asarray, np.ascontiguousarray])
def test_only_a_requested_host_copy_is_writable(convert):
    x = xp.zeros(2)
    with pytest.raises(ValueError, match="read-only"):
        convert(x)[0] = 1
    np.array(x)[0] = 1
    assert_array_equal(x, [0, 0])


def test_ndimage_refuses_an_output_that_it_cannot_write():
    ndimage = pytest.importorskip("scipy.ndimage")
    with pytest.raises(ValueError, match="read-only"):
        ndimage.uniform_filter(to_device([1.0, 2, 3]), 2, output=xp.zeros(3))


def test_concat_into_another_import_of_the_same_memory():
    if not xp.default_device().shares_host_memory:
        pytest.skip("an import is a copy")
    host = np.arange(6.0)
    xp.concat([xp.from_dlpack(host[3:]), xp.from_dlpack(host[:3])], out=xp.from_dlpack(host))
    assert host.tolist() == [3, 4, 5, 0, 1, 2]


def test_a_view_in_another_byte_order_is_refused():
    with pytest.raises(TypeError, match="byte order"):
        to_device([0, 0, 0, 1], "uint8").view(np.dtype("int32").newbyteorder())
