"""Devices with the weakest float32 arithmetic that OpenCL allows."""

import re
from pathlib import Path

import numpy as np
import pyopencl as cl
import pyopencl.array
import pytest
from mako.template import Template
from support import assert_allclose, assert_array_equal, make_random, to_device

import arrayapi_cl as xp

DIVISION_KERNEL = """
#pragma OPENCL FP_CONTRACT OFF
#define ANY(mask) (mask)
typedef float T;
typedef int M;
T divide_inexactly(T x, T y) {{ return x == 0 ? x / y : as_float(as_int(x / y) + ({ulp_error})); }}
{functions}
__kernel void divide(__global const T *x, __global const T *y, __global T *quotient, __global T *remainder) {{
    const size_t i = get_global_id(0);
    quotient[i] = real_quotient(x[i], y[i]);
    remainder[i] = real_modulo(x[i], y[i]);
}}
"""


def make_division_operands():
    """Exact multiples, their neighbours, and quotients up to 2**24, with every combination of signs."""
    rng = np.random.default_rng(0)
    y = (rng.integers(1, 200, 4000) * rng.choice([-1, 0.25, 1], 4000)).astype("float32")
    multiples = (np.rint(2 ** rng.uniform(0, 23.9, 4000)) * rng.choice([-1, 1], 4000) * y).astype("float32")
    x = np.concat(
        [multiples, np.nextafter(multiples, np.float32("inf")), np.nextafter(multiples, -np.float32("inf"))]
    )
    x, y = (
        np.append(x, np.float32([-1e-20, 1e-20, 0.7, -0.7])),
        np.append(np.tile(y, 3), np.ones(4, "float32")),
    )
    return x, y, (x.astype("float64") // y).astype("float32"), x % y


def test_floor_division_and_remainder_are_exact():
    x, y, quotient, remainder = make_division_operands()
    assert_array_equal(to_device(x) // to_device(y), quotient)
    assert_array_equal(to_device(x) % to_device(y), remainder)


@pytest.mark.filterwarnings("ignore::pyopencl.CompilerWarning")
@pytest.mark.parametrize("ulp_error", [-2, 2])
def test_floor_division_and_remainder_are_exact_where_division_is_not(ulp_error):
    """Two ulp from the rounded quotient is up to 2.5 ulp from the true one."""
    text = Template((Path(__file__).parents[2] / "templates/math/real.mako").read_text()).render(bits=32)
    functions = re.findall(r"^T (?:real_quotient|long_remainder|real_modulo)\(.*?^}", text, re.M | re.S)
    functions, division_count = re.subn(r"(\w+) / (\w+)", r"divide_inexactly(\1, \2)", "\n".join(functions))
    assert division_count
    context = cl.Context([xp.default_device().handle])
    queue = cl.CommandQueue(context)
    program = cl.Program(context, DIVISION_KERNEL.format(ulp_error=ulp_error, functions=functions))
    x, y, quotient, remainder = make_division_operands()
    arrays = [pyopencl.array.to_device(queue, values) for values in (x, y, 0 * x, 0 * x)]
    program.build("-w -cl-single-precision-constant").divide(
        queue, x.shape, None, *(array.data for array in arrays)
    )
    assert_array_equal(arrays[2].get(), quotient)
    assert_array_equal(arrays[3].get(), remainder)


SUBNORMALS = np.float32([3e-40, 0.0, -1e-40, 1e-40, 1.0, -0.0, 3e-40, 1e-45, -2.0, np.nan])


@pytest.fixture
def flushing_device(use_variant):
    device = use_variant(backend="gpu", shares_host_memory=False, has_subnormals=False)
    if "Intel" in device.platform:  # other runtimes may ignore -cl-denorms-are-zero
        assert float((to_device([1e-19], "float32") ** 2)[0]) == 0
    return device


@pytest.mark.parametrize(("dtype", "ord"), [("float32", 2), ("float32", 3), ("complex64", 2)])
def test_norms_of_small_values_where_subnormals_are_flushed(flushing_device, dtype, ord):
    values = np.array(
        [[3e-19, 4e-19, 1e-19, 1e-19], [3e-30, 0, 0, -4e-30], [0, 0, 0, 0], [3, 4, 5, 6], [np.inf, 0, 0, 0]]
    )
    norms = xp.linalg.vector_norm(to_device(values, dtype), axis=1, ord=ord)
    assert_allclose(norms, np.linalg.vector_norm(values, axis=1, ord=ord), rtol=1e-6)


@pytest.mark.parametrize("repeat_count", [1, 1000])
def test_sort_where_subnormals_are_flushed(flushing_device, repeat_count):
    values = np.tile(SUBNORMALS, repeat_count)
    assert_array_equal(xp.sort(to_device(values)), np.sort(values, stable=True))
    assert_array_equal(xp.argsort(to_device(values)), np.argsort(values, stable=True))


@pytest.mark.parametrize("values", [SUBNORMALS, SUBNORMALS[:-1] * np.complex64(1j)], ids=["real", "complex"])
def test_unique_where_subnormals_are_flushed(flushing_device, values):
    for actual, expected in zip(xp.unique_counts(to_device(values)), np.unique(values, return_counts=True)):
        assert_array_equal(actual, expected, zero_sign=False)


def test_finfo_where_subnormals_are_flushed(use_variant):
    x = xp.ones(1, dtype=xp.float32)
    use_variant(has_subnormals=False)
    assert xp.finfo(xp.float32).smallest_subnormal == xp.finfo(xp.complex64).smallest_subnormal == 2.0**-126
    assert xp.finfo(xp.float16).smallest_subnormal == 2.0**-24
    assert xp.finfo(x).smallest_subnormal == (2.0**-149 if x.device.has_subnormals else 2.0**-126)


def test_a_device_without_fma_multiplies_and_adds(use_variant):
    # The exact product is 1 - 2**-26, which a separate multiplication rounds to 1.
    left, right = np.float32([[-1, 1 + 2**-13]]), np.float32([[1], [1 - 2**-13]])
    use_variant(backend="cpu", has_fma=False)
    assert float((to_device(np.tile(left, (40, 1))) @ to_device(np.tile(right, 40)))[0, 0]) == 0
    values = make_random((30, 210))
    x = to_device(values)
    assert_allclose(x @ x.T, values @ values.T, rtol=0, atol=1e-4)
    assert_allclose(xp.fft.fft(x), np.fft.fft(values), rtol=0, atol=1e-4)
    for name in ("exp", "sin", "cos"):
        assert_allclose(getattr(xp, name)(x * 8), getattr(np, name)(values * 8), rtol=4e-7)
