"""Pickles. They are stored data: `arrayapi_cl.restore_pickle` keeps its name and reads every format."""

from operator import getitem
from typing import Any

import numpy as np

from .._core.dtypes import SINGLE_OF, as_dtype
from .._runtime import default_device, devices
from . import transfer
from .array import Array

FORMAT = 1


def reduce(x: Array) -> tuple[Any, ...]:
    if x._descriptor.is_scalar:  # stays an element, and so a valid key of a dict
        return getitem, (x[...], ())
    return restore_pickle, (FORMAT, transfer.download(x))


def restore_pickle(version: int, values: np.ndarray) -> Array:
    """Rebuild a pickled array on the default device, or on another if only that has its dtype."""
    if version != FORMAT:
        raise ValueError(f"this array was pickled in format {version}; upgrade arrayapi_cl to read it")
    device = default_device()
    if as_dtype(values.dtype) in SINGLE_OF and not device.fp64:
        device = next((other for other in devices() if other.fp64), device)
    return transfer.upload(transfer.to_host_array(values, None, device, strict=True), device)


restore_pickle.__module__ = "arrayapi_cl"
