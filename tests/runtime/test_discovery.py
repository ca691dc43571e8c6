"""Finding and ranking devices, on fake handles that report what real drivers do."""

import os
import platform
import sys
from dataclasses import dataclass, field
from importlib import import_module
from types import SimpleNamespace

import pyopencl as cl
import pytest
from support import get_output

import arrayapi_cl as xp
from arrayapi_cl.__main__ import list_devices
from arrayapi_cl._runtime import discovery
from arrayapi_cl._runtime.discovery import AMD, INTEL, NVIDIA

CPU, GPU = cl.device_type.CPU, cl.device_type.GPU
devices_module = import_module("arrayapi_cl._runtime.devices")


@dataclass(eq=False)
class FakeHandle:
    name: str
    platform_name: str
    vendor_id: int = 0
    max_compute_units: int = 8
    max_clock_frequency: int = 1000
    host_unified_memory: bool = False
    type: int = GPU
    native_vector_width_float: int = 1
    overrides: dict = field(default_factory=dict)

    def __getattr__(self, name):
        defaults = {
            "platform": SimpleNamespace(name=self.platform_name),
            "version": "OpenCL 3.0",
            "opencl_c_version": "OpenCL C 1.2",
            "profile": "FULL_PROFILE",
            "extensions": "",
            "address_bits": 64,
            "global_mem_size": 2**33,
        }
        if name in (properties := defaults | self.overrides):
            return properties[name]
        return getattr(REAL_HANDLE, name)


REAL_HANDLE = xp.default_device().handle
RTX_4090 = FakeHandle("NVIDIA GeForce RTX 4090", "NVIDIA CUDA", NVIDIA, 128, 2520)
RX_6800 = FakeHandle("gfx1030", "AMD Accelerated Parallel Processing", AMD, 30, 2475)
RANKED_HANDLES = [
    RTX_4090,
    FakeHandle("Intel(R) Arc(TM) A770 Graphics", "Intel(R) OpenCL Graphics", INTEL, 512, 2400),
    RX_6800,
    FakeHandle("AMD Radeon RX 6800 (radeonsi, navi21)", "rusticl", AMD, 60, 2475),
    FakeHandle("Intel(R) Arc(TM) A310 Graphics", "Intel(R) OpenCL Graphics", INTEL, 96, 2000),
    FakeHandle("Intel(R) Arc(TM) Graphics", "Intel(R) OpenCL Graphics", INTEL, 128, 2250, True),
    FakeHandle("NVIDIA GeForce RTX 4090", "OpenCLOn12", NVIDIA, 128, 2520),
    FakeHandle("AMD Ryzen 9", "Intel(R) OpenCL", INTEL, type=CPU, native_vector_width_float=8),
    FakeHandle("cpu-znver4", "Portable Computing Language", type=CPU, native_vector_width_float=8),
    FakeHandle("Microsoft Basic Render Driver", "OpenCLOn12"),
]


@pytest.fixture
def install_platforms(monkeypatch):
    """Replaces the system's platforms with one fake platform for each list of handles."""

    def install(*handle_lists):
        platforms = [SimpleNamespace(get_devices=handles.copy) for handles in handle_lists]
        monkeypatch.setattr(cl, "get_platforms", lambda: platforms)
        discovered = devices_module._discover.__wrapped__()
        monkeypatch.setattr(devices_module, "_discover", lambda: discovered)
        monkeypatch.setattr(devices_module, "_default", None)
        monkeypatch.delenv("PYOPENCL_CTX", raising=False)

    return install


@pytest.mark.parametrize("step", [1, -1])
def test_the_strongest_discrete_gpu_on_its_native_driver_is_first(install_platforms, step):
    install_platforms(*([handle] for handle in RANKED_HANDLES[::step]))
    assert [device.handle for device in xp.devices()] == RANKED_HANDLES
    assert xp.default_device().handle is RTX_4090


def test_a_device_that_is_listed_twice_appears_once(install_platforms):
    install_platforms([RTX_4090], [RX_6800], [RTX_4090])
    assert [device.handle for device in xp.devices()] == [RTX_4090, RX_6800]


@pytest.mark.parametrize(
    ("overrides", "reason"),
    [
        ({"opencl_c_version": "OpenCL C 1.1 "}, "OpenCL C 1.2 is required"),
        ({"version": "OpenCL 1.0 CUDA"}, "OpenCL C 1.2 is required"),
        ({"profile": "EMBEDDED_PROFILE"}, "no 64-bit integers"),
        ({"compiler_available": False}, "no OpenCL C compiler"),
        ({"available": False}, "unavailable"),
        ({"endian_little": False}, "byte order"),
    ],
)
def test_an_unfit_device_is_rejected_with_the_reason(
    install_platforms, monkeypatch, capsys, overrides, reason
):
    unfit = FakeHandle("Old GPU", "Vendor", max_compute_units=999, overrides=overrides)
    install_platforms([unfit])
    with pytest.raises(RuntimeError, match=f"(?s)Old GPU.*{reason}"):
        xp.default_device()
    monkeypatch.undo()
    install_platforms([unfit, RX_6800])
    list_devices()
    default_line, rejected_line = capsys.readouterr().out.splitlines()
    assert default_line.startswith("* gfx1030") and "Old GPU" in rejected_line and reason in rejected_line
    monkeypatch.setenv("PYOPENCL_CTX", "vendor")
    monkeypatch.setattr(cl, "choose_devices", lambda interactive: [unfit])
    with pytest.raises(RuntimeError, match=f"PYOPENCL_CTX=vendor.*{reason}"):
        devices_module._select_default_device()


def test_an_embedded_profile_with_64_bit_integers_is_accepted():
    overrides = {"profile": "EMBEDDED_PROFILE", "extensions": "cles_khr_int64"}
    assert discovery.get_rejection_reason(FakeHandle("Mali", "ARM", overrides=overrides)) is None


def test_the_global_size_is_bounded_by_address_bits_and_on_amd():
    narrow = FakeHandle("Adreno", "QUALCOMM", overrides={"address_bits": 32})
    sizes = [xp.Device(handle).max_global_size for handle in (RTX_4090, RX_6800, narrow)]
    assert sizes == [2**64 - 1, 2**32 - 1, 2**32 - 1]


def test_only_apple_silicon_counts_time_in_ticks():
    handles = [FakeHandle("Apple M4", "Apple"), FakeHandle("AMD Radeon Pro 560", "Apple"), RTX_4090]
    assert [round(xp.Device(handle).nanoseconds_per_tick, 2) for handle in handles] == [41.67, 1, 1]


def test_float_capabilities_follow_the_device():
    flags = cl.device_fp_config
    minimal, full = (
        xp.Device(FakeHandle("GPU", "Vendor", overrides={"single_fp_config": flags.INF_NAN | extra}))
        for extra in (0, flags.DENORM | flags.FMA | flags.CORRECTLY_ROUNDED_DIVIDE_SQRT)
    )
    assert (minimal.has_subnormals, minimal.has_fma, full.has_subnormals, full.has_fma) == (
        False,
        False,
        True,
        True,
    )
    assert "correctly-rounded" in full.build_options and "correctly-rounded" not in minimal.build_options


@pytest.mark.parametrize(
    ("system", "machine", "release", "expected", "unexpected"),
    [
        ("linux", "x86_64", "6.1.0", ["[cpu]", "pocl-opencl-icd", "RUSTICL_ENABLE"], "WSL"),
        ("linux", "aarch64", "6.1.0", ["pocl-opencl-icd"], "[cpu]"),
        ("linux", "x86_64", "6.6.87-microsoft-standard-WSL2", ["WSL has no NVIDIA"], "RUSTICL_ENABLE"),
        ("win32", "AMD64", "11", ["[cpu]", "driver"], "apt"),
        ("darwin", "arm64", "25.0", ["no ICD loader"], "apt"),
    ],
)
def test_the_advice_suits_the_system(monkeypatch, system, machine, release, expected, unexpected):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        patch.setattr(platform, "machine", lambda: machine)
        patch.setattr(platform, "release", lambda: release)
        advice = discovery.get_installation_advice()
    assert all(text in advice for text in expected) and unexpected not in advice


def test_runtimes_are_registered_from_a_user_installation(monkeypatch, tmp_path):
    site_directory, library = tmp_path / "lib/python3.15/site-packages", tmp_path / "lib/libintelocl.so"
    info_directory = site_directory / "intel_opencl_rt-1.0.dist-info"
    info_directory.mkdir(parents=True)
    library.touch()
    (info_directory / "METADATA").write_text("Name: intel-opencl-rt\nVersion: 1.0\n")
    (info_directory / "RECORD").write_text("../../libintelocl.so,,\n")
    monkeypatch.syspath_prepend(site_directory)
    monkeypatch.setenv("OCL_ICD_FILENAMES", "libvendor.so")
    discovery.register_runtimes()
    discovery.register_runtimes()
    expected = ["libvendor.so", str(library.resolve())] + ["libnvidia-opencl.so.1"] * (
        sys.platform == "linux"
    )
    assert os.environ["OCL_ICD_FILENAMES"].split(os.pathsep) == expected


def test_a_platform_query_after_the_import_hides_no_runtime():
    code = "import pyopencl; pyopencl.get_platforms(); print(len(xp.devices()))"
    assert get_output(code, OCL_ICD_FILENAMES="") == get_output(
        "print(len(xp.devices()))", OCL_ICD_FILENAMES=""
    )
