"""Start-up time and memory. Each figure comes from a process of its own."""

import os
import subprocess
import sys
import tempfile

IMPORT = """
import time, numpy, pyopencl
start = time.perf_counter()
import arrayapi_cl
print(f"{time.perf_counter() - start:.3f} s")
"""
FIRST_PCA = """
import time, numpy as np, sklearn, sklearn.decomposition, arrayapi_cl as xp
sklearn.set_config(array_api_dispatch=True)
x = xp.asarray(np.random.default_rng(0).standard_normal((100_000, 20)))
with xp.profile() as report:
    start = time.perf_counter()
    xp.synchronize(sklearn.decomposition.PCA(3).fit(x).components_)
print(f"{time.perf_counter() - start:.2f} s, {report.compilations} compilations")
"""
MILLION_OPERATIONS = """
import random, arrayapi_cl as xp
random.seed(0)
resident = lambda: int(open("/proc/self/statm").read().split()[1]) // 256
marks = []
for step in range(100_000):
    n, m = random.randrange(2, 300), random.randrange(2, 300)
    x = xp.ones((n, m)) * step
    x[1:, ::2] += 1
    float(xp.sum(xp.concat([xp.tril(x), x.T.T]) + 1))
    if step % 25_000 == 24_999:
        marks.append(resident())
print(marks, "MB resident after each quarter")
"""
# The growth of the process while it keeps small results of 256 MB inputs, sums some, and iterates on one.
PEAK = """
import resource, time, numpy as np, {} as xp
def program(n):
    fresh = lambda k: xp.cumulative_sum(xp.full(n, float(k)))
    kept, total = [fresh(k)[::1000] * 2 for k in range(8)], fresh(0)
    state = [fresh(k) for k in range(3)]
    for k in range(8):
        total = total + fresh(k)
        state[k % 3] = state[k % 3] * 0.5 + total
    return sum(float(xp.sum(x)) for x in kept + state)
program(2**17 + 1), program(2**17 + 1)
before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
start = time.perf_counter()
program(2**25 * {})
growth = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
print(growth // 1024, "MB,", round(time.perf_counter() - start, 1), "s")
"""

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"ARRAYAPI_CL_CACHE_DIR": cache, "SCIPY_ARRAY_API": "1"}
        for name, program in {
            "import, beyond NumPy and pyopencl": IMPORT,
            "first PCA fit, empty cache": FIRST_PCA,
            "first PCA fit, second process": FIRST_PCA,
            "a million operations of changing shapes": MILLION_OPERATIONS,
            **{
                f"peak memory, {m}, size x{k}": PEAK.format(m, k)
                for k in (1, 10)
                for m in ("numpy", "arrayapi_cl")
            },
        }.items():
            output = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
            print(f"{name}: {output.strip()}", flush=True)
