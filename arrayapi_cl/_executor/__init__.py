"""Recording operations, flushing them, and choosing the tier that runs each."""

from .storage import Storage, View
from .stream import Stream, get_stream, profile, synchronize_streams
