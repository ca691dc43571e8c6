"""OpenCL devices, their queues, and the default device."""

import atexit
import os
import sys
import threading
from functools import cache, cached_property
from typing import Any

import pyopencl as cl

from .._core.arguments import check_choice
from .._core.dtypes import SINGLE_OF, DType, get_real_dtype
from . import discovery
from .locks import build_lock, lock
from .memory import Pool, probe_host_coherence
from .queue import CommandQueue
from .work_groups import choose_work_group_size

VECTOR_LANES = 16

FORK_ERROR = (
    "OpenCL was initialised before this process was forked, and cannot be used in it. With multiprocessing's "
    '"forkserver" start method (the default on Linux), create arrays only in functions or under '
    '`if __name__ == "__main__":`, because the server imports the main module before it forks. '
    'Otherwise use multiprocessing.get_context("spawn").'
)

# At import, because the user's own `pyopencl.get_platforms()` would freeze the list of runtimes.
discovery.register_runtimes()

_opening = threading.RLock()
_opened: list[Device] = []
_default: Device | None = None
_forked = False


def _estimate_cache_bytes(handle: Any) -> int:
    """Of the last level. A small figure is one core's cache, or the constant that Intel's runtime reports."""
    reported: int = handle.global_mem_cache_size
    return min(reported, 2**26) if reported >= 2**22 else 36 * 2**20  # a larger one serves other programs too


class Device:
    """An OpenCL device with one in-order queue and a memory pool.

    The keywords make a device behave as a lesser or different one, so that every path can be tested.
    """

    context: Any
    queue: CommandQueue
    pool: Pool

    def __init__(
        self,
        handle: Any,
        *,
        backend: str | None = None,
        fp64: bool = True,
        shares_host_memory: bool = True,
        has_subnormals: bool = True,
        has_fma: bool = True,
        tier: str | None = None,
        max_small_size: int = sys.maxsize,
    ) -> None:
        self.handle = handle
        self.name: str = handle.name.strip()
        self.platform: str = handle.platform.name
        self.is_gpu = discovery.is_gpu(handle)
        is_cpu = discovery.is_vector_cpu(handle)
        self.backend = backend or os.environ.get("ARRAYAPI_CL_SCHEDULE") or ("cpu" if is_cpu else "gpu")
        check_choice("backend (ARRAYAPI_CL_SCHEDULE)", self.backend, ("cpu", "gpu"))
        self.tier = tier or os.environ.get("ARRAYAPI_CL_TIER") or "auto"
        check_choice("ARRAYAPI_CL_TIER", self.tier, ("auto", "interpreter", "jit"))
        self.max_small_size = max_small_size  # larger operations go through the scheduler
        self.fp64 = fp64 and "cl_khr_fp64" in handle.extensions
        self._may_share_host_memory = shares_host_memory and bool(handle.host_unified_memory)
        self.compute_unit_count: int = handle.max_compute_units
        self.memory: int = handle.global_mem_size
        self.largest_buffer: int = handle.max_mem_alloc_size
        self.argument_bytes: int = handle.max_parameter_size
        self.vector_bytes: int = max(16, 4 * handle.native_vector_width_float)
        # A result of this size would not stay in the cache.
        self.min_nontemporal_bytes = _estimate_cache_bytes(handle) * 2 // 3
        self.lanes = VECTOR_LANES if self.backend == "cpu" else 1
        self.work_group_size = choose_work_group_size(
            1 if self.backend == "cpu" else handle.max_work_group_size
        )

        # These describe float32. OpenCL requires subnormals, FMA and correctly rounded division of float64.
        float_config, flags = handle.single_fp_config, cl.device_fp_config
        self.has_subnormals = has_subnormals and bool(float_config & flags.DENORM)
        # CPU runtimes compile `fma` to one instruction without reporting the flag.
        self.has_fma = has_fma and (is_cpu or bool(float_config & flags.FMA))
        options = {
            "-w -cl-std=CL1.2": True,
            "-cl-fp32-correctly-rounded-divide-sqrt": float_config & flags.CORRECTLY_ROUNDED_DIVIDE_SQRT,
            "-cl-denorms-are-zero": not has_subnormals,
            "-DEMULATED_FMA": not self.has_fma,
        }
        self.build_options = " ".join(option for option, is_enabled in options.items() if is_enabled)

        # AMD's dispatch packet holds the global size in 32 bits, whatever the width of an address.
        size_bits = 32 if self.is_gpu and handle.vendor_id == discovery.AMD else handle.address_bits
        self.max_global_size: int = 2**size_bits - 1
        # On Apple silicon, event timestamps count ticks of a 24 MHz clock, not nanoseconds.
        self.nanoseconds_per_tick = (
            125 / 3 if self.platform == "Apple" and self.name.startswith("Apple") else 1.0
        )

    def __getattr__(self, name: str) -> Any:
        """Opens the device on first use; afterwards these are plain attributes."""
        if name not in ("context", "queue", "pool"):
            raise AttributeError(f"'Device' object has no attribute {name!r}")
        if _forked:
            raise RuntimeError(FORK_ERROR)
        with _opening:
            if self not in _opened:
                self.context = cl.Context([self.handle])
                self.queue = CommandQueue(self)
                self.pool = Pool(self)
                _opened.append(self)
        return vars(self)[name]

    @cached_property
    def shares_host_memory(self) -> bool:
        """Whether kernels work in memory that the host can address."""
        if not self._may_share_host_memory or not self.is_gpu:
            return self._may_share_host_memory and discovery.is_vector_cpu(self.handle)
        # Other vendors' integrated GPUs are reported to mishandle wrapped host memory.
        return self.handle.vendor_id == discovery.INTEL and probe_host_coherence(self.handle)

    def check_dtype(self, dtype: DType) -> None:
        if not self.fp64 and dtype in SINGLE_OF:
            raise TypeError(f"{self} has no double precision: use {SINGLE_OF[dtype]}, not {dtype}")

    def flushes_subnormals(self, dtype: DType) -> bool:
        """Whether arithmetic treats the subnormals of `dtype` as zero. Those of float16 are normal in float32."""
        return not self.has_subnormals and get_real_dtype(dtype).name in ("float32", "bfloat16")

    def describe(self) -> str:
        """What a bug report should say about the device."""
        handle = self.handle
        return (
            f"{self.name}; {handle.version.strip()}; driver {handle.driver_version}; {handle.platform.version}\n"
            f"backend {self.backend}, work-group {self.work_group_size}, "
            f"{self.compute_unit_count} compute units, fp64 {self.fp64}, "
            f"shares host memory {self.shares_host_memory}\n"
            f"build options: {self.build_options}\n"
            f"bytes: buffer {self.largest_buffer}, local {handle.local_mem_size}, arguments {self.argument_bytes}"
        )

    def __repr__(self) -> str:
        return f"<Device {self.name!r} on {self.platform!r}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickled device stands for the default device of the process that loads it."""
        return default_device, ()

    def __deepcopy__(self, memo: Any) -> Device:
        return self

    def __copy__(self) -> Device:
        return self


@cache
def _discover() -> tuple[tuple[Device, ...], frozendict[Any, str]]:
    """The usable devices in order of preference, and the rejection reason of each other handle."""
    reasons = {handle: discovery.get_rejection_reason(handle) for handle in discovery.list_handles()}
    usable = sorted((handle for handle, reason in reasons.items() if not reason), key=discovery.get_sort_key)
    rejected = frozendict({handle: reason for handle, reason in reasons.items() if reason})
    return tuple(map(Device, usable)), rejected


def devices() -> tuple[Device, ...]:
    """Every usable OpenCL device, best first."""
    with _opening:
        return _discover()[0]


def describe_rejected_devices() -> list[str]:
    """One line for each device that `devices` omits, with the reason."""
    with _opening:
        rejected = _discover()[1]
    return [f"{h.name.strip()} ({h.platform.name}) is not used: {reason}" for h, reason in rejected.items()]


def _select_default_device() -> Device:
    if not devices():
        lines = ["no usable OpenCL device was found.", *describe_rejected_devices()]
        raise RuntimeError("\n".join([*lines, discovery.get_installation_advice()]))
    if not (selector := os.environ.get("PYOPENCL_CTX")):
        return devices()[0]
    handle = cl.choose_devices(interactive=False)[0]
    if reason := discovery.get_rejection_reason(handle):
        raise RuntimeError(f"PYOPENCL_CTX={selector} selects {handle.name.strip()}, but {reason}")
    return next(device for device in devices() if device.handle == handle)


def default_device() -> Device:
    """Where arrays are made unless `device=` says otherwise."""
    global _default
    if _default is None:
        _default = _select_default_device()
    return _default


default_device.__module__ = "arrayapi_cl"  # the name that pickles hold


def set_default_device(device: Device) -> None:
    """Make `device` the default of this process."""
    global _default
    _default = as_device(device)


def as_device(device: Any) -> Device:
    if device is None:
        return default_device()
    if not isinstance(device, Device):
        raise ValueError(f"expected one of arrayapi_cl.devices(), not {device!r}")
    return device


@atexit.register
def _stop_at_exit() -> None:
    """Keep both locks, so that no daemon thread is inside the runtime while it unloads."""
    if not _forked:
        build_lock.acquire()
        lock.acquire()
    for device in _opened:
        device.queue.handle.finish()


_inherited: list[Any] = []


def _disable_after_fork() -> None:
    """The runtime's threads do not survive a fork, so any call into it could hang."""
    global _forked
    _forked = _discover.cache_info().currsize > 0
    for device in _opened:
        _inherited.extend(vars(device).pop(name) for name in ("context", "queue", "pool"))
    _opened.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disable_after_fork)
