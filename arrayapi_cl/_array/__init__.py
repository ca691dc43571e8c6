"""`Array`, and the operations that its operators and protocols need."""

from . import operators, protocols  # these complete the class
from .array import Array as Array
