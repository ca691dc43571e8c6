"""Set functions. Unique values are sorted; in the standard's functions, every NaN is unique."""

from typing import Any, NamedTuple

from .._algorithms.compact import compact
from .._algorithms.search import search
from .._array import Array, build, gather
from .._array.operands import as_array, as_arrays, promote_operands
from .._core.arguments import as_axis, check_choice
from .._core.dtypes import PYTHON_SCALARS, bool_, get_kind, int64, uint64
from . import elementwise, statistical
from .creation import arange
from .manipulation import concat, flatten, moveaxis
from .ordering import lexsort
from .sorting import argsort, sort
from .unchecked_indexing import select_slices, take_slices

__all__ = [
    "intersect1d",
    "isin",
    "setdiff1d",
    "setxor1d",
    "union1d",
    "unique",
    "unique_all",
    "unique_counts",
    "unique_inverse",
    "unique_values",
]

MAX_LINEAR_SEARCH_SIZE = 16  # with more test elements, sorting them is faster than comparing with each
MIN_TABLE_LOOKUP_SIZE = (
    2**16
)  # with fewer elements, reading the range of the test elements costs more than it saves


class UniqueAllResult(NamedTuple):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCountsResult(NamedTuple):
    values: Array
    counts: Array


class UniqueInverseResult(NamedTuple):
    values: Array
    inverse_indices: Array


def _mark_run_starts(ordered: Array, equal_nan: bool) -> Array:
    """True at each element or row that differs from its predecessor."""
    current, previous = ordered[1:], ordered[:-1]
    differs = current != previous
    if ordered.device.flushes_subnormals(ordered.dtype):
        for part in build.split_complex(ordered) if get_kind(ordered.dtype) == "c" else (ordered,):
            bits = part.view(f"int{8 * part.itemsize}")
            are_zeros = (bits[1:] | bits[:-1]) << 1 == 0
            differs = differs | ((bits[1:] != bits[:-1]) & ~are_zeros)
    if equal_nan and get_kind(ordered.dtype) in "fc":
        differs = differs & ~elementwise.isnan(previous)  # NaN sorts last
    if ordered.ndim > 1:
        differs = statistical.any(differs, axis=tuple(range(1, ordered.ndim)))
    return concat([build.full((min(len(ordered), 1),), True, bool_, ordered.device), differs])


def unique(
    ar: Any,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    *,
    equal_nan: bool = True,
    sorted: bool = True,
) -> Any:
    """The sorted distinct elements, or slices along `axis`; optionally first indices, inverse indices and counts."""
    x = as_array(ar)
    axis = None if axis is None else as_axis(axis, x.ndim)
    items = flatten(x) if axis is None else moveaxis(x, axis, 0)
    if items.ndim > 1:
        columns = build.reshape(items, (len(items), items.size // max(len(items), 1))).T
        order = lexsort(columns[::-1]) if len(columns) else arange(len(items), device=x.device)
        ordered = take_slices(items, order, 0)
    elif return_index or return_inverse:
        order = argsort(items)
        ordered = build.pick(items, order)
    else:
        ordered = sort(items)
    is_start = _mark_run_starts(ordered, equal_nan and items.ndim == 1)
    if items.ndim == 1 and not (return_index or return_inverse or return_counts):
        return compact(is_start, ordered)
    starts = compact(is_start)
    results = [moveaxis(take_slices(ordered, starts, 0), 0, axis or 0)]
    if return_index:
        results.append(build.pick(order, starts))
    if return_inverse:
        inverse = build.empty((len(items),), int64, x.device)
        gather.assign(
            select_slices(inverse, order, 0, distinct=True), statistical.cumulative_sum(is_start) - 1
        )
        results.append(build.reshape(inverse, x.shape) if axis is None else inverse)
    if return_counts:
        results.append(statistical.diff(starts, append=build.full((1,), len(items), int64, x.device)))
    return tuple(results) if len(results) > 1 else results[0]


def unique_values(x: Array, /) -> Array:
    """The distinct values."""
    return unique(x, equal_nan=False)


def unique_counts(x: Array, /) -> UniqueCountsResult:
    """The distinct values, and how often each occurs."""
    return UniqueCountsResult(*unique(x, return_counts=True, equal_nan=False))


def unique_inverse(x: Array, /) -> UniqueInverseResult:
    """The distinct values, and each element's index among them."""
    return UniqueInverseResult(*unique(x, return_inverse=True, equal_nan=False))


def unique_all(x: Array, /) -> UniqueAllResult:
    """The distinct values, their first indices, each element's index among them, and their counts."""
    return UniqueAllResult(*unique(x, True, True, True, equal_nan=False))


def isin(
    element: Any,
    test_elements: Any,
    assume_unique: bool = False,
    invert: bool = False,
    *,
    kind: str | None = None,
) -> Array:
    """Whether each of `element` equals one of `test_elements`. `assume_unique` and `kind` do not affect the result."""
    check_choice("kind", kind, (None, "sort", "table"))
    if type(test_elements) in PYTHON_SCALARS:
        found = as_array(element) == test_elements
    elif type(element) in PYTHON_SCALARS:
        found = statistical.any(as_array(test_elements) == element)
    else:
        found = _test_membership(*as_arrays(element, test_elements))
    return ~found if invert else found


def _lack_common_integer_dtype(x: Array, y: Array) -> bool:
    """Such operands are compared after wrapping to int64, where only the non-negative matches are true ones."""
    return uint64 in (x.dtype, y.dtype) and "i" in (get_kind(x.dtype), get_kind(y.dtype))


def _test_membership(elements: Array, candidates: Array) -> Array:
    if _lack_common_integer_dtype(elements, candidates):
        wrapped = build.astype(elements, int64)
        return _test_membership(wrapped, build.astype(candidates, int64)) & (wrapped >= 0)
    elements, candidates = promote_operands(elements, candidates)
    if candidates.size <= MAX_LINEAR_SEARCH_SIZE:
        return statistical.any(elements[..., None] == flatten(candidates), axis=-1)
    return build.pick(*_find_candidates(sort(candidates, axis=None, stable=False), elements)) == elements


def _find_candidates(ordered: Array, elements: Array) -> tuple[Array, Array]:
    """A vector, and the index at which it has each element that is in `ordered`."""
    is_wide_integer = get_kind(ordered.dtype) in "iu" and ordered.itemsize > 1
    if is_wide_integer and elements.size >= MIN_TABLE_LOOKUP_SIZE and ordered.device.backend == "cpu":
        low, high = int(ordered[0]), int(ordered[-1])
        if high - low < min(elements.size // 8, 2**15):  # search once for each value in that range
            values = arange(high - low + 1, dtype=ordered.dtype, device=ordered.device) + low
            return build.pick(*_find_candidates(ordered, values)), elementwise.clip(elements, low, high) - low
    return ordered, elementwise.minimum(search(ordered, elements, right=False), ordered.size - 1)


def _make_set(x: Array, assume_unique: bool) -> Array:
    return flatten(x) if assume_unique else unique(x)


def union1d(ar1: Any, ar2: Any) -> Array:
    """The sorted distinct values that are in either array."""
    return unique(concat(as_arrays(ar1, ar2), axis=None))


def intersect1d(ar1: Any, ar2: Any, assume_unique: bool = False, return_indices: bool = False) -> Any:
    """The sorted distinct values that are in both arrays; if `return_indices`, also their first index in each."""
    x, y = map(flatten, as_arrays(ar1, ar2))
    if _lack_common_integer_dtype(x, y):
        results = intersect1d(build.astype(x, int64), build.astype(y, int64), return_indices=True)
        filtered = tuple(compact(results[0] >= 0, part) for part in results[: 3 if return_indices else 1])
        return filtered if return_indices else filtered[0]
    if not return_indices:
        merged = sort(concat([_make_set(x, assume_unique), _make_set(y, assume_unique)]))
        return compact(merged[1:] == merged[:-1], merged[:-1])
    (x, x_indices), (y, y_indices) = unique(x, return_index=True), unique(y, return_index=True)
    merged = concat([x, y])
    order = argsort(merged)  # stable, so that each value of `x` precedes its equal in `y`
    merged, indices = build.pick(merged, order), build.pick(concat([x_indices, y_indices]), order)
    matches = compact(merged[1:] == merged[:-1])
    return build.pick(merged, matches), build.pick(indices, matches), build.pick(indices, matches + 1)


def setdiff1d(ar1: Any, ar2: Any, assume_unique: bool = False) -> Array:
    """The distinct values of `ar1` that are not in `ar2`; sorted unless `assume_unique`."""
    x, y = as_arrays(ar1, ar2)
    x = _make_set(x, assume_unique)
    return compact(~_test_membership(x, y), x)


def setxor1d(ar1: Any, ar2: Any, assume_unique: bool = False) -> Array:
    """The sorted distinct values that are in exactly one of the arrays."""
    merged = sort(concat([_make_set(x, assume_unique) for x in as_arrays(ar1, ar2)]))
    is_start = _mark_run_starts(merged, equal_nan=False)
    return compact(is_start & concat([is_start[1:], is_start[:1]]), merged)
