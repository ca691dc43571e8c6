"""Threads, forks, interrupts and exhausted memory."""

import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import assert_array_equal, get_output, make_arange, run_python, to_device

import arrayapi_cl as xp


def test_eight_threads_share_arrays_and_lazy_expressions():
    a = make_arange(40, 50, dtype="int64")
    x, rows = to_device(a), xp.zeros((8, 50), dtype=xp.int64)
    shared = [xp.sum(x * k, axis=0) + (x + k) for k in range(60)]

    def work(thread):
        for k, lazy_array in enumerate(shared):
            expected = (a * k).sum(axis=0) + a + k
            assert_array_equal(lazy_array.T * thread, expected.T * thread)
            assert_array_equal(xp.sort(-lazy_array[thread]), np.sort(-expected[thread]))
            rows[thread] += x[thread]

    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(work, range(8)))
    finally:
        sys.setswitchinterval(before)
    assert_array_equal(rows, a[:8] * 60)


FORK = """
    import os
    {before}
    if os.fork() == 0:
        try:
            print(int(xp.sum(xp.arange(5))), flush=True)
        except RuntimeError as error:
            print(error, flush=True)
        os._exit(0)
    os.wait()
    print(int(xp.sum(xp.arange(4))))
"""


def test_a_fork_before_first_use_works():
    assert get_output(FORK.format(before="")).split() == ["10", "6"]


def test_a_fork_after_first_use_names_spawn():
    child, parent = get_output(FORK.format(before="int(xp.sum(xp.arange(5)))")).splitlines()
    assert "spawn" in child and parent == "6"


def test_interrupts_leave_the_library_usable():
    code = """
        import random, signal, sys
        sys.unraisablehook = lambda _: None
        signal.signal(signal.SIGALRM, signal.default_int_handler)

        def work():
            x = xp.arange(5000) * 1
            kept.append(x + 1)
            x[::2] = x[1::2]
            kept.append(xp.sort(x) * 0 + xp.arange(1, 5001))

        kept, interrupts = [], 0
        work()
        while interrupts < 300:
            try:
                signal.setitimer(signal.ITIMER_REAL, random.uniform(1e-5, 2e-3))
                for _ in range(5):
                    work()
                signal.setitimer(signal.ITIMER_REAL, 0)
            except KeyboardInterrupt:
                interrupts += 1
            assert all((np.asarray(x) == np.arange(1, 5001)).all() for x in kept)
            kept.clear()
        print("usable")
    """
    assert get_output(code) == "usable"


def test_exit_with_work_queued_is_clean():
    finished = run_python("x = xp.ones(10**7)\nfor _ in range(30): x[1:] += 1")
    assert (finished.returncode, finished.stderr) == (0, "")


def test_exhaustion_under_a_memory_cap_leaves_every_array_intact():
    code = """
        import resource
        x = xp.full(2**24, 3, dtype=xp.int32)
        kept = [x + 0]
        xp.synchronize(x, *kept)
        assert int(xp.max(kept[0])) == 3
        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + 2**29, resource.RLIM_INFINITY))
        try:
            while len(kept) < 100:
                kept.append(x + len(kept))
                xp.synchronize(kept[-1])
        except MemoryError:
            last = kept.pop()
        assert [int(xp.max(y)) for y in kept] == list(range(3, 3 + len(kept)))
        count = len(kept)
        kept.clear()
        xp.synchronize(xp.empty(2**28, dtype=xp.int8))  # another size, so the pool has to free itself
        print(int(last[-1]) == 3 + count)
    """
    if not xp.default_device().shares_host_memory:
        pytest.skip("the cap is on the host's memory")
    assert get_output(code) == "True"
