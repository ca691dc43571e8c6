"""Running a NumPy function that we lack on host copies of our arrays."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from .._array import Array, transfer

CONTAINERS = (list, tuple, deque)


def iterate_leaves(value: Any) -> Iterator[Any]:
    """The items of nested containers."""
    if isinstance(value, CONTAINERS):
        for item in value:
            yield from iterate_leaves(item)
    else:
        yield value


def _map_leaves(function: Callable[[Any], Any], value: Any) -> Any:
    if not isinstance(value, CONTAINERS):
        return function(value)
    items = [_map_leaves(function, item) for item in value]
    if all(new is old for new, old in zip(items, value)):
        return value
    return getattr(value, "_make", tuple)(items) if isinstance(value, tuple) else items


def call_on_host(function: Callable[..., Any], args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    """Writes to the host copies are copied back. Results that are views of them are read-only, so none is lost."""
    copies: dict[int, tuple[Array, np.ndarray, bytes]] = {}

    def download_leaf(value: Any) -> Any:
        if type(value) is not Array:
            return value
        if id(value) not in copies:
            host = transfer.download(value)
            host.flags.writeable = value._writable
            copies[id(value)] = value, host, host.tobytes("A")
        return copies[id(value)][1]

    def restore_leaf(result: Any) -> Any:
        for x, host, _ in copies.values():
            if result is host:
                return x
            if isinstance(result, np.ndarray) and np.may_share_memory(result, host):
                result.flags.writeable = False
        return result

    host_keywords = {name: _map_leaves(download_leaf, value) for name, value in keywords.items()}
    results = function(*_map_leaves(download_leaf, args), **host_keywords)
    for x, host, original in copies.values():
        if host.tobytes("A") != original:
            x[...] = host
    return _map_leaves(restore_leaf, results)
