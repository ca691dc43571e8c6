"""The `Backend` for CPUs: each work-item processes a long chunk with explicit vectors."""

from .bincount import count_bins
from .compact import count_selected, write_selected
from .concat import copy_rows
from .scan import scan_lines
from .search import search_sorted
from .sort import sort_rows
