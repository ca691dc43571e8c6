"""The GPU backend's maps and reductions, on both sides of each boundary between their code paths."""

from functools import partial

import numpy as np
import pytest

import arrayapi_cl as xp
from arrayapi_cl._backends.gpu import slots

GPU = {"backend": "gpu", "shares_host_memory": False}


@pytest.fixture(autouse=True)
def use_gpu_kernels(use_variant):
    use_variant(**GPU, tier="jit", max_small_size=0)


def make_values(shape, dtype="float32"):
    """Small integers, whose sums are exact in any order."""
    return np.random.default_rng(0).integers(0, 50, shape).astype(dtype)


def check_function(function, *inputs):
    result = function(xp, *map(xp.asarray, inputs))
    np.testing.assert_array_equal(np.asarray(result), function(np, *[x.copy() for x in inputs]))


@pytest.mark.parametrize("index_type", ["uint", "ulong"])
def test_multipliers_divide_exactly(index_type):
    bits = 32 if index_type == "uint" else 64
    limit = 2 ** (bits - 1)
    for extent in (1, 2, 3, 7, 641, 2**16, 2**16 + 1, limit // 3, limit - 1):
        multiplier, shift = slots.get_divisor_fields([1, extent], index_type).values()
        for n in (0, extent - 1, extent, limit // extent * extent - 1, limit - 1):
            assert ((n * (multiplier % 2**bits) >> bits) + n) >> shift == n // extent


@pytest.mark.parametrize("dtype", ["int8", "float16", "float32", "complex64"])
def test_map_writes_only_its_view(dtype):
    def add_in_place(m, x, y, start, size):
        x[start : start + size] += y[:size]
        return x

    for start in (0, 1, 4, 16):
        for size in (3, 1023, 1024, 4096, 4097, 9000):
            function = partial(add_in_place, start=start, size=size)
            check_function(function, make_values(9100, dtype), make_values(9000, dtype))


@pytest.mark.parametrize("dtype", ["int8", "float32"])
@pytest.mark.parametrize("shape", [(70, 131), (3000, 3), (500, 17), (5, 40, 48)])
def test_vectors_cross_rows(shape, dtype):
    check_function(lambda m, x: m.tril(x, k=1), make_values(shape, dtype))
    check_function(lambda m, x: x - x[..., :1] + x[..., :1, :], make_values(shape, dtype))


def test_map_with_mixed_item_sizes_and_row_pitch():
    check_function(
        lambda m, mask, x: m.where(mask, x[:, 8:108], -x[:, :100]),
        make_values((90, 100)) > 20,
        make_values((90, 120)),
    )


@pytest.mark.parametrize("dtype", ["int8", "float32"])
def test_transposes(dtype):
    for shape in ((63, 65), (64, 128), (129, 70), (33, 9), (700, 9)):
        check_function(lambda m, x: m.reshape(x.T, (-1,)), make_values(shape, dtype))
    check_function(
        lambda m, x: m.reshape(m.permute_dims(x, (2, 0, 3, 1)), (-1,)), make_values((3, 70, 2, 37), dtype)
    )


def test_64_bit_offsets(monkeypatch):
    monkeypatch.setattr(slots, "get_index_type", lambda size: "ulong")
    x = make_values((3, 67, 71))
    check_function(lambda m, x: m.triu(x), x)
    check_function(lambda m, x: m.reshape(x.mT, (-1,)), x)
    check_function(lambda m, x: m.sum(x[:, ::-1], axis=(0, 2)), x)


REDUCTION_CASES = [
    ((700, 5), 1),
    ((300, 12), 1),
    ((90, 33), 1),
    ((5, 1024), 1),
    ((3, 4100), 1),
    ((40_001,), 0),
    ((40_000,), 0),
    ((700, 45), 0),
    ((9, 20, 24), (0, 2)),
    ((30, 20), 1),
]


@pytest.mark.parametrize(("shape", "axis"), REDUCTION_CASES)
def test_both_tiers_add_in_the_same_order(use_variant, shape, axis):
    host = np.random.default_rng(1).standard_normal(np.prod(shape) + 1, np.float32)
    for start in (0, 1):
        results = []
        for tier in ("jit", "interpreter"):
            use_variant(**GPU, tier=tier, max_small_size=0)
            x = xp.reshape(xp.asarray(host)[start : start + host.size - 1], shape)
            results.append(np.asarray(xp.sum(x, axis=axis)))
        np.testing.assert_array_equal(*results)
        np.testing.assert_allclose(results[0], np.asarray(x).sum(axis, np.float64), rtol=1e-6, atol=3e-5)


@pytest.mark.parametrize(("shape", "axis"), REDUCTION_CASES[::3])
def test_argmin_finds_the_first_minimum(shape, axis):
    check_function(lambda m, x: m.argmin(x, axis=axis), make_values(shape, "int8"))


@pytest.mark.parametrize("shape", [(500, 7), (9, 1024), (9, 1001), (2, 5000)])
def test_softmax_is_one_launch(shape):
    def compute_softmax(m, x):
        weights = m.exp(x - m.max(x, axis=1, keepdims=True))
        return weights / m.sum(weights, axis=1, keepdims=True)

    host = make_values(shape) / 8
    x = xp.asarray(host)
    with xp.profile() as report:
        result = np.asarray(compute_softmax(xp, x))
    assert report.launches == 1
    np.testing.assert_allclose(result, compute_softmax(np, host), rtol=2e-6)


def test_small_statements_share_launches(use_variant):
    use_variant(**GPU, tier="interpreter")
    x = xp.asarray(np.zeros(1000, np.float32))
    with xp.profile() as report:
        for _ in range(500):
            x = x * 1 + 1
    assert report.launches <= 10
    assert (np.asarray(x) == 500).all()


def test_a_read_after_two_statements_takes_one_launch_and_no_upload(use_variant):
    device = use_variant(**GPU, tier="interpreter")
    x = xp.asarray(np.zeros(1000, np.float32))
    xp.synchronize(x)
    for iteration in range(1, 4):
        with xp.profile() as report:
            x = x + 3
            x = x - 2
            assert float(x[0]) == iteration
            assert device.queue.ring_offset == 0
        assert report.launches == 1
