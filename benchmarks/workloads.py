"""The cases of `run.py`. Each is written once, for any Array API namespace `xp`."""

import os
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module

import numpy as np
import programs

SCALE = float(os.environ.get("BENCHMARK_SCALE", "1"))  # `run.py --scale` sets this for its workers


@dataclass
class Case:
    group: str
    name: str
    function: Callable
    inputs: tuple[Callable[[np.random.Generator], np.ndarray], ...]
    tolerance: float = 1e-4  # of the largest error, relative to the largest value
    assigns: bool = False  # uses item assignment, which JAX lacks
    reads_values: bool = False  # converts an element to a Python number, which `jax.jit` cannot trace


CASES: list[Case] = []


def add_case(group, name, function, *inputs, **options):
    CASES.append(Case(group, name, function, inputs, **options))


def scale(length, axis_count=1):
    """The length of one of `axis_count` axes that together multiply an array's size by `SCALE`."""
    return max(round(length * SCALE ** (1 / axis_count)), 8)


# Input distributions. They are cached so that equal ones are one object, whose sample the worker can reuse.
@cache
def normal(*shape, dtype="float32"):
    return lambda rng: rng.standard_normal(shape, dtype=dtype)


@cache
def positive(*shape, dtype="float32"):
    return lambda rng: rng.random(shape, dtype=dtype) + 0.5


def integers(stop, *shape, dtype="int64"):
    return lambda rng: rng.integers(0, stop, shape, dtype=dtype)


def permutation(length):
    return lambda rng: rng.permutation(length)


def definite(*shape):
    def make_matrices(rng):
        a = rng.standard_normal(shape)
        return a @ a.mT + shape[-1] * np.eye(shape[-1])

    return make_matrices


LENGTH = scale(16_000_057)
SHAPE = scale(4001, 2), scale(4003, 2)

add_case("limit", "copy", lambda xp, x: xp.asarray(x, copy=True), normal(LENGTH))

add_case("engine", "full", lambda xp: xp.full(SHAPE, 2.5, dtype=xp.float32))
add_case("engine", "eye", lambda xp: xp.eye(SHAPE[0], dtype=xp.float32))
add_case("engine", "arange", lambda xp: xp.arange(scale(9_000_011), dtype=xp.int64))
add_case("engine", "linspace", lambda xp: xp.linspace(-1.0, 3.0, scale(9_000_011), dtype=xp.float64))
add_case("engine", "tril", lambda xp, x: xp.tril(x), normal(*SHAPE))
add_case(
    "engine",
    "triu float64",
    lambda xp, x: xp.triu(x, k=-7),
    normal(scale(3001, 2), scale(2999, 2), dtype="float64"),
)
add_case(
    "engine",
    "tril int8",
    lambda xp, x: xp.tril(x),
    integers(100, scale(7001, 2), scale(7003, 2), dtype="int8"),
)
add_case("engine", "tril of 5x5 matrices", lambda xp, x: xp.tril(x), normal(scale(600_011), 5, 5))
add_case("engine", "tril of a transpose", lambda xp, x: xp.tril(x.mT), normal(*SHAPE))
add_case(
    "engine",
    "triu of a stepped view",
    lambda xp, x: xp.triu(x[::2, ::2]),
    normal(scale(6001, 2), scale(6003, 2)),
)
add_case("engine", "copy a transpose", lambda xp, x: xp.reshape(x.mT, (-1,)), normal(*SHAPE))
add_case(
    "engine",
    "copy a 4-d permutation",
    lambda xp, x: xp.reshape(xp.permute_dims(x, (2, 0, 3, 1)), (-1,)),
    normal(*(scale(length, 4) for length in (61, 67, 59, 63))),
)
add_case(
    "engine", "concat, first axis", lambda xp, *xs: xp.concat(xs), *[normal(scale(1301, 2), SHAPE[1])] * 3
)
add_case(
    "engine",
    "concat, thin last axis",
    lambda xp, *xs: xp.concat(xs, axis=-1),
    *(normal(scale(2_500_009), width) for width in (3, 1, 2)),
)

add_case("single", "add", lambda xp, x, y: x + y, normal(LENGTH), normal(LENGTH))
add_case(
    "single", "add over a short last axis", lambda xp, x, y: x + y, normal(scale(5_000_011), 3), normal(3)
)
add_case("single", "log", lambda xp, x: xp.log(x), positive(LENGTH))
add_case("single", "sin float64", lambda xp, x: xp.sin(x), normal(scale(8_000_009), dtype="float64"))
add_case("single", "astype", lambda xp, x: xp.astype(x, xp.float32), integers(1000, LENGTH, dtype="int32"))
add_case("single", "sum", lambda xp, x: xp.sum(x), positive(LENGTH))
add_case("single", "sum of short rows", lambda xp, x: xp.sum(x, axis=1), normal(scale(3_000_017), 5))
add_case("single", "sum of long rows", lambda xp, x: xp.sum(x, axis=1), normal(*SHAPE))
add_case("single", "sum of columns", lambda xp, x: xp.sum(x, axis=0), normal(*SHAPE))
add_case(
    "single",
    "sum of few long columns",
    lambda xp, x: xp.sum(x, axis=0),
    normal(scale(3_000_017), 5),
    tolerance=1e-3,
)
add_case("single", "argmin of short rows", lambda xp, x: xp.argmin(x, axis=1), normal(scale(2_000_003), 7))
add_case("single", "argmin of long rows", lambda xp, x: xp.argmin(x, axis=1), normal(*SHAPE))
add_case("single", "std", lambda xp, x: xp.std(x), normal(LENGTH))


def compute_haversine(xp, lat1, lon1, lat2, lon2):
    a = xp.sin((lat2 - lat1) / 2) ** 2 + xp.cos(lat1) * xp.cos(lat2) * xp.sin((lon2 - lon1) / 2) ** 2
    return 2 * 6371.0 * xp.asin(xp.sqrt(a))


def apply_stencil(xp, u):
    return 0.2 * (u[1:-1, 1:-1] + u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:])


def causal_softmax(xp, x):
    mask = xp.tril(xp.ones(x.shape[-2:], dtype=xp.bool))
    return programs.softmax(xp, xp.where(mask, x * 0.125, -xp.inf))


def compute_distances(xp, a, b):
    return xp.sqrt(xp.sum((a[:, None, :] - b[None, :, :]) ** 2, axis=-1))


add_case("expression", "polynomial", lambda xp, x: 3 * x**3 - 2 * x**2 + 0.5 * x - 7, normal(LENGTH))
add_case("expression", "haversine", compute_haversine, *[positive(scale(4_000_037))] * 4)
add_case("expression", "five-point stencil", apply_stencil, normal(*SHAPE))
add_case("expression", "softmax", programs.softmax, normal(scale(16_001), 1003))
add_case("expression", "causal softmax", causal_softmax, normal(15, scale(1021, 2), scale(1021, 2)))
add_case(
    "expression",
    "layer norm",
    programs.normalize_layer,
    normal(scale(16_001), 1003),
    normal(1003),
    normal(1003),
)
add_case(
    "expression", "mean squared error", lambda xp, x, y: xp.mean((x - y) ** 2), normal(LENGTH), normal(LENGTH)
)
add_case(
    "expression",
    "pairwise distances",
    compute_distances,
    normal(scale(1501, 2), 13),
    normal(scale(1499, 2), 13),
)


def scatter(xp, values, indices):
    out = xp.zeros_like(values)
    out[indices] = values
    return out


SORT_LENGTH = scale(4_000_037)
add_case("heavy", "sort", lambda xp, x: xp.sort(x, stable=False), normal(SORT_LENGTH))
add_case("heavy", "stable sort", lambda xp, x: xp.sort(x, stable=True), normal(SORT_LENGTH))
add_case("heavy", "argsort", lambda xp, x: xp.argsort(x, stable=True), normal(SORT_LENGTH))
add_case(
    "heavy", "cumulative sum", lambda xp, x: xp.cumulative_sum(x), positive(scale(8_000_009), dtype="float64")
)
add_case("heavy", "mask selection", lambda xp, x: x[x > 0], normal(LENGTH))
add_case(
    "heavy",
    "row gather",
    lambda xp, x, i: xp.take(x, i, axis=0),
    normal(scale(250_007), 61),
    integers(scale(250_007), scale(250_007)),
)
add_case("heavy", "scatter", scatter, normal(SORT_LENGTH), permutation(SORT_LENGTH), assigns=True)
add_case("heavy", "bincount", lambda xp, x: xp.bincount(x), integers(1000, LENGTH))
add_case(
    "heavy", "unique_counts, 10 labels", lambda xp, x: xp.unique_counts(x).counts, integers(10, SORT_LENGTH)
)
add_case(
    "heavy",
    "large matmul",
    lambda xp, a, b: a @ b,
    normal(scale(1531, 2), scale(1543, 2)),
    normal(scale(1543, 2), scale(1537, 2)),
)
add_case("heavy", "thin matmul", lambda xp, x: x.mT @ x, normal(scale(400_009), 20, dtype="float64"))
add_case("heavy", "stacked matmuls", lambda xp, a, b: a @ b, *[normal(scale(500_009), 4, 4)] * 2)
add_case("heavy", "cholesky", lambda xp, a: xp.linalg.cholesky(a), definite(scale(1501, 2), scale(1501, 2)))
add_case(
    "heavy",
    "stacked solves",
    lambda xp, a, b: xp.linalg.solve(a, b),
    definite(scale(50_021), 8, 8),
    normal(scale(50_021), 8, 1, dtype="float64"),
)
add_case(
    "heavy",
    "tall SVD",
    lambda xp, x: xp.linalg.svd(x, full_matrices=False)[1],
    normal(scale(200_003), 30, dtype="float64"),
)
add_case("heavy", "batched real FFT", lambda xp, x: xp.fft.rfft(x), normal(scale(4001), 2048))
add_case(
    "heavy",
    "2-d FFT",
    lambda xp, x: xp.fft.fftn(xp.astype(x, xp.complex64)),
    normal(100 * scale(15, 2), 100 * scale(21, 2)),
)

add_case(
    "linalg",
    "large matmul float64",
    lambda xp, a, b: a @ b.mT,
    *[normal(scale(1201, 2), scale(1213, 2), dtype="float64")] * 2,
)
add_case(
    "linalg",
    "large solve",
    lambda xp, a, b: xp.linalg.solve(a, b),
    definite(*[scale(1501, 2)] * 2),
    normal(scale(1501, 2), 1, dtype="float64"),
)
add_case("linalg", "matrix-vector", lambda xp, a, v: a @ v, normal(*SHAPE), normal(SHAPE[1]))
add_case("linalg", "vector norms", lambda xp, x: xp.linalg.vector_norm(x, axis=1), normal(scale(250_007), 61))
add_case("linalg", "stacked cholesky", lambda xp, a: xp.linalg.cholesky(a), definite(scale(20_011), 12, 12))
add_case("linalg", "stacked inverses", lambda xp, a: xp.linalg.inv(a), definite(scale(200_003), 4, 4))
add_case("linalg", "stacked determinants", lambda xp, a: xp.linalg.det(a), definite(scale(400_009), 3, 3))
add_case(
    "linalg", "tall QR", lambda xp, x: xp.abs(xp.linalg.qr(x)[0]), normal(scale(200_003), 30, dtype="float64")
)
add_case("linalg", "long FFT", lambda xp, x: xp.fft.rfft(x), normal(scale(1_012_500), dtype="float64"))
add_case(
    "linalg", "prime FFT", lambda xp, x: xp.fft.fft(xp.astype(x, xp.complex64)), normal(scale(1001), 1009)
)


def make_estimator_case(path, attribute, **options):
    """A function that fits the scikit-learn estimator at a dotted path, and gives one of its attributes."""

    def fit(xp, *data):
        module, name = path.split(".")
        with import_module("sklearn").config_context(array_api_dispatch=True), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # a fixed number of iterations does not converge
            return getattr(getattr(import_module(f"sklearn.{module}"), name)(**options).fit(*data), attribute)

    return fit


def make_scipy_case(path, **options):
    module, name = path.split(".")
    return lambda xp, *arrays: getattr(import_module(f"scipy.{module}"), name)(*arrays, **options)


TABLE, TARGET = normal(scale(250_007), 40, dtype="float64"), normal(scale(250_007), dtype="float64")
MIXTURE = {"n_components": 3, "max_iter": 3, "tol": 0, "init_params": "random_from_data", "random_state": 0}
add_case(
    "ecosystem", "PCA", make_estimator_case("decomposition.PCA", "explained_variance_", n_components=5), TABLE
)
add_case(
    "ecosystem", "Ridge", make_estimator_case("linear_model.Ridge", "coef_", solver="svd"), TABLE, TARGET
)
add_case("ecosystem", "StandardScaler", make_estimator_case("preprocessing.StandardScaler", "scale_"), TABLE)
add_case(
    "ecosystem", "GaussianMixture", make_estimator_case("mixture.GaussianMixture", "means_", **MIXTURE), TABLE
)
add_case(
    "ecosystem",
    "LogisticRegression",
    make_estimator_case("linear_model.LogisticRegression", "coef_"),
    TABLE,
    integers(3, scale(250_007)),
)
add_case("ecosystem", "stats.zscore", make_scipy_case("stats.zscore"), TABLE)
add_case("ecosystem", "stats.kurtosis", make_scipy_case("stats.kurtosis"), TABLE)
add_case("ecosystem", "special.logsumexp", make_scipy_case("special.logsumexp", axis=1), TABLE)
add_case(
    "ecosystem",
    "signal.fftconvolve",
    make_scipy_case("signal.fftconvolve"),
    normal(scale(10_000_019)),
    normal(1001),
)


def estimate_pi(xp):
    """NumPy works in chunks that stay in cache."""
    points = 10**9
    rng, chunk = xp.random.default_rng(0), 10**5 if xp is np else points
    inside = 0
    for _ in range(points // chunk):
        x, y = rng.random(chunk), rng.random(chunk)
        inside += int(xp.count_nonzero(x * x + y * y < 1))
    return xp.asarray(4 * inside / points)


add_case("random", "pi from 1e9 points", estimate_pi, tolerance=1e-3)


def sum_repeatedly(xp, x):
    return xp.asarray(sum(float(xp.sum(x * 1.5 + x * x - step)) for step in range(100)))


add_case("small", "100 passes over 100 values", sum_repeatedly, normal(100, dtype="float64"))
add_case("small", "8x8 tril", lambda xp, x: xp.tril(x), normal(8, 8))
add_case("small", "concat of 1,000 arrays", lambda xp, *xs: xp.concat(xs), *[normal(11)] * 1000)

for name, reads_values in (("500 statements", False), ("500 statements with 250 reads", True)):
    function = partial(programs.run_statements, reads_values=reads_values)
    add_case("statements", name, function, *[normal(1000, dtype="float64")] * 2)

for length, step_count in ((10, 500), (10**3, 500), (10**4, 500), (10**5, 200), (10**6, 40)):
    function = partial(programs.integrate_wave, step_count=step_count)
    add_case(
        "loop",
        f"{step_count} steps on {length:,} values",
        function,
        normal(length, dtype="float64"),
        assigns=True,
    )

LATTICE = scale(701, 2), scale(1003, 2)
LATTICE_INPUTS = positive(9, *LATTICE), positive(*LATTICE)
IMAGE = scale(1080, 2), scale(1920, 2)
WIDTH = 8 * scale(48, 2)
add_case(
    "program",
    "equation of state",
    programs.compute_fluid_properties,
    *[positive(scale(500_009), dtype="float64")] * 2,
)
add_case("program", "lattice Boltzmann", programs.step_lattice_boltzmann, *LATTICE_INPUTS)
add_case(
    "program",
    "lattice Boltzmann in place",
    programs.step_lattice_boltzmann_in_place,
    *LATTICE_INPUTS,
    assigns=True,
)
add_case(
    "program",
    "transformer decoding",
    programs.decode_tokens,
    *(
        normal(8000, WIDTH),
        normal(4, 4, WIDTH, WIDTH),
        normal(4, WIDTH, 4 * WIDTH),
        normal(4, 4 * WIDTH, WIDTH),
    ),
    reads_values=True,
)
add_case("program", "edge detection", programs.detect_edges, positive(*IMAGE, 3))
add_case("program", "bilateral filter", programs.filter_bilateral, positive(*IMAGE))
add_case("program", "unsharp mask on bytes", programs.sharpen_bytes, integers(256, *IMAGE, 3, dtype="uint8"))

# The worker times these two itself, because a transfer is not a function of the namespace.
for name in ("upload", "download"):
    add_case("transfer", name, lambda xp, x: x, normal(LENGTH))
