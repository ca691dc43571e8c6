"""What the namespace and its devices can do, and control over the work that they do."""

from typing import Any

from .. import _runtime
from .._array import Array
from .._core.dtypes import STANDARD, DType, complex128, demote_unsupported_dtype, float64, int64
from .._core.layout import MAX_AXES
from .._executor import get_stream, synchronize_streams
from .._runtime import Device, as_device, lock
from .data_types import isdtype

__all__ = ["__array_namespace_info__", "free_idle_memory", "synchronize"]


class __array_namespace_info__:
    """The standard's inspection interface."""

    def capabilities(self) -> dict[str, Any]:
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": MAX_AXES}

    def default_device(self) -> Device:
        return _runtime.default_device()

    def devices(self) -> tuple[Device, ...]:
        return _runtime.devices()

    def default_dtypes(self, *, device: Device | None = None) -> dict[str, DType]:
        fp64 = as_device(device).fp64
        floats = {
            "real floating": demote_unsupported_dtype(float64, fp64),
            "complex floating": demote_unsupported_dtype(complex128, fp64),
        }
        return floats | {"integral": int64, "indexing": int64}

    def dtypes(
        self, *, device: Device | None = None, kind: str | tuple[str, ...] | None = None
    ) -> dict[str, DType]:
        fp64 = as_device(device).fp64
        return {
            d.name: d
            for d in STANDARD
            if demote_unsupported_dtype(d, fp64) is d and (kind is None or isdtype(d, kind))
        }


def synchronize(*arrays: Array) -> None:
    """Compute these arrays into device memory, and wait for every device and for kernels that are being built."""
    for x in arrays:
        if type(x) is not Array:
            raise TypeError(f"synchronize takes arrayapi_cl arrays, not {type(x).__name__}")
    for device in dict.fromkeys(x.device for x in arrays):
        get_stream(device).materialize([x._storage for x in arrays if x.device is device], "synchronize")
    synchronize_streams()


def free_idle_memory(device: Device | None = None) -> None:
    """Give the buffers that the device's pool keeps for reuse back to the system."""
    device = as_device(device)
    get_stream(device).reclaim_memory(device.memory)
    with lock:
        device.pool.release()
