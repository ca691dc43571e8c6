"""Time every public function that computes something, over sizes, dtypes and layouts, beside NumPy and SciPy."""

import argparse
import inspect
import itertools
import math
import statistics
from operator import attrgetter

import numpy as np
import scipy.special
from worker import measure_durations, wait_until_idle

import arrayapi_cl as xp

SIZES = {"small": 2**9, "medium": 2**19, "large": 2**24}  # bytes of an operand
ROUNDS = 2  # in which the two take turns, so that a busy moment does not decide a ratio
WARM_UP_SECONDS = 0.03  # after which a kernel is no longer interpreted
DTYPES = ("float32", "float64", "int32", "complex64")
LAYOUTS = {
    "contiguous": lambda m, a: m.asarray(a),
    "transposed": lambda m, a: m.asarray(a).T,
    "stepped": lambda m, a: m.asarray(np.repeat(a, 2, axis=1))[:, ::2],
    "broadcast": lambda m, a: m.broadcast_to(m.asarray(a[0]), a.shape),
}
UNTIMED = {
    "views": """broadcast_arrays broadcast_to expand_dims flip from_dlpack imag matrix_transpose moveaxis permute_dims
        real squeeze swapaxes unstack linalg.diagonal linalg.matrix_transpose array_split asanyarray atleast_1d
        atleast_2d atleast_3d diagonal dsplit fliplr flipud hsplit ix_ rollaxis rot90 split transpose vsplit
        ascontiguousarray ravel real_if_close""",
    "no kernel": """broadcast_shapes can_cast default_device devices empty empty_like finfo forbid_downloads
        free_idle_memory iinfo isdtype profile restore_pickle result_type set_default_device synchronize
        einsum_path errstate iscomplexobj isfortran isrealobj isscalar may_share_memory ndim seterr shape
        shares_memory size common_type min_scalar_type""",
    "on the host": """array2string array_repr array_str format_float_positional format_float_scientific frombuffer
        fromfile fromiter fromstring genfromtxt load loadtxt save savetxt savez savez_compressed""",
    "a Python call for each slice or coefficient": """apply_along_axis apply_over_axes poly polydiv roots""",
    "NumPy's own LAPACK": "linalg.eig linalg.eigh linalg.eigvals linalg.eigvalsh",
    "other names of timed functions": "linalg.matmul linalg.tensordot linalg.vecdot fix require",
    "not in NumPy": "asnumpy iota make_ufunc",
}


def make_reversed_indices(m, x):
    return m.arange(x.shape[1])[::-1]


def make_matrix_stack(m, x):
    """A stack of 3 x 3 matrices that are far from singular."""
    blocks = m.reshape(x, (len(x) // 3, 3, len(x) // 3, 3))
    return m.permute_dims(blocks, (0, 2, 1, 3)) + 99 * m.eye(3, dtype=x.dtype)


def make_tall_matrix(m, x):
    return m.reshape(x, (-1, 9))


def make_labels(m, x):
    """Integers from 0 to 2."""
    return m.astype(m.real(x) * 20, m.int64) % 3


def modify_copy(function, x, *arguments):
    """Calls a function that writes in place, and leaves the shared operand unchanged."""
    function(result := x.copy(), *arguments)
    return result


# The arguments of the functions that do not simply take one or two square matrices.
CALLS = {
    **dict.fromkeys(("ones", "zeros"), lambda m, f, x, y: f(x.shape, dtype=x.dtype)),
    **dict.fromkeys(("eye", "tri"), lambda m, f, x, y: f(len(x), dtype=x.dtype)),
    **dict.fromkeys(("linspace", "logspace"), lambda m, f, x, y: f(0, 3, x.size, dtype=x.dtype)),
    **dict.fromkeys(("fft.fftfreq", "fft.rfftfreq"), lambda m, f, x, y: f(x.size)),
    **{
        f"linalg.{name}": lambda m, f, x, y: f(make_matrix_stack(m, x))
        for name in ("cholesky", "det", "inv", "slogdet", "trace")
    },
    **{
        f"linalg.{name}": lambda m, f, x, y: f(make_tall_matrix(m, x))
        for name in ("matrix_rank", "pinv", "qr", "svdvals")
    },
    "linalg.lstsq": lambda m, f, x, y: f(make_tall_matrix(m, x), make_tall_matrix(m, y)[:, 0]),
    "linalg.matrix_power": lambda m, f, x, y: f(make_matrix_stack(m, x), 3),
    "linalg.solve": lambda m, f, x, y: f(make_matrix_stack(m, x), y[0, :3]),
    "linalg.svd": lambda m, f, x, y: f(make_tall_matrix(m, x), full_matrices=False),
    "arange": lambda m, f, x, y: f(x.size, dtype=x.dtype),
    "asarray": lambda m, f, x, y: f(x, copy=True),
    "full": lambda m, f, x, y: f(x.shape, 3, dtype=x.dtype),
    "astype": lambda m, f, x, y: f(x, m.complex128),
    "bincount": lambda m, f, x, y: f(m.reshape(x, (-1,))),
    "clip": lambda m, f, x, y: f(x, y, 5),
    "concat": lambda m, f, x, y: f([x, y], axis=1),
    "convolve": lambda m, f, x, y: f(m.reshape(x, (-1,)), y[0, :7]),
    "cumulative_prod": lambda m, f, x, y: f(x, axis=1),
    "cumulative_sum": lambda m, f, x, y: f(x, axis=0),
    "extract": lambda m, f, x, y: f(x > y, x),
    "full_like": lambda m, f, x, y: f(x, 3),
    "isin": lambda m, f, x, y: f(x, y[0]),
    "meshgrid": lambda m, f, x, y: f(x[0], y[0]),
    "put_along_axis": lambda m, f, x, y: (
        f(x, m.broadcast_to(make_reversed_indices(m, x), x.shape), y, 1) or x
    ),
    "quantile": lambda m, f, x, y: f(x, 0.3, axis=1),
    "repeat": lambda m, f, x, y: f(x, 2, axis=1),
    "reshape": lambda m, f, x, y: f(x, (-1,), copy=True),
    "roll": lambda m, f, x, y: f(x, 5, axis=1),
    "searchsorted": lambda m, f, x, y: f(m.sort(y[0]), x),
    "stack": lambda m, f, x, y: f([x, y]),
    "take": lambda m, f, x, y: f(x, make_reversed_indices(m, x), axis=1),
    "take_along_axis": lambda m, f, x, y: f(x, m.broadcast_to(make_reversed_indices(m, x), x.shape), axis=1),
    "tile": lambda m, f, x, y: f(x, (1, 2)),
    "unravel_index": lambda m, f, x, y: f(x, (5, 5)),
    "where": lambda m, f, x, y: f(x == y, x, y),
    "matmul": lambda m, f, x, y: f(x, y[:, :16]),
    "linalg.cross": lambda m, f, x, y: f(m.reshape(x, (-1, 3)), m.reshape(y, (-1, 3))),
    "linalg.outer": lambda m, f, x, y: f(x[0], y[0]),
    **dict.fromkeys(("block", "column_stack", "dstack", "hstack", "vstack"), lambda m, f, x, y: f([x, y])),
    **dict.fromkeys(("bartlett", "blackman", "hamming", "hanning"), lambda m, f, x, y: f(x.size)),
    **dict.fromkeys(
        ("diag_indices", "identity", "tril_indices", "triu_indices"), lambda m, f, x, y: f(len(x))
    ),
    **dict.fromkeys(("diag", "diagflat"), lambda m, f, x, y: f(x[0])),
    **dict.fromkeys(("argpartition", "partition", "top_k"), lambda m, f, x, y: f(x, 5)),
    **dict.fromkeys(("percentile", "nanpercentile", "nanquantile"), lambda m, f, x, y: f(x, 0.3, axis=1)),
    **dict.fromkeys(("corrcoef", "cov"), lambda m, f, x, y: f(make_tall_matrix(m, x), rowvar=False)),
    **dict.fromkeys(("polyadd", "polysub"), lambda m, f, x, y: f(x.ravel(), y.ravel())),
    **dict.fromkeys(("polyder", "polyint"), lambda m, f, x, y: f(x.ravel())),
    **dict.fromkeys(("correlate", "polymul"), lambda m, f, x, y: f(x.ravel(), y[0, :7])),
    **dict.fromkeys(("place", "putmask"), lambda m, f, x, y: modify_copy(f, x, x > y, y[0])),
    "choose": lambda m, f, x, y: f(make_labels(m, x), [x, y, 0]),
    "compress": lambda m, f, x, y: f(x[0] > y[0], x, 0),
    "copyto": lambda m, f, x, y: modify_copy(f, x, y, "same_kind", x > y),
    "delete": lambda m, f, x, y: f(x, [1, 3], 0),
    "digitize": lambda m, f, x, y: f(x, m.sort(y[0])),
    "fill_diagonal": lambda m, f, x, y: modify_copy(f, x, 0),
    "fromfunction": lambda m, f, x, y: f(lambda i, j: i * j + 1, x.shape, dtype=x.dtype),
    "geomspace": lambda m, f, x, y: f(1, 3, x.size),
    "gradient": lambda m, f, x, y: f(x),
    "histogram2d": lambda m, f, x, y: f(x.ravel(), y.ravel()),
    "histogramdd": lambda m, f, x, y: f(x.reshape(-1, 3))[0],
    "indices": lambda m, f, x, y: f(x.shape),
    "insert": lambda m, f, x, y: f(x, [1, 3], 0, 0),
    "interp": lambda m, f, x, y: f(x, m.sort(y[0]), y[1]),
    "kaiser": lambda m, f, x, y: f(x.size, 8),
    "lexsort": lambda m, f, x, y: f((x.ravel(), y.ravel())),
    "mask_indices": lambda m, f, x, y: f(len(x), lambda a, k: m.triu(a, k=k)),
    "packbits": lambda m, f, x, y: f(x > y),
    "pad": lambda m, f, x, y: f(x, 2, "reflect"),
    "piecewise": lambda m, f, x, y: f(x, [x > y], [m.negative, 1]),
    "polyfit": lambda m, f, x, y: f(x.ravel(), y.ravel(), 2),
    "polyval": lambda m, f, x, y: f(y[0, :7], x),
    "put": lambda m, f, x, y: modify_copy(f, x, m.arange(x.size)[::-1], y),
    "ravel_multi_index": lambda m, f, x, y: f((make_labels(m, x), make_labels(m, y)), (3, 3)),
    "resize": lambda m, f, x, y: f(x, 2 * x.size + 1),
    "select": lambda m, f, x, y: f([x > y, x < y], [x, y]),
    "unpackbits": lambda m, f, x, y: f(m.astype(x > y, m.uint8)),
    "vander": lambda m, f, x, y: f(x[0]),
    "concatenate": lambda m, f, x, y: f([x, y], axis=1),
    "einsum": lambda m, f, x, y: f("ij,ij->i", x, y),
    "kron": lambda m, f, x, y: f(x[:3, :3], y),
    "outer": lambda m, f, x, y: f(x[0], y[0]),
    "cross": lambda m, f, x, y: f(x.reshape(-1, 3), y.reshape(-1, 3)),
    "dot": lambda m, f, x, y: f(x, y[:, :16]),
    "inner": lambda m, f, x, y: f(x, y[:16]),
    "matvec": lambda m, f, x, y: f(x, y[0]),
    "vecmat": lambda m, f, x, y: f(x[0], y),
    "linalg.multi_dot": lambda m, f, x, y: f([x, y, y[:, :16]]),
    "linalg.tensorinv": lambda m, f, x, y: f(x[:360, :360].reshape(-1, 3, min(len(x), 360))),
    "linalg.tensorsolve": lambda m, f, x, y: f(x[:360, :360], y[0, :360]),
    "linalg.cond": lambda m, f, x, y: f(make_tall_matrix(m, x)),
    **{
        f"special.{name}": lambda m, f, x, y: f(x, y, x / (1 + x))
        for name in ("betainc", "betaincc", "betainccinv", "betaincinv", "fdtr", "fdtrc", "fdtri")
    },
    "tensordot": lambda m, f, x, y: f(x, y[:, :16], axes=1),
    "random.choice": lambda m, f, x, y: f(x[0], x.size),
    "random.permutation": lambda m, f, x, y: f(x.ravel()),
    "random.shuffle": lambda m, f, x, y: modify_copy(f, x),
    "random.dirichlet": lambda m, f, x, y: f([1, 2, 3], x.size // 3),
    "random.multinomial": lambda m, f, x, y: f(20, [0.2, 0.3, 0.5], x.size // 3),
    "random.multivariate_normal": lambda m, f, x, y: f([0, 1], [[2, 1], [1, 2]], x.size // 2),
    **dict.fromkeys(("random.rand", "random.randn"), lambda m, f, x, y: f(x.size)),
}
# The parameters of the other distributions, which are sampled in the operands' shape.
DISTRIBUTIONS = {
    (): """gumbel laplace logistic lognormal normal random rayleigh standard_cauchy standard_exponential
        standard_normal uniform""",
    (2.5,): "chisquare exponential gamma pareto poisson power standard_gamma standard_t weibull zipf",
    (0.3,): "geometric logseries",
    (2, 30): "beta f noncentral_chisquare randint vonmises wald",
    (20, 0.3): "binomial negative_binomial",
    (1, 2, 3): "noncentral_f triangular",
    (30, 20, 15): "hypergeometric",
}
CALLS |= {
    f"random.{name}": lambda m, f, x, y, parameters=parameters: f(*parameters, size=x.shape)
    for parameters, names in DISTRIBUTIONS.items()
    for name in names.split()
}


def list_functions():
    untimed = " ".join(UNTIMED.values()).split()
    spaces = {"": (xp, np), "linalg.": (xp.linalg, np.linalg), "fft.": (xp.fft, np.fft)}
    for prefix, (ours, reference) in (spaces | {"special.": (xp.special, scipy.special)}).items():
        for name in getattr(ours, "__all__", dir(ours)):
            function = getattr(ours, name)
            if not prefix and name != getattr(function, "__name__", name):
                continue  # an alias
            is_function = inspect.isfunction(function) or isinstance(function, xp.ufunc)
            is_public = is_function and name[0] != "_" and function.__module__.startswith("arrayapi_cl")
            if is_public and prefix + name not in untimed:
                yield prefix + name, function, getattr(reference, name)
    for name in CALLS:
        if name.startswith("random."):
            yield name, attrgetter(name)(xp), attrgetter(name)(np)


def make_operands(nbytes, dtype):
    side = 3 * int((nbytes / np.dtype(dtype).itemsize) ** 0.5 / 3 + 1)
    values = np.random.default_rng(0).random((4, side, side))
    values = (
        1 + 20 * values if dtype == "int32" else values + 1j * values[::-1] if "complex" in dtype else values
    )
    return values[:2].astype(dtype)


def measure_ratio(name, ours, reference, arrays):
    """NumPy's time over ours, or None if either refuses these operands."""
    required = sum(p.default is p.empty for p in inspect.signature(ours).parameters.values())
    call = CALLS.get(name, lambda m, f, *xs: f(*xs[: getattr(ours, "nin", required)]))

    def run_ours():
        result = call(xp, ours, *arrays[xp])
        results = result if isinstance(result, tuple) else [result]
        xp.synchronize(*(x for x in results if type(x) is xp.Array))

    def run_numpy():
        with np.errstate(all="ignore"):
            call(np, reference, *arrays[np])

    try:
        run_numpy()
        measure_durations(run_ours, WARM_UP_SECONDS, 2)
        xp.synchronize()  # waits for the kernels that are being built
    except (TypeError, ValueError, IndexError):
        return None
    best = {run_ours: math.inf, run_numpy: math.inf}
    for _ in range(ROUNDS):
        for run in best:
            best[run] = min(best[run], *measure_durations(run, 0.01, 1))
        wait_until_idle()
    return best[run_numpy] / best[run_ours]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="functions; by default all")
    for option, choices in (("--sizes", SIZES), ("--dtypes", DTYPES), ("--layouts", LAYOUTS)):
        parser.add_argument(option, nargs="+", choices=list(choices), default=list(choices))
    parser.add_argument("--show", type=int, default=30, help="how many of the worst cases to list")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the sizes, to try new shapes")
    options = parser.parse_args()
    for size in options.sizes:
        results, nbytes = [], SIZES[size] * options.scale
        for dtype, layout in itertools.product(options.dtypes, options.layouts):
            arrays = {m: [LAYOUTS[layout](m, a) for a in make_operands(nbytes, dtype)] for m in (xp, np)}
            for name, ours, reference in list_functions():
                if name in (options.names or [name]) and (
                    speed := measure_ratio(name, ours, reference, arrays)
                ):
                    results.append((speed, f"{name} {dtype} {layout}"))
        timed = {case.split()[0] for _, case in results}
        refused = [
            name for name, *_ in list_functions() if name in (options.names or [name]) and name not in timed
        ]
        speeds = [speed for speed, _ in results]
        print(
            f"\n{size}: {len(speeds)} cases; NumPy's time over ours has median {statistics.median(speeds):.2f}"
        )
        print(f"Refused these operands: {' '.join(refused) or 'none'}")
        print(f"{sum(speed < 0.5 for speed in speeds)} are under 0.5. The worst:")
        for speed, case in sorted(results)[: options.show]:
            print(f"{speed:8.3f}  {case}", flush=True)


if __name__ == "__main__":
    main()
