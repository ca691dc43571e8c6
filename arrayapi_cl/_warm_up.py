"""Building the kernels that most programs need, so that a first run compiles nothing."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

import arrayapi_cl as xp

from ._executor import get_stream

_DISTRIBUTIONS: tuple[tuple[Any, int], ...] = (
    (xp.special.stdtr, 2),
    (xp.special.chdtrc, 2),
    (xp.special.fdtrc, 3),
    (xp.special.betainc, 3),
    (xp.special.ndtri, 1),
)
# Each takes a 300 by 70 matrix of the default floating dtype, and a long vector of labels.
COMMON_CALLS: frozendict[str, Callable[[Any, Any], Any]] = frozendict(
    {
        "matmul": lambda x, labels: (x.T @ x, x @ x.T[:, :3], x[:4] @ x.T, xp.concat([x] * 13) @ x[0]),
        "masks": lambda x, labels: (x[x > 0].shape, labels[labels > 0].shape, xp.nonzero(labels)),
        "scans": lambda x, labels: (xp.cumsum(x), xp.cumsum(labels), xp.cumsum(labels > 0)),
        "concat": lambda x, labels: xp.concat([x, x]),
        "sorts": lambda x, labels: (xp.sort(x, axis=None), xp.argsort(x, axis=None), xp.sort(x[0])),
        "sets": lambda x, labels: (
            xp.unique_all(labels[:2000]),
            xp.unique_counts(labels[:2000]),
            xp.unique(labels[:9]),
        ),
        "searches": lambda x, labels: (xp.searchsorted(labels[:1], labels), xp.bincount(labels)),
        "p-values": lambda x, labels: [
            f(*[abs(x[0, k]) for k in range(count)]) for f, count in _DISTRIBUTIONS
        ],
        "factorisations": lambda x, labels: (xp.linalg.qr(x[:, :9]), xp.linalg.solve(x[:5, :5], x[:5, 5])),
    }
)


def build_common_kernels() -> None:
    """On the default device, with a progress line. Kernels that the disk has are only loaded."""
    rng, dtype = np.random.default_rng(0), xp.__array_namespace_info__().default_dtypes()["real floating"]

    def show_progress(index: int, name: str) -> None:
        text = f"Building kernels, once for this device: {index}/{len(COMMON_CALLS) + 1} {name}"
        print(f"\r{text:72}", end="", file=sys.stderr, flush=True)

    show_progress(0, "interpreter")
    get_stream(xp.default_device()).interpreter.build()
    x, labels = (
        xp.asarray(rng.standard_normal((300, 70)).astype(dtype)),
        xp.asarray(rng.integers(9, size=30_000)),
    )
    for index, (name, call) in enumerate(COMMON_CALLS.items(), 1):
        show_progress(index, name)
        call(x, labels)
    show_progress(len(COMMON_CALLS) + 1, "done")
    print(file=sys.stderr)
