"""QR: a tree of work-group factorisations for a narrow matrix, and panels of those for any other."""

from ..._array import Array, build
from ..._array.elementwise import select
from ..._backends.gpu.tiles import get_tiles
from ..._core.dtypes import int64
from ..._core.layout import ceil_div, get_row_major_strides
from ..launch import get_stack_strides, launch
from .factor import get_block
from .matmul import multiply_stacks, subtract_product

MIN_WIDTH = 8  # of the kernel's grid of work-items; each width is a separate kernel
MIN_ROWS_PER_ITEM = 16
MAX_PANEL_WIDTH = 32  # the square factor of a panel is computed in local memory


def supports_qr(row_count: int, column_count: int, q_column_count: int) -> bool:
    return True


def factor_qr(x: Array, q_column_count: int) -> TreeQR | BlockedQR:
    if q_column_count <= x.shape[-1] <= get_tiles(x.device).get_panel_width(x.dtype):
        return TreeQR(x, keeps_q=q_column_count > 0)
    return BlockedQR(x, q_column_count)


def _get_block_shape(x: Array) -> tuple[int, int]:
    """The height and width of the block of `x` that one work-group holds in registers."""
    (_, row_count, column_count), group_size = x.shape, x.device.work_group_size
    width = min(
        max(1 << (column_count - 1).bit_length(), MIN_WIDTH), get_tiles(x.device).get_panel_width(x.dtype)
    )
    short_height = max(2 * width, group_size // width)
    tall_height = max(4 * width, MIN_ROWS_PER_ITEM * group_size // width)
    return short_height if row_count <= short_height else tall_height, width


def _factor_blocks(x: Array, r: Array, **outputs: Array) -> None:
    (count, row_count, column_count), (height, width) = x.shape, _get_block_shape(x)
    block_count, group_size = ceil_div(row_count, height), x.device.work_group_size
    fields = {"row_count": row_count, "column_count": column_count, "block_count": block_count}
    fields["padded_row_count"] = row_count if block_count == 1 else block_count * height
    launch(
        "gpu/householder",
        count * block_count * group_size,
        {"x": x, "r": r} | outputs,
        fields | get_stack_strides(x=x, r=r),
        width=width,
        rows_per_item=height * width // group_size,
    )


class TreeQR:
    """Each block of rows is factorised, and then the stack of their triangles."""

    def __init__(self, x: Array, keeps_q: bool) -> None:
        (count, self.row_count, column_count), height = x.shape, _get_block_shape(x)[0]
        block_count = ceil_div(self.row_count, height)
        triangles = build.empty((count, block_count * column_count, column_count), x.dtype, x.device)
        if keeps_q:
            self.q = build.empty(
                (count * block_count, min(height, self.row_count), column_count), x.dtype, x.device
            )
            _factor_blocks(x, triangles, q=self.q)
        else:
            _factor_blocks(x, triangles)
        self.parent = TreeQR(triangles, keeps_q) if block_count > 1 else None
        self.r: Array = self.parent.r if self.parent else triangles[:, : self.row_count]

    def multiply_q(self, right: Array | None) -> Array:
        if self.parent is None:
            q = self.q[..., : self.row_count]
            return q if right is None else multiply_stacks(q, right)
        (block_count, height, column_count), small = self.q.shape, self.parent.multiply_q(right)
        count, _, rhs_count = small.shape
        product = multiply_stacks(self.q, build.reshape(small, (block_count, column_count, rhs_count)))
        return build.reshape(product, (count, block_count // count * height, rhs_count))[:, : self.row_count]


def _factor_panel(panel: Array) -> tuple[Array, Array]:
    """`v` and `t` of the panel's compact WY form. Its top square is overwritten with the triangular factor."""
    (count, row_count, width), dtype, device = panel.shape, panel.dtype, panel.device
    v, t = build.empty(panel.shape, dtype, device), build.empty((count, width, width), dtype, device)
    if row_count <= _get_block_shape(panel)[0]:
        _factor_blocks(panel, panel, v=v, t=t)
        return v, t
    # Householder vectors are invariant under an isometry of the rows below the top square. So a tree reduces
    # those rows to a triangle, one work-group factorises the two squares, and the tree maps the vectors back.
    tree = TreeQR(panel[:, width:], keeps_q=True)
    squares, short_v = (build.empty((count, 2 * width, width), dtype, device) for _ in range(2))
    squares[:, :width], squares[:, width:] = panel[:, :width], tree.r
    _factor_blocks(squares, panel, v=short_v, t=t)
    v[:, :width], v[:, width:] = short_v[:, :width], tree.multiply_q(short_v[:, width:])
    return v, t


def _reflect(x: Array, v: Array, t: Array, is_adjoint: bool) -> None:
    """Multiply `x` in place by `identity - v @ t @ adjoint(v)`, or by its adjoint."""
    if x.size:
        projections = multiply_stacks(v.mT, x, conjugates_a=True)
        subtract_product(
            x, v, multiply_stacks(t.mT if is_adjoint else t, projections, conjugates_a=is_adjoint)
        )


class BlockedQR:
    """Each panel of columns is factorised, and its reflections are applied to the rest as matrix products."""

    def __init__(self, x: Array, q_column_count: int) -> None:
        count, row_count, column_count = x.shape
        self.q_shape = count, row_count, q_column_count
        self.panels: list[tuple[int, Array, Array]] = []
        work, rank = build.copy(x, get_row_major_strides(x.shape)), min(row_count, column_count)
        width = min(get_tiles(x.device).get_panel_width(x.dtype), MAX_PANEL_WIDTH)
        for start in range(0, rank, width):
            end = min(start + width, rank)
            v, t = _factor_panel(get_block(work, start, row_count, start, end))
            _reflect(get_block(work, start, row_count, end, column_count), v, t, is_adjoint=True)
            if q_column_count:
                self.panels.append((start, v, t))
        top = work[:, : max(rank, q_column_count)]
        self.r = select(build.make_coordinates(top.shape[1:], (1, -1), int64, x.device) <= 0, top, 0)

    def multiply_q(self, right: Array | None) -> Array:
        (count, row_count, q_column_count), device = self.q_shape, self.r.device
        rhs_count = q_column_count if right is None else right.shape[-1]
        out = build.empty((count, row_count, rhs_count), self.r.dtype, device)
        if right is None:
            out[...] = build.make_coordinates(out.shape[1:], (1, -1), int64, device) == 0
        else:
            out[:, :q_column_count], out[:, q_column_count:] = right, 0
        for start, v, t in reversed(self.panels):
            # A panel does not change the earlier columns of the identity.
            left = start if right is None else 0
            _reflect(get_block(out, start, row_count, left, rhs_count), v, t, is_adjoint=False)
        return out
