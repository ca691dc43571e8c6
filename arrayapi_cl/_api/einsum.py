"""Einstein summation as a sequence of pairwise contractions, each a matmul or a fused reduction."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from math import prod
from operator import index
from string import ascii_lowercase, ascii_uppercase
from typing import Any, NamedTuple

import numpy as np

from .._algorithms.matmul import multiply_matrices
from .._array import Array, build
from .._array.operands import as_arrays
from .._core.layout import Shape
from .._ops import reductions
from .keywords import Casting, Order, store_result
from .product_options import apply_order, cast_operands

__all__ = ["einsum", "einsum_path"]

LETTERS = ascii_uppercase + ascii_lowercase  # in the order of the integer labels 0 to 51
SUBSCRIPT = re.compile(r"[A-Za-z]*(\.\.\.)?[A-Za-z]*")
MAX_EXHAUSTIVE_OPERANDS = 4  # the search for the optimal path takes factorial time

# A letter's index in LETTERS. The axes under an ellipsis count from -1 at its right end.
type Labels = tuple[int, ...]
type Path = tuple[tuple[int, ...], ...]


class Term(NamedTuple):
    array: Array
    labels: Labels


def _format_sublist(sublist: Sequence[Any]) -> str:
    if any(label is not ... and not 0 <= index(label) < len(LETTERS) for label in sublist):
        raise ValueError(f"einsum labels must be in range({len(LETTERS)}), not {sublist}")
    return "".join("..." if label is ... else LETTERS[label] for label in sublist)


def _split_arguments(arguments: Sequence[Any]) -> tuple[str, Sequence[Any]]:
    """The subscripts and the operands, from either calling convention."""
    if len(arguments) < 2:
        raise ValueError("einsum needs subscripts and at least one operand")
    if isinstance(arguments[0], str):
        return arguments[0], arguments[1:]
    output = "->" + _format_sublist(arguments[-1]) if len(arguments) % 2 else ""
    return ",".join(map(_format_sublist, arguments[1::2])) + output, arguments[:-1:2]


def _parse_labels(subscript: str, ellipsis_rank: int) -> Labels:
    if not SUBSCRIPT.fullmatch(subscript):
        raise ValueError(f"einsum subscript {subscript!r} may hold only letters and one ellipsis")
    head, ellipsis, tail = subscript.partition("...")
    middle = range(-ellipsis_rank, 0) if ellipsis else ()
    return (*map(LETTERS.index, head), *middle, *map(LETTERS.index, tail))


@lru_cache(1024)
def _parse_subscripts(subscripts: str, ranks: tuple[int, ...]) -> tuple[list[Labels], Labels]:
    """The labels of each operand's axes, and of the result's."""
    left, arrow, right = subscripts.replace(" ", "").partition("->")
    parts = left.split(",")
    if len(parts) != len(ranks):
        raise ValueError(f"einsum subscripts {subscripts!r} describe {len(parts)} operands, not {len(ranks)}")
    inputs = [_parse_labels(part, rank - len(part) + 3) for part, rank in zip(parts, ranks)]
    if tuple(map(len, inputs)) != ranks:
        raise ValueError(f"einsum subscripts {subscripts!r} do not match operands with {ranks} axes")
    used = [label for labels in inputs for label in labels]
    ellipsis_rank = -min([0, *used])
    if not arrow:
        return inputs, tuple(sorted({label for label in used if label < 0 or used.count(label) == 1}))
    output = _parse_labels(right, ellipsis_rank)
    if ellipsis_rank and "..." not in right:
        raise ValueError(f"einsum subscripts {subscripts!r} need an ellipsis in the output")
    if len(set(output)) < len(output) or not set(output) <= set(used):
        raise ValueError(f"each output label of {subscripts!r} must be unique and occur in an input")
    return inputs, output


def _merge_repeated_labels(x: Array, labels: Labels) -> Term:
    """A view of the diagonal of the axes that share a label."""
    extents: dict[int, int] = {}
    strides = dict.fromkeys(labels, 0)
    for label, extent, stride in zip(labels, x._shape, x._strides):
        if extents.setdefault(label, extent) != extent:
            raise ValueError(f"einsum label {LETTERS[label]!r} repeats on unequal axes of shape {x.shape}")
        strides[label] += stride
    return Term(x._view(tuple(extents.values()), tuple(strides.values())), tuple(extents))


def _drop_broadcast_axes(terms: list[Term]) -> list[Term]:
    """The terms without their axes of extent 1 whose label has another extent elsewhere."""
    extents: dict[int, int] = {}
    for x, labels in terms:
        for label, extent in zip(labels, x._shape):
            if extent != 1 and extents.setdefault(label, extent) != extent:
                raise ValueError(f"einsum cannot broadcast shapes {[term.array.shape for term in terms]}")
    results = []
    for x, labels in terms:
        axes = tuple(axis for axis, label in enumerate(labels) if x._shape[axis] == extents.get(label, 1))
        results.append(Term(x._permuted(axes), tuple(labels[axis] for axis in axes)))
    return results


def _align_axes(term: Term, labels: Sequence[int]) -> Array:
    """A view with one axis for each of `labels`, of extent 1 where `term` lacks the label."""
    extents, strides = dict(zip(term.labels, term.array._shape)), dict(zip(term.labels, term.array._strides))
    return term.array._view(
        tuple(extents.get(label, 1) for label in labels), tuple(strides.get(label, 0) for label in labels)
    )


def _sum_other_labels(term: Term, kept: Collection[int]) -> Term:
    axes = tuple(axis for axis, label in enumerate(term.labels) if label not in kept)
    if not axes:
        return term
    sums = build.reduce(reductions.sum, term.array, axes, False, term.array.dtype)
    return Term(sums, tuple(label for label in term.labels if label in kept))


def _contract_pair(a: Term, b: Term, kept: set[int]) -> Term:
    a, b = _sum_other_labels(a, kept.union(b.labels)), _sum_other_labels(b, kept.union(a.labels))
    batch = [label for label in a.labels if label in b.labels and label in kept]
    summed = [label for label in a.labels if label not in kept]
    rows = [label for label in a.labels if label not in b.labels]
    columns = [label for label in b.labels if label not in a.labels]
    if not (summed and rows and columns):  # no matrix-matrix product, so it needs no reshape and fuses
        labels = (*a.labels, *columns) if rows or not columns else b.labels
        return _sum_other_labels(Term(_align_axes(a, labels) * _align_axes(b, labels), labels), kept)
    extents = dict(zip(a.labels + b.labels, a.array.shape + b.array.shape))

    def as_matrix_stack(term: Term, *groups: list[int]) -> Array:
        shape = tuple(prod(extents[label] for label in group) for group in groups)
        return build.reshape(_align_axes(term, [label for group in groups for label in group]), shape)

    product = multiply_matrices(
        as_matrix_stack(a, batch, rows, summed), as_matrix_stack(b, batch, summed, columns)
    )
    labels = (*batch, *rows, *columns)
    return Term(build.reshape(product, tuple(extents[label] for label in labels)), labels)


def _make_placeholder(shape: Shape) -> np.ndarray:
    """NumPy's path search reads only shapes."""
    return np.broadcast_to(0.0, shape)


@lru_cache(1024)
def _find_path(inputs: tuple[Labels, ...], shapes: tuple[Shape, ...], output: Labels, strategy: Any) -> Path:
    numbers = {label: number for number, label in enumerate({label for labels in inputs for label in labels})}
    arguments: list[Any] = []
    for labels, shape in zip(inputs, shapes):
        arguments += [_make_placeholder(shape), [numbers[label] for label in labels]]
    path, _ = np.einsum_path(*arguments, [numbers[label] for label in output], optimize=strategy)
    return tuple(path[1:])


def _choose_path(terms: list[Term], output: Labels, optimize: Any) -> Path:
    if isinstance(optimize, list | tuple) and optimize[0] == "einsum_path":
        return tuple(optimize[1:])
    if optimize is None or isinstance(optimize, bool):
        if len(terms) <= 2:
            return (tuple(range(len(terms))),)
        optimize = ("optimal" if len(terms) <= MAX_EXHAUSTIVE_OPERANDS else "greedy", 2**62)
    strategy = tuple(optimize) if isinstance(optimize, list) else optimize
    return _find_path(tuple(t.labels for t in terms), tuple(t.array.shape for t in terms), output, strategy)


def einsum(
    *operands: Any,
    out: Array | None = None,
    optimize: Any = False,
    dtype: Any = None,
    order: Order = "K",
    casting: Casting = "safe",
) -> Array:
    """Sums of products over labelled axes, such as `einsum("ij,jk->ik", a, b)`.

    The contraction order is always optimised, unless `optimize` is a path from `einsum_path`. One operand
    with no summed label gives a view.
    """
    subscripts, values = _split_arguments(operands)
    arrays = as_arrays(*values)
    inputs, output = _parse_subscripts(subscripts, tuple(x.ndim for x in arrays))
    if len(arrays) == 1 and out is None and set(output) == set(inputs[0]):
        return _align_axes(_merge_repeated_labels(arrays[0], inputs[0]), output)
    if dtype is None and type(out) is Array:  # as in NumPy, `out` takes part in the promotion
        dtype = cast_operands([*arrays, out], None, "unsafe")[0].dtype
    arrays = cast_operands(arrays, dtype, casting)
    terms = _drop_broadcast_axes([_merge_repeated_labels(build.widen(x), s) for x, s in zip(arrays, inputs)])
    for step in _choose_path(terms, output, optimize):
        result, *factors = [terms.pop(term_index) for term_index in sorted(step, reverse=True)][::-1]
        while factors:
            factor = factors.pop(0)
            result = _contract_pair(result, factor, set(output).union(*(t.labels for t in terms + factors)))
        terms.append(result)
    if len(terms) != 1:
        raise ValueError(f"optimize={optimize} leaves {len(terms)} operands uncontracted")
    total = build.astype(_align_axes(_sum_other_labels(terms[0], output), output), arrays[0].dtype)
    return store_result(apply_order(total, order, arrays), out, casting)


def einsum_path(*operands: Any, optimize: Any = "greedy") -> tuple[list[Any], str]:
    """A contraction order to pass to `einsum` as `optimize`, and a report of its cost."""
    subscripts, values = _split_arguments(operands)
    shapes = [value.shape if type(value) is Array else np.shape(value) for value in values]
    return np.einsum_path(subscripts, *map(_make_placeholder, shapes), optimize=optimize)
