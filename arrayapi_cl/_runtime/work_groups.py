"""Adapting to a kernel whose own work-group limit is below the device's.

Building such a kernel lowers `Device.work_group_size` and raises. Whatever was planned for the previous size is then
planned again. Kernels that are already built keep their size.
"""

from collections.abc import Callable
from contextvars import ContextVar
from functools import lru_cache, wraps
from typing import TYPE_CHECKING, Any

from .locks import lock

if TYPE_CHECKING:
    from .devices import Device

# Powers of four, so that a work-group can also be a square tile.
WORK_GROUP_SIZES = (256, 64, 16, 4, 1)

_resize_count = 0
_planned_resize_count = ContextVar[int | None]("planned_resize_count", default=None)


class WorkGroupSizeError(RuntimeError):
    """The work-group size has changed since the operation was planned."""


def choose_work_group_size(limit: int) -> int:
    return next(size for size in WORK_GROUP_SIZES if size <= limit)


def enforce_limit(device: Device, limit: int) -> None:
    """Lower the device's size and raise, if it exceeds a kernel's `limit`. The caller holds the build lock."""
    global _resize_count
    if limit < device.work_group_size:
        with lock:  # under which a flush plans
            device.work_group_size, _resize_count = choose_work_group_size(limit), _resize_count + 1
        raise WorkGroupSizeError(f"a kernel allows work-groups of at most {limit} on {device}")


def check_plan_is_current() -> None:
    """A nested flush, a background build or another thread may have lowered the size."""
    if _planned_resize_count.get() not in (None, _resize_count):
        raise WorkGroupSizeError("the work-group size changed during an algorithm")


def retry_on_resize[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    """For a function that can be repeated. Of nested ones, the outermost starts again."""

    @wraps(function)
    def call(*args: P.args, **keywords: P.kwargs) -> T:
        if _planned_resize_count.get() is not None:
            return function(*args, **keywords)
        while True:
            try:
                _planned_resize_count.set(_resize_count)
                return function(*args, **keywords)
            except WorkGroupSizeError:
                continue
            finally:
                _planned_resize_count.set(None)

    return call


def cache_until_resize[T](max_entries: int) -> Callable[[Callable[..., T]], Callable[..., T]]:
    """`lru_cache` for a result that depends on a device's work-group size."""

    def decorate(function: Callable[..., T]) -> Callable[..., T]:
        @lru_cache(max_entries)
        def get_cached(_: int, /, *args: Any, **keywords: Any) -> T:
            return function(*args, **keywords)

        return lambda *args, **keywords: get_cached(_resize_count, *args, **keywords)

    return decorate
