"""Prefetch statements for the CPU templates."""

CACHE_LINE_BYTES = 64


def emit_prefetches(
    pointer: str, byte_count: int, offset: int = 0, direction: int = 1, macro: str = "PREFETCH"
) -> str:
    """One for each cache line of `byte_count` bytes, which begin `offset` bytes from `pointer`."""
    lines = range(0, byte_count, CACHE_LINE_BYTES)
    return " ".join(f"{macro}({pointer}, {offset + direction * line});" for line in lines)
