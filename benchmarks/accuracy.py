"""The largest error of each real function in units of the last place, against mpmath. Prints a table."""

import mpmath
import numpy as np

import arrayapi_cl as xp

POINTS = 4000
WIDE, UNIT, POSITIVE = (-80, 80), (-1, 1), (0, 1e4)
FUNCTIONS = {
    **dict.fromkeys(("exp", "expm1", "sinh", "cosh", "tanh", "atan", "asinh"), WIDE),
    **dict.fromkeys(("sin", "cos", "tan"), (-1e6, 1e6)),
    **dict.fromkeys(("asin", "acos", "atanh"), UNIT),
    **dict.fromkeys(("sqrt", "log", "log1p", "log2", "log10", "pow", "atan2", "hypot"), POSITIVE),
    **dict.fromkeys(("erf", "erfc", "ndtr", "expit"), (-9, 9)),
    **dict.fromkeys(("gamma", "gammaln"), (0, 30)),
    "acosh": (1, 1e4),
    "logit": (0, 1),
}
EXACT = {
    "log2": lambda x: mpmath.log(x, 2),
    "pow": mpmath.power,
    "ndtr": mpmath.ncdf,
    "expit": mpmath.sigmoid,
    "gammaln": mpmath.loggamma,
    "logit": lambda x: mpmath.log(x / (1 - x)),
}


def measure_max_error(name, dtype):
    """Half the points are uniform over the range, and half are scaled towards its middle or its start."""
    rng, (low, high) = np.random.default_rng(0), FUNCTIONS[name]
    origin, scales = max(low, 0), 10 ** rng.uniform(-6, 6, POINTS).clip(max=0)
    operands = [(origin + (rng.uniform(low, high, POINTS) - origin) * scales).astype(dtype)]
    operands += [rng.uniform(-4, 4, POINTS).astype(dtype)] * (name in ("pow", "atan2", "hypot"))
    actual = np.asarray((getattr(xp, name, None) or getattr(xp.special, name))(*map(xp.asarray, operands)))
    exact = map(EXACT.get(name) or getattr(mpmath, name), *(map(mpmath.mpf, a.tolist()) for a in operands))
    return max(
        float(abs(value - expected)) / float(np.spacing(np.abs(np.array(float(expected), dtype))))
        for value, expected in zip(actual.tolist(), exact)
    )


if __name__ == "__main__":
    mpmath.mp.prec = 120
    print(f"{xp.default_device()}\n\n| | range | float32 | float64 |\n|---|---|--:|--:|")
    for name, (low, high) in sorted(FUNCTIONS.items()):
        errors = " | ".join(f"{measure_max_error(name, dtype):.1f}" for dtype in ("float32", "float64"))
        print(f"| `{name}` | {low:g} to {high:g} | {errors} |")
