"""`python -m arrayapi_cl` lists the devices, builds the default one's common kernels, and times a computation."""

import argparse
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import arrayapi_cl as xp

from ._runtime import describe_rejected_devices
from ._self_benchmark import run_benchmark
from ._self_check import run_checks
from ._warm_up import build_common_kernels


def sum_masked_rows(namespace: Any, x: Any) -> Any:
    return namespace.sum(namespace.tril(x * 2 + 1), axis=-1)


def measure_best_time(call: Callable[[], object]) -> float:
    def measure_once() -> float:
        start = time.perf_counter()
        call()
        return time.perf_counter() - start

    return min(measure_once() for _ in range(5))


def list_devices() -> None:
    for device in xp.devices():
        mark = "*" if device is xp.default_device() else " "
        precision = "with" if device.fp64 else "without"
        print(
            f"{mark} {device.name} ({device.platform}): {device.memory / 2**30:.1f} GiB, {precision} float64"
        )
    for line in describe_rejected_devices():
        print(f"  {line}")


def run_demonstration() -> bool:
    host = np.random.default_rng(0).random((8, 1000, 1000), dtype=np.float32)
    x = xp.asarray(host)
    is_close = np.allclose(np.asarray(sum_masked_rows(xp, x)), sum_masked_rows(np, host), rtol=1e-5)
    ours = measure_best_time(lambda: xp.synchronize(sum_masked_rows(xp, x)))
    numpy = measure_best_time(lambda: sum_masked_rows(np, host))
    print(
        f"\nsum(tril(x * 2 + 1), axis=-1) on shape {host.shape} {'matches' if is_close else 'DIFFERS FROM'} NumPy"
    )
    print(f"arrayapi_cl {ours * 1e3:.2f} ms, NumPy {numpy * 1e3:.2f} ms")
    return is_close


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m arrayapi_cl", description=__doc__)
    parser.add_argument(
        "--check", action="store_true", help="compare every kind of kernel with NumPy, and print a report"
    )
    parser.add_argument(
        "--benchmark", action="store_true", help="time the device beside its peers for about a minute"
    )
    options = parser.parse_args()
    try:
        xp.default_device()
    except RuntimeError as error:
        sys.exit(f"arrayapi_cl: {error}")
    list_devices()
    if not options.check:  # a check must report which kernel fails
        build_common_kernels()
    if options.benchmark:
        sys.exit(not run_benchmark())
    sys.exit(not (run_checks() if options.check else run_demonstration()))


if __name__ == "__main__":
    main()
