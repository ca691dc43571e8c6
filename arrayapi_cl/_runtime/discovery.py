"""Finding, filtering and ranking OpenCL device handles."""

import os
import platform
import re
import sys
from collections.abc import Callable
from importlib import metadata
from typing import Any

import pyopencl as cl

AMD, INTEL, NVIDIA = 0x1002, 0x8086, 0x10DE  # PCI vendor IDs
INTEL_CPU_LIBRARIES = ("libintelocl.so", "intelocl64.dll")
NVIDIA_LIBRARY = "libnvidia-opencl.so.1"

# Matched against "<platform name> <device name>".
TRANSLATION_LAYER = re.compile(r"OpenCLOn12|clvk|zink")  # OpenCL on top of Direct3D or Vulkan
SOFTWARE_RENDERER = re.compile(r"Basic Render Driver|llvmpipe|SwiftShader")
THIRD_PARTY_DRIVER = re.compile(r"rusticl|Clover|Portable Computing Language")


def register_runtimes() -> None:
    """Add runtimes that may have no usable `.icd` file to `OCL_ICD_FILENAMES`.

    The ICD loader reads the variable once, at the process's first platform query, and skips missing libraries.
    """
    libraries = os.environ.get("OCL_ICD_FILENAMES", "").split(os.pathsep)
    for distribution in metadata.distributions(name="intel-opencl-rt"):  # its `.icd` file is a placeholder
        files = (file for file in distribution.files or () if file.name in INTEL_CPU_LIBRARIES)
        libraries += [os.path.realpath(file.locate()) for file in files]
        break  # as for imports, the first on `sys.path` wins
    if sys.platform == "linux":
        libraries.append(NVIDIA_LIBRARY)  # container runtimes mount the library without its `.icd` file
    if value := os.pathsep.join(dict.fromkeys(filter(None, libraries))):
        os.environ["OCL_ICD_FILENAMES"] = value


def _query_list(query: Callable[[], list[Any]]) -> list[Any]:
    try:
        return query()
    except cl.Error:  # OpenCL reports an empty list as an error
        return []


def list_handles() -> list[Any]:
    """Every device of every platform, once, although a library may be registered twice."""
    platforms = _query_list(cl.get_platforms)
    return list(dict.fromkeys(handle for each in platforms for handle in _query_list(each.get_devices)))


def get_rejection_reason(handle: Any) -> str | None:
    """Why the kernels cannot run on `handle`, or None if they can."""
    if not handle.available:
        return "the driver reports it as unavailable"
    if not handle.compiler_available:
        return "it has no OpenCL C compiler"
    # OpenCL 1.0 cannot be queried for its language version.
    version = "OpenCL C 1.0" if handle.version.startswith("OpenCL 1.0") else handle.opencl_c_version.strip()
    if re.match(r"OpenCL C 1\.[01]\b", version):
        return f"it supports {version}, and OpenCL C 1.2 is required"
    if handle.profile.startswith("EMBEDDED") and "cles_khr_int64" not in handle.extensions:
        return "it has no 64-bit integers (embedded profile without cles_khr_int64)"
    if bool(handle.endian_little) != (sys.byteorder == "little"):
        return "its byte order differs from the host's"
    return None


def _get_label(handle: Any) -> str:
    return f"{handle.platform.name} {handle.name}"


def is_gpu(handle: Any) -> bool:
    """Whether `handle` is GPU hardware. Simulators claim every device type, and software renderers may claim GPU."""
    device_type = handle.type & (cl.device_type.GPU | cl.device_type.CPU)
    return device_type == cl.device_type.GPU and not SOFTWARE_RENDERER.search(_get_label(handle))


def is_vector_cpu(handle: Any) -> bool:
    """Whether `handle` is a CPU with SIMD types. Mesa's llvmpipe is a CPU that executes kernels as a GPU does."""
    return (
        handle.type & ~cl.device_type.DEFAULT == cl.device_type.CPU and handle.native_vector_width_float > 1
    )


def _estimate_throughput(handle: Any) -> float:
    """A GPU's float32 lanes times its clock in MHz. A compute unit has a different width for each vendor."""
    if handle.vendor_id == INTEL:
        lane_count = 8  # an execution unit
    elif handle.vendor_id == NVIDIA or re.match(r"gfx1\d{3}", handle.name):
        lane_count = 128  # a streaming multiprocessor, or the pair of RDNA units that AMD's driver counts
    else:
        lane_count = 64
    # Of two drivers for one GPU, the vendor's must win.
    driver_factor = 0.4 if THIRD_PARTY_DRIVER.search(handle.platform.name) else 1
    return handle.max_compute_units * lane_count * max(handle.max_clock_frequency, 1) * driver_factor


def get_sort_key(handle: Any) -> tuple[float, ...]:
    """Discrete, integrated and translated GPUs, each by throughput; then CPUs, Intel's runtime first; then the rest."""
    if is_gpu(handle):
        is_translated = bool(TRANSLATION_LAYER.search(_get_label(handle)))
        return (
            0,
            is_translated,
            handle.host_unified_memory,
            -_estimate_throughput(handle),
            -handle.global_mem_size,
        )
    return 1, not is_vector_cpu(handle), "Intel" not in handle.platform.name


def get_installation_advice() -> str:
    """How to get an OpenCL runtime on this operating system and architecture."""
    if sys.platform == "darwin":
        return (
            "macOS has no ICD loader, so pyopencl's wheel sees only Apple's OpenCL framework, which may offer no "
            "device in a virtual machine. For the CPU, install conda-forge's pyopencl and pocl."
        )
    remedies = []
    if platform.machine() in ("x86_64", "AMD64"):
        remedies.append('for the CPU, run `pip install ".[cpu]"` in the arrayapi_cl checkout')
    if sys.platform == "win32":
        remedies.append("for a GPU, install the driver from its vendor; Windows Update's may omit OpenCL")
    else:
        remedies.append("for any CPU, install PoCL: `sudo apt install pocl-opencl-icd`")
        if "microsoft" in platform.release().lower():
            remedies.append("WSL has no NVIDIA OpenCL driver: for that GPU, run Python on Windows itself")
            remedies.append("for an Intel GPU, install intel-opencl-icd")
        else:
            remedies.append("for a GPU, install NVIDIA's driver, AMD's rocm-opencl-icd or intel-opencl-icd")
            remedies.append(
                "in a container, pass the GPU in: `--gpus all`, or `--device` with /dev/dri and /dev/kfd"
            )
            remedies.append(
                "Mesa's rusticl (mesa-opencl-icd) lists only the drivers in RUSTICL_ENABLE, "
                "such as RUSTICL_ENABLE=radeonsi,iris"
            )
    return "Install a runtime:" + "".join(f"\n  - {remedy}" for remedy in remedies)
