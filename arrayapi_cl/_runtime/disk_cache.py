"""Compiled kernels on disk. Whatever goes wrong here costs only a compilation."""

import hashlib
import os
import random
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs

MAX_BYTES = 2**29
TRIM_INTERVAL = 64  # stores, on average
CHECKSUM_BYTES = 32

_rng = random.Random()


def _get_path(key: str) -> Path:
    directory = os.environ.get("ARRAYAPI_CL_CACHE_DIR") or platformdirs.user_cache_dir("arrayapi_cl")
    return Path(directory, hashlib.sha256(key.encode()).hexdigest() + ".kernel")


def load(key: str) -> bytes | None:
    with suppress(OSError):
        stored = (path := _get_path(key)).read_bytes()
        checksum, binary = stored[:CHECKSUM_BYTES], stored[CHECKSUM_BYTES:]
        if hashlib.sha256(binary).digest() == checksum:  # a damaged binary can crash a driver
            with suppress(OSError):  # a read-only cache
                os.utime(path)
            return binary
    return None


def store(key: str, binary: bytes) -> None:
    path = _get_path(key)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".kernel", delete=False) as file:
            file.write(hashlib.sha256(binary).digest() + binary)
        os.replace(file.name, path)
        if _rng.randrange(TRIM_INTERVAL) == 0:
            trim(path.parent, MAX_BYTES)


def trim(directory: Path, max_bytes: int) -> None:
    """Delete the least recently used entries until the rest fit in `max_bytes`."""
    entries = [entry for entry in os.scandir(directory) if entry.name.endswith(".kernel")]
    for entry in sorted(entries, key=lambda entry: -entry.stat().st_mtime):
        max_bytes -= entry.stat().st_size
        if max_bytes < 0:
            Path(entry).unlink(missing_ok=True)
