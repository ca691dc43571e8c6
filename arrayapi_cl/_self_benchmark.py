"""A one-minute benchmark of the default device, for `python -m arrayapi_cl --benchmark`."""

import math
import os
import sys
import time
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from statistics import geometric_mean, median
from typing import Any, NamedTuple

import numpy as np

import arrayapi_cl as xp

TIMING_SECONDS = 25.0  # shared by all cases and libraries; compilation, inputs and checks take the rest
TOLERANCE = 1e-3  # of the largest error, relative to the largest value


class Library(NamedTuple):
    name: str
    namespace: Any
    upload: Callable[[np.ndarray], Any]
    synchronize: Callable[[Any], object]


class Case(NamedTuple):
    function: Callable[..., Any]  # of a NumPy-like namespace and the inputs
    inputs: tuple[np.ndarray, ...]


class Result(NamedTuple):
    byte_count: int  # of the inputs and the result, each counted once
    seconds: dict[str, float]  # by library
    errors: dict[str, str]


def _load_cupy(cupy: Any) -> Library:
    cupy.cuda.runtime.deviceSynchronize()  # raises without a GPU
    return Library("CuPy", cupy, cupy.asarray, lambda x: cupy.cuda.runtime.deviceSynchronize())


def _load_torch(torch: Any) -> Library:
    device = torch.accelerator.current_accelerator(check_available=True)
    torch.set_default_device(device)
    synchronize = (lambda x: torch.accelerator.synchronize()) if device else (lambda x: x)
    return Library(f"PyTorch ({device or 'cpu'})", torch, torch.as_tensor, synchronize)


def _load_jax(jax: Any) -> Library:
    os.environ.setdefault(
        "XLA_PYTHON_CLIENT_PREALLOCATE", "false"
    )  # else it reserves 75% of the GPU's memory
    jax.config.update("jax_default_matmul_precision", "highest")  # on a GPU the default is TF32
    return Library(f"JAX ({jax.default_backend()})", jax.numpy, jax.numpy.asarray, jax.block_until_ready)


OURS = Library("arrayapi_cl", xp, xp.asarray, xp.synchronize)
NUMPY = Library("NumPy", np, np.asarray, lambda x: x)


def _load_peers() -> list[Library]:
    peers = [NUMPY]
    for name, load in {"cupy": _load_cupy, "torch": _load_torch, "jax": _load_jax}.items():
        if find_spec(name):
            try:
                peers.append(load(import_module(name)))
            except Exception as error:
                print(f"{name} is installed but did not load: {error}")
    return peers


def _softmax(m: Any, x: Any) -> Any:
    exponentials = m.exp(x - m.amax(x, axis=-1, keepdims=True))
    return exponentials / m.sum(exponentials, axis=-1, keepdims=True)


def _scatter(m: Any, values: Any, indices: Any) -> Any:
    out = m.zeros_like(values)
    if m.__name__ == "jax.numpy":
        return out.at[indices].set(values)
    out[indices] = values
    return out


def _sort(m: Any, x: Any) -> Any:
    return m.sort(x).values if m.__name__ == "torch" else m.sort(x)


def _run_statements(m: Any, x: Any) -> Any:
    y = x
    for _ in range(250):
        y = y * 0.5 + x
        y = y - x * 0.25
    return y


def _make_cases(size: int) -> dict[str, Callable[[], Case]]:
    """Factories of the cases, so that only one case's inputs exist at a time. The largest have `size` elements."""
    rng, side, sort_size = np.random.default_rng(0), math.isqrt(size), size // 8

    @cache
    def get_samples() -> np.ndarray:
        return rng.random(size, dtype=np.float32)

    def sample(*shape: int) -> np.ndarray:
        return get_samples()[: math.prod(shape)].reshape(shape)

    def make_definite(*shape: int) -> np.ndarray:
        x = sample(*shape)
        return x + x.mT + np.eye(shape[-1], dtype=np.float32) * 2 * shape[-1]

    def on_floats(function: Callable[..., Any], *shapes: tuple[int, ...]) -> Callable[[], Case]:
        return lambda: Case(function, tuple(sample(*shape) for shape in shapes))

    def on_labels(function: Callable[..., Any], length: int) -> Callable[[], Case]:
        return lambda: Case(function, (rng.integers(0, 1000, length, dtype=np.int32),))

    def on_system(*shape: int) -> Callable[[], Case]:
        return lambda: Case(
            lambda m, a, b: m.linalg.solve(a, b), (make_definite(*shape), sample(*shape[:-1], 1))
        )

    vector, matrix, half_matrix = (size,), (side, side), (side // 2, side // 2)
    return {
        "full": on_floats(lambda m: m.full(vector, 2.5, dtype=m.float32)),
        "tril": on_floats(lambda m, x: m.tril(x), matrix),
        "transpose": on_floats(lambda m, x: m.reshape(x.T, (-1,)), matrix),
        "concat": on_floats(lambda m, x, y: m.concatenate([x, y], axis=1), *[(side, side // 2)] * 2),
        "exp": on_floats(lambda m, x: m.exp(x), vector),
        "sum": on_floats(lambda m, x: m.sum(x), vector),
        "sum of columns": on_floats(lambda m, x: m.sum(x, axis=0), matrix),
        "argmin of short rows": on_floats(lambda m, x: m.argmin(x, axis=1), (size // 8, 8)),
        "polynomial": on_floats(lambda m, x: 3 * x * x * x - 2 * x * x + 0.5 * x - 7, vector),
        "softmax": on_floats(_softmax, (size // 1024, 1024)),
        "500 small statements": on_floats(_run_statements, (1000,)),
        "cumsum": on_floats(lambda m, x: m.cumsum(x, 0), (sort_size,)),
        "mask selection": on_floats(lambda m, x: x[x > 0.5], vector),
        "sort": on_floats(_sort, (sort_size,)),
        "unique": on_labels(lambda m, x: m.unique(x), sort_size),
        "scatter": lambda: Case(_scatter, (sample(sort_size), rng.permutation(sort_size))),
        "bincount": on_labels(lambda m, x: m.bincount(x), size),
        "matmul": on_floats(lambda m, a, b: a @ b, half_matrix, half_matrix),
        "batched rfft": on_floats(lambda m, x: m.fft.rfft(x), (size // 4096, 1024)),
        "2-d FFT": on_floats(lambda m, x: m.fft.fft2(x - 0.5), half_matrix),
        "tall QR": on_floats(lambda m, x: abs(m.linalg.qr(x)[1]), (sort_size // 32, 32)),
        "solves of 64 x 64": on_system(sort_size // 4096, 64, 64),
        "large solve": on_system(side // 4, side // 4),
        "cholesky": lambda: Case(lambda m, a: m.linalg.cholesky(a), (make_definite(side // 4, side // 4),)),
    }


def _time_case(library: Library, case: Case, seconds: float) -> tuple[float, Any]:
    """The median time from the call until the device is idle, without the warm-up, and the result."""
    function = partial(case.function, library.namespace, *map(library.upload, case.inputs))
    durations: list[float] = []
    min_count = 1 if library is NUMPY else 2  # the first call may compile
    while len(durations) < min_count or sum(durations[min_count - 1 :]) < seconds:
        result = None  # frees the previous result's memory for this call
        start = time.perf_counter()
        library.synchronize(result := function())
        durations.append(time.perf_counter() - start)
    return median(durations[len(durations) // 2 :]), result


def _measure_case(case: Case, peers: list[Library], seconds: float) -> Result:
    times, errors, outputs = {}, {}, {}
    for library in (OURS, *peers):
        try:
            times[library.name], outputs[library.name] = _time_case(library, case, seconds)
        except Exception as error:
            errors[library.name] = f"{type(error).__name__}: {error}".splitlines()[0]
    expected = outputs[NUMPY.name]
    if OURS.name in outputs:
        actual = np.asarray(outputs[OURS.name])
        if (
            actual.shape != expected.shape
            or not np.abs(actual - expected).max() <= TOLERANCE * np.abs(expected).max()
        ):
            errors[OURS.name] = "the result differs from NumPy's"
            del times[OURS.name]
    return Result(sum(x.nbytes for x in (*case.inputs, expected)), times, errors)


def _show_progress(completed: int, total: int, label: str = "") -> None:
    if sys.stderr.isatty():
        line = f"[{'#' * completed:.<{total}}] {label}" if completed < total else ""
        print(f"\r{line:{total + 30}}\r", end="", file=sys.stderr, flush=True)


def _print_results(results: dict[str, Result], peers: list[Library], copy_bandwidth: float) -> None:
    print(
        f"\n| Case | ms | Share of copy bandwidth | {' | '.join(f'{peer.name} / ours' for peer in peers)} |"
    )
    print(f"|---|{'--:|' * (len(peers) + 2)}")
    best_ratios = {}
    for name, (byte_count, seconds, _) in results.items():
        if our_time := seconds.get(OURS.name):
            ratios = {peer.name: seconds[peer.name] / our_time for peer in peers if peer.name in seconds}
            cells = " | ".join(f"{ratios[peer.name]:.2f}" if peer.name in ratios else "" for peer in peers)
            print(
                f"| {name} | {our_time * 1e3:.3f} | {byte_count / our_time / copy_bandwidth:.0%} | {cells} |"
            )
            best_ratios[name] = min(ratios.values())
    if best_ratios:
        worst = min(best_ratios, key=best_ratios.__getitem__)
        print(
            f"\nAgainst the fastest peer in each case: geometric mean {geometric_mean(best_ratios.values()):.2f}x, "
            f"worst {best_ratios[worst]:.2f}x ({worst})."
        )
    for name, result in results.items():
        for library_name, error in result.errors.items():
            print(f"{library_name} failed {name}: {error}")


def run_benchmark(size: int | None = None, seconds: float = TIMING_SECONDS) -> bool:
    """Print a Markdown report for float32 arrays of `size` elements. Returns whether every result matched NumPy's."""
    device, peers = xp.default_device(), _load_peers()
    if size is None:
        # The peers may allocate from the same memory, and each keeps a pool.
        size = 2**26 if device.is_gpu and min(device.memory // 8, device.largest_buffer) >= 2**30 else 2**24
    factories = _make_cases(size)
    seconds /= len(factories) * (len(peers) + 1)
    copy_case = Case(lambda m, x: m.asarray(x, copy=True), (np.ones(size, np.float32),))
    copy_bandwidth = 2 * 4 * size / _time_case(OURS, copy_case, 2 * seconds)[0]
    print(f"\n{device.describe()}\n")
    print(f"A copy of {size:,} float32 values reads and writes {copy_bandwidth / 1e9:.0f} GB/s in total.")
    print(
        "A case's share counts each byte of its inputs and of its result once. A ratio over 1 is in our favour."
    )
    results: dict[str, Result] = {}
    for name, make_case in factories.items():
        _show_progress(len(results), len(factories), name)
        results[name] = _measure_case(make_case(), peers, seconds)
    _show_progress(len(results), len(factories))
    _print_results(results, peers, copy_bandwidth)
    return not any(OURS.name in result.errors for result in results.values())
