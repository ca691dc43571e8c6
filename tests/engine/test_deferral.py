import numpy as np
import pytest
from support import assert_allclose, assert_array_equal, make_random, to_device

import arrayapi_cl as xp

pytestmark = pytest.mark.usefixtures("backend")


def test_a_masked_sum_allocates_no_matrix():
    n = 600
    a = make_random((n, n), "float64")
    x = to_device(a)
    with xp.profile() as report:
        total = float(xp.sum(xp.tril(x * 2 + xp.eye(n))))
    assert total == pytest.approx(np.tril(a * 2 + np.eye(n)).sum())
    assert report.bytes_allocated < a.nbytes / 50 and report.launches <= 2


@pytest.mark.parametrize("depth", [3, 64])
def test_pairwise_distances_allocate_their_result_and_no_cube(depth):
    a, b = make_random((300, depth)), make_random((1200, depth), seed=1)
    x, y = to_device(a), to_device(b)
    with xp.profile() as report:
        xp.synchronize(distances := xp.sqrt(xp.sum((x[:, None] - y) ** 2, axis=-1)))
    assert report.bytes_allocated <= 4 * 300 * 1200 + b.nbytes
    assert_allclose(distances, np.sqrt(((a[:, None] - b) ** 2).sum(-1)), 1e-6)


def test_recording_and_views_launch_nothing():
    x = to_device(make_random((40, 50)))
    with xp.profile() as report:
        y = xp.reshape(xp.exp(x).T + xp.arange(40), (5, 10, 40))[1:]
    assert report.launches == report.bytes_allocated == 0
    xp.synchronize(y)


def test_one_element_of_a_lazy_array_costs_one_element():
    a = make_random((500, 500))
    x = to_device(a)
    with xp.profile() as report:
        assert float(xp.reshape((x * 2).T, (-1,))[1]) == a[1, 0] * 2
        assert float(xp.reshape(x[::2, 1:], (-1,))[0]) == a[0, 1]
    assert report.bytes_allocated < 64


def test_synchronize_stores_constants_at_full_size():
    with xp.profile() as report:
        xp.synchronize(xp.ones((100, 100)))
    assert report.bytes_allocated == 80_000 and report.device_time > 0


@pytest.mark.parametrize("step", [lambda x: 0.5 * (x + 2 / x), lambda x: x * 0.5 + 1, xp.cos])
def test_an_iteration_converges_to_a_few_kernels(step):
    x = to_device(np.abs(make_random(1000)) + 1)

    def iterate(x, passes):
        for _ in range(passes):
            x, old = step(x), x
            assert float(xp.max(xp.abs(x - old))) < 100
        return x

    with xp.profile() as early:
        x = iterate(x, 12)
    with xp.profile() as late:
        iterate(x, 40)
    assert set(late.sources) <= set(early.sources)


def test_new_scalars_and_sizes_compile_nothing():
    def work(rows, columns, k, scale):
        x = to_device(make_random((rows, columns)))
        y = xp.tril(x * scale, k=k) ** scale
        xp.synchronize(xp.sum(x), xp.concat([x, x]), y, xp.cumulative_sum(x, axis=0))

    work(40, 50, 0, 2)
    work(700, 600, 1, 1.5)  # a long reduction is split, and has a second kernel
    work(901, 803, 2, 1.5)  # a GPU has other kernels for rows that are not whole vectors
    work(4, 44, 2, 2)  # and for a few rows
    with xp.profile() as report:
        work(1001, 777, -3, 0.25)
        work(3, 40, 9, 3)
    assert report.compilations == 0


@pytest.mark.parametrize(("size", "count"), [(2**22, 24), (2**17, 800)])
def test_kept_results_do_not_keep_their_dropped_inputs(size, count):
    pool = xp.default_device().pool
    start, results = pool.used_bytes, []
    for i in range(count):
        results.append(xp.asarray(np.full(size, i % 100, "int8"))[::1000] + 1)
        assert pool.used_bytes - start < 2**24 + start // 4
    assert_array_equal(xp.stack(results)[:, 0], [i % 100 + 1 for i in range(count)])


def test_a_history_of_single_elements_does_not_keep_the_states():
    pool, x = xp.default_device().pool, to_device(np.zeros(2**17))
    start, history = pool.used_bytes, []
    for _ in range(1200):
        x = x + 1
        history.append(x[0])
    assert pool.used_bytes - start < 2**24 + start // 4
    assert float(history[-1]) == 1200


def test_many_operands_and_axes_exceed_the_argument_limit_safely():
    rng = np.random.default_rng(0)
    a = make_random((2,) * 15, "int32")
    orders = [rng.permutation(15) for _ in range(30)]
    x = to_device(a)
    assert_array_equal(
        sum(xp.permute_dims(x, order) for order in orders), sum(a.transpose(order) for order in orders)
    )
