"""Arrays as text. NumPy does the formatting; only the elements that it shows are downloaded."""

from typing import Any

import numpy as np

from . import transfer
from .array import Array


def _download_shown(x: Array) -> tuple[np.ndarray, Any]:
    """The elements to print, and the threshold that makes NumPy print them as it would all of `x`."""
    options = np.get_printoptions()
    if x.size <= options["threshold"]:
        return transfer.download(x), options["threshold"]
    edge = options["edgeitems"] + 1  # one more than is shown, so that NumPy still elides
    axes = []
    for extent, stride in zip(x._shape, x._strides):
        axes += [(2, (extent - edge) * stride), (edge, stride)] if extent > 2 * edge else [(extent, stride)]
    axes = [axis for axis in axes if axis[0] > 1]
    corners = x._view(tuple(extent for extent, _ in axes), tuple(stride for _, stride in axes))
    return transfer.download(corners).reshape([min(extent, 2 * edge) for extent in x._shape]), 0


def format_str(x: Array) -> str:
    host, threshold = _download_shown(x)
    return np.array2string(host, threshold=threshold) if x.ndim else str(host)


def format_repr(x: Array) -> str:
    host, threshold = _download_shown(x)
    values = np.array2string(host, separator=", ", prefix="Array(", threshold=threshold)
    shape = f", shape={x._shape}" if host.size != x.size or (x.ndim > 1 and not x.size) else ""
    return f"Array({values}{shape}, dtype={x._dtype})"
