"""NumPy's floating-point error state. It governs host scalars; kernels report no floating-point errors."""

from typing import Any

import numpy as np
from numpy import geterr

__all__ = ["errstate", "geterr", "seterr"]


def _check_actions(**actions: Any) -> None:
    for name, action in actions.items():
        if action not in (None, "ignore", "warn"):
            raise ValueError(
                f"{name}={action!r} is not supported, because kernels report no floating-point errors: "
                "use 'ignore' or 'warn', and test results with isfinite"
            )


def errstate(
    *,
    call: Any = None,
    all: Any = None,
    divide: Any = None,
    over: Any = None,
    under: Any = None,
    invalid: Any = None,
) -> np.errstate:
    """A context manager or decorator that applies `seterr` temporarily."""
    _check_actions(call=call, all=all, divide=divide, over=over, under=under, invalid=invalid)
    return np.errstate(all=all, divide=divide, over=over, under=under, invalid=invalid)


def seterr(
    all: Any = None, divide: Any = None, over: Any = None, under: Any = None, invalid: Any = None
) -> Any:
    """Set each kind of error to "ignore" or "warn" for host scalars, and return the previous settings."""
    _check_actions(all=all, divide=divide, over=over, under=under, invalid=invalid)
    return np.seterr(all=all, divide=divide, over=over, under=under, invalid=invalid)
