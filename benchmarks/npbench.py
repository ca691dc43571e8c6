"""Time NPBench's NumPy programs with only their import line changed. Numba, JAX and CuPy run NPBench's own ports."""

import argparse
import json
import pickle
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from harness import (
    OUR_LIBRARIES,
    OURS,
    add_library_arguments,
    as_list,
    format_number,
    get_interpreter,
    get_ratios,
    load_library,
    print_summary,
    print_table,
    run_worker,
)
from worker import measure_durations, run_until_compiled, wait_until_idle

GROUPS = {
    "arrays": """heat_3d vadv floyd_warshall mandelbrot1 mandelbrot2 jacobi_2d fdtd_2d stockham_fft azimint_hist
        azimint_naive hdiff arc_distance softmax compute""",
    "loops": """lu ludcmp cholesky spmv adi symm syrk syr2k trmm gramschmidt trisolv durbin deriche go_fast
        jacobi_1d nbody cavity_flow channel_flow lenet resnet conv2d_bias scattering_self_energies""",
    "matmul": """gemm k2mm k3mm doitgen mlp gesummv mvt atax bicg gemver covariance covariance2 correlation
        cholesky2 contour_integral""",
    "scalar": "crc16 nussinov seidel_2d",
}
PROGRAMS = {name: group for group, names in GROUPS.items() for name in names.split()}
MAX_REPEATS = 50


def read_info(checkout, program):
    info = json.loads((checkout / "bench_info" / f"{program}.json").read_text())["benchmark"]
    return info | {"directory": checkout / "npbench/benchmarks" / info["relative_path"]}


def list_ports(info, library):
    """The source files that implement a program for `library`."""
    suffix = "numpy" if library in OUR_LIBRARIES else f"{library}*"
    return sorted(info["directory"].glob(f"{info['module_name']}_{suffix}.py"))


def load_function(path, name, module="numpy"):
    """The function `name` in `path`, with `module` imported in place of NumPy."""
    source = re.sub(r"^import numpy as np$", f"import {module} as np", path.read_text(), flags=re.MULTILINE)
    variables = {"__name__": "__main__"}  # Numba looks a function's module up by name
    exec(compile(source, path, "exec"), variables)
    return variables[name]


def make_arguments(info, preset):
    values = dict(info["parameters"][preset])
    if init := info.get("init"):
        np.random.seed(0)  # mlp draws from the global generator
        initialize = load_function(info["directory"] / f"{info['module_name']}.py", init["func_name"])
        values |= zip(
            init["output_args"], as_list(initialize(*(values[name] for name in init["input_args"])))
        )
    return {name: values[name] for name in info["input_args"]}


def is_close(actual, expected, info):
    """NPBench's criterion: elementwise closeness, or else a small error in norm."""
    if np.shape(actual) != np.shape(expected):
        return False
    if np.allclose(expected, actual, info.get("rtol", 1e-5), info.get("atol", 1e-8), equal_nan=True):
        return True
    return np.linalg.norm(expected - actual) < info.get("norm_error", 1e-5) * np.linalg.norm(expected)


def find_mismatches(library_name, actual, expected, inputs, info):
    """The names of the outputs that differ. Results have integer keys, and array arguments have their names."""
    if library_name == "jax":  # its ports return what NumPy's update in place, in an order of their own
        keys = [key for key in expected if isinstance(key, int)] or list(expected)
        return [key for key in keys if not any(is_close(x, expected[key], info) for x in actual.values())]
    expected = inputs | expected
    return [key for key in expected if key not in actual or not is_close(actual[key], expected[key], info)]


def measure_port(checkout, program, preset, library_name, port, reference_path, seconds):
    """Runs in a worker process. NumPy writes the file at `reference_path`, and the others are compared with it."""
    info, library = read_info(Path(checkout), program), load_library(library_name)
    function = load_function(
        Path(port), info["func_name"], OURS if library_name in OUR_LIBRARIES else "numpy"
    )
    host_arguments = make_arguments(info, preset)
    inputs = {name: host_arguments[name] for name in info["array_args"]}

    def run_once():
        arrays = {name: library.upload(array) for name, array in inputs.items()}
        library.synchronize(list(arrays.values()))
        start = time.perf_counter()
        outputs = dict(enumerate(as_list(function(*(host_arguments | arrays).values())))) | arrays
        library.synchronize(list(outputs.values()))
        return time.perf_counter() - start, outputs

    first_time, outputs = run_once()
    outputs = {key: library.to_numpy(value) for key, value in outputs.items()}
    if library_name == "numpy":
        changed = {
            key: x for key, x in outputs.items() if key not in inputs or not np.array_equal(x, inputs[key])
        }
        Path(reference_path).write_bytes(pickle.dumps(changed))
    else:
        expected = pickle.loads(Path(reference_path).read_bytes())
        if mismatches := find_mismatches(library_name, outputs, expected, inputs, info):
            sys.exit(f"outputs {mismatches} differ from NumPy's")
    del outputs

    warm_times = []
    if seconds:
        wait_until_idle()
        if (
            library_name in OUR_LIBRARIES and PROGRAMS.get(program) != "loops"
        ):  # those stay in the interpreter
            run_until_compiled(library.namespace, lambda: measure_durations(run_once, seconds, 2))
    deadline = time.perf_counter() + seconds
    min_repeats = 0 if not seconds else 3 if first_time < 2 * seconds else 1
    while len(warm_times) < min_repeats or (time.perf_counter() < deadline and len(warm_times) < MAX_REPEATS):
        warm_times.append(run_once()[0])
    # The first half of the repeats is warm-up.
    warm_time = statistics.median(warm_times[len(warm_times) // 2 :] or [first_time])
    print(json.dumps({"first": first_time, "warm": warm_time}))


def measure_program(options, program, library, reference_path):
    """The times of the fastest port that gives NumPy's result, or an error."""
    results, error = [], "NPBench has no port"
    for port in list_ports(read_info(options.checkout, program), library):
        job = [str(options.checkout), program, options.preset, library, str(port), str(reference_path)]
        arguments = [__file__, "--worker", json.dumps([*job, options.seconds])]
        printed, error = run_worker(
            library, get_interpreter(library, options.python), arguments, options.timeout
        )
        results += [] if error else printed
    return min(results, key=lambda result: result["warm"], default={"error": error})


def measure_all(options, programs, libraries, directory):
    """`results[library][program]`. The peers' results and NumPy's outputs are kept in `directory`."""
    cache_path = directory / f"times_{options.preset}.json"
    cache = json.loads(cache_path.read_text()) if cache_path.exists() else {}
    results = {library: {} for library in libraries}
    for program in programs:
        reference_path = directory / f"{program}_{options.preset}.pickle"
        for library in libraries:
            key = f"{library} {program}"
            result = cache.get(key) or measure_program(options, program, library, reference_path)
            if library not in OUR_LIBRARIES and options.seconds:
                cache[key] = result
                cache_path.write_text(json.dumps(cache, indent=1))
            results[library][program] = result
            status = result.get("error") or f"{format_number(result['warm'] * 1e3)} ms"
            print(f"{program:26}{library:13}{status}", file=sys.stderr, flush=True)
        if not options.cache:
            reference_path.unlink(missing_ok=True)
    return results


def print_group(group, programs, results):
    times, first_times = (
        {
            library: {name: r[kind] for name, r in each.items() if kind in r}
            for library, each in results.items()
        }
        for kind in ("warm", "first")
    )
    compilers = [library for library in results if library not in (*OUR_LIBRARIES, "numpy")]
    peer_sets = [peers for peers in (compilers, ["numpy"]) if peers]
    columns = {library: {name: t * 1e3 for name, t in each.items()} for library, each in times.items()}
    columns["our first run"] = {name: t * 1e3 for name, t in first_times[OURS].items()}
    columns |= {f"{' or '.join(peers)} / ours": get_ratios(times, peers, programs) for peers in peer_sets}
    rows = [[name, *(column.get(name) for column in columns.values())] for name in programs]
    print_table([f"npbench {group} (ms)", *columns], rows)
    print_summary(times, peer_sets + [[library] for library in compilers], programs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, help="a checkout of github.com/spcl/npbench")
    parser.add_argument(
        "select", nargs="*", help=f"programs, or groups ({', '.join(GROUPS)}); by default all"
    )
    parser.add_argument("--preset", choices=("S", "M", "L", "paper"), help="default: M, or S with --check")
    parser.add_argument("--check", action="store_true", help="only compare one run of arrayapi_cl with NumPy")
    parser.add_argument("--seconds", type=float, default=1.5, help="time spent on warm repeats of each port")
    parser.add_argument("--timeout", type=float, default=120, help="seconds allowed for each port's process")
    parser.add_argument(
        "--cache", type=Path, help="a directory that keeps peers' times and outputs between runs"
    )
    add_library_arguments(parser, "numba,jax")
    options = parser.parse_intermixed_args()
    if unknown := set(options.select) - {*PROGRAMS, *GROUPS}:
        parser.error(f"unknown programs or groups: {', '.join(sorted(unknown))}")
    options.preset = options.preset or ("S" if options.check else "M")
    if options.check:
        options.libraries, options.seconds = [], 0
    programs = [
        name for name, group in PROGRAMS.items() if not options.select or {name, group} & {*options.select}
    ]
    libraries = list(dict.fromkeys(["numpy", OURS, *options.libraries]))
    with tempfile.TemporaryDirectory() as temporary:
        directory = options.cache or Path(temporary)
        directory.mkdir(parents=True, exist_ok=True)
        results = measure_all(options, programs, libraries, directory)
    for group in () if options.check else GROUPS:
        if members := [name for name in programs if PROGRAMS[name] == group]:
            print_group(group, members, results)
    failed = [name for name, result in results[OURS].items() if "error" in result]
    print(
        f"\n{len(programs) - len(failed)} of {len(programs)} programs match NumPy at preset {options.preset}"
    )
    sys.exit(f"failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--worker"]:
        measure_port(*json.loads(sys.argv[2]))
    else:
        main()
