"""The only results that come from the host: factorisations that NumPy's LAPACK computes."""

from typing import Any

import numpy as np

from .._array import Array, build, dlpack, transfer
from .._array.elementwise import apply
from .._core.dtypes import bool_
from .._ops import elementwise as ops, reductions

ITERATIVE = ("svd", "eig", "eigh", "eigvals", "eigvalsh")


def call(name: str, *operands: Array, **options: Any) -> Any:
    """`numpy.linalg.<name>` of arrays of one floating dtype."""
    device = operands[0].device
    if name in ITERATIVE:  # LAPACK may never finish otherwise
        finite = apply(ops.isfinite, operands[0])
        if not build.reduce(reductions.all, finite, tuple(range(finite.ndim)), False, bool_):
            raise np.linalg.LinAlgError(f"{name} needs finite values, but the array holds NaN or infinity")
    hosts = [
        dlpack.share_with_numpy(x, BufferError) if dlpack.is_host_visible(x) else transfer.download(x)
        for x in operands
    ]
    with np.errstate(all="ignore"):
        results = getattr(np.linalg, name)(*hosts, **options)
    if isinstance(results, tuple):
        return tuple(transfer.upload(np.asarray(each), device) for each in results)
    return transfer.upload(np.asarray(results), device)
