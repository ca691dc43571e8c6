"""How many launches and kernels whole programs take."""

import numpy as np
import pytest
from support import assert_allclose, assert_array_equal, get_output, make_random, to_device

import arrayapi_cl as xp
from arrayapi_cl._executor import flush

pytestmark = pytest.mark.usefixtures("backend")

VELOCITIES = [(x, y) for x in (0, 1, -1) for y in (0, 1, -1)]


def count_launches(function, *arrays, rtol=0.0):
    """Also compares the result with NumPy's."""
    inputs = [to_device(a) for a in arrays]
    with xp.profile() as report:
        xp.synchronize(result := function(xp, *inputs))
    assert_allclose(result, function(np, *[a.copy() for a in arrays]), rtol, rtol)
    return report.launches


def softmax(m, x):
    weights = m.exp(x - m.max(x, axis=-1, keepdims=True))
    return weights / m.sum(weights, axis=-1, keepdims=True)


def layer_norm(m, x):
    return (x - m.mean(x, axis=-1, keepdims=True)) / m.sqrt(m.var(x, axis=-1, keepdims=True) + 1e-5)


@pytest.mark.parametrize("shape", [(70, 301), (3000, 7), (3, 5000)])
@pytest.mark.parametrize("function", [softmax, layer_norm])
def test_a_row_and_its_reductions_take_one_launch(function, shape):
    assert count_launches(function, make_random(shape), rtol=1e-5) == 1


def test_rolls_fuse_with_their_consumers():
    def laplacian(m, x):
        return m.roll(x, 1, 0) + m.roll(x, -1, 0) + m.roll(x, 1, 1) + m.roll(x, (2, -1), (0, 1)) - 4 * x

    assert count_launches(laplacian, make_random((90, 101))) == 1


@pytest.mark.parametrize("options", [{"mode": "edge"}, {"constant_values": 2.5}])
def test_a_pad_fuses_with_its_consumer(options):
    def scale(m, x):
        return m.pad(x[::-1, 1:], ((2, 0), (3, 20)), **options) * 2

    assert count_launches(scale, make_random((90, 101))) == 1


def test_a_lattice_boltzmann_step_takes_few_launches():
    def step(m, f, obstacle):
        density = m.sum(f, axis=0)
        ux, uy = (sum(v[axis] * f[i] for i, v in enumerate(VELOCITIES)) / density for axis in (0, 1))
        out = m.empty_like(f)
        for i, (x, y) in enumerate(VELOCITIES):
            projection = 3 * (x * ux + y * uy)
            out[i] = 0.4 * f[i] + density / 15 * (1 + projection + projection * projection / 2)
        for i, (x, y) in enumerate(VELOCITIES):
            out[i][obstacle] = f[VELOCITIES.index((-x, -y))][obstacle]
        for i, shift in enumerate(VELOCITIES):
            f[i] = m.roll(out[i], shift, axis=(0, 1))
        return f

    f = np.abs(make_random((9, 60, 70), "float64")) + 1
    assert count_launches(step, f, make_random((60, 70), "bool"), rtol=1e-13) <= 15


def test_a_formula_of_hundreds_of_operations_takes_few_launches():
    def formula(m, x, y):
        for k in range(50):
            x, y = x * 0.5 + y * 0.25 - k, (y - x) * 0.125
        return x + y

    assert count_launches(formula, make_random(3000), make_random(3000, seed=1)) <= 3


def test_a_masked_update_and_a_masked_mean_need_no_compaction():
    def update(m, x):
        mask = x > 0
        x[mask] = x[mask] * 2 + x[mask]
        x[mask] += 1
        return x + x[mask].mean()

    x = to_device(a := make_random(5000, "float64"))
    with xp.profile() as report:
        xp.synchronize(result := update(xp, x))
    assert_allclose(result, update(np, a), 1e-14, 1e-15)
    assert report.bytes_downloaded == 0 and report.launches <= 4


def test_a_loop_gets_the_same_kernels_in_every_process(backend):
    code = """
        import hashlib
        u, v = xp.linspace(0, 1, 50_000), xp.zeros(50_000)
        with xp.profile() as report:
            for _ in range(400):
                v[1:-1] += 0.1 * (u[2:] - 2 * u[1:-1] + u[:-2])
                u = u + 0.1 * v
            digest = hashlib.sha256(np.asarray(u).tobytes() + "".join(report.sources).encode())
        print(len(report.sources), digest.hexdigest())
    """
    variables = {"ARRAYAPI_CL_TIER": "jit", "ARRAYAPI_CL_SCHEDULE": backend}
    first, second = (get_output(code, PYTHONHASHSEED=seed, **variables) for seed in "12")
    assert first == second and int(first.split()[0]) <= 8


@pytest.mark.parametrize("size", [50, 40_000])
def test_a_masked_selection_is_a_copy_whatever_happens_before_it_is_used(size):
    def select(m, x, y):
        mask = x > 0
        first, second, third = x[mask], y[mask], x[mask] + y[mask]
        x += 1
        y[::2] = 0
        x[mask] = second  # the mask is the same, and the values are the old ones
        mask[: size // 2] = False
        late = y[mask]
        first *= 2
        y[x > 1] = x[x > 1] - 1
        kept = [x[x > k / 4] for k in range(7)]
        return first, second, third[::2], late + late.size, m.asarray(len(second)), x, y, *kept

    arrays = make_random(size, "float64"), make_random(size, "float64", seed=1)
    for actual, expected in zip(select(xp, *map(to_device, arrays)), select(np, *arrays), strict=True):
        assert type(actual) is xp.Array
        assert_array_equal(actual, expected)


def test_selections_of_different_lengths_do_not_combine():
    x = xp.arange(10.0)
    with pytest.raises(ValueError, match="broadcast"):
        x[x > 2] + x[x > 3]
    with pytest.raises(ValueError, match="broadcast"):
        x[x > 2] = x[x > 3]
    assert_array_equal(x[x > 8] + x[x < 2], [9.0, 10.0])


def test_a_loop_over_rows_of_a_lazy_array_repeats_its_schedule(monkeypatch):
    def shorten_paths(m, distances):
        for step in range(2000):
            k = step * 7 % 139 + 1
            distances = m.minimum(distances, distances[:, k, None] + distances[k])
        return distances

    segments, schedule = [], flush.schedule_segment
    monkeypatch.setattr(flush, "schedule_segment", lambda each: segments.append(each) or schedule(each))
    host = np.random.default_rng(0).integers(1, 99, (141, 141))
    assert_array_equal(shorten_paths(xp, xp.asarray(host)), shorten_paths(np, host))
    assert 0 < len(segments) <= 8
