"""Small arrays are cells of one buffer, so that one kernel argument reaches them all."""

from collections import Counter
from functools import partial
from typing import Any

from .devices import Device
from .memory import PADDING

MIN_CELL = 64
MAX_CELL = PAGE = 2**18
MAX_SLAB_BYTES = 2**26
CELLS_PER_REFILL = 32
FAILURES_PER_COLLECTION = 256

type Cell = list[Any]  # a byte offset, and a built-in callable that frees the cell


def get_cell_size(nbytes: int) -> int:
    return MIN_CELL if nbytes <= MIN_CELL else 1 << (nbytes - 1).bit_length()


class Slab:
    """Each page holds cells of one size. Taking and freeing a cell are single list operations, and need no lock."""

    def __init__(self, device: Device) -> None:
        page_count = max(min(MAX_SLAB_BYTES, device.memory // 64) // PAGE, 1)
        self.buffer = device.pool.create_buffer(page_count * PAGE + PADDING)
        self.free_pages = list(reversed(range(0, page_count * PAGE, PAGE)))
        sizes = [1 << bits for bits in range(MIN_CELL.bit_length() - 1, MAX_CELL.bit_length())]
        self.free_cells: dict[int, list[Cell]] = {size: [] for size in sizes}
        self.unused: dict[int, range] = dict.fromkeys(sizes, range(0))  # offsets in each size's latest page
        self.failure_count = 0

    def take_cell(self, nbytes: int) -> Cell | None:
        """None if the slab is full."""
        size = get_cell_size(nbytes)
        cells = self.free_cells[size]
        while True:
            try:
                return cells.pop()
            except IndexError:
                if not self._refill(size):
                    return None

    def _refill(self, size: int) -> bool:
        if not self.unused[size]:
            if not self.free_pages:
                if self.failure_count % FAILURES_PER_COLLECTION == 0:
                    self._collect_pages()
                self.failure_count = 0 if self.free_pages else self.failure_count + 1
                if not self.free_pages:
                    return False
            page = self.free_pages.pop()
            self.unused[size] = range(page, page + PAGE, size)
        offsets, self.unused[size] = (
            self.unused[size][:CELLS_PER_REFILL],
            self.unused[size][CELLS_PER_REFILL:],
        )
        cells = self.free_cells[size]
        for offset in reversed(offsets):
            cell: Cell = [offset]
            cell.append(partial(cells.append, cell))
            cells.append(cell)
        return True

    def _collect_pages(self) -> None:
        """Make the pages whose cells are all free available to any size."""
        for size, cells in self.free_cells.items():
            taken = cells[:]
            del cells[:]  # no call comes between these two lines, so no other thread does
            counts = Counter(offset - offset % PAGE for offset, _ in taken)
            cells += [cell for cell in taken if counts[cell[0] - cell[0] % PAGE] < PAGE // size]
            self.free_pages += [page for page, count in counts.items() if count == PAGE // size]
