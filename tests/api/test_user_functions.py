import pickle

import numpy as np
import pytest
from support import assert_allclose, assert_array_equal, make_random, to_device

import arrayapi_cl as xp


def test_function_broadcasts_and_fuses(backend):
    # `T` and `M` are type letters in our own templates, and a true comparison is 1 only in scalar C.
    inputs = dict.fromkeys(["T", "M", "x", "shift"], xp.float32)
    function = xp.make_ufunc("T * exp(M) + (x > 0) + shift", inputs, xp.float32)
    a, b = make_random((5, 37)), make_random(37, seed=1)
    x, y = to_device(a), to_device(b)
    function(x, y, x, 0.5)
    with xp.profile() as report:
        actual = np.asarray(function(x + 1, y, x, 0.5) * 2)
    assert report.launches == 1
    assert_allclose(actual, ((a + 1) * np.exp(b) + (a > 0) + 0.5) * 2, 1e-5, 1e-5)


@pytest.mark.parametrize(
    ("expression", "inputs", "output", "operands", "expected"),
    [
        ("n + (x < 0)", {"n": "i8", "x": "f4"}, "i8", ([2**62 + 1, -3], [-1.5, 2]), [2**62 + 2, -3]),
        ("ldexp(x, n)", {"x": "f4", "n": "i4"}, "f4", ([2, -3], [-1, 2]), [1, -12]),
        ("keep ? x / 2 : 0", {"keep": bool, "x": "f2"}, "f2", ([True, False], 3), [1.5, 0]),
        ("x & 256", {"x": "i2"}, bool, ([256, 255],), [True, False]),
        ("x / 2", {"x": "u1"}, "f8", (np.array([255, 3], "u1"),), [127, 1]),
    ],
)
def test_variables_have_their_declared_dtypes(expression, inputs, output, operands, expected):
    function = pickle.loads(pickle.dumps(xp.make_ufunc(expression, inputs, output)))
    assert_array_equal(function(*operands), np.array(expected, output))


def test_functions_of_one_name_fuse_and_accept_keywords():
    increment, double = (xp.make_ufunc(code, {"x": int}, int) for code in ("x + 1", "2 * x // comment"))
    out = xp.zeros(3, int)
    assert double(increment(xp.arange(3)), out=out, where=[True, False, True]) is out
    assert_array_equal(out, [2, 0, 6])


def test_compiler_error_is_raised_at_the_call_with_the_expression():
    x = xp.ones(3) + 1
    with pytest.raises(ValueError, match=r"(?s)scale.*x \* missing_name.*missing_name"):
        xp.make_ufunc("x * missing_name", {"x": float}, float, name="scale")(x)
    assert_array_equal(x, [2.0, 2.0, 2.0])


def test_invalid_arguments_are_rejected():
    with pytest.raises(ValueError, match="identifier"):
        xp.make_ufunc("x", {"x y": float}, float)
    with pytest.raises(TypeError, match="complex"):
        xp.make_ufunc("x", {"x": complex}, float)
    with pytest.raises(TypeError, match="cannot cast"):
        xp.make_ufunc("x", {"x": int}, int)(xp.ones(2))
