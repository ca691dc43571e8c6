"""The short paths onto the tape give what the general ones do."""

import operator

import numpy as np
import pytest
from support import assert_array_equal

import arrayapi_cl as xp
from arrayapi_cl._array.signature_table import signatures
from arrayapi_cl._core import descriptor
from arrayapi_cl._executor import get_stream
from arrayapi_cl._ir.signature import Signature


@pytest.fixture(autouse=True, params=["cpu", "gpu"])
def device(request, use_variant):
    device = use_variant(backend=request.param, shares_host_memory=request.param == "cpu")
    get_stream(device).interpreter.build()
    return device


def test_a_vector_of_a_new_length_is_encoded_as_from_scratch(device, monkeypatch):
    monkeypatch.setattr(descriptor, "MAX_TABLE_ENTRIES", 2**30)  # so that no signature is evicted

    def run(m, x, y, k):
        y[:k] -= 2 * m.flip(x[:k])
        y[1 : 2 * k : 2] = x[:k] > 1
        return [x[:k] @ y[:k], m.max(m.broadcast_to(x[k], (k,))), m.sum(y[:k], keepdims=True)[0], y[k]]

    hosts = np.arange(40_000.0) % 5, np.ones(40_000)
    arrays = [xp.asarray(host) for host in hosts]
    for k in [*range(1, 70), *(2**bits + delta for bits in range(7, 15) for delta in (-3, -1, 0, 1, 2))]:
        assert [float(each) for each in run(xp, *arrays, k)] == run(np, *hosts, k)
    encoded = [x for x in signatures.values() if x.pack and x.result.device is device and len(x.shape) == 1]
    assert len(encoded) > 500
    for signature in (x for x in encoded if x.is_resizable):
        fresh = Signature(
            signature.steps,
            signature.operands,
            signature.encoders,
            shape=signature.shape,
            reduced_axes=signature.reduced_axes,
        )
        get_stream(device).tape.prepare(fresh)
        assert signature.header == fresh.header


def test_a_new_length_keeps_every_check():
    for length in (9, 10, 11):
        x = xp.ones(length, dtype=xp.int8)
        assert (x**2).tolist() == [1] * length and not xp.any(x == 5)
        assert xp.all(x != 257)
        with pytest.raises(ValueError, match="negative"):
            x**-1
        with pytest.raises(ValueError, match="broadcast"):
            x + xp.ones(length + 1, dtype=xp.int8)


@pytest.mark.parametrize("update", [operator.iadd, operator.imul, operator.ifloordiv, operator.ipow])
def test_repeated_in_place_updates(update):
    def run(m):
        x, y = m.asarray(np.arange(1, 41).reshape(2, 20) % 3 + 1), m.asarray(np.ones(20, np.int32))
        results = []
        for _ in range(3):
            for operand in (y, 1, x[0], x[::-1], m.flip(x)):
                results.append(x + 0)
                update(x, operand)
                x %= 3
                x += 1
        return results

    for actual, expected in zip(run(xp), run(np), strict=True):
        assert_array_equal(actual, expected)


def test_a_failed_update_changes_nothing():
    x = xp.asarray(np.ones(5, np.uint8))
    for _ in range(3):
        x += 1
    with pytest.raises(OverflowError):
        x += 300
    x.setflags(write=False)
    with pytest.raises(ValueError, match="read-only"):
        x += 1
    assert x.tolist() == [4] * 5


def test_an_update_leaves_an_earlier_lazy_result():
    x = xp.asarray(np.ones(5))
    results = []
    for _ in range(4):
        x += 1
        results.append(xp.ones((20_000, 1)) * x)
    assert [float(each[7, 2]) for each in results] == [2, 3, 4, 5]
