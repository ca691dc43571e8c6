"""Reading and writing through index arrays and masks."""

from math import prod
from typing import Any, NamedTuple

from .._core.arguments import check_rank
from .._core.descriptor import ArrayDescriptor
from .._core.dtypes import bool_
from .._core.layout import broadcast_shapes, broadcast_strides, make_axes, merge_axes
from . import build
from .array import Array
from .elements import UNPACKERS
from .index_bounds import check_bounds, check_indices, get_known_bounds
from .signature_table import signatures
from .signatures import SignatureBuilder, describe_result


class Selection(NamedTuple):
    """The elements of `base`, each displaced in memory by the `element_offsets` that broadcasts to it."""

    base: Array
    element_offsets: Array
    whole: Array  # the array that is indexed
    distinct: bool = False


def read(selection: Selection) -> Array:
    base, offsets = selection.base._descriptor, selection.element_offsets._descriptor
    signature = signatures[key := (read, base, offsets)]
    if signature is None:
        builder = SignatureBuilder()
        builder.gather(base, builder.load(offsets))
        signature = builder.finish(
            key, describe_result(base.device, base.dtype, base.shape, (), is_scalar=True)
        )
    return build.record(signature, (selection.element_offsets, selection.base))


def is_index_array(key: ArrayDescriptor, x: ArrayDescriptor) -> bool:
    return key.dtype in UNPACKERS and key.device is x.device and key.shape != ()


def take_elements(vector: Array, indices: Array) -> Array:
    """`vector[indices]`, for integer indices."""
    extent = vector._descriptor.size
    bounds = get_known_bounds(indices, extent) or check_bounds((indices,), (extent,))[0]
    return build.pick(vector, indices, bounds.start >= 0)


def assign(selection: Selection, value: Array) -> None:
    """Where offsets repeat, the last value stays, as in NumPy."""
    base, element_offsets, whole, distinct = selection
    build.check_writable(whole)
    strides = broadcast_strides(value._shape, value._strides, base._shape)
    races = not distinct and any(s for s, n in zip(strides[::-1], element_offsets._shape[::-1]) if n > 1)
    if races and base.device.backend == "gpu" and base.size:
        value, races = _last_values(selection, value), False
    arrays = [build.copy(x) if x._storage is base._storage else x for x in (element_offsets, value)]
    signature = signatures[key := (assign, races, *[x._descriptor for x in (base, *arrays)])]
    if signature is None:
        builder = SignatureBuilder()
        displacement = builder.load(arrays[0]._descriptor)
        builder.read(arrays[1]._descriptor, base._dtype)
        signature = builder.finish(key, base._descriptor, displacement=displacement, is_serial=races)
    signature.stream.write(
        signature, base._storage, base._byte_offset, [(x._storage, x._byte_offset) for x in arrays], ()
    )


def _last_values(selection: Selection, value: Array) -> Array:
    """Give all writers of one element the last one's value, so that their order does not matter."""
    return value.__array_namespace__()._select_last_values(selection, value)


def select_by(x: Array, index_arrays: list[tuple[int, Any]], result_axis: int) -> Selection:
    """`index_arrays` pairs index arrays and masks with the first axis that each applies to."""
    # The commonest case, in few calls.
    if x.ndim == 1 and len(index_arrays) == 1 and index_arrays[0][1].dtype != bool_:
        (indices,) = check_indices([index_arrays[0][1]], x._shape, x.device)
        offsets = indices if x._strides == (1,) else indices * x._strides[0]
        return Selection(x._view(indices._shape, (0,) * indices.ndim), offsets, x)
    axis_offsets: list[Array] = []
    indexed_axes: set[int] = set()
    items = {axis: item for axis, item in index_arrays if item.dtype != bool_}
    checked = iter(check_indices(list(items.values()), [x._shape[axis] for axis in items], x.device))
    for axis, item in index_arrays:
        if item.dtype == bool_:
            span = slice(axis, axis + item.ndim)
            axis_offsets.append(_get_mask_offsets(item, x._strides[span]))
            indexed_axes.update(range(x.ndim)[span])
        else:
            axis_offsets.append(next(checked) * x._strides[axis])
            indexed_axes.add(axis)
    try:
        shape = broadcast_shapes(*(each._shape for each in axis_offsets))
    except ValueError as error:
        raise IndexError(f"index arrays of {error}") from None
    rest = [(x._shape[axis], x._strides[axis]) for axis in range(x.ndim) if axis not in indexed_axes]
    axes = [*rest[:result_axis], *((extent, 0) for extent in shape), *rest[result_axis:]]
    check_rank(len(axes))
    base = x._view(tuple(extent for extent, _ in axes), tuple(stride for _, stride in axes))
    element_offsets = build.reshape(
        sum(axis_offsets[1:], axis_offsets[0]), shape + (1,) * (len(rest) - result_axis)
    )
    return Selection(
        base, element_offsets, x, distinct=len(index_arrays) == 1 and index_arrays[0][1].dtype == bool_
    )


def _get_mask_offsets(mask: Array, strides: tuple[int, ...]) -> Array:
    axes = merge_axes(make_axes(mask._shape, [strides])) if mask.size else []
    merged = build.reshape(mask, tuple(axis.extent for axis in axes) or (prod(mask._shape),))
    found = mask.__array_namespace__().nonzero(merged)
    terms = [indices * axis.strides[0] for indices, axis in zip(found, axes)] or found
    return sum(terms[1:], terms[0])
