"""The kernel launchers that the `cpu` and `gpu` packages both provide."""

from collections.abc import Callable
from typing import Protocol

from .._array import Array
from .._core.dtypes import DType
from .._ops.reductions import Reduction
from .._runtime import Device
from .fourier_lines import LineTransform
from .row_sources import RowSource
lazy from . import cpu, gpu


class StackQR(Protocol):
    r: Array

    def multiply_q(self, right: Array | None) -> Array:
        """`Q @ right` for a stack `right`, or `Q` itself."""


class Backend(Protocol):
    """Each family's front module handles empty operands, so a launcher never receives one."""

    ACCEPTS_REAL_LINES: bool  # whether `transform_lines` takes a real `x` of odd length
    ACCEPTS_CHIRPS: bool  # whether it takes `kind="chirp"`
    MULTIPLIES_IN_ORDER: bool  # whether a running product of floats computes nothing but its prefixes

    def search_sorted(self, out: Array, haystack: Array, needles: Array, right: bool) -> None:
        """Write each needle's insertion index to `out`. All three arrays are contiguous."""

    def copy_rows(self, out: Array, sources: list[RowSource], row_count: int) -> None:
        """Copy each source into columns of `out`, whose memory is `row_count` contiguous rows.

        A source is an array, and in bytes its row stride, its row width and its first column in `out`.
        """

    def scan_lines(
        self, reduction: Reduction, out: Array, x: Array, extents: tuple[int, int, int], include_initial: bool
    ) -> None:
        """Scan the middle axis of `x`, which is contiguous and has these `extents`, in the dtype of `out`."""

    def count_selected(self, mask: Array, values: Array | None) -> tuple[Array, Array]:
        """A table for `write_selected`, and an array whose one element counts the true ones of the vector `mask`."""

    def write_selected(self, out: Array, mask: Array, values: Array | None, table: Array) -> None:
        """Write the selected `values`, or their indices, given the table of `count_selected`."""

    def sort_rows(self, x: Array, descending: bool, indices: bool, stable: bool) -> Array:
        """The sorted rows of `x`, or their indices. The result is allocated before `x` is computed."""

    def partition_rows(self, x: Array, ranks: Array, descending: bool, indices: bool) -> Array | None:
        """As `sort_rows`, but only partitioned at `ranks`, an int64 matrix with a row for each row of `x`.

        `x` may be complex. None if a sort is faster.
        """

    def count_bins(self, x: Array, bin_count: int, weights: Array | None) -> Array:
        """The count or total weight of each value of `x`, the same on every run."""

    def uses_matrix_units(self, a: Array, b: Array, count: int) -> bool:
        """Whether `count` products of such matrices run on matrix units, which need no widened operands."""

    def find_matvec(self, matrix: Array) -> Callable[[Array, Array], Array] | None:
        """What multiplies a stored `matrix` by a vector, or None if a fused reduction is as fast."""

    def multiply_stacks(self, a: Array, b: Array, is_lower_only: bool = False) -> Array:
        """`a @ b` for 3-d operands. With `is_lower_only`, elements above the diagonal are unspecified."""

    def supports_elimination(self, size: int, is_cholesky: bool) -> bool:
        """Whether `factor_cholesky`, or else `solve_systems`, accepts matrices of `size` rows."""

    def solve_systems(self, x: Array, y: Array) -> tuple[Array, Array]:
        """The solutions and pivots for 3-d operands. `y` may have no columns."""

    def factor_cholesky(self, x: Array) -> tuple[Array, Array]:
        """The lower triangular factors and pivots of a 3-d operand."""

    def supports_qr(self, row_count: int, column_count: int, q_column_count: int) -> bool:
        """Whether `factor_qr` accepts matrices of this shape."""

    def factor_qr(self, x: Array, q_column_count: int) -> StackQR:
        """QR of a 3-d operand. `q_column_count` is 0, or that of the reduced or the complete `Q`."""

    def get_table_dtype(self, dtype: DType, device: Device) -> DType:
        """The complex dtype in which Fourier tables are computed before they are rounded to `dtype`."""

    def get_max_line_length(self, dtype: DType, device: Device, is_contiguous: bool) -> int:
        """The longest transform that `transform_lines` accepts."""

    def transform_lines(self, transform: LineTransform) -> None:
        """Run one pass of a Fourier transform."""


def get_backend(device: Device) -> Backend:
    return cpu if device.backend == "cpu" else gpu
