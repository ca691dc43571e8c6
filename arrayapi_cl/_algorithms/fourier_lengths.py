"""Choosing the lengths of a Fourier transform's passes."""

from itertools import count

from .._core.dtypes import DType
from .._core.layout import round_up
from .._runtime import Device, cache_until_resize
from .backend import get_backend
from .fourier_lines import PRIMES, get_prime_factors


def get_padded_length(length: int) -> int:
    """Of the convolution in Bluestein's algorithm."""
    step = 1 << length.bit_length() - 4  # factors of two take the fewest passes
    candidates = count(round_up(2 * length - 1, step), step)
    return next(n for n in candidates if max(get_prime_factors(n) or [8]) <= 7)


def get_max_chirp_length(dtype: DType, device: Device) -> int:
    """Up to this length, Bluestein's algorithm is one pass."""
    backend = get_backend(device)
    return backend.get_max_line_length(dtype, device, is_contiguous=False) // 2 * backend.ACCEPTS_CHIRPS


def _get_first_factor_for_chirps(length: int, max_length: int, max_chirp_length: int) -> int:
    """A split leaves Bluestein's algorithm to short lines, which stay in the cache."""
    rest = length
    for divisor in range(2, max_chirp_length + 1):
        while rest % divisor == 0:
            rest //= divisor
    if rest > 1 or length <= max_chirp_length:
        return 1
    factors = [n for n in range(2, max_length + 1) if length % n == 0]
    direct = [n for n in factors if get_prime_factors(n)]
    if direct and length // direct[-1] <= max_chirp_length:
        return direct[-1]
    chirped = [n for n in factors if n <= max_chirp_length and length // n <= max_chirp_length]
    return (chirped or direct or factors[:1])[-1]


@cache_until_resize(256)
def get_first_factor(length: int, dtype: DType, device: Device) -> int:
    """The length of the first of the fewest passes, which are as equal as possible. 1 if there is no split."""
    max_length = get_backend(device).get_max_line_length(dtype, device, is_contiguous=False)
    if get_prime_factors(length) is None:
        return _get_first_factor_for_chirps(length, max_length, get_max_chirp_length(dtype, device))
    pass_count = next(n for n in count(2) if max_length**n >= length)
    limit = max(min(round(length ** (1 / pass_count)), max_length), PRIMES[-1])
    return next(factor for factor in range(min(limit, length - 1), 0, -1) if length % factor == 0)
