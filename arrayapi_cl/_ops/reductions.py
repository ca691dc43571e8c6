"""The reductions."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from .._core.dtypes import DType, Scalar, get_integer_range, get_kind
from . import elementwise
from .op import Op

_IDEMPOTENT_OPS = (
    elementwise.logical_and,
    elementwise.logical_or,
    elementwise.maximum,
    elementwise.minimum,
    elementwise.fmax,
    elementwise.fmin,
)


@dataclass(frozen=True, eq=False)
class Reduction:
    """Folds values with `op`. One that `locates` gives the first index of the value that `op` prefers."""

    name: str
    op: Op
    identity: Callable[[DType], Scalar] = field(repr=False)  # the repr is part of a cache key
    locates: bool = False
    needs_elements: bool = False

    @property
    def is_idempotent(self) -> bool:
        """Whether a repeated value changes nothing."""
        return self.locates or self.op in _IDEMPOTENT_OPS

    def is_compensated(self, dtype: DType) -> bool:
        return self.op is elementwise.add and get_kind(dtype) in "fc"


def _get_limits(dtype: DType) -> tuple[Scalar, Scalar]:
    match get_kind(dtype):
        case "b":
            return False, True
        case "f":
            return -np.inf, np.inf
        case "c":
            return complex(-np.inf, -np.inf), complex(np.inf, np.inf)
    return get_integer_range(dtype)[0], get_integer_range(dtype)[-1]


def _get_lowest(dtype: DType) -> Scalar:
    return _get_limits(dtype)[0]


def _get_highest(dtype: DType) -> Scalar:
    return _get_limits(dtype)[1]


def _make_nan_identity(get_integer_identity: Callable[[DType], Scalar]) -> Callable[[DType], Scalar]:
    return lambda dtype: np.nan if get_kind(dtype) in "fc" else get_integer_identity(dtype)


sum = Reduction("sum", elementwise.add, lambda _: 0)
prod = Reduction("prod", elementwise.multiply, lambda _: 1)
any = Reduction("any", elementwise.logical_or, lambda _: False)
all = Reduction("all", elementwise.logical_and, lambda _: True)
max = Reduction("max", elementwise.maximum, _get_lowest, needs_elements=True)
min = Reduction("min", elementwise.minimum, _get_highest, needs_elements=True)
nanmax = Reduction("nanmax", elementwise.fmax, _make_nan_identity(_get_lowest), needs_elements=True)
nanmin = Reduction("nanmin", elementwise.fmin, _make_nan_identity(_get_highest), needs_elements=True)
argmax = Reduction("argmax", elementwise.greater, _get_lowest, locates=True, needs_elements=True)
argmin = Reduction("argmin", elementwise.less, _get_highest, locates=True, needs_elements=True)
scaled_prod = Reduction("scaled_prod", elementwise.multiply_scaled, lambda _: 1)

# The reduction of each operation that is associative and commutative.
BY_OP = frozendict(
    (reduction.op, reduction)
    for reduction in (
        *(sum, prod, any, all, max, min, nanmax, nanmin),
        Reduction("logical_xor", elementwise.logical_xor, lambda _: False),
        Reduction(
            "bitwise_and", elementwise.bitwise_and, lambda d: -1 if get_kind(d) == "i" else _get_highest(d)
        ),
        Reduction("bitwise_or", elementwise.bitwise_or, lambda _: 0),
        Reduction("bitwise_xor", elementwise.bitwise_xor, lambda _: 0),
        Reduction("gcd", elementwise.gcd, lambda _: 0),
        Reduction("lcm", elementwise.lcm, lambda _: 1, needs_elements=True),
        Reduction("hypot", elementwise.hypot, lambda _: 0),
        Reduction("logaddexp", elementwise.logaddexp, _get_lowest),
        Reduction("logaddexp2", elementwise.logaddexp2, _get_lowest),
    )
)
