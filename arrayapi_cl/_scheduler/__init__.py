"""A pure function from a segment of the trace to fusion groups. It needs no device."""

from .schedule import Schedule, schedule_segment
from .segment import Segment
