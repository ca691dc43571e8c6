"""Shape and stride arithmetic. Strides and offsets count elements, not bytes."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import prod
from typing import NamedTuple

type Shape = tuple[int, ...]
type Strides = tuple[int, ...]

MAX_AXES = 64


class Axis(NamedTuple):
    """One loop of a kernel: its length, and each operand's stride along it."""

    extent: int
    strides: Strides


def ceil_div(a: int, b: int) -> int:
    return -(-a // b)


def round_up(a: int, multiple: int) -> int:
    return ceil_div(a, multiple) * multiple


def replace_axis(values: tuple[int, ...], axis: int, *new: int) -> tuple[int, ...]:
    return (*values[:axis], *new, *values[axis + 1 :])


def _make_contiguous(shape: Shape, fastest_first: Iterable[int]) -> Strides:
    strides, step = [0] * len(shape), 1
    for axis in fastest_first:
        strides[axis] = step
        step *= shape[axis] or 1
    return tuple(strides)


@lru_cache(1024)
def get_row_major_strides(shape: Shape) -> Strides:
    return _make_contiguous(shape, reversed(range(len(shape))))


@lru_cache(1024)
def get_dense_strides(shape: Shape, strides: Strides) -> Strides:
    """Gapless positive strides in the same memory order. Axes that have no order keep their index."""
    order = list(range(len(shape)))
    movable = [axis for axis in order if shape[axis] > 1 and strides[axis]]
    for index, axis in zip(movable, sorted(movable, key=lambda axis: -abs(strides[axis]))):
        order[index] = axis
    return _make_contiguous(shape, reversed(order))


def sort_axes(strides: Strides) -> tuple[int, ...]:
    """The axes by descending stride."""
    return tuple(sorted(range(len(strides)), key=lambda axis: -strides[axis]))


def have_same_strides(shape: Shape, a: Strides, b: Strides) -> bool:
    return a == b or all(extent == 1 or p == q for extent, p, q in zip(shape, a, b))


def is_dense(shape: Shape, strides: Strides) -> bool:
    return have_same_strides(shape, strides, get_dense_strides(shape, strides))


def is_row_major(shape: Shape, strides: Strides) -> bool:
    return have_same_strides(shape, strides, get_row_major_strides(shape))


def repeats_elements(shape: Shape, strides: Strides) -> bool:
    return 0 in strides and 0 not in shape and any(n > 1 and not s for n, s in zip(shape, strides))


def get_span(shape: Shape, strides: Strides, offset: int) -> tuple[int, int]:
    """The half-open range of element offsets that a non-empty view touches."""
    low = high = offset
    for extent, stride in zip(shape, strides):
        if stride < 0:
            low += (extent - 1) * stride
        else:
            high += (extent - 1) * stride
    return low, high + 1


@lru_cache(1024)
def broadcast_shapes(*shapes: Shape) -> Shape:
    result = [1] * max(map(len, shapes), default=0)
    for shape in shapes:
        for axis, extent in enumerate(shape, len(result) - len(shape)):
            if result[axis] == 1:
                result[axis] = extent
            elif extent not in (1, result[axis]):
                raise ValueError(
                    f"operands of shapes {' and '.join(map(str, shapes))} could not be broadcast together"
                )
    if prod(result) >= 2**63:
        raise ValueError(f"shape {tuple(result)} has too many elements")
    return tuple(result)


@lru_cache(4096)
def broadcast_strides(shape: Shape, strides: Strides, target: Shape) -> Strides:
    missing = len(target) - len(shape)
    if missing < 0 or any(extent not in (1, expected) for extent, expected in zip(shape, target[missing:])):
        raise ValueError(f"cannot broadcast shape {shape} to shape {target}")
    return (0,) * missing + tuple(0 if extent == 1 else stride for extent, stride in zip(shape, strides))


def make_axes(shape: Shape, operands: Sequence[Strides]) -> list[Axis]:
    return [Axis(extent, tuple(strides[axis] for strides in operands)) for axis, extent in enumerate(shape)]


def merge_axes(axes: Iterable[Axis], by: Sequence[int] = ()) -> list[Axis]:
    """The fewest loops that visit the same elements, in the memory order of the operands `by`."""
    merged: list[Axis] = []
    for axis in sorted(axes, key=lambda axis: -sum(abs(axis.strides[k]) for k in by)):
        if axis.extent == 1:
            continue
        if merged and merged[-1].strides == tuple(stride * axis.extent for stride in axis.strides):
            merged[-1] = Axis(merged[-1].extent * axis.extent, axis.strides)
        else:
            merged.append(axis)
    return merged


@lru_cache(1024)
def get_reshape_strides(shape: Shape, strides: Strides, target: Shape) -> Strides | None:
    """Strides that show the same elements in another shape, or None if that takes a copy."""
    if 0 in shape or is_row_major(shape, strides):
        return get_row_major_strides(target)
    runs = merge_axes(make_axes(shape, [strides]))
    result, left, step = [], 1, 1
    for extent in reversed(target):
        if left == 1 and extent > 1:
            left, (step,) = runs.pop()
        if left % extent:
            return None
        result.append(step)
        left, step = left // extent, step * extent
    return tuple(reversed(result))


def may_overlap(shape: Shape, strides: Strides) -> bool:
    """False only if all indices address distinct elements."""
    span = 1
    for stride, extent in sorted(zip(map(abs, strides), shape)):
        if extent > 1 and stride < span:
            return True
        span += stride * (extent - 1)
    return False
