"""Validation of the parameters of distributions."""

from collections.abc import Callable
from typing import Any, NamedTuple

import ml_dtypes
import numpy as np

from .._api import statistical
from .._array import Array
from .._core.dtypes import as_dtype, get_kind

type Parameter = Any  # a number, a nested sequence or an array


class Constraint(NamedTuple):
    """`is_violated` uses only operators, so that host values are checked without a device round trip."""

    description: str
    is_violated: Callable[[Any], Any]


MAX_COUNT = 9.2e18  # a little below the largest int64

NON_NEGATIVE = Constraint("non-negative", lambda x: x < 0)
POSITIVE = Constraint("positive", lambda x: x <= 0)
PROBABILITY = Constraint("in [0, 1]", lambda x: (x < 0) | (x > 1) | (x != x))
POSITIVE_PROBABILITY = Constraint("in (0, 1]", lambda x: (x <= 0) | (x > 1) | (x != x))
COUNT = Constraint(f"in [0, {MAX_COUNT}]", lambda x: (x < 0) | (x * 1.0 > MAX_COUNT) | (x != x))


def as_checkable(value: Parameter) -> Any:
    """`value` in a form that has elementwise operators, without moving it to or from a device."""
    return value if type(value) is Array or isinstance(value, int | float) else np.asarray(value)


def is_any_true(mask: Any) -> bool:
    return (
        mask if type(mask) is bool else bool(statistical.any(mask) if type(mask) is Array else np.any(mask))
    )


def check_parameters(constraint: Constraint, **parameters: Parameter) -> None:
    for name, value in parameters.items():
        if is_any_true(constraint.is_violated(as_checkable(value))):
            raise ValueError(f"{name} must be {constraint.description}, not {value}")


def get_epsilon(values: Any) -> float:
    """The relative rounding error of an array's elements."""
    return float(ml_dtypes.finfo(values.dtype).eps) if get_kind(as_dtype(values.dtype)) == "f" else 0.0
