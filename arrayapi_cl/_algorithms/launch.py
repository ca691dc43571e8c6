"""Launching a template on arrays. `templates/common/kernel.mako` declares the arguments."""

from struct import pack
from typing import Any

from .._array import Array, build
from .._codegen import build_kernel
from .._core.dtypes import DType, uint8
from .._core.layout import ceil_div, get_row_major_strides, is_row_major
from .._executor import get_stream
from .._runtime import Command, Device, Kernel, cache_until_resize, check_plan_is_current


@cache_until_resize(512)
def _get_kernel(
    device: Device,
    template: str,
    arrays: tuple[tuple[str, DType], ...],
    fields: tuple[str, ...],
    **parameters: Any,
) -> Kernel:
    lanes = parameters.pop("lanes", device.lanes)
    return build_kernel(template, device, lanes, arrays=dict(arrays), fields=fields, **parameters)


def launch(
    template: str,
    items: int,
    arrays: dict[str, Array],
    fields: dict[str, int],
    *,
    as_bytes: bool = False,
    **parameters: Any,
) -> None:
    """Run `items` work items. `fields` are the kernel's integers; `parameters` specialise its source.

    With `as_bytes`, every array is passed as `uchar *`, so that one kernel serves all dtypes.
    The caller runs under `retry_on_resize`.
    """
    if not items:
        return
    device = next(iter(arrays.values())).device
    dtypes = tuple([(name, uint8 if as_bytes else x._dtype) for name, x in arrays.items()])
    buffers = get_stream(device).materialize(
        [x._storage for x in arrays.values()], template.partition("/")[2]
    )
    words = [items, *fields.values()]
    for x, buffer, (_, dtype) in zip(arrays.values(), buffers, dtypes):
        words.append((buffer.offset + x._byte_offset) // dtype.itemsize)
    kernel = _get_kernel(device, template, dtypes, tuple(fields), **parameters)
    check_plan_is_current()
    handles, byte_count = (
        [buffer.handle for buffer in buffers],
        sum([x._descriptor.nbytes for x in arrays.values()]),
    )
    arguments, group_count = pack(f"{len(words)}q", *words), ceil_div(items, kernel.work_group_size)
    device.queue.run(
        Command(kernel, group_count, handles, arguments, False, byte_count, template.partition("/")[2])
    )
    if any(buffer.external_references for buffer in buffers):  # its owner may free or overwrite it next
        device.queue.finish()


def make_contiguous(x: Array) -> Array:
    """`x` in row-major order, in a buffer that may be read past its end."""
    if is_row_major(x._shape, x._strides) and x._storage.is_padded:
        return x
    return build.copy(x, get_row_major_strides(x._shape))


def get_stack_strides(**stacks: Array) -> dict[str, int]:
    """The fields by which a kernel indexes each named stack of matrices."""
    fields = {}
    for name, x in stacks.items():
        fields[f"{name}_matrix"], fields[f"{name}_row"], fields[f"{name}_column"] = x._strides
    return fields
