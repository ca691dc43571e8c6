"""NumPy's dispatch protocols: `numpy.f(x)` calls `arrayapi_cl.f(x)`. What we lack runs on a host copy.

The choice is made from the function and the types of its arguments before the call, so no error is caught.
"""

import inspect
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from .._api.ufunc_type import ufunc
from .._array import Array
from .._core.dtypes import FORMATS, PYTHON_SCALARS
from .host_fallback import call_on_host, iterate_leaves
from .numpy_variants import VARIANTS, cast_as_numpy

DEVICE_TYPES = frozenset((Array, *PYTHON_SCALARS, *(dtype.type for dtype in FORMATS)))
WRITE_TO_FIRST_ARGUMENT = frozenset(
    (np.copyto, np.fill_diagonal, np.place, np.put, np.put_along_axis, np.putmask)
)
# In the required arguments of the other functions, a string or None is an element.
REQUIRE_OPTIONS = frozenset(
    (np.astype, np.can_cast, np.einsum, np.einsum_path, np.put_along_axis, np.result_type)
)


@cache
def _find_function(function: Any) -> Callable[..., Any] | None:
    """Our function at the path that `function` has in NumPy, or in `scipy.special`."""
    name, module = function.__name__, getattr(function, "__module__", None) or ""
    if isinstance(function, np.ufunc) and vars(sys.modules.get("scipy.special", sys)).get(name) is function:
        module = "numpy.special"
    package, *path = module.split(".")
    ours: Any = sys.modules["arrayapi_cl"] if package == "numpy" else None
    for attribute in (*path, name):
        ours = getattr(ours, attribute, None)
    return VARIANTS.get(function, None if ours is function else ours)


@cache
def _get_parameters(function: Any) -> tuple[list[str], list[str]]:
    """The names of the parameters before any `*args`, and of the required parameters."""
    parameters = inspect.signature(function).parameters.values()
    positional = [each.name for each in parameters if each.kind < each.VAR_POSITIONAL]
    return positional, [each.name for each in parameters if each.default is each.empty]


def _is_supported_dtype(dtype: Any) -> bool:
    return np.dtype(dtype).newbyteorder("=") in FORMATS


def _is_host_only(value: Any) -> bool:
    """Whether `value` is a subclass of `ndarray`, or NumPy data of a dtype that no device has."""
    if type(value) is np.ndarray or (isinstance(value, np.generic) and not isinstance(value, str)):
        return not _is_supported_dtype(value.dtype)
    return isinstance(value, np.ndarray)


def _requires_host(operands: Any, arguments: dict[str, Any]) -> bool:
    """Whether the call writes to a NumPy array, or involves data that no device can hold."""
    return (
        (arguments.get("dtype") is not None and not _is_supported_dtype(arguments["dtype"]))
        or any(isinstance(x, np.ndarray) for x in iterate_leaves(arguments.get("out")))
        or any(isinstance(x, str | bytes | None) or _is_host_only(x) for x in iterate_leaves(operands))
        or any(map(_is_host_only, arguments.values()))
    )


def _runs_on_device(function: Any, args: tuple[Any, ...], keywords: dict[str, Any]) -> bool:
    names, required = _get_parameters(function)
    arguments = dict(zip(names, args)) | keywords
    if function in WRITE_TO_FIRST_ARGUMENT and type(arguments[names[0]]) is not Array:
        return False
    operands = [arguments[name] for name in required if name in arguments]
    operands += args if function is np.where else args[len(names) :]
    return not _requires_host(() if function in REQUIRE_OPTIONS else operands, arguments)


def dispatch_function(function: Any, types: Any, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    if not all(issubclass(each, Array | np.ndarray) for each in types):
        return NotImplemented
    ours = _find_function(function)
    if ours and _runs_on_device(function, args, keywords):
        return ours(*args, **{name: value for name, value in keywords.items() if value is not np._NoValue})
    # The undispatched function, so that an array in a container that we do not know cannot lead back here.
    return call_on_host(getattr(function, "__wrapped__", function), args, keywords)


def dispatch_ufunc(
    numpy_ufunc: np.ufunc, method: str, inputs: tuple[Any, ...], keywords: dict[str, Any]
) -> Any:
    ours = _find_function(numpy_ufunc)
    if keywords or not DEVICE_TYPES.issuperset(map(type, inputs)):
        operands = (*inputs, *keywords.get("out", ()))
        if any(hasattr(x, "__array_ufunc__") and not isinstance(x, Array | np.ndarray) for x in operands):
            return NotImplemented
        if (method == "at" and type(inputs[0]) is not Array) or _requires_host(inputs, keywords):
            ours = None
    if numpy_ufunc.__name__ not in vars(np) and any(map(np.iscomplexobj, inputs)):
        ours = None  # `special` is for real numbers
    if ours and method == "__call__" and not keywords:
        result = ours(*inputs)
        return cast_as_numpy(numpy_ufunc, inputs, result) if numpy_ufunc.nout == 1 else result
    if isinstance(ours, ufunc):
        return getattr(ours, method)(*inputs, **keywords)
    if ours and method == "__call__" and numpy_ufunc.signature:  # `matmul` and its like
        return ours(*inputs, **keywords | ({"out": keywords["out"][0]} if "out" in keywords else {}))
    return call_on_host(getattr(numpy_ufunc, method), inputs, keywords)
