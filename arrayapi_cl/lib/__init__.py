"""The counterpart of `numpy.lib`."""

from .. import emath as scimath
from . import stride_tricks as stride_tricks
