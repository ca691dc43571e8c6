"""Pinned host memory, which a GPU copies at the speed of its bus, and without making the host wait."""

import os
from collections import deque
from threading import Thread
from typing import Any

import numpy as np
import pyopencl as cl

from .._core.layout import ceil_div, round_up
from .memory import PAGE, Bytes

BLOCK_BYTES = 2**24
BLOCK_COUNT = 2  # the host fills or empties one while the device copies the other
MAX_THREAD_COUNT = 4  # one thread copies more slowly than the bus
BYTES_PER_THREAD = 2**22


class Block:
    """A mapped buffer, and the enqueued transfers that use its first `used_bytes`."""

    def __init__(self, queue: Any) -> None:
        self.handle = cl.Buffer(queue.context, cl.mem_flags.ALLOC_HOST_PTR, BLOCK_BYTES)
        flags = cl.map_flags.READ | cl.map_flags.WRITE
        self.memory, _ = cl.enqueue_map_buffer(queue, self.handle, flags, 0, (BLOCK_BYTES,), np.uint8)
        self.events: list[Any] = []  # pyopencl waits for the event of a transfer when it is freed
        self.used_bytes = 0

    def wait_until_idle(self) -> None:
        if self.events:
            self.events[-1].wait()
        self.events.clear()
        self.used_bytes = 0


class StagingArea:
    """The caller holds the lock."""

    def __init__(self, queue: Any) -> None:
        self.queue = queue
        self.blocks = deque([Block(queue) for _ in range(BLOCK_COUNT)])
        self.threads: list[Thread] = []

    def upload(self, handle: Any, offset: int, source: Bytes) -> None:
        """Returns as soon as `source` may change."""
        for start in range(0, source.nbytes, BLOCK_BYTES):
            chunk = source[start : start + BLOCK_BYTES]
            block, pinned = self._reserve(chunk.nbytes)
            self._copy(pinned, chunk)
            event = cl._cl._enqueue_write_buffer(self.queue, handle, pinned, offset + start, None, False)
            block.events.append(event)
            self.queue.flush()

    def download(self, handle: Any, offset: int, target: Bytes) -> None:
        pending: deque[tuple[Any, Bytes, Bytes]] = deque()
        starts = range(0, target.nbytes, BLOCK_BYTES)
        for start in starts:
            chunk = target[start : start + BLOCK_BYTES]
            block, pinned = self._reserve(chunk.nbytes)
            event = cl._cl._enqueue_read_buffer(self.queue, handle, pinned, offset + start, None, False)
            block.events.append(event)
            self.queue.flush()
            pending.append((event, chunk, pinned))
            while len(pending) >= (1 if start == starts[-1] else BLOCK_COUNT):
                event, chunk, pinned = pending.popleft()
                event.wait()
                self._copy(chunk, pinned)

    def _reserve(self, nbytes: int) -> tuple[Block, Bytes]:
        self._join_threads()  # an interrupt may have left some
        if self.blocks[0].used_bytes + nbytes > BLOCK_BYTES:
            self.blocks[1].wait_until_idle()
            self.blocks.rotate(-1)
        block = self.blocks[0]
        start = block.used_bytes
        block.used_bytes += round_up(nbytes, PAGE)
        return block, block.memory[start : start + nbytes]

    def _copy(self, target: Bytes, source: Bytes) -> None:
        thread_count = min(ceil_div(source.nbytes, BYTES_PER_THREAD), MAX_THREAD_COUNT)
        step = ceil_div(source.nbytes, min(thread_count, os.process_cpu_count() or 1))
        for start in range(step, source.nbytes, step):
            thread = Thread(
                target=np.copyto, args=(target[start : start + step], source[start : start + step])
            )
            self.threads.append(thread)
            thread.start()
        target[:step] = source[:step]
        self._join_threads()

    def _join_threads(self) -> None:
        for thread in self.threads:
            if thread.is_alive():
                thread.join()
        self.threads.clear()
