"""The assertions of `numpy.testing`, applied to host copies of our arrays."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy.testing as numpy_testing
from numpy.testing import TestCase, assert_, assert_no_warnings, assert_raises, assert_raises_regex

from ._api.host_utilities import download_arrays

__all__ = [
    "TestCase",
    "assert_",
    "assert_allclose",
    "assert_almost_equal",
    "assert_approx_equal",
    "assert_array_almost_equal",
    "assert_array_almost_equal_nulp",
    "assert_array_equal",
    "assert_array_less",
    "assert_array_max_ulp",
    "assert_equal",
    "assert_no_warnings",
    "assert_raises",
    "assert_raises_regex",
]


def _wrap_assertion(assertion: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(assertion)
    def assert_on_host(*args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        return assertion(*download_arrays(args), **download_arrays(kwargs))

    return assert_on_host


assert_allclose = _wrap_assertion(numpy_testing.assert_allclose)
assert_almost_equal = _wrap_assertion(numpy_testing.assert_almost_equal)
assert_approx_equal = _wrap_assertion(numpy_testing.assert_approx_equal)
assert_array_almost_equal = _wrap_assertion(numpy_testing.assert_array_almost_equal)
assert_array_almost_equal_nulp = _wrap_assertion(numpy_testing.assert_array_almost_equal_nulp)
assert_array_equal = _wrap_assertion(numpy_testing.assert_array_equal)
assert_array_less = _wrap_assertion(numpy_testing.assert_array_less)
assert_array_max_ulp = _wrap_assertion(numpy_testing.assert_array_max_ulp)
assert_equal = _wrap_assertion(numpy_testing.assert_equal)
