"""`python -m arrayapi_cl --benchmark`, on small arrays."""

import numpy as np
import pytest

from arrayapi_cl import _self_benchmark
from arrayapi_cl._self_benchmark import NUMPY, Case, run_benchmark


def fail_upload(array):
    raise MemoryError("out of device memory")


@pytest.fixture(autouse=True)
def use_a_failing_peer(monkeypatch):
    peers = [NUMPY, NUMPY._replace(name="Peer", upload=fail_upload)]
    monkeypatch.setattr(_self_benchmark, "_load_peers", lambda: peers)


def test_every_case_is_reported_and_a_failing_peer_is_named(capsys):
    assert run_benchmark(2**15, seconds=0)
    output = capsys.readouterr().out
    assert all(f"\n| {name} | " in output for name in _self_benchmark._make_cases(2**15))
    assert "geometric mean" in output and "Peer failed sort: MemoryError" in output


def test_a_wrong_result_fails_and_is_not_timed(monkeypatch, capsys):
    case = Case(lambda m, x: x + (m is np), (np.ones(8, "float32"),))
    monkeypatch.setattr(_self_benchmark, "_make_cases", lambda size: {"wrong": lambda: case})
    assert not run_benchmark(2**15, seconds=0)
    output = capsys.readouterr().out
    assert "arrayapi_cl failed wrong: the result differs" in output and "| wrong |" not in output
