"""A short comparison with NumPy that reaches every kernel family, for `python -m arrayapi_cl --check`."""

import platform
import traceback
from collections.abc import Callable
from importlib.metadata import distributions
from typing import Any

import numpy as np

import arrayapi_cl as xp

from ._algorithms.gpu.matmul import check_matrix_units
from ._algorithms.gpu.matrix_units import MIN_CAPABILITIES

PACKAGES = ("arrayapi-cl", "numpy", "pyopencl", "mako")


def _assign_by_indices(ns: Any, x: Any) -> Any:
    y = x * 1
    y[ns.asarray([3, 5, 3])] = x[:3]
    y[ns.asarray([7, 60, 7]), ns.asarray([2, 99, 2])] = x[0, :3]
    y[x > 1] = 0
    return y


def _make_positive_definite(ns: Any, x: Any) -> Any:
    stack = ns.reshape(x[:, :50], (-1, 5, 5))
    return stack @ stack.mT + ns.eye(5, dtype=x.dtype)


def _factor_in_blocks(ns: Any, x: Any) -> Any:
    repeats = 8 if xp.default_device().backend == "cpu" else 1  # a CPU leaves middling sizes to LAPACK
    return ns.linalg.cholesky(
        ns.tile(x[:, :67], (repeats, repeats)) / repeats + 30 * ns.eye(67 * repeats, dtype=x.dtype)
    )


# Each takes a namespace `ns` and a float32 array of 67 by 131.
CHECKS: dict[str, Callable[[Any, Any], Any]] = {
    "constructors": lambda ns, x: ns.eye(70, dtype=x.dtype) + ns.arange(70, dtype=x.dtype),
    "tril": lambda ns, x: ns.tril(x[::-1, ::2], k=3),
    "transposes": lambda ns, x: x[:, :67] + x[:, :67].T,
    "real functions": lambda ns, x: ns.log(ns.exp(x) + ns.sin(x) ** 2) + ns.tanh(x) + x % 0.75,
    "complex functions": lambda ns, x: ns.sqrt(x[0] + 1j) / ns.exp(x[1] * 1j),
    "integers": lambda ns, x: ns.astype(x * 999, ns.int64) // 7 << 3,
    "float16": lambda ns, x: ns.astype(ns.astype(x, ns.float16) * 3, x.dtype),
    "sums": lambda ns, x: ns.concat([ns.sum(x, axis=0), ns.sum(x, axis=1), ns.reshape(ns.std(x), (1,))]),
    "argmax and argmin": lambda ns, x: ns.argmax(x, axis=0) + ns.argmin(x),
    "scans": lambda ns, x: (
        ns.cumulative_sum(x, axis=0) + ns.reshape(ns.cumulative_sum(ns.reshape(x, (-1,))), x.shape)
    ),
    "cumulative products": lambda ns, x: ns.cumulative_prod(1 + x[:3] / 16, axis=1),
    "concat": lambda ns, x: ns.concat([x[:, :3], x, x[:, 5:6]], axis=1),
    "large concat": lambda ns, x: ns.concat([x[:, :3], *[x] * 8], axis=1),
    "masks": lambda ns, x: x[x > 0],
    "gathers": lambda ns, x: x[ns.asarray([5, -1, 5])],
    "scatters": _assign_by_indices,
    "short sorts": lambda ns, x: ns.sort(x[:9], axis=1),
    "long sorts": lambda ns, x: ns.argsort(ns.reshape(x[:20], (-1,)), stable=True),
    "radix sorts": lambda ns, x: ns.argsort(ns.astype(ns.reshape(x, (-1,)) * 99, ns.int16), stable=True),
    "label sorts": lambda ns, x: ns.sort(ns.reshape(ns.astype(x, ns.int64), (-1,))),
    "selection": lambda ns, x: ns.median(x),
    "searches": lambda ns, x: ns.searchsorted(ns.sort(x[0]), x[1:9]),
    "counts": lambda ns, x: ns.bincount(ns.astype(ns.abs(x[0]) * 3, ns.int32)),
    "sparse counts": lambda ns, x: ns.bincount(ns.astype(ns.abs(x[0]) * 9000, ns.int32)),
    "weighted counts": lambda ns, x: ns.astype(ns.bincount(ns.astype(ns.abs(x[0]), ns.int32), x[1]), x.dtype),
    "matmul": lambda ns, x: x[:, :40] @ x[:, :40].T,
    "matrix-vector": lambda ns, x: ns.concat([x] * 32) @ x[0],
    "stacked matmul": lambda ns, x: ns.reshape(x[:, :128], (-1, 2, 4)) @ ns.reshape(x[:, 3:], (-1, 4, 2)),
    "blocked solve": lambda ns, x: ns.linalg.solve(
        x[:, :67] + 30 * ns.eye(67, dtype=x.dtype)[::-1], x[:, :2]
    ),
    "blocked cholesky": _factor_in_blocks,
    "blocked qr": lambda ns, x: ns.linalg.qr(x[:9, :70]).R,
    "solves": lambda ns, x: ns.linalg.inv(_make_positive_definite(ns, x)),
    "cholesky": lambda ns, x: ns.linalg.cholesky(_make_positive_definite(ns, x)),
    "qr": lambda ns, x: ns.abs(ns.linalg.qr(ns.reshape(x[:20], (-1, 5))).Q),
    "fft": lambda ns, x: ns.concat([ns.fft.rfft(x[:2], n=n) for n in (131, 140, 242)], axis=1),
    "inverse fft": lambda ns, x: ns.fft.irfftn(x[:6, :9] + 1j),
}


def run_checks() -> bool:
    versions = {each.name.lower().replace("_", "-"): each.version for each in distributions()}
    print(f"\nPython {platform.python_version()} on {platform.platform()}")
    print(", ".join(f"{name} {versions.get(name)}" for name in PACKAGES))
    device = xp.default_device()
    print(device.describe())
    verdicts = (f"{dtype} {check_matrix_units(device, dtype)}" for dtype in MIN_CAPABILITIES)
    print("matrix units:", ", ".join(verdicts), end="\n\n")
    sample = np.random.default_rng(0).standard_normal((67, 131), dtype=np.float32)
    failure_count = 0
    for name, check in CHECKS.items():
        print(f"{name:20}", end="", flush=True)  # so that a crash shows where it happened
        try:
            expected = check(np, sample)
            tolerance = 1e-5 * np.abs(expected).max() if expected.dtype.kind in "fc" else 0
            np.testing.assert_allclose(
                np.asarray(check(xp, xp.asarray(sample))), expected, 0, tolerance, strict=True
            )
            print("ok")
        except Exception:
            failure_count += 1
            print(f"FAILED\n{traceback.format_exc(limit=-2)}")
    print(f"\n{len(CHECKS) - failure_count} of {len(CHECKS)} checks passed")
    return not failure_count
