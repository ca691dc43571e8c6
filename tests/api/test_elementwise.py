import itertools
import operator

import numpy as np
import pytest
from support import (
    DTYPES,
    FLOATING,
    INF,
    LAYOUTS,
    NAN,
    assert_allclose,
    assert_array_equal,
    assert_matches_numpy,
    layouts,
    make_arange,
    make_random,
    to_device,
)

import arrayapi_cl as xp
from arrayapi_cl._ops import elementwise as ops

NAMES = [
    op.name
    for op in vars(ops).values()
    if isinstance(op, ops.Op) and op.name in dir(xp) and op not in (ops.where, ops.ldexp)
]
EDGES = [0.0, -0.0, 1.0, -1.0, 0.5, 2.0, -3.0, 1e-30, 1e30, INF, -INF, NAN]
EXTREMES = [*EDGES, 5e-324, -1e-310, 1e-200, 1.7e308]
# The standard's special cases differ from NumPy's here, or NumPy's depend on the platform.
OWN_SPECIAL_CASES = {"floor_divide", "pow", "maximum", "minimum", "sign", "nextafter"}


def get_arity(name):
    return getattr(getattr(xp, name), "nin", 1)


@pytest.mark.parametrize("name", NAMES)
def test_matches_numpy(name, backend):
    for dtype in (
        ("bool", "int8", "uint32", "int64", *FLOATING)
        if backend == "cpu"
        else ("bool", "int16", "float32", "complex64")
    ):
        operands = [make_random(53, dtype, seed) for seed in range(get_arity(name))]
        kind = np.dtype(dtype).kind
        if kind in "iu" and name in ("pow", "bitwise_left_shift", "bitwise_right_shift"):
            operands[1] %= 70
        try:
            with np.errstate(all="ignore"):
                # NumPy 2.4 refuses the `positive` of booleans, which 2.6 allows.
                expected = operands[0] if name == "positive" else np.asarray(getattr(np, name)(*operands))
        except TypeError:
            with pytest.raises(TypeError, match=name):
                getattr(xp, name)(*map(xp.asarray, operands))
            continue
        if (
            kind in "biu"
            and (expected.dtype.kind == "f" or name in ("reciprocal", "conj"))
            and name != "divide"
        ):
            continue  # the float kernel again, after a cast
        actual = getattr(xp, name)(*map(xp.asarray, operands))
        assert actual.dtype == expected.dtype
        if expected.dtype.kind in "fc":
            assert_allclose(
                actual, expected, 16 * np.finfo(expected.dtype).eps, 2 * np.finfo(expected.dtype).eps
            )
        else:
            assert_array_equal(actual, expected)


@pytest.mark.parametrize(
    "name",
    sorted(
        set(NAMES)
        - OWN_SPECIAL_CASES
        - {n for n in NAMES if not getattr(ops, n).get_expression("f") and "logical" not in n}
    ),
)
def test_real_special_values(name):
    operands = np.array(list(itertools.product(EDGES, repeat=get_arity(name))), "float32").T
    with np.errstate(all="ignore"):
        expected = getattr(np, name)(*operands)
    actual = getattr(xp, name)(*map(xp.asarray, operands))
    assert_allclose(actual, expected, 1e-6)
    assert_array_equal(np.signbit(np.asarray(actual)[expected == 0]), np.signbit(expected[expected == 0]))


@pytest.mark.parametrize(
    "name", ["sqrt", "exp", "log", "sinh", "cosh", "tanh", "asin", "acos", "asinh", "acosh", "atanh"]
)
def test_complex_special_values(name):
    values = np.array([complex(re, im) for re in EDGES for im in EDGES if abs(im) != 1e30], "complex128")
    with np.errstate(all="ignore"):
        expected = getattr(np, name)(values)
    actual = np.asarray(getattr(xp, name)(xp.asarray(values)))
    for part in (np.real, np.imag):  # signs beside a NaN are unspecified
        np.testing.assert_allclose(np.abs(part(actual)), np.abs(part(expected)), rtol=1e-14)
        assert_array_equal(
            np.signbit(part(actual))[np.isfinite(values)], np.signbit(part(expected))[np.isfinite(values)]
        )


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize(("name", "reach"), [("sin", 1e5), ("cos", 1e5), ("sin", 1e20), ("exp", 80)])
def test_series_stay_within_two_ulps(name, reach, dtype):
    a = np.concat(
        [np.random.default_rng(0).uniform(-reach, reach, 20_000), np.arange(50) * np.pi / 2]
    ).astype(dtype)
    assert_allclose(
        getattr(xp, name)(xp.asarray(a)), getattr(np, name)(a.astype(np.longdouble)), 2 * np.finfo(dtype).eps
    )


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_tiny_angles_beside_huge_ones(dtype):
    a = np.resize(np.array([1e-30, 1e30, -1e-12, 3e5], dtype), 32)
    for name, values in [("tan", a), ("exp", a * 1j), ("sinh", a * 1j), ("tanh", a * 1j)]:
        actual, expected = getattr(xp, name)(to_device(values)), getattr(np, name)(values)
        assert_allclose(
            actual.imag if name != "tan" else actual,
            expected.imag if name != "tan" else expected,
            8 * np.finfo(dtype).eps,
        )


@pytest.mark.parametrize(
    "name", [name for name in NAMES if getattr(ops, name).cost > 1 and name not in ("gcd", "lcm")]
)
def test_extreme_values_leave_their_neighbours_unchanged(name):
    operands = [np.full((len(EXTREMES), 16), value) for value in (1.7 if name == "acosh" else 0.7, 1.3)]
    operands[0][:, 15] = EXTREMES
    actual = np.asarray(getattr(xp, name)(*map(to_device, operands[: get_arity(name)])))
    assert_allclose(
        actual[:, :15], getattr(np, name)(*(a[:, :15] for a in operands[: get_arity(name)])), 1e-14
    )


def test_powers_of_subnormals():
    a, b = np.array([5e-324, -1e-310, -1e-310, 1e-310]), np.array([0.25, 0.3, 5.0, -0.9])
    with np.errstate(all="ignore"):
        assert_allclose(to_device(a) ** to_device(b), a**b, 1e-15)


def test_powers_do_not_depend_on_their_neighbours():
    a, exponents = np.abs(make_random(160)), np.resize(np.array([2, 3, 0.5, -1, 2.5, 0, 4], "float32"), 160)
    mixed = np.asarray(to_device(a) ** to_device(exponents))
    for exponent in set(exponents.tolist()):
        assert_array_equal(
            (to_device(a) ** exponent)[to_device(exponents == exponent)], mixed[exponents == exponent]
        )
    np.testing.assert_allclose(mixed, a**exponents, rtol=1e-6)


@layouts
@pytest.mark.parametrize("dtype", ["int8", "float32", "complex128"])
def test_layouts_and_sizes(layout, dtype, backend):
    for shape in [(1,), (17,), (40_001,), (67, 131), (7001, 3), (5, 33, 2, 70)]:
        a, b = make_random(shape, dtype), make_random(shape, dtype, 1)
        assert_array_equal(to_device(a) - LAYOUTS[layout](b), a - b)
        assert_array_equal(LAYOUTS[layout](b) - to_device(a[..., :1]), b - a[..., :1])


@pytest.mark.parametrize("dtype", ["int8", "float32", "complex64"])
def test_results_that_bypass_the_cache(monkeypatch, dtype):
    monkeypatch.setattr(xp.default_device(), "min_nontemporal_bytes", 2**22)
    rows = 2**22 // 1003 // np.dtype(dtype).itemsize + 1
    a = np.resize(make_random(9973, dtype), (rows, 1003))
    assert_array_equal(to_device(a) + to_device(a[0]), a + a[0])
    assert_array_equal(xp.reshape(to_device(a).T, (-1,)), a.T.ravel())
    assert_array_equal(
        xp.reshape(to_device(a), (-1, 17)) + to_device(a[0, :17]), a.reshape(-1, 17) + a[0, :17]
    )


@pytest.mark.parametrize("source", DTYPES)
def test_casts(source):
    a = (np.abs(make_random(37, "float64")) * 40).astype(source)
    for target in ("bool", "int8", "uint64", "float32", "complex128"):
        assert_array_equal(
            xp.astype(to_device(a), target),
            (a if target in ("bool", "complex128") else a.real).astype(target),
        )


def test_mixed_kinds_promote_as_in_numpy():
    for left, right in [("int8", "uint8"), ("int32", "float32"), ("bool", "int16"), ("float64", "complex64")]:
        assert_matches_numpy(lambda _, x, y: x + y, make_arange(5, dtype=left), make_arange(5, dtype=right))
    for scalar in (True, 3, 2.5, 1j, np.float64(2), np.int8(3), [1, 2, 3, 4, 5]):
        assert_matches_numpy(lambda _, x, s=scalar: s * x, make_arange(5, dtype="float32"))
        assert_matches_numpy(lambda _, x, s=scalar: x - s, make_arange(5, dtype="int16"))
    assert_matches_numpy(lambda m, x: (x / 2, m.exp(x)), make_arange(5), ulps=2)


def test_integers_compare_exactly_across_dtypes():
    unsigned, signed = (
        np.array([2**63, 2**63 - 1, 0, 2**64 - 1], "uint64"),
        np.array([2**63 - 1] * 2 + [-1] * 2),
    )
    for compare in (operator.eq, operator.lt, operator.ge):
        assert_matches_numpy(
            lambda _, x, y, f=compare: (f(x, y), f(y, x), f(x, -1), f(2**70, y)), unsigned, signed
        )


def test_bad_operands_are_refused():
    x = xp.ones(3, dtype=xp.int8)
    with pytest.raises(OverflowError):
        x + 300
    with pytest.raises(ValueError, match=r"\(3,\) and \(2,\)"):
        x + xp.ones(2)
    with pytest.raises(ValueError, match="negative"):
        x**-1
    with pytest.raises(TypeError, match="float64"):
        x += 0.5
    with pytest.raises(ValueError, match="broadcast"):
        x += xp.ones((2, 3), dtype=xp.int8)
    assert_array_equal(x, [1, 1, 1])


def test_clip():
    assert_matches_numpy(
        lambda m, x: (m.clip(x, -5, 300), m.clip(x, min=0), m.clip(x)), make_random(40, "int8")
    )
    assert_matches_numpy(lambda m, x, y: m.clip(x, y, 0.5), make_random((3, 40)), make_random(40, seed=1))


@layouts
def test_out(layout):
    a, b = make_random((9, 35)), make_random(35, seed=1)
    out = LAYOUTS[layout](np.zeros((9, 35)))
    assert xp.multiply(to_device(a), to_device(b), out=out) is out
    assert_array_equal(out, (a * b).astype("float64"))
    with pytest.raises(TypeError, match="complex"):
        xp.add(to_device(a), 1j, out=out)
    with pytest.raises(ValueError, match="shape"):
        xp.negative(to_device(a), out=out[1:])
    assert_array_equal(out, (a * b).astype("float64"))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_representable_powers_and_logarithms_are_exact(backend, dtype):
    limit = 2 ** (np.finfo(dtype).nmant + 1)
    triples = [(b, n, b**n) for b in range(-99, 100) for n in range(5, 53) if abs(b) ** n < limit]
    bases, exponents, powers = np.array(triples, dtype).T
    assert_array_equal(to_device(bases) ** to_device(exponents), powers)
    exponents = np.arange(np.finfo(dtype).minexp, np.finfo(dtype).maxexp).astype(dtype)
    powers = np.ldexp(np.ones_like(exponents), exponents.astype(int))
    assert_array_equal(2 ** to_device(exponents), powers)
    assert_array_equal(xp.log2(to_device(powers)), exponents)
    assert_array_equal(
        xp.log10(to_device(np.array([10**n for n in range(11)], dtype))), np.arange(11, dtype=dtype)
    )


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_powers_and_hyperbolic_functions_are_accurate_up_to_overflow(backend, dtype):
    rng, info = np.random.default_rng(0), np.finfo(dtype)
    logarithms = rng.uniform(-0.98, 0.999, 5000) * np.log(info.max)
    bases = np.exp(rng.uniform(-1, 1, 5000) ** 3 * 20).astype(dtype)
    bases[bases == 1] = 2
    exponents = (logarithms / np.log(bases)).astype(dtype)
    assert_allclose(to_device(bases) ** to_device(exponents), bases**exponents, 2 * info.eps, 0)
    x = np.append(logarithms * rng.random(5000) ** 9, np.log(info.max) + 0.69).astype(dtype)
    for name in ("sinh", "cosh"):
        assert_allclose(getattr(xp, name)(to_device(x)), getattr(np, name)(x), 4 * info.eps, 0)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_hypot_over_the_whole_range(backend, dtype):
    info = np.finfo(dtype)
    scales = np.ldexp(np.ones((), dtype), np.arange(info.minexp - info.nmant, info.maxexp - 2))
    assert_array_equal(xp.hypot(to_device(3 * scales), to_device(-4 * scales)), 5 * scales)
