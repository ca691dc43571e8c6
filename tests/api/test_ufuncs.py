import inspect
import pickle

import numpy as np
import pytest
from support import INF, NAN, assert_array_equal, assert_same_as_numpy, make_random, to_device

import arrayapi_cl as xp

NUMPY_UFUNCS = [
    name
    for name, value in vars(np).items()
    if isinstance(value, np.ufunc) and value.signature is None and name != "isnat"
]
VARIABLES = {
    "x": make_random((3, 4), "float64"),
    "f": make_random(4, "float32"),
    "i": np.array([[12, -18, 0, 7], [-4, 6, 5, 21], [9, 3, -15, 14]]),
    "u": np.array([3, 200, 255, 0], "uint8"),
    "z": make_random(4, "complex128"),
    "m": np.array([True, False, True, True]),
}


def test_every_numpy_ufunc_has_matching_attributes():
    for name in NUMPY_UFUNCS:
        actual, expected = getattr(xp, name), getattr(np, name)
        assert isinstance(actual, xp.ufunc) and actual.__doc__
        assert (actual.nin, actual.nout, actual.identity) == (expected.nin, expected.nout, expected.identity)
        assert pickle.loads(pickle.dumps(actual)) is actual
    assert str(inspect.signature(xp.add)) == str(inspect.signature(np.add))


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_exponent_functions_are_exact(dtype):
    info = np.finfo(dtype)
    edges = [
        0,
        1,
        0.75,
        2.5,
        1000.25,
        info.max,
        info.tiny,
        info.smallest_subnormal,
        3 * info.tiny / 8,
        INF,
        NAN,
    ]
    x = np.array([*edges, *(-float(value) for value in edges)], dtype)
    exponents = np.array([0, 1, -1, -11, 30, -140, 140, -1060, 2000, -(2**31), 2**31 - 1])[:, None]
    code = "xp.frexp(x), xp.modf(x), xp.spacing(x), xp.ldexp(x, n), xp.fmod(x, x[:, None])"
    assert_same_as_numpy(code, rtol=0, x=x, n=exponents)


@pytest.mark.parametrize(
    "code",
    [
        "xp.divmod(i, 4), xp.divmod(x, -0.3), xp.float_power(u, 2), xp.float_power(f * f, -1), xp.float_power(2, 3)",
        "xp.ldexp(x, u // 50), xp.ldexp(f, 3), xp.bitwise_count(i), xp.fmod(i, -4), xp.gcd(i, 0), xp.lcm(i, 6)",
        "xp.ldexp(x, x)",
        "xp.add(x, 1, x), x",
        "xp.multiply(x, 2, out=(x,), where=m), x",
        "xp.add(f, 1, out=x), xp.add(1, 2, out=i), xp.add(1, 2, dtype=float), xp.sqrt(4.0, out=...)",
        "xp.divide(1, i, out=xp.zeros((3, 4)), where=i != 0)",
        "xp.divmod(i, 5, out=(None, i)), xp.modf(x, x, x.copy())",
        "xp.add(x, 1, out=i)",
        "xp.add(x, 9, out=i, casting='unsafe')",
        "xp.add(x, 1, out=f)",
        "xp.add(x, 1, out=x, where=i)",
        "xp.add(x, f, casting='no')",
        "xp.add(x, x, casting='no'), xp.add(f, f, casting='equiv'), xp.isnan(x, casting='no')",
        "xp.multiply(f, 0.1, dtype=xp.float64), xp.add(u, 300, dtype=int), xp.subtract(m, m, dtype=xp.int8)",
        "xp.add(f.astype('f2'), 1e5, dtype='f4'), xp.abs(z, dtype='f8'), xp.less(x, 0, dtype=bool)",
        "xp.add(u, 1, dtype='u1'), xp.add(x, 1, dtype=int, casting='unsafe')",
        "xp.add(i, 0.5, dtype=int)",
        "xp.less(x, 0, dtype=float)",
        "xp.sqrt(i, dtype=int)",
        "xp.negative(x, order='F').strides, xp.negative(x.T, order='C').strides",
        "xp.negative(x, order='X')",
        "xp.add(x)",
        "xp.subtract.outer(f, x), xp.multiply.outer([1, 2], u)",
        "xp.negative.reduce(x)",
    ],
)
def test_call_matches_numpy(code):
    assert_same_as_numpy(code, **VARIABLES)


@pytest.mark.parametrize(
    "code",
    [
        "xp.add.reduce(x), xp.add.reduce(u), xp.multiply.reduce(i, 1), xp.maximum.reduce(x, None, keepdims=True)",
        "xp.minimum.reduce(x, 1, initial=0, where=m), xp.logical_and.reduce(i), xp.logical_xor.reduce(m)",
        "xp.bitwise_and.reduce(u[:3]), xp.bitwise_xor.reduce(xp.broadcast_to(u, (2, 4))), xp.gcd.reduce(i, 1)",
        "xp.lcm.reduce(i), xp.hypot.reduce(x), xp.logaddexp.reduce(x, (0, 1)), xp.fmax.reduce(x)",
        "xp.subtract.reduce(x, 1), xp.divide.reduce(i[1]), xp.subtract.reduce(x, initial=3, keepdims=True)",
        "xp.subtract.reduce(x[:1]), xp.equal.reduce(m), xp.bitwise_and.reduce(u[:0])",
        "xp.subtract.reduce(x, None)",
        "xp.subtract.reduce(x[:0])",
        "xp.less.reduce(x)",
        "xp.add.accumulate(u), xp.maximum.accumulate(x, 1), xp.logical_or.accumulate(~m), xp.gcd.accumulate(i)",
        "xp.subtract.accumulate(x, 1), xp.subtract.accumulate(x[:0]), xp.multiply.accumulate(x, out=x)",
        "xp.add.accumulate(x[0, 0])",
        "xp.add.reduceat(x, [0, 2, 1, 1], 1), xp.subtract.reduceat(x, [0, 2]), xp.add.reduceat(u, [0])",
        "xp.add.reduceat(x, [3])",
        "xp.add.at(x, ([0, 0, -1], [1, 1, 2]), [1, 2, 3]); xp.add.at(x, [2, 2], f); x",
        "xp.add.at(x.T, (slice(1, 3), [0, 0]), 1); xp.negative.at(x, [0, 1, 1]); xp.add.at(x, x > 0, 1); x",
        "xp.add.at(i, [0, 0], 1.75); xp.maximum.at(u, [0, 0, 1], u[1:]); xp.add.at(u, [], 1); i, u",
        "xp.add.at(z, [1, 1], 1j); xp.multiply.at(x, (1, [0, 0]), 2); z, x",
        "xp.add.at(x, [3], 1)",
        "xp.add.at(x, [0, 1], [1, 2, 3])",
        "xp.add.at(x, [0])",
    ],
)
def test_methods_match_numpy(code):
    assert_same_as_numpy(code, **VARIABLES)


def test_long_segments_match_numpy(backend):
    code = """
        totals, largest, rows = xp.zeros(7), xp.zeros(7), xp.zeros((7, 2))
        xp.add.at(totals, keys, x), xp.maximum.at(largest, keys, x), xp.subtract.at(rows, keys, x[:, None])
        starts = [0, 3, 130, 256, 69000, 5]
        totals, largest, rows, xp.add.reduceat(x, starts), xp.subtract.accumulate(x[:2000]), xp.maximum.accumulate(x)
    """
    keys = np.random.default_rng(0).integers(0, 6, 70_000)
    assert_same_as_numpy(code, atol=1e-9, x=make_random(70_000, "float64"), keys=keys)


def test_rejected_call_leaves_every_output_unchanged():
    x, fraction = to_device([1.5, 2.5]), xp.zeros(2)
    with pytest.raises(TypeError, match="casting"):
        xp.modf(x, fraction, xp.zeros(2, int))
    with pytest.raises(TypeError, match="signature"):
        xp.negative(x, out=fraction, signature="d->d")
    assert_array_equal(fraction, [0.0, 0.0])
