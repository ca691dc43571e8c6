"""Runtimes that substitute for devices that CI lacks. They come from Debian packages; see `.ci/run`."""

import re
import shutil
from pathlib import Path

import pytest
from support import get_output, run_python

pytestmark = pytest.mark.runtimes

CHECK = "from arrayapi_cl._self_check import run_checks\nassert run_checks()"
RUSTICL = {"LP_CL": "1", "RUSTICL_ENABLE": "llvmpipe", "PYOPENCL_CTX": "rusticl"}


def run_under_oclgrind(code, tmp_path, *options):
    if not shutil.which("oclgrind"):
        pytest.skip("Oclgrind is not installed")
    command = ["oclgrind", "--data-races", *options]
    environment = {
        "PYOPENCL_CTX": "oclgrind",
        "ARRAYAPI_CL_SCHEDULE": "gpu",
        "ARRAYAPI_CL_TIER": "jit",
        "ARRAYAPI_CL_CACHE_DIR": str(tmp_path),
    }
    process = run_python(code, command, **environment)
    assert process.returncode == 0, process.stdout + process.stderr
    return re.sub(r"\d+ warnings? generated.\n", "", process.stderr)


def test_oclgrind_finds_no_race_and_no_access_out_of_bounds(tmp_path):
    assert run_under_oclgrind(CHECK, tmp_path) == ""


def test_small_work_groups(tmp_path):
    assert run_under_oclgrind(CHECK, tmp_path, "--max-wgsize", "32") == ""


def test_oclgrind_finds_an_injected_race(tmp_path):
    code = """
        xp.default_device().build_options += " -Dbarrier(flags)="
        int(xp.sum(xp.arange(1000)))
    """
    assert "data race" in run_under_oclgrind(code, tmp_path)


@pytest.mark.parametrize("backend_name", ["cpu", "gpu"])
def test_the_self_check_renders_every_kernel_template(backend_name):
    code = """
        import sys
        from arrayapi_cl._self_check import run_checks

        module = sys.modules["arrayapi_cl._codegen.render"]
        names, load_source = set(), module.load_source
        module.load_source = lambda name, *args, **keywords: names.add(name) or load_source(name, *args, **keywords)
        assert run_checks()
        print(*names)
    """
    root = Path(__file__).parents[2] / "templates"
    texts = {f"{backend_name}/{path.stem}": path.read_text() for path in root.glob(f"{backend_name}/*.mako")}
    expected = {name for name, text in texts.items() if re.search(r"head\(|KERNEL void", text)}
    rendered = set()
    for tier in ("jit", "interpreter"):
        output = get_output(code, ARRAYAPI_CL_SCHEDULE=backend_name, ARRAYAPI_CL_TIER=tier)
        rendered.update(output.splitlines()[-1].split())
    assert expected and sorted(expected - rendered) == []


def test_rusticl_without_double_precision():
    code = """
        import sklearn
        from scipy import stats
        from sklearn.decomposition import PCA
        from arrayapi_cl._self_check import run_checks

        sklearn.set_config(array_api_dispatch=True)
        assert not xp.default_device().fp64 and (xp.ones(1).dtype, xp.asarray(1j).dtype) == (xp.float32, xp.complex64)
        a = np.random.default_rng(0).standard_normal((500, 5), dtype="float32") * np.arange(1, 6, dtype="float32")
        with xp.profile() as report:
            assert run_checks()
            for function in (stats.zscore, lambda x: PCA(2, svd_solver="full").fit_transform(x)):
                np.testing.assert_allclose(np.asarray(function(xp.asarray(a))), function(a), atol=1e-3)
        print(any("double" in source for source in report.sources))
    """
    assert get_output(code, **RUSTICL).endswith("False")


# On llvmpipe a work-item's loops stop, with no error, after 65,535 iterations in total. `x` has 2**21 elements.
LARGE_CASES = {
    "map": "ns.exp(x) * x[::-1]",
    "transpose": "ns.tril(x.reshape(-1, 8).T + 1, k=200_000)",
    "concat": "ns.concat([x.reshape(2, -1), x.reshape(2, -1)[:, :5]], axis=1)",
    "sum": "ns.sum(x)",
    "broadcast sum": "ns.sum(x[:2**13, None] * x[:2**13])",
    "long rows": "ns.max(x.reshape(2, -1), axis=1) + ns.argmin(x.reshape(2, -1), axis=1)",
    "long columns": "ns.mean(x.reshape(-1, 2).astype('float64' if ns is np else 'float32'), axis=0)",
    "many long columns": "ns.max(x[:70_000, None] * x[:2**10], axis=0)",
    "softmax": "(lambda e: e / ns.sum(e, axis=1, keepdims=True))(ns.exp(x.reshape(2, -1)))",
    "scan": "ns.cumulative_sum(labels)",
    "column scan": "ns.cumulative_sum(labels.reshape(-1, 4), axis=0)",
    "mask": "x[x > 0.5]",
    "sort": "ns.sort(x[:300_000])",
    "argsort": "ns.argsort(labels[:300_000], stable=True)",
    "search": "ns.searchsorted(ns.arange(2**21), labels * 2000)",
    "gather": "x[labels * 2000]",
    "scatter": "(lambda out: (out.__setitem__(labels, x), out)[1])(x[:1000] * 0)",
    "bincount": "ns.bincount(labels)",
    "weighted bincount": "ns.bincount(labels[:300_000] % 2, x[:300_000])",
    "matmul": "x[:300_000].reshape(300, -1) @ x[:300_000].reshape(-1, 300)",
    "thin matmul": "x.reshape(-1, 4).T @ x.reshape(-1, 4)",
    "matrix-vector": "x.reshape(2, -1) @ x[:2**20]",
    "fft": "ns.fft.rfft(x[:2**19] - 0.5)",
    "prime fft": "ns.fft.rfft(x[:70_001] - 0.5)",
    "qr": "abs(ns.linalg.qr(x[:64_000].reshape(-1, 64))[0])",
    "inv": "ns.linalg.inv(x[:64**2].reshape(64, 64) + 8 * ns.eye(64, dtype=x.dtype))",
    "solve": "ns.linalg.solve(x[:300**2].reshape(300, 300) + 20 * ns.eye(300, dtype=x.dtype), x[:300])",
    "cholesky": "(lambda a: ns.linalg.cholesky(a @ a.T + 9 * ns.eye(300, dtype=x.dtype)))(x[:900].reshape(300, 3))",
}


@pytest.mark.parametrize("name", LARGE_CASES)
def test_large_inputs_on_rusticl(name):
    code = f"""
        rng = np.random.default_rng(0)
        inputs = rng.random(2**21, dtype="float32"), rng.integers(0, 1000, 2**21)
        function = lambda ns, x, labels: {LARGE_CASES[name]}
        actual, expected = np.asarray(function(xp, *map(xp.asarray, inputs))), function(np, *inputs)
        tolerance = 1e-4 * np.abs(expected).max() if expected.dtype.kind in "fc" else 0
        np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance)
        print(xp.default_device().platform)
    """
    assert get_output(code, **RUSTICL) == "rusticl"


def test_two_pocl_devices():
    code = """
        first, second = (device for device in xp.devices() if "Portable" in device.platform)
        x = xp.arange(5, device=first)
        y = x.to_device(second) * 2
        try:
            x + y
        except ValueError as error:
            print("different devices" in str(error), y.device is second, x + y.to_device(first))
    """
    assert get_output(code, POCL_DEVICES="pthread pthread") == "True True [ 0  3  6  9 12]"
