"""Memory, work and compilations stay bounded, and an array that is too large fails alone."""

import random
import sys

import numpy as np
import pytest
from support import assert_array_equal, get_output, to_device

import arrayapi_cl as xp


def test_an_oversized_reduction_does_not_affect_other_arrays():
    a = xp.arange(100_000.0)
    oversized = xp.sum(a[:, None, None] * a[:, None] * xp.ones(3), axis=-1)
    assert float(xp.sum(xp.ones(3))) == 3
    with pytest.raises(MemoryError):
        xp.synchronize(oversized)
    assert float(xp.sum(a)) == 99_999 * 50_000


def test_an_oversized_sort_is_refused_before_any_work():
    code = """
        x = xp.asarray(np.ones(2**21, "float32"))
        try:
            xp.sort(x[:, None] + x)
        except MemoryError:
            print("refused")
    """
    assert get_output(code) == "refused"


def test_std_of_an_expression_that_is_larger_than_a_buffer():
    device, host = xp.Device(xp.default_device().handle), np.arange(1000.0)
    device.largest_buffer = 2**22
    a = xp.asarray(host, device=device)
    assert float(xp.std(xp.sqrt(a[:, None] + a))) == pytest.approx(np.sqrt(host[:, None] + host).std())


def test_lazy_masks_do_not_keep_their_dropped_inputs():
    device = xp.Device(xp.default_device().handle)
    rng, masks = xp.random.default_rng(0, device=device), []
    for _ in range(40):
        x = rng.standard_normal((1000, 500))
        masks.append(x > 0)
        float((x @ xp.ones((500, 2), device=device))[0, 0])
    assert device.pool.used_bytes < len(masks) * masks[0].nbytes + 6 * x.nbytes


@pytest.mark.parametrize("tier", ["interpreter", "jit"])
def test_element_writes_take_linear_work(tier, use_variant):
    def count_calls(length):
        x, kept, calls = to_device(np.ones(length + 1)), [], []
        sys.setprofile(lambda *_: calls.append(None))
        try:
            for i in range(length):
                kept.append(x[i] * 2)
                x[i + 1] = i
        finally:
            sys.setprofile(None)
        assert_array_equal(xp.stack(kept[2::50]), np.arange(1.0, length - 1, 50) * 2)
        return len(calls)

    use_variant(tier=tier)
    count_calls(60)  # compiles the kernels
    assert count_calls(600) < 15 * count_calls(60)


@pytest.mark.usefixtures("backend")
def test_a_draw_that_is_sliced_repeatedly_is_stored():
    draw = xp.random.default_rng(0).standard_normal(100_000)
    for _ in range(3):
        float(xp.sum(draw[1:] * draw[:-1]))
    assert not draw._storage.is_lazy


def test_a_branching_loop_stops_compiling():
    rng = random.Random(0)
    x = a = to_device(np.ones(100))
    expected = 1.0
    with xp.profile() as report:
        for _ in range(1000):
            x, expected = (x + a, expected + 1) if rng.random() < 0.5 else (x * 0.5, expected * 0.5)
    assert len(report.sources) <= 10
    assert_array_equal(x, np.full(100, expected))


def test_a_time_loop_stops_compiling(use_variant):
    def get_slopes(x, y, z):
        return 10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z

    def integrate(state, step=0.001):
        for _ in range(100):
            middle = [u + step / 2 * k for u, k in zip(state, get_slopes(*state))]
            state = [u + step * k for u, k in zip(state, get_slopes(*middle))]
        return state

    use_variant(tier="jit")
    hosts = [np.linspace(0, 1, 20_000) + i for i in range(3)]
    with xp.profile() as report:
        xp.synchronize(*(state := integrate(list(map(to_device, hosts)))))
    assert len(report.sources) <= 10
    for actual, expected in zip(state, integrate(hosts)):
        assert_array_equal(actual, expected)
