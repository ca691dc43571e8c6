import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy as np
import pytest
from engine.random_programs import can_be_interrupted
from support import assert_array_equal, run_python, to_device

import arrayapi_cl as xp
from arrayapi_cl._runtime import lock


@pytest.fixture(params=["interpreter", "jit"])
def tier(request, use_variant):
    use_variant(tier=request.param)


def test_ctrl_c_stops_an_endless_loop_of_launches():
    code = """if True:
        import arrayapi_cl as xp
        x = a = xp.eye(600, dtype=xp.float32)
        for i in range(10**9):
            x = x @ a
            if i == 200:
                print("running", flush=True)
    """
    with subprocess.Popen(
        [sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as child:
        try:
            assert child.stdout.readline().strip() == b"running"
            child.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in child.communicate(timeout=30)[1]
        finally:
            child.kill()


def increment_with_interrupt(x, event_index):
    """Interrupts `x += 1` at a call or a return from C. The exception, which a REPL would keep, or None."""
    indices = count()

    def interrupt(frame, event, function):
        if can_be_interrupted(frame, event, function) and next(indices) == event_index:
            raise KeyboardInterrupt

    try:
        sys.setprofile(interrupt)
        x += 1
    except KeyboardInterrupt as error:
        return error
    finally:
        sys.setprofile(None)


@pytest.mark.usefixtures("tier")
@pytest.mark.parametrize("size", [8, 50_000])
def test_an_interrupt_at_any_call_loses_no_later_write(size):
    host = np.arange(float(size))
    warm_up = to_device(host)
    warm_up += 1
    warm_up.get()
    for event_index in count():
        x = to_device(host)
        doubled, error = x * 2, increment_with_interrupt(x, event_index)
        expected = host + float(x[0])
        assert expected[0] == 1 or (error and expected[0] == 0)
        x[0] = expected[0] = -1
        assert_array_equal(x, expected)
        assert_array_equal(doubled, host * 2)
        if error is None:
            break
    assert event_index > 3 and not lock._is_owned()


def test_freeing_an_array_runs_no_python_code_that_could_swallow_an_interrupt():
    arrays, calls = [xp.ones(size) + 1 for size in (8, 2**22)], []
    xp.synchronize(*arrays)
    queued = xp.cumsum(arrays[1])
    sys.setprofile(lambda frame, event, _: event == "call" and calls.append(frame.f_code.co_name))
    del arrays
    sys.setprofile(None)
    assert not calls and float(queued[-1]) == 2**23


@pytest.mark.usefixtures("tier")
def test_threads_write_to_different_rows_of_one_array():
    def increment(row):
        for _ in range(1000):
            row += 1

    x, interval = xp.zeros((4, 64)), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(increment, x))
    finally:
        sys.setswitchinterval(interval)
    assert_array_equal(x, np.full((4, 64), 1000.0))


def test_exit_with_working_daemon_threads_is_clean():
    code = """
        import threading
        iterations = threading.Semaphore(0)

        def work():
            x = xp.ones(10**5)
            while True:
                x[1:] += 1
                float(xp.sum(x))
                iterations.release()

        for _ in range(2):
            threading.Thread(target=work, daemon=True).start()
        assert all(iterations.acquire(timeout=60) for _ in range(200))
    """
    assert [run_python(code).returncode for _ in range(3)] == [0] * 3
