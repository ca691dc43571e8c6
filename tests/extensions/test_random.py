import pickle

import numpy as np
import pyopencl as cl
import pytest
from scipy import stats
from support import assert_array_equal, to_device

import arrayapi_cl as xp

N = 100_000

PHILOX = """
#include <pyopencl-random123/philox.cl>
__kernel void draw(__global ulong *out, ulong start, uint seed) {
    ulong position = start + get_global_id(0);
    philox2x32_ctr_t counter = {{(uint)position, (uint)(position >> 32)}};
    philox2x32_key_t key = {{seed}};
    counter = philox2x32(counter, key);
    out[get_global_id(0)] = counter.v[0] | (ulong)counter.v[1] << 32;
}
"""


def test_the_bits_are_those_of_the_philox_that_pyopencl_ships():
    rng, expected = xp.random.default_rng(5), xp.empty(100, dtype=xp.uint64)
    kernel = cl.Program(xp.opencl.context(), PHILOX).build().draw
    kernel(
        xp.opencl.queue(),
        (100,),
        None,
        xp.opencl.to_pyopencl(expected).data,
        np.uint64(rng._position),
        np.uint32(rng._key),
    )
    assert_array_equal(rng.integers(0, 2**64, 100, dtype=xp.uint64), np.asarray(expected))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_continuous_distributions(dtype):
    rng = xp.random.default_rng(1)
    for draws, distribution in [
        (rng.random(N, dtype), stats.uniform()),
        (rng.uniform(-2, 5, N, dtype), stats.uniform(-2, 7)),
        (rng.standard_normal(N, dtype), stats.norm()),
        (rng.normal(3, xp.full(N, 0.5), dtype=dtype), stats.norm(3, 0.5)),
    ]:
        sample = np.asarray(draws)
        assert sample.dtype == dtype and stats.kstest(sample, distribution.cdf).pvalue > 0.001
        assert abs(np.corrcoef(sample[1:], sample[:-1])[0, 1]) < 4 / N**0.5


def test_integers_and_permutations_are_uniform():
    rng = xp.random.default_rng(2)
    small = np.asarray(rng.integers(-3, 3, N, dtype=xp.int8, endpoint=True))
    large = np.asarray(rng.integers(3 * 2**62, size=N, dtype=xp.uint64))
    firsts = [int(rng.permutation(4)[0]) for _ in range(400)]
    for labels, count in [(small + 3, 7), (large % 3, 3), (large >> 62, 3), (firsts, 4)]:
        counts = np.bincount(np.asarray(labels, "int64"))
        assert len(counts) == count and stats.chisquare(counts).pvalue > 0.001
    assert_array_equal(xp.sort(rng.permutation(to_device(np.arange(N)))), np.arange(N))


def test_one_seed_gives_the_same_bits_whatever_the_backend_or_fusion(use_variant):
    def draw(fused):
        rng = xp.random.default_rng(7)
        draws = [
            rng.random((30, 41)),
            rng.standard_normal((30, 41), xp.float32),
            rng.normal(size=(30, 41)),
            rng.integers(9, size=(30, 41)),
            rng.gamma(np.geomspace(0.1, 99, 41), size=(30, 41)),
            rng.poisson(np.geomspace(0.1, 99, 41), size=(30, 41)),
        ]
        xp.synchronize(*([] if fused else draws))
        return [np.asarray(x.T[1:] * 1).tobytes() for x in draws]

    results = []
    for backend in ("cpu", "gpu"):
        use_variant(backend=backend)
        results += [draw(fused=True), draw(fused=False)]
    assert all(result == results[0] for result in results)


def test_monte_carlo_allocates_no_samples(backend):
    x, y = xp.random.default_rng(3).random((2, 10**7))
    with xp.profile() as report:
        estimate = 4 * float(xp.mean(x * x + y * y < 1))
    assert abs(estimate - np.pi) < 0.002 and report.bytes_allocated < 10**5


def test_bad_parameters():
    rng = xp.random.default_rng()
    for draw in (
        lambda: rng.integers(3, 3),
        lambda: rng.integers(300, dtype=xp.uint8),
        lambda: rng.integers(-1, 2, dtype=xp.uint8),
        lambda: rng.integers([0, 3], [5, 3]),
        lambda: rng.normal(0, -1),
        lambda: rng.gamma(to_device([1, -1])),
        lambda: rng.beta(0, 1),
        lambda: rng.poisson(np.nan),
        lambda: rng.poisson(1e19),
        lambda: rng.binomial(3, [0.5, 1.1]),
        lambda: rng.geometric(0),
        lambda: rng.zipf(1),
        lambda: rng.triangular(0, 2, 1),
        lambda: rng.hypergeometric(2, 3, 6),
        lambda: rng.multinomial(3, [0.7, 0.7, 0]),
        lambda: rng.multivariate_hypergeometric([1, 2], 4),
        lambda: rng.multivariate_normal([0, 0], [[1, 2], [2, 1]], check_valid="raise"),
        lambda: rng.choice(3, 4, replace=False),
        lambda: rng.choice(2, p=[0.5, 0.6]),
        lambda: rng.choice(2, 2, False, [1, 0]),
        lambda: rng.random(3, out=xp.zeros(4)),
        lambda: rng.uniform([0, 1], 2, 3),
    ):
        with pytest.raises(ValueError):
            draw()


RELEASED_DRAWS = [
    (lambda rng: rng.random(2), [0.05586761931444595, 0.2585592816711618]),
    (lambda rng: rng.random(2, "float32"), [0.21101558208465576, 0.7440495491027832]),
    (lambda rng: rng.random(2, "float16"), [0.78369140625, 0.09033203125]),
    (lambda rng: rng.uniform(-2, 5, 2), [-0.18827538561157464, -1.9530625863008888]),
    (lambda rng: rng.uniform(1, [2, 3], dtype="float32"), [1.7051689624786377, 1.564639925956726]),
    (lambda rng: rng.uniform(1, 9, 2, "float16"), [2.5078125, 5.5546875]),
    (lambda rng: rng.standard_normal(2), [0.21316475186330608, 0.11465531644306308]),
    (lambda rng: rng.standard_normal(2, "float32"), [0.23943671584129333, 1.2393243312835693]),
    (lambda rng: rng.normal(3, 0.5, 2), [2.978931977367892, 3.007664733713899]),
    (lambda rng: rng.normal(3, 0.5, 2, "float16"), [2.673828125, 2.88671875]),
    (lambda rng: rng.integers(10, size=3), [2, 7, 8]),
    (lambda rng: rng.integers(-(2**40), 2**40, 2), [-1037546816266, -538474481817]),
    (lambda rng: rng.integers(0, 2**64, 2, "uint64"), [9564059317345195121, 8381247622472744071]),
    (lambda rng: rng.integers(-3, 3, 3, "int8", True), [-2, 2, 0]),
    (lambda rng: rng.integers(2**16, size=2), [17324, 14259]),
    (lambda rng: rng.integers(2, size=4, dtype=bool), [True, True, False, True]),
    (lambda rng: rng.permutation(6), [3, 5, 2, 0, 4, 1]),
    (lambda rng: rng.permutation(xp.asarray([[1, 2, 3], [4, 5, 6]]), axis=1), [[2, 1, 3], [5, 4, 6]]),
    (lambda rng: rng.random(), 0.6414171110712903),
]
RELEASED_PICKLE = (
    b"ccopy_reg\n_reconstructor\np0\n(carrayapi_cl.random\nGenerator\np1\nc__builtin__\nobject\np2\nNtp3\nRp4\n(dp5\n"
    b"V_position\np6\nL18299549282331608960L\nsV_key\np7\nL3345857025L\nsVdevice\np8\ncarrayapi_cl\ndefault_device\n"
    b"p9\n(tRp10\nsb."
)


def test_a_seed_gives_the_numbers_of_the_first_release():
    rng = xp.random.default_rng(2024)
    for draw, expected in RELEASED_DRAWS:
        assert draw(rng).tolist() == expected


def test_pickled_generators_continue_their_stream():
    released = pickle.loads(RELEASED_PICKLE)
    for rng in (pickle.loads(pickle.dumps(released)), released):
        assert rng.random(2).tolist() == [0.9815579747541994, 0.9901446184479837]
        assert len(rng.spawn(2)) == 2


@pytest.mark.parametrize("dtype", ["int8", "uint32", "int64", "uint64"])
def test_integers_reach_the_limits_of_their_dtype(dtype):
    """https://github.com/jax-ml/jax/issues/5785"""
    rng, low, high = xp.random.default_rng(1), np.iinfo(dtype).min, np.iinfo(dtype).max
    for first, last in ((low, high), (high - 2, high), (low, low + 2), (low, low + (high - low) // 4 * 3)):
        for draws in (
            rng.integers(first, last + 1, 9000, dtype),
            rng.integers(np.array([first], dtype), to_device([last], dtype), 9000, dtype, endpoint=True),
        ):
            thirds = np.bincount([3 * (value - first) // (last + 1 - first) for value in draws.tolist()])
            assert draws.dtype == dtype and len(thirds) == 3 and np.ptp(thirds) < 300


def test_integers_argument_forms():
    rng = xp.random.default_rng(0)
    assert rng.integers(0, size=0).shape == (0,) and rng.integers(3, 3, size=(2, 0)).shape == (2, 0)
    assert rng.integers(np.uint64(2**64 - 1), dtype=xp.uint64).shape == ()
    assert rng.integers(xp.asarray(5), size=xp.asarray(2)).shape == (2,)
    assert_array_equal(rng.integers([1, -5], [[2, -4]] * 3), [[1, -5]] * 3)
    assert_array_equal(rng.integers(1e3, 1001.0, 2), [1000, 1000])
    with pytest.raises(TypeError, match="float32"):
        rng.integers(3, dtype=xp.float32)


@pytest.mark.parametrize("dtype", ["float32", "float16", xp.bfloat16])
def test_uniform_excludes_high(dtype):
    """https://github.com/pytorch/pytorch/issues/197079"""
    rng = xp.random.default_rng(3)
    for low, high in ((0, 4), (10, 11), (2**14, 2**14 + 128), (-40960, 40960), ([3], [2])):
        draws = np.asarray(rng.uniform(low, high, N, dtype)).astype(float)
        fractions = (draws - low) / np.subtract(high, low)
        assert 0 <= fractions.min() < 0.01 and fractions.max() < 1


def test_the_module_functions_share_one_seeded_stream():
    assert set(np.random.__all__) <= set(xp.random.__all__)
    xp.random.seed(4)
    state, reference = xp.random.get_state(), xp.random.RandomState(4)
    expected = [reference.rand(2, 3), reference.randn(2), reference.randint(5, size=4), reference.bytes(11)]
    for _ in range(2):
        assert_array_equal(xp.random.rand(2, 3), np.asarray(expected[0]))
        assert_array_equal(xp.random.randn(2), np.asarray(expected[1]))
        assert_array_equal(xp.random.randint(5, size=4), np.asarray(expected[2]))
        assert xp.random.bytes(11) == expected[3] and len(expected[3]) == 11
        xp.random.set_state(state)
    reference.set_state(xp.random.get_state(legacy=False))
    assert float(reference.random_sample()) == float(xp.random.ranf())
    assert set(xp.random.random_integers(2, size=99).tolist()) == {1, 2}


def test_spawned_streams_are_reproducible_and_distinct():
    def draw_from_children(seed):
        parent = xp.random.Generator(seed)
        return [float(rng.random()) for rng in (parent, *parent.spawn(2), *parent.spawn(1))]

    assert draw_from_children(1) == draw_from_children(1) and len(set(draw_from_children(1))) == 4
    assert draw_from_children(xp.random.PCG64(1)) == draw_from_children(xp.random.PCG64(1))


def test_choice():
    rng, p = xp.random.default_rng(5), [0, 0.1, 0.6, 0, 0.3, 0]
    counts = np.bincount(np.asarray(rng.choice(6, N, p=p)), minlength=6)
    assert (
        not counts[[0, 3, 5]].any()
        and stats.chisquare(counts[[1, 2, 4]], [N * 0.1, N * 0.6, N * 0.3]).pvalue > 0.001
    )
    samples = np.array([rng.choice(6, 3, False, p).tolist() for _ in range(300)])
    assert (np.sort(samples) == [1, 2, 4]).all() and 0.5 < np.mean(samples[:, 0] == 2) < 0.7
    for population, count in ((50, 50), (10**5, 20_000), (10**15, 5)):
        sample = rng.choice(population, count, replace=False).tolist()
        assert len(set(sample)) == count and 0 <= min(sample) <= max(sample) < population
    assert stats.kstest(np.asarray(rng.choice(10**5, 20_000, False))[:2000] / 10**5, "uniform").pvalue > 0.001
    columns = np.asarray(rng.choice([[1, 2, 3], [11, 12, 13]], (4, 5), axis=1))
    assert columns.shape == (2, 4, 5) and (columns[1] == columns[0] + 10).all()
    assert rng.choice([1.5]).tolist() == 1.5 and rng.choice(0, 0).shape == (0,)


def test_shuffle_and_permuted():
    rng, original = xp.random.default_rng(6), np.arange(60).reshape(3, 20)
    for x in (to_device(original), original.copy()):
        rng.shuffle(x, axis=1)
        assert_array_equal(np.asarray(x)[:, np.argsort(np.asarray(x)[0])], original)
        assert (np.asarray(x) != original).any()
    items = list("abcdefghij")
    rng.shuffle(items)
    assert items != sorted(items) == list("abcdefghij")
    x = to_device(original)
    assert rng.permuted(x, axis=1, out=x) is x
    assert_array_equal(xp.sort(x), original)
    assert (np.asarray(x)[1] != np.asarray(x)[0] + 20).any()
    assert_array_equal(xp.sort(xp.reshape(rng.permuted(x), (-1,))), original.ravel())
