"""The `Backend` for GPUs: each work-group processes a tile in local memory."""

from .bincount import count_bins
from .compact import count_selected, write_selected
from .concat import copy_rows
from .factor import factor_cholesky, solve_systems, supports_elimination
from .fourier import ACCEPTS_CHIRPS, ACCEPTS_REAL_LINES, get_max_line_length, get_table_dtype, transform_lines
from .householder import factor_qr, supports_qr
from .matmul import find_matvec, multiply_stacks, uses_matrix_units
from .scan import MULTIPLIES_IN_ORDER, scan_lines
from .search import search_sorted
from .sort import partition_rows, sort_rows
