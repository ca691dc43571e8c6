"""Reading shapes and axes as users write them."""

from collections.abc import Sequence
from operator import index
from typing import Any

from numpy.exceptions import AxisError

from .layout import MAX_AXES, Shape

type Ints = int | Sequence[int]


def as_ints(values: Any) -> tuple[int, ...]:
    if isinstance(values, tuple | list | range) or getattr(values, "ndim", None):
        return tuple(map(index, values))
    return (index(values),)


def check_rank(ndim: int) -> None:
    if ndim > MAX_AXES:
        raise ValueError(f"an array has at most {MAX_AXES} axes, not {ndim}")


def as_shape(values: Any) -> Shape:
    shape = as_ints(values)
    check_rank(len(shape))
    if shape and min(shape) < 0:
        raise ValueError(f"shape {shape} has a negative extent")
    return shape


def as_axis(axis: Any, ndim: int, argument: str | None = None) -> int:
    if not -ndim <= index(axis) < ndim:
        raise AxisError(index(axis), ndim, argument)
    return index(axis) % ndim


def as_axes(axes: Any, ndim: int, argument: str | None = None) -> tuple[int, ...]:
    """Distinct non-negative axes in the order given. None stands for all."""
    if axes is None:
        return tuple(range(ndim))
    if type(axes) is int:
        return (as_axis(axes, ndim, argument),)
    result = tuple([as_axis(axis, ndim, argument) for axis in as_ints(axes)])
    if len(set(result)) < len(result):
        raise ValueError(f"axes {axes} name an axis twice")
    return result


def check_choice(name: str, value: Any, choices: Sequence[Any]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def check_matrices(function: str, shape: Shape, square: bool = False) -> None:
    if len(shape) < 2:
        raise ValueError(f"{function} needs at least 2 axes, not shape={shape}")
    if square and shape[-1] != shape[-2]:
        raise ValueError(f"{function} needs square matrices, not shape={shape}")
