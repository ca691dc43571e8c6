import subprocess
import sys

import pytest
from support import assert_array_equal, get_output, make_arange, run_python, to_device

import arrayapi_cl as xp


def test_importing_touches_no_device():
    code = """
        import sys
        from arrayapi_cl._runtime.devices import _discover
        print(_discover.cache_info().currsize, "mako" in sys.modules)
    """
    assert get_output(code) == "0 False"


def test_the_command_line_checks_itself_against_numpy():
    process = subprocess.run([sys.executable, "-m", "arrayapi_cl"], capture_output=True, text=True)
    assert (
        process.returncode == 0
        and "matches NumPy" in process.stdout
        and xp.default_device().name in process.stdout
    )


def test_without_a_runtime_the_error_says_how_to_get_one(tmp_path):
    code = "import os; del os.environ['OCL_ICD_FILENAMES']; xp.ones(1)"
    process = run_python(code, OCL_ICD_VENDORS=str(tmp_path))
    assert "apt install pocl-opencl-icd" in process.stderr


def test_pyopencl_ctx_chooses_the_default():
    for device in xp.devices():
        assert (
            get_output("print(xp.default_device().platform)", PYOPENCL_CTX=device.platform) == device.platform
        )


def test_arrays_move_between_devices_but_do_not_mix(use_variant):
    x = to_device(make_arange(3, 4)).T
    other = use_variant(shares_host_memory=False)
    y = x.to_device(other)
    assert y.device is other and xp.zeros_like(x).device is x.device and x.to_device(x.device) is x
    assert_array_equal(y, make_arange(3, 4).T)
    for mix in (
        lambda: x + y,
        lambda: xp.concat([x, y]),
        lambda: x[y > 0],
        lambda: x.__setitem__(..., y),
        lambda: x @ y.T,
    ):
        with pytest.raises(ValueError, match="different devices"):
            mix()
    with pytest.raises(ValueError, match="devices"):
        xp.ones(1, device="cuda")


def test_a_device_without_double_precision(use_variant):
    use_variant(fp64=False)
    info = xp.__array_namespace_info__()
    assert "float64" not in info.dtypes() and info.default_dtypes()["complex floating"] == xp.complex64
    with xp.profile() as report:
        x = xp.arange(1, 9)
        results = [x / 2, xp.std(x), xp.asarray([0.5]), xp.linspace(0, 1, 5), xp.cumulative_sum(xp.exp(x))]
        results.append(xp.abs(xp.fft.rfft(x, n=74)))
        xp.synchronize(*results)
    assert all(result.dtype == xp.float32 for result in results)
    assert not any("double" in source for source in report.sources)
    for make in (
        lambda: xp.ones(1, dtype=xp.float64),
        lambda: xp.astype(x, xp.complex128),
        lambda: to_device([1.0, 2.0]),
    ):
        with pytest.raises(TypeError, match="double precision"):
            make()
