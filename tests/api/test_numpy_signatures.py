"""NumPy's positional and keyword arguments, on the functions that the standard also has."""

import inspect

import numpy as np
import pytest
from support import NAN, assert_allclose, assert_array_equal, assert_same_as_numpy, make_random, to_device

import arrayapi_cl as xp

VARIABLES = {
    "x": make_random((3, 4), "float64"),
    "n": np.array([[1, NAN, 3, 4], [NAN, NAN, 2, 0.5]]),
    "i": np.array([0, 1, 3, 1]),
    "u": np.array([3, 200], "uint8"),
    "z": make_random(3, "complex128"),
    "m": np.array([True, False, True, True]),
}
CREATION = [
    "xp.zeros((2, 3), int), xp.ones(2, 'f4', 'C'), xp.full(shape=2, fill_value=[1, 2]), xp.empty(2, like=x).shape",
    "[f((2, 3), order='F').strides for f in (xp.zeros, xp.ones, xp.empty)], xp.full((2, 4), i, order='F').strides",
    "[xp.zeros_like(x.T, order=o).strides for o in 'CFAK'], xp.empty_like(x.T, shape=(2, 5)).strides",
    "xp.full_like(i, 2.7), xp.zeros_like(x, bool, shape=2), xp.full_like(x, i), xp.ones_like([[1, 2]])",
    "xp.zeros(2, order='K')",
    "xp.eye(2, 3, 1, int), xp.eye(N=2, M=3, order='F').strides, xp.tri(3, 2, -1, bool)",
    "xp.arange(stop=3), xp.arange(start=1, stop=4), xp.arange(0, 2, 0.5, 'f4'), xp.arange(1, 2, 0.1).tolist()",
    "xp.linspace(0, 1, 4, False, True), xp.linspace(x[0], 1, 3, axis=1), xp.linspace([0, 1], [4, 9], 3, dtype=int)",
    "xp.linspace(i[0], i[2], 3), xp.linspace(0, 1j, 3), xp.linspace(0, 1, 1, retstep=True), xp.linspace(x, 1, 0)",
    "xp.logspace(0, 2, 3, True, 2), xp.logspace(1, 2, 3, base=[2, 3], axis=-1)",
    "xp.meshgrid(i, x[0], sparse=True), xp.meshgrid(i, u, copy=False, indexing='ij'), xp.meshgrid(i, u)[0].strides",
    "xp.array([1, 2], float, ndmin=3), xp.array([i, i]), xp.array(x) is x, xp.asarray(x, None, 'F').strides",
    "xp.ascontiguousarray(x.T).strides, xp.asfortranarray(x).strides, xp.ascontiguousarray(x) is x",
    "xp.asarray(x.T, order='C', copy=False)",
    "xp.copy(x.T).strides, xp.copy(x.T, 'C').strides, xp.array(x.T, 'f4', order='C').strides",
    "xp.can_cast(x, int, 'unsafe'), xp.can_cast('i8', 'U30'), xp.finfo('f4').nmant, xp.finfo(1.0).precision",
    "xp.common_type(x, i), xp.min_scalar_type(i[2]), xp.min_scalar_type(i), xp.promote_types('u1', 'i1')",
]
MANIPULATION = [
    "xp.reshape(x, (4, 3), 'F'), xp.reshape(x.T, -1, order='A'), xp.transpose(x), xp.transpose(x, (0, 1))",
    "[xp.ravel(y, o) for o in 'CFAK' for y in (x.T, x[::-1, ::2].T)]",
    "column, whole = xp.ravel(x[:, 0]), xp.ravel(x); x += 10; column, whole",
    "xp.concatenate((x, x), 1), xp.concatenate([i, u], dtype='f4'), xp.concatenate(x), xp.concatenate([x, i], None)",
    "xp.concatenate([x, x], dtype=int)",
    "xp.stack([u[0], 300]), xp.stack([i, i, i], 0, x), xp.concatenate([x[0, :2], u], out=i, casting='unsafe')",
    "xp.flip(x, 1), xp.repeat(x, 2, 0), xp.repeat(3, 2)",
    "xp.tile(A=i, reps=2), xp.moveaxis(a=x, source=0, destination=1)",
    "xp.take(x, [1, 11]), xp.take(x, 1, 1), xp.take(x, [-1, 13], mode='wrap'), xp.take(x, [-1, 13], mode='clip')",
    "xp.take(x, m), xp.take(x, [], 0), xp.take(x, [0, 1, 2], 0, x), xp.take_along_axis(x, i[None], 1)",
    "xp.take(x, x)",
    "xp.take(x, [12])",
    "xp.put_along_axis(x, i, 7, None); x",
    "xp.sort(x, 0), xp.sort(x, None, 'mergesort'), xp.argsort(i, kind='stable'), xp.argsort(x, 0, stable=None)",
    "xp.sort(x, kind='unknown')",
    "xp.sort(x, order='field')",
    "xp.where(x > 0), xp.argmax(x, 0, i), xp.count_nonzero(x, 1), xp.extract(m, x), xp.unravel_index(i, (2, 2), 'F')",
    "xp.where(m, 1)",
    "xp.searchsorted(u, [-1, 3, 300], 'right'), xp.searchsorted(u, 256), xp.searchsorted(i, 1, sorter=xp.argsort(i))",
    "xp.round(x, 2), xp.round(x * 100, -1), xp.round(i * 15, -1), xp.round(z, 1), xp.around(i, 3), xp.round(2.567, 1)",
    "xp.clip(i, 0.5, 1.5), xp.clip(u, -5, 300), xp.clip(u, i[:2], 100), xp.clip(x, a_min=0, a_max=None)",
    "xp.clip(x, 0, 1, x, where=m), xp.clip(i, 0, 2, dtype=float)",
    "xp.clip(u, 300, 400)",
    "xp.real(z)[...] = 0; xp.imag(z)[0] = 5; z, xp.real(x) is x, xp.imag(i)",
    "xp.shape([[1, 2]]), xp.ndim(x), xp.size(x, 1), xp.iscomplexobj(z), xp.isrealobj(1j), xp.isfortran(x.T)",
    "[f(x[:, ::2], y) for f in (xp.may_share_memory, xp.shares_memory) for y in (x[:, 1::2], x[::-1], x + 0, [1])]",
]
STATISTICS = [
    "xp.sum(x, 0), xp.sum(x, 1, 'f4', None, True), xp.sum(x, where=m, initial=2), xp.sum(x[0, 0], 0), xp.sum([])",
    "xp.sum(x, 0, out=i), xp.prod(x, 1, where=m), xp.prod(u, dtype='u1'), xp.prod([], initial=3), xp.prod(z)",
    "xp.sum(x, 1, out=i)",
    "xp.max(x, 1, initial=0, where=m), xp.amin(x[:0], 0, initial=1), xp.all(x > 0, 0, where=m), xp.any(i, where=False)",
    "xp.max(x, where=m)",
    "xp.mean(x, 1, where=m), xp.mean(i, dtype=int), xp.mean(x, 0, None, x[0]), xp.mean(z, where=[True, False, True])",
    "xp.var(x, 1, ddof=1), xp.std(i, dtype='f4'), xp.var(z), xp.std(x, 1, where=m), xp.var(i, ddof=4)",
    "xp.var(x, 1, mean=xp.mean(x, 1, keepdims=True), correction=1)",
    "xp.var(x, ddof=1, correction=1)",
    "xp.cumsum(x), xp.cumsum(x, 1, 'f4'), xp.cumprod(u), xp.cumsum(3), xp.cumulative_sum(i, out=i)",
    "xp.diff(x, 2), xp.diff(x, 1, 0), xp.diff(i, prepend=0.5), xp.diff(i, 0, prepend=1)",
    "xp.nansum(n, 1, initial=1), xp.nanprod(n, where=m), xp.nanmax(n, 0), xp.nanmin(n, 1, initial=2, where=m)",
    "xp.nanmean(n, 0), xp.nanvar(n, 0, ddof=1), xp.nanstd(n, 1, where=m), xp.nanmean(i), xp.nanvar(n, None, 'f4')",
]


@pytest.mark.parametrize("code", CREATION + MANIPULATION + STATISTICS)
def test_call_matches_numpy(code):
    assert_same_as_numpy(code, **VARIABLES)


def test_functions_accept_every_numpy_parameter():
    """A parameter has NumPy's position, and its name unless it is positional-only."""
    renamed = {"clip": {"a_min": "min", "a_max": "max"}}  # `a_min` and `a_max` are also keywords
    modules = (
        "conversion creation data_types elementwise indexing manipulation missing_values searching sorting"
    )
    for module in (*modules.split(), "statistical"):
        for name in set(getattr(xp._api, module).__all__) & set(np.__all__):
            if not inspect.isfunction(getattr(xp, name)):
                continue
            ours = inspect.signature(getattr(xp, name)).parameters
            for index, expected in enumerate(inspect.signature(getattr(np, name)).parameters.values()):
                if expected.kind is expected.POSITIONAL_OR_KEYWORD:
                    actual = list(ours.values())[index]
                    expected_name = renamed.get(name, {}).get(expected.name, expected.name)
                    assert (actual.name, actual.kind) == (expected_name, expected.kind), name
                elif expected.kind is expected.KEYWORD_ONLY:
                    assert expected.name in ours, name


def test_searchsorted_compares_int64_with_uint64_exactly():
    signed, unsigned = to_device([-1, 2**62, 2**62 + 1]), to_device([2**62 + 1, 2**64 - 1], "uint64")
    assert_array_equal(xp.searchsorted(signed, unsigned), [2, 3])
    assert_array_equal(xp.searchsorted(unsigned, signed, "right"), [0, 0, 1])


def test_float16_statistics_do_not_overflow():
    a = (make_random(70_000) * 1000).astype("float16")
    x, wide = to_device(a), a.astype("float64")
    for name in ("std", "nanstd", "mean", "nanmean"):
        assert getattr(xp, name)(x).dtype == xp.float16
        assert_allclose(getattr(xp, name)(x), getattr(np, name)(wide), 1e-3)


@pytest.mark.parametrize(
    ("dtype", "large"), [("float32", 2.0**100), ("float64", 2.0**900), ("complex64", 2.0**100)]
)
def test_partial_products_do_not_overflow(dtype, large, backend):
    code = "xp.prod(x), xp.prod(xp.stack([x, x], 1), 0), xp.cumprod(x)"
    assert_same_as_numpy(code, x=np.arange(100_000).astype(dtype))
    assert_same_as_numpy(code, x=np.array([large, 1 / large] * 50_000, dtype))


def test_products_keep_special_values():
    x = np.array(
        [[0, np.inf, 1], [-0.0, 2, 3], [NAN, 0, 1], [-np.inf, 2, 3], [1e200, 1e200, 1], [5e-324, 3, 2]]
    )
    assert_array_equal(xp.prod(to_device(x), 1), np.array([NAN, -0.0, NAN, -np.inf, np.inf, 3e-323]))
