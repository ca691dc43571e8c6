import numpy as np
import pytest
from support import INF, NAN, assert_allclose, assert_array_equal, make_random, to_device

import arrayapi_cl as xp

pytestmark = pytest.mark.usefixtures("backend")


@pytest.mark.parametrize(
    "shape",
    [
        (1,),
        (2047,),
        (2049,),
        (8193,),
        (17_000_001,),
        (700, 3),
        (90, 129),
        (3, 8193),
        (2, 9000, 3),
        (5, 300, 33),
    ],
)
def test_integer_scans_on_both_sides_of_each_tile_and_level(shape):
    a = make_random(shape, "int32")
    for axis in range(a.ndim):
        keywords = {"axis": axis, "dtype": np.int32, "include_initial": a.size % 2 == 1}
        assert_array_equal(xp.cumulative_sum(to_device(a), **keywords), np.cumulative_sum(a, **keywords))


def test_float32_sums_are_compensated_without_float64(backend, use_variant):
    use_variant(backend=backend, fp64=False)
    a = np.full(3_000_000, 0.1, "float32")
    for each in (a, a.reshape(-1, 3)):
        assert_allclose(xp.cumulative_sum(to_device(each), axis=0), np.cumsum(each, 0, "float64"), 2e-7)
    for values in ([-0.0, -0.0, 0.0, 1, INF, 1, -INF, 1], [1, NAN, 1], [3e38, 3e38, 1]):
        with np.errstate(all="ignore"):
            assert_array_equal(
                xp.cumulative_sum(to_device(values, "float32")), np.cumsum(values, 0, "float32")
            )


@pytest.mark.parametrize("dtype", ["float32", "float64", "complex64"])
def test_a_product_of_later_elements_may_overflow(dtype):
    a = np.arange(100_000).astype(dtype)
    assert_array_equal(xp.cumulative_prod(to_device(a)), np.zeros_like(a))
    a = np.ones(9000, dtype)
    a[2046:2050] = np.array([2.0**-100, 2.0**100, 2.0**100, 2.0**-99])
    assert_array_equal(xp.cumulative_prod(to_device(a)), np.cumprod(a))


def test_float32_scans_on_a_gpu_use_no_double(use_variant):
    use_variant(backend="gpu")
    x = to_device(np.ones(10_000, "float32"))
    with xp.profile() as report:
        xp.synchronize(xp.cumulative_sum(x))
    assert report.sources and not any("double" in source for source in report.sources)


@pytest.mark.parametrize("size", [1, 17, 4095, 4097, 70_001])
def test_compaction_of_sparse_dense_and_misaligned_masks(size):
    values = make_random(size + 1)
    for threshold in (-9, 0, 3, 9):
        flags = (values > threshold) * (make_random(size + 1, "uint8") | 1) * 2  # true need not be 1
        mask = to_device(flags).view(xp.bool)
        for part in (np.s_[:-1], np.s_[1:]):
            assert_array_equal(xp.nonzero(mask[part])[0], np.nonzero(flags[part])[0])
            assert_array_equal(
                xp.extract(mask[part], to_device(values)[part]), values[part][flags[part] != 0]
            )


@pytest.mark.parametrize("axis", range(4))
def test_scans_keep_the_memory_order_of_a_permuted_array(axis):
    host = make_random((5, 1, 37, 19), "int64")
    a, x = host.transpose(2, 0, 3, 1), xp.asarray(host).transpose(2, 0, 3, 1)
    assert_array_equal(
        xp.cumulative_sum(x, axis=axis, include_initial=True),
        np.cumulative_sum(a, axis=axis, include_initial=True),
    )
    assert xp.cumsum(x, axis).strides[:3] == np.cumsum(a, axis).strides[:3]
