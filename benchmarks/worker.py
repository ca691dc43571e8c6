"""Check and time cases on one library, for `run.py`. Prints a line of JSON for each."""

import json
import statistics
import sys
import time
from functools import lru_cache, partial

import numpy as np
from harness import OUR_LIBRARIES, as_list, load_library
from workloads import CASES

MAX_WARM_UP_ROUNDS = 5
IDLE_POLL_SECONDS = 0.012  # at least one scheduler tick, at which other threads' time is counted


@lru_cache(maxsize=4)
def make_input(distribution, seed):
    return distribution(np.random.default_rng(seed))


def measure_durations(call, seconds, min_count):
    durations, deadline = [], time.perf_counter() + seconds
    while len(durations) < min_count or time.perf_counter() < deadline:
        start = time.perf_counter()
        call()
        durations.append(time.perf_counter() - start)
    return durations


def wait_until_idle(timeout=0.3):
    """OpenBLAS's threads spin for a while after a call, which would slow the next library."""
    deadline = time.perf_counter() + timeout
    while time.perf_counter() < deadline:
        start = time.process_time()
        time.sleep(IDLE_POLL_SECONDS)
        if time.process_time() - start < IDLE_POLL_SECONDS / 4:
            return


def run_until_compiled(xp, run):
    """Repeats `run` until the kernels that it interprets at first are compiled."""
    for _ in range(MAX_WARM_UP_ROUNDS):
        with xp.profile() as report:
            run()
            xp.synchronize()
        if not report.compilations:
            return


def check_results(results, expected_results, tolerance):
    for actual, expected in zip(results, map(np.asarray, expected_results), strict=True):
        if actual.shape != expected.shape:
            raise AssertionError(f"shape is {actual.shape}, expected {expected.shape}")
        error = np.abs(np.subtract(actual, expected, dtype=np.result_type(expected, np.float32))).max()
        if not error <= (limit := tolerance * np.abs(expected).max()):
            raise AssertionError(f"the error is {error:.3g}, expected at most {limit:.3g}")


def measure_case(library_name, library, case, seconds, checks_result):
    xp = library.namespace
    host_inputs = [make_input(distribution, seed) for seed, distribution in enumerate(case.inputs)]
    inputs = [library.upload(array) for array in host_inputs]
    function = partial(case.function, xp)
    if library_name == "jax.jit":
        function = sys.modules["jax"].jit(function)
    if case.name == "upload":
        function, inputs = library.upload, host_inputs

    def call():
        if case.name == "download":  # of a new array, because JAX keeps the host copy of an old one
            return [library.to_numpy(inputs[0] * 1)]
        results = as_list(function(*inputs))
        library.synchronize(results)
        return results

    if checks_result and library_name != "numpy":
        results = [x if isinstance(x, np.ndarray) else library.to_numpy(x) for x in call()]
        check_results(results, as_list(case.function(np, *host_inputs)), case.tolerance)
        del results
        wait_until_idle()
    measure_durations(call, seconds / 2, 1)
    if library_name in OUR_LIBRARIES:
        run_until_compiled(xp, lambda: measure_durations(call, seconds / 2, 2))
    result = {"seconds": statistics.median(measure_durations(call, seconds, 3))}
    if library_name in OUR_LIBRARIES:
        with xp.profile() as report:
            call()
        result["launches"] = report.launches
    return result


def main(library_name, case_names, seconds, checks_result):
    library = load_library(library_name)
    print(json.dumps({"loaded": library_name}), flush=True)
    for case in CASES:
        if case.name in case_names:
            try:
                result = measure_case(library_name, library, case, seconds, checks_result)
            except Exception as error:
                result = {"error": f"{type(error).__name__}: {error}"[:200]}
            print(json.dumps(result), flush=True)


if __name__ == "__main__":
    main(*json.loads(sys.argv[1]))
