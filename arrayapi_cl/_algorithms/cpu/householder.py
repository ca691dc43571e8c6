"""QR of tall matrices: each work-item factorises a block of rows, and the stacked triangles are factorised again."""

from ..._array import Array, build
from ..._core.dtypes import int32
from ..._core.layout import ceil_div, round_up
from ..launch import get_stack_strides, launch, make_contiguous
from .chunks import get_work_item_count


def supports_qr(row_count: int, column_count: int, q_column_count: int) -> bool:
    """Wider blocks exceed the cache, and LAPACK's blocked algorithm is faster."""
    return q_column_count <= column_count <= min(row_count, 256 if row_count >= 16 * column_count else 64)


def factor_qr(x: Array, q_column_count: int) -> TreeQR:
    return TreeQR(x, keeps_q=q_column_count > 0)


class TreeQR:
    def __init__(self, x: Array, keeps_q: bool) -> None:
        (count, row_count, column_count), device = x.shape, x.device
        block_count = ceil_div(row_count, max(6 * column_count, 512))
        height = round_up(ceil_div(row_count, block_count), device.lanes)
        height += device.lanes * (height % 64 == 0)  # or the columns would share cache sets
        task_count = count * block_count
        self.item_count = get_work_item_count(task_count, device)
        self.fields = {"task_count": task_count, "block_count": block_count, "height": height}
        self.fields |= {"row_count": row_count, "column_count": column_count, "keeps_q": keeps_q}
        stored_count = task_count if keeps_q else self.item_count
        self.arrays = {
            "reflectors": build.empty((stored_count, column_count, height), x.dtype, device),
            "scales": build.empty((task_count, column_count), x.dtype, device),
        }
        triangles = build.empty((count, block_count * column_count, column_count), x.dtype, device)
        self._launch(False, x, triangles, triangles)
        self.parent = TreeQR(triangles, keeps_q) if block_count > 1 else None
        self.r: Array = self.parent.r if self.parent else triangles

    def multiply_q(self, right: Array | None) -> Array:
        dtype, device = self.r.dtype, self.r.device
        if right is None:
            right = build.astype(build.make_coordinates(self.r.shape, (0, 1, -1), int32, device) == 0, dtype)
        small = make_contiguous(self.parent.multiply_q(right) if self.parent else right)
        count, _, rhs_count = small.shape
        tall = build.empty((count, self.fields["row_count"], rhs_count), dtype, device)
        self._launch(
            True, tall, small, build.empty((self.item_count, rhs_count, self.fields["height"]), dtype, device)
        )
        return tall

    def _launch(self, multiplies_q: bool, tall: Array, small: Array, scratch: Array) -> None:
        launch(
            "cpu/householder",
            self.item_count,
            self.arrays | {"tall": tall, "small": small, "scratch": scratch},
            self.fields
            | {"multiplies_q": multiplies_q, "rhs_count": small.shape[-1]}
            | get_stack_strides(tall=tall),
        )
