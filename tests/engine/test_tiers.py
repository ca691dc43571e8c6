"""The choice of a tier, background builds, and what `profile()` says of them."""

import sys
import threading

import numpy as np
import pytest
from support import assert_array_equal, get_output, run_python

import arrayapi_cl as xp
from arrayapi_cl._executor import get_stream, launches


@pytest.mark.parametrize("tier", ["interpreter", "jit"])
def test_the_variable_forces_a_tier_and_the_profile_shows_it(tier):
    code = """
        with xp.profile() as report:
            for size in (10, 10**6):
                assert int(xp.sum(xp.arange(size) * 2)) == size * (size - 1)
        assert all(line.tiers[0] in str(report) for line in report.lines.values())
        print(*{tier for line in report.lines.values() for tier in line.tiers})
    """
    assert get_output(code, ARRAYAPI_CL_TIER=tier) == tier


def test_an_unknown_tier_names_the_variable():
    assert "ARRAYAPI_CL_TIER" in run_python("xp.ones(1)", ARRAYAPI_CL_TIER="fast").stderr.splitlines()[-1]


def test_the_profile_names_the_line_and_the_reason():
    x = xp.arange(100_000) * 3
    with xp.profile() as report:
        y = x + 1
        y.get()
        line_number = sys._getframe().f_lineno - 1
    header, row, _ = str(report).splitlines()
    assert header.split()[:2] == ["line", "launches"] and header.endswith("reason")
    assert row.split()[:2] == [f"test_tiers.py:{line_number}", "1"] and row.endswith("read")


def test_a_failed_background_build_is_a_warning_and_the_result_stays_right(monkeypatch):
    device, builders = xp.Device(xp.default_device().handle, tier="auto"), []
    get_stream(device).interpreter.build()

    def fail(*args, **parameters):
        builders.append(threading.current_thread())
        raise RuntimeError("imitated compiler failure")

    monkeypatch.setattr(launches, "build_kernel", fail)
    monkeypatch.setattr(launches, "BACKGROUND_THRESHOLD", 1e-9)
    monkeypatch.setattr(launches, "BLOCKING_THRESHOLD", 1e9)
    x, expected = xp.asarray(np.arange(50_000), device=device), np.arange(50_000) * 3
    with pytest.warns(RuntimeWarning, match="imitated compiler failure"):
        assert_array_equal(x * 3, expected)
        for thread in threading.enumerate():
            if thread.name == "arrayapi_cl build":
                thread.join(60)
    monkeypatch.setattr(launches, "BLOCKING_THRESHOLD", 0)
    assert_array_equal(x * 3, expected)
    assert len(builders) == 1 and builders[0] is not threading.current_thread()


# Ends with a background thread inside a build that the disk cache cannot serve.
START_BACKGROUND_BUILD = """
        import os, threading
        from arrayapi_cl._executor import get_stream, launches

        get_stream(xp.default_device()).interpreter.build()
        os.environ["ARRAYAPI_CL_CACHE_DIR"] = os.environ["EMPTY_DIRECTORY"]
        launches.BACKGROUND_THRESHOLD, launches.BLOCKING_THRESHOLD = 1e-9, 1e9
        build_kernel, has_started = launches.build_kernel, threading.Event()
        launches.build_kernel = lambda *args, **keywords: has_started.set() or build_kernel(*args, **keywords)
        x = xp.asarray(np.arange(50_000.0))
        first = xp.tanh(x).get()
        assert has_started.wait(60)
"""


def test_exit_during_a_background_build_is_clean(tmp_path):
    finished = run_python(START_BACKGROUND_BUILD, ARRAYAPI_CL_TIER="auto", EMPTY_DIRECTORY=str(tmp_path))
    assert (finished.returncode, finished.stderr) == (0, "")


def test_a_fork_during_a_background_build_blocks_neither_process(tmp_path):
    code = """
        if os.fork() == 0:
            try:
                xp.tanh(x).get()
            except RuntimeError as error:
                print("forked" in str(error), flush=True)
            os._exit(0)
        print(os.wait()[1], flush=True)
        xp.synchronize()
        print((xp.tanh(x).get() == first).all())
    """
    output = get_output(START_BACKGROUND_BUILD + code, ARRAYAPI_CL_TIER="auto", EMPTY_DIRECTORY=str(tmp_path))
    assert output.split() == ["True", "0", "True"]
