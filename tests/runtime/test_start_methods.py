"""multiprocessing's start methods."""

import multiprocessing
import subprocess
import sys

import pytest

START_METHODS = [
    method for method in ("forkserver", "spawn") if method in multiprocessing.get_all_start_methods()
]
PROGRAM = """
import multiprocessing
import arrayapi_cl as xp

{module_level}

def double(x):
    return x * 2

def get_total(count):
    return int(xp.sum(xp.arange(count)))

if __name__ == "__main__":
    print(get_total(4))
    with multiprocessing.get_context({method!r}).Pool(1) as pool:
        print(pool.apply(get_total, (5,)), pool.apply(double, (xp.arange(3),)))
"""


def run_program(directory, method, module_level=""):
    path = directory / "program.py"
    path.write_text(PROGRAM.format(method=method, module_level=module_level))
    return subprocess.run([sys.executable, path], capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("method", START_METHODS)
def test_workers_use_the_device_after_the_parent_has(tmp_path, method):
    process = run_program(tmp_path, method, "EPSILON = xp.finfo(xp.float32).eps")
    assert (process.stdout, process.stderr) == ("6\n10 [0 2 4]\n", "")


@pytest.mark.skipif("forkserver" not in START_METHODS, reason="the system has no fork")
def test_a_module_level_array_under_forkserver_names_the_remedy(tmp_path):
    process = run_program(tmp_path, "forkserver", "TABLE = xp.asarray([1, 2])")
    assert process.returncode == 1 and 'if __name__ == "__main__"' in process.stderr.splitlines()[-1]
