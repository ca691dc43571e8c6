"""Random programs of views, operations, writes, loops and interrupts, compared with NumPy statement by statement.

`python random_programs.py FIRST COUNT` runs that range of seeds; `--help` lists the options.
"""

import argparse
import operator
import random
import sys
from functools import cache

import numpy as np

import arrayapi_cl as xp
from arrayapi_cl._backends.opcodes import get_opcodes
from arrayapi_cl._executor import trace
from arrayapi_cl._executor.flush import Flusher
from arrayapi_cl._ops.op import Op
from arrayapi_cl._runtime import lock
from arrayapi_cl._runtime.transfers import write_buffer

SHAPES = [(6, 6), (4, 9), (2, 3, 6), (36,), (18, 18), (3, 300), (70, 5)]
BINARY = ["add", "subtract", "multiply", "maximum"]
REDUCTIONS = ["max", "min", "argmax", "argmin", "any", "all", "count_nonzero"]
FLOAT_FUNCTIONS = sorted(
    {
        (x.op.name, len(x.operands))
        for x in get_opcodes(True)
        if isinstance(x.op, Op) and set(x.operands) == {np.dtype("float32")} and hasattr(xp, x.op.name)
    }
)
MAX_ARRAY_COUNT = 9
# Operations of up to this many elements go on the tape: none, some, or all.
SMALL_SIZES = [0, 0, 20, 100, sys.maxsize]


def make_key(rng, shape):
    def make_item(extent):
        slices = [slice(None), slice(1, None), slice(None, -1), slice(None, None, -1), slice(None, None, 2)]
        return rng.choice([*slices, rng.randrange(extent)]) if extent else slice(None)

    return (*(make_item(extent) for extent in shape[: rng.randrange(len(shape) + 1) + 1]), ...)


def bound(m, x):
    """Small whole numbers, whose sums are exact in any order."""
    return m.where((x > -50) & (x < 50), x, 1) // 1 + 0


def make_statement(rng, shapes):
    """A function of a namespace and its arrays, which gives a new array or writes to one."""
    i = rng.randrange(len(shapes))
    shape = shapes[i]
    j = rng.choice([j for j, other in enumerate(shapes) if other == shape[len(shape) - len(other) :]])
    name, scalar, key = rng.choice(BINARY), rng.randrange(-3, 4), make_key(rng, shape)
    axis = rng.choice([None, *range(len(shape))])
    indices = [rng.randrange(shape[0]) for _ in range(3)] if shape and shape[0] else None
    (function, arity), reduction = rng.choice(FLOAT_FUNCTIONS), rng.choice(REDUCTIONS)

    def write_through_export(m, xs):
        x = xs[i]
        (np.from_dlpack(x, device="cpu") if m is xp and x.device.shares_host_memory else x)[...] = scalar

    def apply_function(m, xs):
        """NumPy rounds some of these differently, so the reference is our operation on its own."""
        operands = [xp.asarray(m.astype(bound(m, x), m.float32) / 8) for x in (xs[i], xs[j])[:arity]]
        result = xp.astype(getattr(xp, function)(*operands), xp.float32)
        result = xp.where(xp.abs(result) < 1000, result, 0) * 8
        return result if m is xp else np.array(result)

    def write_triangle(m, xs):
        if len(shape) > 1:
            xp.triu(xs[i], out=xs[i]) if m is xp else np.copyto(xs[i], np.triu(xs[i]))

    def normalize(m, xs):
        x = bound(m, xs[i])
        shifted = x - m.max(x, axis=axis, keepdims=True)
        return shifted * m.sum(m.astype(shifted, m.int64), axis=axis, keepdims=True) % 97

    def index_by_elements(m, xs):
        """Integers that are read one at a time, or whose bounds are checked, between writes to their array."""
        x = xs[i]
        rows = x[(0,) * (len(shape) - 1)] if x.dtype.kind == "i" else m.asarray(indices)
        total = sum(int(rows[k % len(rows)]) % 7 for k in range(3))
        return x[m.astype(rows[:2], m.int64) % shape[0]] + total

    def write_reduction(m, xs):
        xs[i][0] = m.min(xs[i] + 1, axis=0)

    return rng.choice(
        [
            apply_function,
            write_through_export,
            write_triangle,
            lambda m, xs: index_by_elements(m, xs) if indices and xs[i].size else None,
            lambda m, xs: xs[i] - xs[i][-1] if indices else None,
            lambda m, xs: normalize(m, xs) if xs[i].size else None,
            lambda m, xs: write_reduction(m, xs) if indices else None,
            lambda m, xs: m.eye(6, k=scalar) if scalar else m.linspace(0, 35, 36),
            lambda m, xs: (
                getattr(m, reduction)(m.astype(xs[i], m.float64), axis=axis) if xs[i].size else None
            ),
            lambda m, xs: m.prod(m.where(xs[i] > scalar, 1.0, -1.0), axis=axis),
            lambda m, xs: xs[i][key],
            lambda m, xs: xs[i].T,
            lambda m, xs: m.reshape(xs[i] + 0, shape[::-1]),
            lambda m, xs: m.roll(xs[i], scalar, axis=axis),
            lambda m, xs: getattr(m, name)(xs[i], xs[j]),
            lambda m, xs: getattr(m, name)(xs[i] * 2, xs[j] - xs[i] * 2),
            lambda m, xs: getattr(m, name)(xs[i], scalar),
            lambda m, xs: m.where(xs[i] > scalar, xs[j], xs[i]),
            lambda m, xs: m.astype(m.astype(bound(m, xs[i]), m.int64) * 7, m.uint8),
            lambda m, xs: m.tril(xs[i], k=scalar) if len(shape) > 1 else m.full(shape, scalar),
            lambda m, xs: m.reshape(m.arange(xs[i].size), shape),
            lambda m, xs: m.sum(m.astype(bound(m, xs[i]), m.float32), axis=axis, keepdims=scalar > 0) + 1,
            lambda m, xs: m.concat([xs[i], xs[i] * 2], axis=axis)[::2] if xs[i].size < 2000 else None,
            lambda m, xs: xs[i][indices] if indices else None,
            lambda m, xs: operator.setitem(xs[i], key, scalar),
            lambda m, xs: operator.setitem(xs[i], ..., xs[j].copy() if m is np else xs[j]),
            lambda m, xs: operator.setitem(xs[i], key, m.flip(xs[i][key]) * 2),
            lambda m, xs: operator.setitem(xs[i], key, (xs[i] + xs[j])[key]),
            lambda m, xs: operator.setitem(xs[i], key, m.roll(xs[i][key], 1)),
            lambda m, xs: operator.setitem(xs[i], xs[i] > scalar, scalar),
            lambda m, xs: operator.setitem(xs[i], indices, xs[i][0] + 1) if indices else None,
            lambda m, xs: operator.isub(xs[i], xs[j]),
            lambda m, xs: operator.iadd(xs[i][key], 1),
            lambda m, xs: getattr(m, name)(xs[j], m.flip(xs[i]), out=xs[i]),
            lambda m, xs: float(m.sum(m.astype(bound(m, xs[i]), m.float64))) % 5 + xs[i],
        ]
    )


def can_be_interrupted(frame, event, function):
    """For a profile hook. Python does not check for signals between `__enter__` and the block that it guards."""
    is_ours = frame.f_globals.get("__name__", "").startswith("arrayapi_cl")
    return is_ours and (event == "call" or (event == "c_return" and function.__name__ != "__enter__"))


def read_with_interrupt(x, call_count):
    """Start to read `x`, with a `KeyboardInterrupt` at one of the points where Python checks for signals."""

    def interrupt(frame, event, function):
        nonlocal call_count
        if can_be_interrupted(frame, event, function):
            call_count -= 1
            if not call_count:
                raise KeyboardInterrupt

    sys.setprofile(interrupt)
    try:
        np.asarray(x)
    except KeyboardInterrupt:
        pass
    finally:
        sys.setprofile(None)
    assert not lock._is_owned()


def check_program(seed, statement_count):
    """On the default device."""
    rng = random.Random(seed)
    dtype, shape = rng.choice(["int32", "float32"]), rng.choice(SHAPES)
    expected = [(np.random.default_rng(seed + k).standard_normal(shape) * 9).astype(dtype) for k in range(3)]
    actual = [xp.asarray(a) for a in expected]

    def execute(statement, target):
        """A result replaces array `target`, which is dropped, or is appended."""
        for namespace, arrays in ((np, expected), (xp, actual)):
            with np.errstate(all="ignore"):
                result = statement(namespace, arrays)
                if result is not None:
                    arrays[target : target + 1] = [namespace.asarray(result, dtype=dtype)]

    def compare(index):
        np.testing.assert_array_equal(
            np.asarray(actual[index]), expected[index], f"seed {seed}, array {index}", strict=True
        )

    while statement_count > 0:
        body, shapes = [], [a.shape for a in expected]
        for _ in range(rng.randrange(1, 6)):
            statement = make_statement(rng, [a.shape for a in expected])
            body.append((statement, rng.randrange(1, min(len(expected) + 1, MAX_ARRAY_COUNT))))
            execute(*body[-1])
        is_repeatable = shapes == [a.shape for a in expected]
        repeats = rng.choice([0, 0, 3, 12]) * is_repeatable
        for statement, target in body * repeats:
            execute(statement, target)
        statement_count -= len(body) * (1 + repeats)
        if (action := rng.random()) < 0.1:
            compare(rng.randrange(len(expected)))
        elif action < 0.2:
            read_with_interrupt(rng.choice(actual), int(2 ** rng.uniform(0, 11)))
    for index in rng.sample(range(len(expected)), len(expected)):
        compare(index)


def poison_allocations(allocate):
    """Wraps `Flusher.allocate`, so that reading memory that was never written shows."""

    def allocate_poisoned(flusher, nbytes):
        buffer = allocate(flusher, nbytes)
        if nbytes and nbytes % 3 == 0:  # not always, because the wait would hide a missing one
            flusher.tape.submit("test")
            write_buffer(flusher.device, buffer, np.full(nbytes, 0x7B, np.uint8))
        return buffer

    return allocate_poisoned


@cache
def get_device(handle, backend, tier, max_small_size):
    shares = backend == "cpu"
    return xp.Device(
        handle, backend=backend, tier=tier, max_small_size=max_small_size, shares_host_memory=shares
    )


def check_seed(seed, backend, tier, statement_count, patch=setattr):
    original = xp.default_device()
    patch(trace, "MAX_LENGTH", [48, 1024][seed // len(SMALL_SIZES) % 2])
    xp.set_default_device(get_device(original.handle, backend, tier, SMALL_SIZES[seed % len(SMALL_SIZES)]))
    try:
        stream = xp._executor.get_stream(xp.default_device())
        stream.trace.max_length, stream.trace.latest_cut = trace.MAX_LENGTH, []
        check_program(seed, statement_count)
        xp.synchronize()
    finally:
        xp.set_default_device(original)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("--backend", choices=["cpu", "gpu"], default="cpu")
    parser.add_argument("--tier", choices=["auto", "interpreter", "jit"], default="interpreter")
    parser.add_argument("--statements", type=int, default=200)
    options = parser.parse_args()
    Flusher.allocate = poison_allocations(Flusher.allocate)
    failure_count = 0
    for seed in range(options.first, options.first + options.count):
        try:
            check_seed(seed, options.backend, options.tier, options.statements)
        except Exception as error:
            failure_count += 1
            print(f"seed {seed}: {error!r:.300}", flush=True)
            if options.count == 1:
                raise
    print(f"{options.count - failure_count} of {options.count} programs agree")
    sys.exit(failure_count > 0)


if __name__ == "__main__":
    main()
