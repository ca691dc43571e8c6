"""Compile the GPU backend's kernels for AMD, NVIDIA and Intel Arc, with no GPU.

Fails on a compiler error, on spilled registers in a hot kernel, and if the contiguous map has no 128-bit loads in PTX.
The kernels are those of `python -m arrayapi_cl --check` in both tiers, and the hot ones are those of `--benchmark`.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import redirect_stdout
from io import StringIO
from multiprocessing import get_context
from pathlib import Path

OPTIONS = ["-cl-std=CL1.2"]
CLANG_OPTIONS = [*OPTIONS, "-w", "-O3", "-S", "-cl-fp32-correctly-rounded-divide-sqrt"]
LIBCLC = "/usr/lib/clc/nvptx64--nvidiacl.bc"
WIDE_LOAD = re.compile(r"ld\.global(\.\w+)*\.(v4\.\w32|v2\.\w64)")


def render_matrix_unit_kernels():
    """Their inline PTX cannot run here, so `launch` is replaced by a function that only renders."""
    import arrayapi_cl as xp
    from arrayapi_cl._algorithms.gpu import matrix_units
    from arrayapi_cl._codegen import render

    def render_kernel(template, item_count, arrays, fields):
        dtypes = {name: array.dtype for name, array in arrays.items()}
        sources.append(render(template, xp.default_device(), 1, arrays=dtypes, fields=tuple(fields)))

    sources, matrix_units.launch = [], render_kernel
    for dtype in matrix_units.MIN_CAPABILITIES:
        x = xp.empty((1, 128, 128), dtype=dtype)
        matrix_units.multiply_on_matrix_units(x, x, False)
    return sources


def collect_sources(tier, workload, fp64):
    """The kernels that a workload launches. Runs in a process of its own, so that no kernel or setting carries over."""
    os.environ |= {"ARRAYAPI_CL_SCHEDULE": "gpu", "ARRAYAPI_CL_TIER": tier}
    import arrayapi_cl as xp
    from arrayapi_cl import _self_benchmark, _self_check

    xp.set_default_device(xp.Device(xp.default_device().handle, fp64=fp64, shares_host_memory=False))
    if workload == "matrix units":
        return render_matrix_unit_kernels()
    x = xp.ones(2**20, dtype=xp.float32)
    xp.synchronize(x)
    run_workload = {
        "check": _self_check.run_checks,
        "benchmark": lambda: _self_benchmark.run_benchmark(2**21, seconds=0),
        "map": lambda: xp.synchronize(x * 2 + 1) is None,
    }[workload]
    with xp.profile() as report, redirect_stdout(StringIO()) as output:
        if not run_workload():
            raise RuntimeError(f"{workload} failed with {tier=}, {fp64=}:\n{output.getvalue()}")
    return report.sources


def run_tool(*command, directory, **variables):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "check": True}
    return subprocess.run(command, cwd=directory, env=os.environ | variables, **options).stdout


# Each compiles `kernel.cl` in `directory`, and returns the amount of spilled registers in its compiler's unit.
def compile_for_amd(tools, directory):
    target = ["-target", "amdgcn-amd-amdhsa", "-mcpu=gfx1030", f"--rocm-device-lib-path={tools / 'rocm'}"]
    run_tool(tools / "clang", *CLANG_OPTIONS, *target, "kernel.cl", "-o", "kernel.s", directory=directory)
    return int(re.search(r"\.vgpr_spill_count:\s*(\d+)", (directory / "kernel.s").read_text())[1])


def compile_for_nvidia(tools, directory):
    """The front end is clang with libclc, not that of NVIDIA's driver."""
    target = [
        "-target",
        "nvptx64-unknown-nvidiacl",
        "-march=sm_80",
        "-Xclang",
        "-mlink-builtin-bitcode",
        "-Xclang",
        LIBCLC,
    ]
    run_tool(tools / "clang", *CLANG_OPTIONS, *target, "kernel.cl", "-o", "kernel.ptx", directory=directory)
    # clang 15 predates sm_90 and PTX 7.8, which the float64 matrix instruction needs.
    path = directory / "kernel.ptx"
    path.write_text(
        re.sub(r"\.version \S+\s+\.target sm_80", ".version 7.8\n.target sm_90", path.read_text())
    )
    log = run_tool(tools / "ptxas", "-v", "-arch=sm_90", "kernel.ptx", directory=directory)
    return max(map(int, re.findall(r"(\d+) bytes spill stores", log)))


def compile_for_intel(tools, directory):
    command = [tools / "intel/usr/bin/ocloc", "compile", "-file", "kernel.cl", "-device", "acm-g10"]
    library_path = str(tools / "intel/usr/lib/x86_64-linux-gnu")
    log = run_tool(*command, "-options", " ".join(OPTIONS), directory=directory, LD_LIBRARY_PATH=library_path)
    return max(map(int, re.findall(r"spilled around (\d+)", log)), default=0)


# The compiler, its entry in the tools directory, and whether the device has fp64.
TARGETS = {
    "amd": (compile_for_amd, "rocm", True),
    "nvidia": (compile_for_nvidia, "ptxas", True),
    "intel": (compile_for_intel, "intel", False),
}


def get_kernel_name(source):
    return re.findall(r"^(?:KERNEL|__kernel)\b.*?\bvoid (\w+)", source, re.MULTILINE)[-1]


def check_kernel(target, source, workloads, tools, directory):
    """The errors and the performance faults of one kernel on one target."""
    directory.mkdir(parents=True, exist_ok=True)
    (directory / "kernel.cl").write_text(source)
    try:
        spill_count = TARGETS[target][0](tools, directory)
    except subprocess.CalledProcessError as error:
        return [f"{directory}: does not compile\n{error.output[-2000:]}"], []
    faults = [f"{directory}: spills {spill_count}"] if spill_count and workloads - {"check"} else []
    if (
        target == "nvidia"
        and "map" in workloads
        and not WIDE_LOAD.search((directory / "kernel.ptx").read_text())
    ):
        faults.append(f"{directory}: the contiguous map has no 128-bit load")
    return [], faults


def collect_kernels(fp64):
    """The workloads that launch each kernel, by its source."""
    runs = [("jit", "map"), ("jit", "benchmark"), ("jit", "check"), ("interpreter", "check")]
    runs += [("jit", "matrix units")] if fp64 else []
    kernels = {}
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for tier, workload in runs:
            for source in pool.submit(collect_sources, tier, workload, fp64).result():
                kernels.setdefault(source, set()).add(workload)
    return kernels


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tools", type=Path, help="the directory that `.ci/install_compilers` filled")
    parser.add_argument("--targets", nargs="+", choices=TARGETS, default=list(TARGETS))
    parser.add_argument("--select", default="", help="a regular expression for kernel names")
    parser.add_argument("--output", type=Path, help="a directory that keeps the sources and the assembly")
    parser.add_argument("--jobs", type=int, default=os.process_cpu_count())
    options = parser.parse_args()
    tools = options.tools.absolute()
    if not (tools / "ptxas").exists():
        parser.error(f"{tools} has no compilers: run `.ci/install_compilers {tools}`")
    targets = [target for target in options.targets if (tools / TARGETS[target][1]).exists()]
    for target in set(options.targets) - set(targets):
        print(
            f"{target}: skipped, because this Debian release and architecture has no package for its compiler"
        )
    kernels = {fp64: collect_kernels(fp64) for fp64 in {TARGETS[target][2] for target in targets}}
    has_failed = False
    with tempfile.TemporaryDirectory() as temporary, ThreadPoolExecutor(options.jobs) as pool:
        for target in targets:
            directory = (options.output or Path(temporary)) / target
            futures = [
                pool.submit(check_kernel, target, source, workloads, tools, directory / f"{name}_{index}")
                for index, (source, workloads) in enumerate(kernels[TARGETS[target][2]].items())
                if re.search(options.select, name := get_kernel_name(source))
                and (target == "nvidia" or "matrix units" not in workloads)
            ]
            errors, faults = (
                [line for future in futures for line in future.result()[kind]] for kind in (0, 1)
            )
            summary = (
                f"{target}: {len(futures)} kernels, {len(errors)} errors, {len(faults)} performance faults"
            )
            print(*errors, *faults, summary, sep="\n", flush=True)
            has_failed |= bool(errors or not futures or faults)
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
