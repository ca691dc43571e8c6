"""Counting what the library asks of its devices."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType

_PACKAGE = f"{Path(__file__).parents[1]}{os.sep}"


@dataclass
class LineProfile:
    """The work that one line of the program started."""

    launches: int = 0
    device_time: float = 0
    compile_time: float = 0
    bytes_moved: int = 0  # an estimate of what its kernels read and wrote, and its transfers
    tiers: list[str] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)  # why recorded operations ran here


@dataclass(eq=False)
class Profile:
    """What happened, in all threads, while a `profile()` block was open."""

    launches: int = 0
    compilations: int = 0
    device_time: float = 0  # seconds
    compile_time: float = 0
    bytes_uploaded: int = 0
    bytes_downloaded: int = 0
    bytes_allocated: int = 0
    sources: list[str] = field(default_factory=list, repr=False)
    lines: dict[str, LineProfile] = field(default_factory=dict, repr=False)  # by "file:line"

    def __str__(self) -> str:
        rows = [("line", "launches", "device ms", "compile ms", "MB moved", "tier", "reason")]
        for location, x in self.lines.items():
            numbers = (
                f"{value:.3f}" for value in (x.device_time * 1e3, x.compile_time * 1e3, x.bytes_moved / 1e6)
            )
            rows.append((location, str(x.launches), *numbers, ", ".join(x.tiers), ", ".join(x.reasons)))  # type: ignore[arg-type]
        widths = [max(map(len, column)) for column in zip(*rows)]
        table = [
            "  ".join(f"{cell:{side}{n}}" for cell, side, n in zip(row, "<>>>><<", widths)).rstrip()
            for row in rows
        ]
        total = (
            f"{self.launches} launches, {self.compilations} compilations, "
            f"{self.device_time * 1e3:.3f} ms on the device; bytes: {self.bytes_uploaded} uploaded, "
            f"{self.bytes_downloaded} downloaded, {self.bytes_allocated} allocated"
        )
        return "\n".join([*table, total])


active: list[Profile] = []
download_limits: list[int] = []


class DownloadError(RuntimeError):
    """A copy to the host, inside `forbid_downloads`."""


@contextmanager
def forbid_downloads(above: int = 2**16) -> Iterator[None]:
    """Make any copy to the host of more than `above` bytes an error, in all threads, to find silent fallbacks.

    >>> with xp.forbid_downloads(above=8):
    ...     float(xp.sum(xp.ones(1000)))
    1000.0
    """
    download_limits.append(above)
    try:
        yield
    finally:
        download_limits.remove(above)


def _get_lines() -> list[tuple[Profile, LineProfile]]:
    """Each active report, and its entry for the innermost line outside this package."""
    if not active:
        return []
    frame: FrameType | None = sys._getframe()
    while frame and (
        frame.f_code.co_filename.startswith(_PACKAGE) or frame.f_globals.get("__name__") in _SKIPPED
    ):
        frame = frame.f_back
    location = f"{Path(frame.f_code.co_filename).name}:{frame.f_lineno}" if frame else "(background)"
    return [(report, report.lines.setdefault(location, LineProfile())) for report in list(active)]


_SKIPPED = ("contextlib", "threading")


def count_download(nbytes: int) -> None:
    if download_limits and nbytes > min(download_limits):
        raise DownloadError(f"a download of {nbytes} bytes, where at most {min(download_limits)} are allowed")
    for report, line in _get_lines() if active else ():
        report.bytes_downloaded += nbytes
        line.bytes_moved += nbytes


def count_upload(nbytes: int) -> None:
    for report, line in _get_lines():
        report.bytes_uploaded += nbytes
        line.bytes_moved += nbytes


def count_compilation(seconds: float) -> None:
    for report, line in _get_lines():
        report.compilations += 1
        report.compile_time += seconds
        line.compile_time += seconds


def count_launch(source: str, tier: str, seconds: float, byte_count: int, reason: str) -> None:
    for report, line in _get_lines():
        report.launches += 1
        report.device_time += seconds
        line.launches += 1
        line.device_time += seconds
        line.bytes_moved += byte_count
        for seen, item in ((report.sources, source), (line.tiers, tier), (line.reasons, reason)):
            if item not in seen:
                seen.append(item)
