"""Finite differences, integration and interpolation of samples."""

from math import pi
from typing import Any

from .._algorithms.search import search
from .._array import Array, build
from .._array.elementwise import apply, select
from .._array.operands import as_array, as_arrays, get_common_device, promote_operands
from .._core.arguments import Ints, as_axes, as_axis, check_choice
from .._core.dtypes import PYTHON_SCALARS, demote_unsupported_dtype, float64, get_floating_dtype, get_kind
from .._ops import elementwise as ops
from . import elementwise, statistical
from .keywords import check_casting
from .manipulation import concat, flatten, moveaxis, slice_axis
from .sorting import argsort

__all__ = ["ediff1d", "gradient", "interp", "trapezoid", "unwrap"]


def ediff1d(ary: Any, to_end: Any = None, to_begin: Any = None) -> Array:
    """The differences of consecutive elements of the flattened array, between `to_begin` and `to_end`."""
    x = flatten(as_array(ary))
    parts = [x[1:] - x[:-1]]
    for part_index, values in ((0, to_begin), (2, to_end)):
        if values is not None:
            part = as_array(values, x.device)
            check_casting("ediff1d", part.dtype, x.dtype, "same_kind")
            parts.insert(part_index, build.astype(part, x.dtype))
    return concat(parts, axis=None) if len(parts) > 1 else parts[0]


def _differentiate_uniform(y: Array, step: Any, edge_order: int) -> tuple[Array, Array, Array]:
    """The derivative along the last axis, at the first, the interior and the last samples."""
    interior = (y[..., 2:] - y[..., :-2]) / (2.0 * step)
    if edge_order == 1:
        return (y[..., 1:2] - y[..., :1]) / step, interior, (y[..., -1:] - y[..., -2:-1]) / step
    first = (2 * y[..., 1:2] - 1.5 * y[..., :1] - 0.5 * y[..., 2:3]) / step
    return first, interior, (1.5 * y[..., -1:] - 2 * y[..., -2:-1] + 0.5 * y[..., -3:-2]) / step


def _differentiate_nonuniform(y: Array, steps: Array, edge_order: int) -> tuple[Array, Array, Array]:
    """As `_differentiate_uniform`, from the parabola through each three consecutive samples."""
    slopes = (y[..., 1:] - y[..., :-1]) / steps
    left, right, spans = slopes[..., :-1], slopes[..., 1:], steps[:-1] + steps[1:]
    interior = (left * steps[1:] + right * steps[:-1]) / spans
    if edge_order == 1:
        return slopes[..., :1], interior, slopes[..., -1:]
    first = slopes[..., :1] - (right[..., :1] - left[..., :1]) * (steps[:1] / spans[:1])
    return first, interior, slopes[..., -1:] + (right[..., -1:] - left[..., -1:]) * (steps[-1:] / spans[-1:])


def _differentiate_coordinates(y: Array, coordinates: Array, edge_order: int) -> tuple[Array, ...]:
    """With equal steps, an interior derivative does not depend on its own sample, which may be NaN."""
    steps = statistical.diff(coordinates)
    is_uniform = statistical.all(steps == steps[:1])
    uniform = _differentiate_uniform(y, steps[:1], edge_order)
    nonuniform = _differentiate_nonuniform(y, steps, edge_order)
    return tuple(select(is_uniform, *parts) for parts in zip(uniform, nonuniform))


def _as_floating(x: Array) -> Array:
    return build.astype(x, get_floating_dtype(x.dtype, x.device.fp64))


def gradient(f: Any, *varargs: Any, axis: Ints | None = None, edge_order: int = 1) -> Any:
    """Central differences along each axis. `varargs` is one spacing, or a spacing or coordinate vector per axis."""
    check_choice("edge_order", edge_order, (1, 2))
    y = _as_floating(as_array(f, get_common_device((f, *varargs))))
    axes = as_axes(axis, y.ndim)
    spacings = [
        step if type(step) in PYTHON_SCALARS else as_array(step, y.device) for step in varargs or [1.0]
    ]
    if len(spacings) == 1 and not getattr(spacings[0], "ndim", 0):
        spacings *= len(axes)
    if len(spacings) != len(axes):
        raise TypeError(f"gradient: expected 0, 1 or {len(axes)} spacing arguments, not {len(varargs)}")
    results = []
    for i, spacing in zip(axes, spacings):
        rows = moveaxis(y, i, -1)
        if y.shape[i] <= edge_order:
            raise ValueError(
                f"gradient: axis={i} of shape={y.shape} is too short for edge_order={edge_order}"
            )
        parts: tuple[Array, ...]
        if type(spacing) is not Array or not spacing.ndim:
            parts = _differentiate_uniform(rows, spacing, edge_order)
        elif spacing.shape == (y.shape[i],):
            parts = _differentiate_coordinates(rows, _as_floating(spacing), edge_order)
        else:
            raise ValueError(
                f"gradient: coordinates of axis={i} must have shape=({y.shape[i]},), not {spacing.shape}"
            )
        results.append(concat([moveaxis(build.astype(part, y.dtype), -1, i) for part in parts], axis=i))
    return results[0] if len(results) == 1 else tuple(results)


def trapezoid(y: Any, x: Any = None, dx: Any = 1.0, axis: int = -1) -> Array:
    """The integral along `axis` by the trapezoidal rule, over the coordinates `x` or with the spacing `dx`."""
    y = as_array(y, get_common_device((y, x, dx)))
    y_axis = as_axis(axis, y.ndim)
    if x is not None:
        x = as_array(x, y.device)
        dx = (
            statistical.diff(x)[(..., *[None] * (y.ndim - y_axis - 1))]
            if x.ndim == 1
            else statistical.diff(x, axis=axis)
        )
    areas = dx * (slice_axis(y, y_axis, 1, None) + slice_axis(y, y_axis, None, -1)) / 2.0
    return statistical.sum(areas, axis=axis)


def _interpolate_real(x: Array, knots: Array, values: Array, intervals: Array) -> Array:
    following_knots, following = (concat([vector[1:], vector[-1:]]) for vector in (knots, values))
    slopes = select(following == values, 0, (following - values) / (following_knots - knots))
    # Each line is evaluated from a finite end point if it has one.
    use_following = elementwise.isinf(values) & elementwise.isfinite(following) | elementwise.isinf(knots)
    offsets = x - build.pick(select(use_following, following_knots, knots), intervals)
    bases = build.pick(select(use_following, following, values), intervals)
    return select(offsets == 0, bases, build.pick(slopes, intervals) * offsets + bases)


def interp(
    x: Any, xp: Any, fp: Any, left: Any = None, right: Any = None, period: float | None = None
) -> Array:
    """The piecewise linear function through the points `(xp, fp)`, evaluated at `x`. `xp` must increase."""
    x, knots, values = as_arrays(x, xp, fp)
    if "c" in (get_kind(x.dtype), get_kind(knots.dtype)):
        raise TypeError(f"interp: x and xp must be real, not {x.dtype} and {knots.dtype}")
    if knots.ndim != 1 or knots.shape != values.shape or not knots.size:
        raise ValueError(
            f"interp: xp and fp must be non-empty vectors of one length, not shapes {knots.shape} and {values.shape}"
        )
    double = demote_unsupported_dtype(float64, x.device.fp64)
    x = build.astype(x, double)
    knots = build.astype(knots, double)
    values = promote_operands(values, knots)[0]
    if period is not None:
        if not (period := abs(period)):
            raise ValueError("interp: period must not be zero")
        x, knots, left, right = x % period, knots % period, None, None
        order = argsort(knots)
        knots, values = build.pick(knots, order), build.pick(values, order)
        knots = concat([knots[-1:] - period, knots, knots[:1] + period])
        values = concat([values[-1:], values, values[:1]])
    intervals = search(knots[1:], x, right=True)
    if get_kind(values.dtype) == "c":
        result = apply(
            ops.complex,
            *(_interpolate_real(x, knots, part, intervals) for part in (values.real, values.imag)),
        )
    else:
        result = _interpolate_real(x, knots, values, intervals)
    result = select(x < knots[0], values[0] if left is None else left, result)
    return select(x > knots[-1], values[-1] if right is None else right, result)


def unwrap(p: Any, discont: float | None = None, axis: int = -1, *, period: float = 2 * pi) -> Array:
    """Add multiples of `period`, so that no difference along `axis` exceeds `max(discont, period / 2)`."""
    x = promote_operands(as_array(p), period)[0]
    if get_kind(x.dtype) == "c":
        raise TypeError(f"unwrap: p must be real, not {x.dtype}")
    if not x.shape[as_axis(axis, x.ndim)]:
        return build.copy(x)
    is_integer = get_kind(x.dtype) != "f"
    steps, half = statistical.diff(x, axis=axis), period // 2 if is_integer else period / 2
    reduced = (steps + half) % period - half
    if not (is_integer and period % 2):  # a step of exactly half a period keeps its sign
        reduced = select((reduced == -half) & (steps > 0), half, reduced)
    corrections = select(abs(steps) < (period / 2 if discont is None else discont), 0, reduced - steps)
    return x + statistical.cumulative_sum(corrections, axis=axis, dtype=x.dtype, include_initial=True)
