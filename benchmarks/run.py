"""Time arrayapi_cl beside its peers, each in its own process."""

import argparse
import json
import sys
from operator import itemgetter
from pathlib import Path

from harness import (
    OUR_LIBRARIES,
    OURS,
    add_library_arguments,
    get_interpreter,
    get_ratios,
    print_summary,
    print_table,
    run_worker,
)
from workloads import CASES

CPU_PEERS = "numpy,torch,jax,dpnp,jax.jit"
GPU_PEERS = "cupy,torch,jax,jax.jit"
GPU_SCALE = 8  # about 500 MB for each array
JIT_GROUPS = ("expression", "program")


def is_supported(library, case):
    if library == "jax.jit":
        return case.group in JIT_GROUPS and not (case.assigns or case.reads_values)
    return not (library == "jax" and case.assigns)


def measure_library(library, cases, options):
    """The result of each case that ran and was correct. After a crash, a new process runs the remaining cases."""
    results, remaining = {}, [case.name for case in cases if is_supported(library, case)]
    interpreter = get_interpreter(library, options.python)
    while remaining:
        print(f"{library}: {len(remaining)} cases", file=sys.stderr, flush=True)
        job = json.dumps([library, remaining, options.seconds, not options.no_check])
        arguments = [Path(__file__).with_name("worker.py"), job]
        printed, error = run_worker(library, interpreter, arguments, BENCHMARK_SCALE=str(options.scale))
        if not printed:
            print(f"{library} did not load: {error}", file=sys.stderr)
            break
        for name, result in zip(remaining, [*printed[1:], {"error": error}]):
            if "error" in result:
                print(f"{library}, {name}: {result['error']}", file=sys.stderr)
            else:
                results[name] = result
        remaining = remaining[len(printed) :]
    return results


def measure_rounds(libraries, cases, options):
    """The libraries take turns and each one's fastest round counts, so that a busy minute does not decide a ratio."""
    results = {library: {} for library in libraries}
    for _ in range(options.rounds):
        for library, fastest in results.items():
            remaining = [case for case in cases if not fastest or case.name in fastest]
            latest = measure_library(library, remaining, options)
            # A case that fails in any round has no result.
            results[library] = {
                name: min(result, fastest.get(name, result), key=itemgetter("seconds"))
                for name, result in latest.items()
            }
    return results


def print_group(group, names, results):
    """Milliseconds for each library, our launch count, and the time of the fastest eager peer over ours."""
    times = {
        library: {name: each[name]["seconds"] for name in names if name in each}
        for library, each in results.items()
        if library != "jax.jit" or group in JIT_GROUPS
    }
    peers = [library for library in times if library not in OUR_LIBRARIES]
    eager_peers = [library for library in peers if library != "jax.jit" and times[library]]
    columns = {
        library: {name: t * 1e3 for name, t in each.items()} for library, each in times.items() if each
    }
    columns["launches"] = {name: result["launches"] for name, result in results[OURS].items()}
    columns["best peer / ours"] = get_ratios(times, eager_peers, names)
    rows = [[name, *(column.get(name) for column in columns.values())] for name in names]
    print_table([f"{group} (ms)", *columns], rows)
    print_summary(times, [eager_peers, *([library] for library in peers)], names)


def main():
    groups = list(dict.fromkeys(case.group for case in CASES))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("select", nargs="*", help=f"groups ({', '.join(groups)}) or parts of case names")
    parser.add_argument(
        "--scale", type=float, help="multiply the size of large arrays by this, for other shapes"
    )
    parser.add_argument(
        "--gpu", action="store_true", help=f"default to --scale {GPU_SCALE} --libraries {GPU_PEERS}"
    )
    parser.add_argument("--seconds", type=float, default=0.4, help="time spent on the repeats of each case")
    parser.add_argument("--rounds", type=int, default=1, help="how many turns each library takes")
    parser.add_argument("--no-check", action="store_true", help="skip the comparison with NumPy's results")
    add_library_arguments(parser, CPU_PEERS)
    is_gpu = parser.parse_intermixed_args().gpu
    parser.set_defaults(scale=GPU_SCALE if is_gpu else 1, libraries=GPU_PEERS if is_gpu else CPU_PEERS)
    options = parser.parse_intermixed_args()

    def matches(case, text):
        return text == case.group if text in groups else text in case.name

    cases = [
        case for case in CASES if not options.select or any(matches(case, text) for text in options.select)
    ]
    if not cases:
        parser.error(f"no case matches {options.select}")
    libraries = dict.fromkeys([OURS, *options.libraries])
    results = measure_rounds(libraries, cases, options)
    for group in groups:
        if names := [case.name for case in cases if case.group == group]:
            print_group(group, names, results)
    if failure_count := len(cases) - len(results[OURS]):
        sys.exit(f"arrayapi_cl failed {failure_count} of {len(cases)} cases")


if __name__ == "__main__":
    main()
