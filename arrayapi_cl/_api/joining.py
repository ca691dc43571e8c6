"""NumPy's stack and split families."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import Any

from .._array import Array, build
from .._array.operands import as_array, as_arrays
from .._core.arguments import as_axis, as_ints
from .._core.dtypes import as_dtype, promote
from .conversion import asarray
from .keywords import Casting, check_casting
from .manipulation import concat, slice_axis

__all__ = [
    "append",
    "array_split",
    "atleast_1d",
    "atleast_2d",
    "atleast_3d",
    "block",
    "column_stack",
    "dsplit",
    "dstack",
    "hsplit",
    "hstack",
    "split",
    "vsplit",
    "vstack",
]


def prepend_axes(x: Array, ndim: int) -> Array:
    """`x`, or a view with leading axes of length 1 if it has fewer than `ndim` axes."""
    return x if x.ndim >= ndim else x[(*[None] * (ndim - x.ndim), ...)]


def _expand_to_3d(x: Array) -> Array:
    return x if x.ndim >= 3 else prepend_axes(x, 2)[..., None]


def _unpack_single(arrays: Iterable[Array]) -> Any:
    results = tuple(arrays)
    return results[0] if len(results) == 1 else results


def atleast_1d(*arys: Any) -> Any:
    """Views with at least one axis: one array for one argument, otherwise a tuple."""
    return _unpack_single(prepend_axes(asarray(x), 1) for x in arys)


def atleast_2d(*arys: Any) -> Any:
    """Views with at least two axes; a vector becomes a row."""
    return _unpack_single(prepend_axes(asarray(x), 2) for x in arys)


def atleast_3d(*arys: Any) -> Any:
    """Views with at least three axes; shape (n,) becomes (1, n, 1), and (m, n) becomes (m, n, 1)."""
    return _unpack_single(_expand_to_3d(asarray(x)) for x in arys)


def _read_sequence(
    function: str, tup: Sequence[Any], dtype: Any = None, casting: Casting = "same_kind"
) -> list[Array]:
    if not hasattr(tup, "__getitem__"):
        raise TypeError(f"{function}: tup must be a sequence of arrays, not {type(tup).__name__}")
    arrays = as_arrays(*tup)
    if not arrays:
        raise ValueError(f"{function}: tup must contain at least one array")
    dtypes = {x.dtype for x in arrays}
    for source in dtypes:
        check_casting(function, source, promote(*dtypes) if dtype is None else as_dtype(dtype), casting)
    return arrays if dtype is None else [asarray(x, dtype) for x in arrays]


def hstack(tup: Sequence[Any], *, dtype: Any = None, casting: Casting = "same_kind") -> Array:
    """Concatenate along the second axis, or along the only axis of vectors."""
    arrays = [prepend_axes(x, 1) for x in _read_sequence("hstack", tup, dtype, casting)]
    return concat(arrays, axis=int(arrays[0].ndim > 1))


def vstack(tup: Sequence[Any], *, dtype: Any = None, casting: Casting = "same_kind") -> Array:
    """Concatenate along the first axis; a vector is one row."""
    return concat([prepend_axes(x, 2) for x in _read_sequence("vstack", tup, dtype, casting)])


def dstack(tup: Sequence[Any]) -> Array:
    """Concatenate along the third axis, after `atleast_3d`."""
    return concat([_expand_to_3d(x) for x in _read_sequence("dstack", tup)], axis=2)


def column_stack(tup: Sequence[Any]) -> Array:
    """Concatenate along the second axis; a vector is one column."""
    arrays = _read_sequence("column_stack", tup)
    return concat([x if x.ndim > 1 else build.reshape(x, (x.size, 1)) for x in arrays], axis=1)


def append(arr: Any, values: Any, axis: int | None = None) -> Array:
    """A copy of `arr` followed by `values`. With `axis=None`, both are flattened."""
    return concat(as_arrays(arr, values), axis=axis)


def _collect_blocks(arrays: Any, depth: int = 0) -> list[tuple[Any, int]]:
    """Each leaf of the nested lists, with its depth."""
    if isinstance(arrays, tuple):
        raise TypeError("block: arrays must be nested lists, not tuples")
    if not isinstance(arrays, list):
        return [(arrays, depth)]
    if not arrays:
        raise ValueError("block: arrays must not contain an empty list")
    return [leaf for item in arrays for leaf in _collect_blocks(item, depth + 1)]


def block(arrays: Any) -> Array:
    """Assemble nested lists of blocks. The innermost lists are concatenated along the last axis."""
    leaves, depths = zip(*_collect_blocks(arrays))
    if len(set(depths)) > 1:
        raise ValueError(f"block: all blocks must have the same list depth, not {sorted(set(depths))}")
    blocks = as_arrays(*leaves)
    ndim, remaining = max(depths[0], *(x.ndim for x in blocks)), iter(blocks)

    def join_level(items: Any, depth: int) -> Array:
        if not depth:
            return prepend_axes(next(remaining), ndim)
        return concat([join_level(item, depth - 1) for item in items], axis=-depth)

    return join_level(arrays, depths[0]) if depths[0] else build.copy(blocks[0])


def is_sequence(value: Any) -> bool:
    """Whether `value` is a Python sequence, or an array with at least one axis."""
    return isinstance(value, Sequence) or getattr(value, "ndim", 0) > 0


def array_split(ary: Any, indices_or_sections: Any, axis: int = 0) -> list[Array]:
    """Views between the given indices, or that many sections whose lengths differ by at most 1."""
    x = as_array(ary)
    axis = as_axis(axis, x.ndim)
    if not is_sequence(indices_or_sections):
        section_count = int(indices_or_sections)
        if section_count <= 0:
            raise ValueError(
                f"indices_or_sections must be a positive number of sections, not {section_count}"
            )
        length, remainder = divmod(x.shape[axis], section_count)
        bounds = list(accumulate((length + (i < remainder) for i in range(section_count)), initial=0))
    else:
        is_array = type(indices_or_sections) is Array
        bounds = [
            0,
            *as_ints(indices_or_sections.tolist() if is_array else indices_or_sections),
            x.shape[axis],
        ]
    return [slice_axis(x, axis, start, stop) for start, stop in pairwise(bounds)]


def split(ary: Any, indices_or_sections: Any, axis: int = 0) -> list[Array]:
    """Views between the given indices, or that many sections of equal length."""
    x = as_array(ary)
    if not is_sequence(indices_or_sections):
        length = x.shape[as_axis(axis, x.ndim)]
        if indices_or_sections and length % indices_or_sections:
            raise ValueError(
                f"split: length {length} has no equal division into {indices_or_sections} sections"
            )
    return array_split(x, indices_or_sections, axis)


def _read_split_operand(function: str, ary: Any, min_ndim: int) -> Array:
    x = as_array(ary)
    if x.ndim < min_ndim:
        raise ValueError(f"{function}: ary must have at least {min_ndim} axes, not shape={x.shape}")
    return x


def hsplit(ary: Any, indices_or_sections: Any) -> list[Array]:
    """`split` along the second axis, or along the only axis of a vector."""
    x = _read_split_operand("hsplit", ary, 1)
    return split(x, indices_or_sections, int(x.ndim > 1))


def vsplit(ary: Any, indices_or_sections: Any) -> list[Array]:
    """`split` along the first axis."""
    return split(_read_split_operand("vsplit", ary, 2), indices_or_sections, 0)


def dsplit(ary: Any, indices_or_sections: Any) -> list[Array]:
    """`split` along the third axis."""
    return split(_read_split_operand("dsplit", ary, 3), indices_or_sections, 2)
