"""What the tests share: sample data, memory layouts, and comparison with NumPy."""

import ast
import math
import os
import subprocess
import sys
import textwrap
import warnings

import numpy as np
import pytest

import arrayapi_cl as xp

INF, NAN = math.inf, math.nan
SIGNED = ("int8", "int16", "int32", "int64")
UNSIGNED = ("uint8", "uint16", "uint32", "uint64")
FLOATING = ("float32", "float64", "complex64", "complex128")
DTYPES = ("bool", *SIGNED, *UNSIGNED, *FLOATING)


def to_numpy(x):
    return np.from_dlpack(xp.asarray(x), device="cpu", copy=True)


def to_device(values, dtype=None):
    return xp.asarray(np.array(values, dtype=dtype))


def make_arange(*shape, dtype="int32"):
    return np.arange(1, math.prod(shape) + 1).astype(dtype).reshape(shape)


def make_random(shape, dtype="float32", seed=0):
    """Normal floats, or integers from the whole range of the dtype."""
    rng, dtype = np.random.default_rng(seed), np.dtype(dtype)
    if dtype.kind in "iu":
        return rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)
    values = rng.standard_normal(shape)
    if dtype.kind == "c":
        values = values + 1j * rng.standard_normal(shape)
    return np.asarray(values > 0 if dtype.kind == "b" else values).astype(dtype)


def _make_stepped(a, step):
    wide = np.zeros((*a.shape[:-1], step * a.shape[-1] + 1), a.dtype)
    wide[..., 1::step] = a
    return xp.asarray(wide)[..., 1::step]


# Each puts a NumPy array on the device with the same values, but different strides.
LAYOUTS = {
    "contiguous": xp.asarray,
    "transposed": lambda a: xp.asarray(np.ascontiguousarray(a.T)).T,
    "reversed": lambda a: xp.flip(xp.asarray(np.flip(a).copy())),
    "stepped": lambda a: _make_stepped(a, 2),
    "sparse": lambda a: _make_stepped(a, 3),
    "shared": lambda a: xp.from_dlpack(a.copy()),
}
layouts = pytest.mark.parametrize("layout", LAYOUTS)


def assert_array_equal(x, expected, zero_sign=True):
    """Equal shape and values, where NaN equals NaN; equal dtype too if `expected` is a NumPy object."""
    actual = np.asarray(x)
    if isinstance(expected, np.ndarray | np.generic):
        assert actual.dtype == expected.dtype
    expected = np.array(expected, dtype=actual.dtype if actual.dtype.kind == "u" else None)
    assert actual.shape == expected.shape
    np.testing.assert_array_equal(actual, expected)
    if zero_sign and actual.dtype.kind == "f":
        zeros = expected == 0
        np.testing.assert_array_equal(np.signbit(actual[zeros]), np.signbit(expected[zeros]), "sign of zero")


def assert_allclose(x, expected, rtol, atol=0.0):
    assert x.shape == np.shape(expected)
    np.testing.assert_allclose(np.asarray(x), expected, rtol=rtol, atol=atol)


def assert_matches_numpy(function, *hosts, layout="contiguous", ulps=0):
    """`function(namespace, *arrays)` gives what NumPy gives, to `ulps` of the largest value."""
    actual = function(xp, *(LAYOUTS[layout](a) if a.ndim else xp.asarray(a) for a in hosts))
    with np.errstate(all="ignore"):
        expected = function(np, *(a.copy() for a in hosts))
    for x, a in zip(actual, expected, strict=True) if isinstance(expected, tuple) else [(actual, expected)]:
        assert type(x) is xp.Array
        if ulps and a.dtype.kind in "fc":
            assert x.dtype == a.dtype
            assert_allclose(x, a, 0, ulps * np.finfo(a.dtype).eps * np.abs(a[np.isfinite(a)]).max(initial=0))
        else:
            assert_array_equal(x, a)


def _assert_same_result(actual, expected, rtol, atol, check_dtype, check_type):
    if isinstance(expected, tuple | list):
        assert isinstance(actual, tuple | list) and len(actual) == len(expected)
        for pair in zip(actual, expected):
            _assert_same_result(*pair, rtol, atol, check_dtype, check_type)
    elif isinstance(expected, np.ndarray | np.generic):
        assert type(actual) is xp.Array or not check_type, f"the result is a {type(actual)}"
        actual = np.asarray(actual)
        assert actual.shape == expected.shape
        assert actual.dtype == expected.dtype or not check_dtype
        if expected.dtype.kind in "biu":
            np.testing.assert_array_equal(actual, expected)
        else:
            wide = complex if "c" in (actual.dtype.kind, expected.dtype.kind) else float
            np.testing.assert_allclose(actual.astype(wide), expected.astype(wide), rtol=rtol, atol=atol)
    elif isinstance(expected, float | complex):
        np.testing.assert_allclose(np.asarray(actual), expected, rtol=rtol, atol=atol)
    else:
        assert actual == expected


def assert_same_as_numpy(
    code, /, *, rtol=1e-6, atol=0.0, check_dtype=True, check_type=True, layout="contiguous", **variables
):
    """Runs `code` with `xp` as NumPy and as arrayapi_cl, and compares the value of its last expression.

    In `code`, `np` is always NumPy, so `np.f(x)` tests dispatch. Each `ndarray` in `variables` is copied, and
    for arrayapi_cl moved to the device. Shapes, values and dtypes must agree, and arrays must be ours if
    `check_type`. If NumPy rejects the arguments, arrayapi_cl must raise the same built-in exception type.
    """
    *statements, last = ast.parse(textwrap.dedent(code)).body

    def evaluate(namespace, convert):
        scope = {name: convert(v) if type(v) is np.ndarray else v for name, v in variables.items()}
        scope |= {"xp": namespace, "np": np, "math": math, "inf": INF, "nan": NAN}
        with warnings.catch_warnings(action="ignore"):
            exec(compile(ast.Module(statements), "<case>", "exec"), scope)
            return eval(compile(ast.Expression(last.value), "<case>", "eval"), scope)

    def upload(a):
        return LAYOUTS[layout](a) if a.ndim else xp.asarray(a)

    error_types = (IndexError, TypeError, ValueError, OverflowError, ZeroDivisionError)
    try:
        expected = evaluate(np, lambda a: a.copy("K"))
    except error_types as error:
        if isinstance(last.value, ast.Tuple):
            raise  # one rejected call would hide the other results, so it needs a case of its own
        with pytest.raises(tuple(each for each in error_types if isinstance(error, each))):
            evaluate(xp, upload)
    else:
        _assert_same_result(evaluate(xp, upload), expected, rtol, atol, check_dtype, check_type)


def run_python(code, prefix=(), **environment):
    """Runs code, with `np` and `xp` imported, in a process of its own."""
    program = "import numpy as np\nimport arrayapi_cl as xp\n" + textwrap.dedent(code)
    command = [*prefix, sys.executable, "-c", program]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, timeout=1200)


def get_output(code, **environment):
    finished = run_python(code, **environment)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout.strip()
