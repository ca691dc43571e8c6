"""What the benchmark runners share. Peers may run under another interpreter, so this stays valid on Python 3.12."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean
from types import ModuleType

import numpy as np

OURS = "arrayapi_cl"
OUR_LIBRARIES = (OURS, "pocl")
# Reusing freed memory makes PyTorch and JAX several times faster. arrayapi_cl runs with the defaults.
PEER_MALLOC = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": "8000000000"}


@dataclass
class Library:
    namespace: ModuleType
    synchronize: Callable = lambda arrays: None  # waits until a list of values is computed
    to_numpy: Callable = np.asarray

    def upload(self, array):
        return self.namespace.asarray(array, copy=True)


def load_library(name):
    """The library called `name`. PyTorch and JAX use a GPU if they find one."""
    if name in ("numpy", "numba"):
        return Library(np)
    if name == "torch":
        import array_api_compat.torch as xp
        import torch

        if not torch.cuda.is_available():
            return Library(xp)
        torch.set_default_device("cuda")
        return Library(
            xp, lambda arrays: torch.cuda.synchronize(), lambda x: torch.as_tensor(x).cpu().numpy()
        )
    if name in ("jax", "jax.jit"):
        import jax

        jax.config.update("jax_enable_x64", True)
        jax.config.update("jax_default_matmul_precision", "highest")  # on a GPU the default is TF32
        return Library(jax.numpy, jax.block_until_ready)
    if name == "cupy":
        import array_api_compat.cupy as xp
        import cupy

        return Library(xp, lambda arrays: cupy.cuda.runtime.deviceSynchronize(), cupy.asnumpy)
    if name == "dpnp":
        import dpnp

        return Library(
            dpnp,
            lambda arrays: [x.sycl_queue.wait() for x in arrays if isinstance(x, dpnp.ndarray)],
            dpnp.asnumpy,
        )
    if name in OUR_LIBRARIES:
        import arrayapi_cl as xp

        return Library(xp, lambda arrays: xp.synchronize(*(x for x in arrays if isinstance(x, xp.Array))))
    raise ValueError(f"unknown library {name!r}")


def as_list(result):
    return list(result) if isinstance(result, tuple | list) else [] if result is None else [result]


def add_library_arguments(parser, default_peers):
    parser.add_argument(
        "--libraries",
        default=default_peers,
        type=lambda text: [name for name in text.split(",") if name],
        help="comma-separated peers (default: %(default)s); `pocl` times arrayapi_cl on PoCL",
    )
    parser.add_argument(
        "--python",
        action="append",
        default=[],
        metavar="[LIBRARY=]PATH",
        help="the interpreter for one library, or for every peer but NumPy; may be repeated",
    )


def get_interpreter(library, entries):
    """The interpreter that the `--python` `entries` choose for `library`."""
    paths = dict(entry.split("=", 1) if "=" in entry else ("", entry) for entry in entries)
    default = sys.executable if library in (*OUR_LIBRARIES, "numpy") else paths.get("", sys.executable)
    return paths.get(library.split(".")[0], default)


def get_environment(library, interpreter):
    environment = {key: value for key, value in os.environ.items() if not key.startswith("OPENBLAS_")}
    environment |= {"SCIPY_ARRAY_API": "1"} | ({} if library in OUR_LIBRARIES else PEER_MALLOC)
    if library == "pocl":
        environment["PYOPENCL_CTX"] = "portable"
    if library == "dpnp":
        directory = Path(interpreter).parents[1] / "lib"
        environment |= {
            "LD_LIBRARY_PATH": str(directory),
            "OCL_ICD_FILENAMES": str(directory / "libintelocl.so"),
        }
    return environment


def run_worker(library, interpreter, arguments, timeout=None, **variables):
    """Run a script in its own process. Returns the JSON objects that it printed, and its error message or None."""
    command = [interpreter, *map(str, arguments)]
    environment = get_environment(library, interpreter) | variables
    try:
        process = subprocess.run(command, env=environment, capture_output=True, timeout=timeout)
        output, error = process.stdout, None
        if process.returncode:
            last_line = "".join(process.stderr.decode(errors="replace").strip().splitlines()[-1:])
            error = last_line[:200] if process.returncode == 1 else f"exit status {process.returncode}"
    except subprocess.TimeoutExpired as expired:
        output, error = expired.stdout or b"", f"timeout after {timeout:g} s"
    return [json.loads(line) for line in output.splitlines() if line.startswith(b'{"')], error


def format_number(value):
    """Three significant digits and no exponent; empty for None."""
    return (
        ""
        if value is None
        else np.format_float_positional(value, 3, unique=False, fractional=False, trim="-")
    )


def print_table(header, rows):
    """A Markdown table whose first column is text."""
    print(f"\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for label, *values in rows:
        print(f"| {label} | {' | '.join(map(format_number, values))} |")
    print()


def get_ratios(times, peers, cases):
    """For each case that has both, the time of the fastest of `peers` over ours. `times[library][case]` is seconds."""
    ratios = {}
    for case in cases:
        peer_times = [times[peer][case] for peer in peers if case in times[peer]]
        if peer_times and case in times[OURS]:
            ratios[case] = min(peer_times) / times[OURS][case]
    return ratios


def print_summary(times, peer_sets, cases):
    """The geometric mean and the worst case against each set of peers, and the cases that each library lacks."""
    for peers in dict.fromkeys(map(tuple, peer_sets)):
        if ratios := get_ratios(times, peers, cases):
            label = peers[0] if len(peers) == 1 else f"the fastest of {', '.join(peers)}"
            worst = min(ratios, key=ratios.get)
            print(
                f"- Against {label}: geometric mean {format_number(geometric_mean(ratios.values()))}x, "
                f"worst {format_number(ratios[worst])}x ({worst}), over {len(ratios)} of {len(cases)} cases."
            )
    for library, seconds in times.items():
        if missing := [case for case in cases if case not in seconds]:
            print(f"- No result from {library}: {'all cases' if missing == cases else '; '.join(missing)}.")
