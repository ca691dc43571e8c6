"""NumPy functions that are rarely needed in new code, but that existing programs call."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy import mintypecode, promote_types, typename

from .._array import Array, build
from .._core.arguments import check_choice
from .conversion import asarray
from .elementwise import trunc

__all__ = [
    "common_type",
    "fix",
    "isscalar",
    "min_scalar_type",
    "mintypecode",
    "promote_types",
    "require",
    "typename",
]

REQUIREMENTS = frozendict(
    C_CONTIGUOUS="C",
    CONTIGUOUS="C",
    F_CONTIGUOUS="F",
    FORTRAN="F",
    ALIGNED="A",
    WRITEABLE="W",
    OWNDATA="O",
    ENSUREARRAY="E",
)


def require(
    a: Any, dtype: Any = None, requirements: Iterable[str] | None = None, *, like: Any = None
) -> Array:
    """`a` with the given dtype and flags, such as "C" or "W". "OWNDATA" always makes a copy."""
    choices = (*dict.fromkeys(REQUIREMENTS.values()), *REQUIREMENTS)
    is_single = isinstance(requirements, str) and requirements.upper() in choices
    names = [str(name).upper() for name in ([requirements] if is_single else requirements or ())]
    for name in names:
        check_choice("requirements", name, choices)
    flags = {REQUIREMENTS.get(name, name) for name in names}
    if len(orders := flags & {"C", "F"}) > 1:
        raise ValueError("require: requirements must not contain both 'C' and 'F'")
    x = asarray(a, dtype, orders.pop() if orders else None, like=like)
    return build.copy(x) if "O" in flags or ("W" in flags and not x._writable) else x


def isscalar(element: Any) -> bool:
    """Whether `element` is a host scalar or a 0-d array, which is what indexing and reductions give for one."""
    return not element.ndim if type(element) is Array else np.isscalar(element)


def common_type(*arrays: Any) -> type:
    """The floating-point scalar type that the arrays promote to. Integers count as float64."""
    return np.common_type(*(np.empty(0, x.dtype) if type(x) is Array else x for x in arrays))


def min_scalar_type(a: Any, /) -> np.dtype:
    """The smallest dtype that holds the scalar `a`, or the dtype of an array with axes."""
    return a.dtype if type(a) is Array and a.ndim else np.min_scalar_type(np.asarray(a))


def fix(x: Any, out: Array | None = None) -> Array:
    """Round toward zero, as `trunc` does."""
    return trunc(x, out=out)
