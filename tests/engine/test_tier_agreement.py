"""The interpreter and the JIT give the same bits."""

import numpy as np
import pytest
from support import INF, NAN, make_random

import arrayapi_cl as xp
from arrayapi_cl._array import build
from arrayapi_cl._array.elementwise import apply
from arrayapi_cl._backends.opcodes import get_opcodes
from arrayapi_cl._ir.steps import CAST
from arrayapi_cl._ops.reductions import Reduction

pytestmark = pytest.mark.parametrize("backend_name", ["cpu", "gpu"])


@pytest.fixture
def assert_tiers_agree(use_variant, backend_name):
    def check(function, *arrays, **options):
        results = []
        for tier in ("interpreter", "jit"):
            use_variant(backend=backend_name, shares_host_memory=backend_name == "cpu", tier=tier, **options)
            with xp.profile() as report:
                results.append([np.array(x) for x in function(*map(xp.asarray, arrays))])
            assert {each for line in report.lines.values() for each in line.tiers} == {tier}
        for interpreted, compiled in zip(*results, strict=True):
            # The sign and the payload of a NaN are the compiler's choice.
            first, second = (np.where(x == x, x, x.dtype.type(7)) for x in (interpreted, compiled))
            assert first.tobytes() == second.tobytes()

    return check


def make_operand(dtype, seed):
    values = make_random(203, dtype, seed)
    if dtype.kind in "fc":
        values[seed : seed + 6] = [0.0, -0.0, INF, NAN, 2.0, 1e-30]
    return values % 70 if dtype.kind in "iu" and seed else values


@pytest.mark.parametrize("dtype", sorted({x.operands[-1].name for x in get_opcodes(True)}))
def test_every_elementwise_opcode(assert_tiers_agree, dtype):
    operations = [x for x in get_opcodes(True) if x.operands[-1] == dtype and not isinstance(x.op, Reduction)]

    def apply_all(mask, x, y):
        in_range = xp.where(abs(x) < 9, abs(x), 1) if x.dtype.kind == "f" else x
        results = [
            build.astype(in_range, result)
            if op is CAST
            else apply(op, *[(x,), (x, y), (mask, x, y)][len(operands) - 1])
            for op, result, operands in operations
        ]
        xp.synchronize(*results)
        return results

    operands = [make_operand(np.dtype(dtype), seed) for seed in (0, 1)]
    # Through the scheduler, so that the operations share a few kernels.
    assert_tiers_agree(apply_all, make_random(203, "bool"), *operands, max_small_size=0)


@pytest.mark.parametrize(
    "shape", [(7, 13), (3, 300), (600, 3), (2, 70_001), (301, 530), (40_000, 5), (257, 256), (17, 16)]
)
def test_sums_add_in_the_same_order(assert_tiers_agree, shape):
    def reduce_all(x):
        return xp.sum(x), xp.sum(x, axis=0), xp.sum(x, axis=1), xp.sum(x[1:, 1:]), x @ x[0]

    assert_tiers_agree(reduce_all, make_random(shape) * 10.0 ** make_random(shape, seed=1))


@pytest.mark.parametrize("shape", [(70, 301), (3000, 7), (500, 33)])
def test_rows_with_several_reductions(assert_tiers_agree, shape):
    def normalize(x):
        weights = xp.exp(x - xp.max(x, axis=-1, keepdims=True))
        return weights / xp.sum(weights, axis=-1, keepdims=True), xp.std(x, axis=-1), xp.argmax(x, axis=0)

    assert_tiers_agree(normalize, make_random(shape))
