"""Building kernels from source, through the cache on disk."""

import os
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

import pyopencl as cl

from . import disk_cache, profiling, work_groups
from .locks import build_lock

if TYPE_CHECKING:
    from .devices import Device


class Kernel(NamedTuple):
    """Every kernel takes buffers, and then one struct with all its other arguments."""

    source: str
    handle: Any
    tier: str
    work_group_size: int


def load_kernel(device: Device, source: str, tier: str = "jit") -> Kernel | None:
    """The one kernel in `source`, if the disk has its binary."""
    if binary := disk_cache.load(_get_cache_key(device, source)):
        with build_lock, suppress(cl.Error):  # the driver may refuse its own binary
            return _get_kernel(device, source, _build_program(device, [device.handle], [binary]), tier)
    return None


def compile_kernel(device: Device, source: str, tier: str = "jit") -> Kernel:
    """The one kernel in `source`."""
    with build_lock:
        if kernel := load_kernel(device, source, tier):
            return kernel
        start = time.perf_counter()
        program = _build_program(device, source)
        (binary,) = program.get_info(cl.program_info.BINARIES)
        profiling.count_compilation(time.perf_counter() - start)
        if binary:
            disk_cache.store(_get_cache_key(device, source), binary)
        # A program built from source keeps megabytes of its compiler's state, so its binary is preferred.
        return load_kernel(device, source, tier) or _get_kernel(device, source, program, tier)


def _get_cache_key(device: Device, source: str) -> str:
    handle = device.handle
    versions = handle.platform.version, handle.name, handle.version, handle.driver_version
    # Processors of one name can differ in their instructions. Once Intel's runtime has loaded a binary for an
    # older processor, it compiles every later kernel for that one.
    target = str(handle.native_vector_width_float), os.environ.get("CL_CONFIG_CPU_TARGET_ARCH", "")
    return "\n".join([*versions, *target, device.build_options, source])


def _build_program(device: Device, *origin: Any) -> Any:
    # pyopencl's public Program keeps an unbounded cache and generates Python for every kernel.
    program = cl._cl._Program(device.context, *origin)
    try:
        program._build(device.build_options.encode(), [device.handle])
    except cl.Error as error:
        error.add_note(program.get_build_info(device.handle, cl.program_build_info.LOG))
        raise
    return program


def _get_kernel(device: Device, source: str, program: Any, tier: str) -> Kernel:
    (handle,) = program.all_kernels()
    limit = handle.get_work_group_info(cl.kernel_work_group_info.WORK_GROUP_SIZE, device.handle)
    work_groups.enforce_limit(device, limit)
    return Kernel(source, handle, tier, device.work_group_size)
