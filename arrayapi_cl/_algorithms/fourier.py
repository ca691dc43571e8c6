"""Fourier transforms along the last axis, of any length and on any strides."""

from collections.abc import Callable

from .._array import Array, build
from .._array.elementwise import apply, select
from .._core.dtypes import DType, get_complex_dtype, get_real_dtype, int64
from .._core.layout import Shape, ceil_div, get_dense_strides
from .._ops import elementwise as ops
from .._runtime import Device, cache_until_resize, retry_on_resize
from .backend import get_backend
from .fourier_lengths import get_first_factor, get_max_chirp_length, get_padded_length
from .fourier_lines import LineTransform, get_prime_factors
from .launch import launch

type Table = Callable[[int, DType, Device], Array]


def _cache_table(compute: Table) -> Table:
    """Keeps the tables of the latest lengths: several short ones, and one long one."""

    def compute_rounded(length: int, dtype: DType, device: Device) -> Array:
        return build.materialize(build.astype(compute(length, dtype, device), dtype))

    get_short, get_long = cache_until_resize(8)(compute_rounded), cache_until_resize(1)(compute_rounded)

    def get_table(length: int, dtype: DType, device: Device) -> Array:
        get = get_short if length <= 2**20 else get_long if length <= 2**24 else compute_rounded
        return get(length, dtype, device)

    return get_table


def _compute_roots(shape: Shape, period: int, dtype: DType, device: Device, is_square: bool = False) -> Array:
    """exp(-2 pi i e / period), where `e` is the product of an element's indices, or the square of its index."""
    out = build.empty(shape, get_backend(device).get_table_dtype(dtype, device), device)
    fields = {"size": out.size, "column_count": shape[-1], "first_row": len(shape) == 1}
    fields |= {"period": period, "is_square": is_square}
    launch("common/roots", ceil_div(out.size, device.lanes), {"out": out}, fields)
    return out


@_cache_table
def _get_roots(length: int, dtype: DType, device: Device) -> Array:
    return _compute_roots((length,), length, dtype, device)


@_cache_table
def _get_twiddles(length: int, dtype: DType, device: Device) -> Array:
    first = get_first_factor(length, dtype, device)
    return _compute_roots((first, length // first), length, dtype, device)


@_cache_table
def _get_chirp(length: int, dtype: DType, device: Device) -> Array:
    return _compute_roots((length,), 2 * length, dtype, device, is_square=True)


@_cache_table
def _get_chirp_spectrum(length: int, dtype: DType, device: Device) -> Array:
    padded_length = get_padded_length(length)
    chirp = apply(ops.conj, _get_chirp(length, get_backend(device).get_table_dtype(dtype, device), device))
    wrapped = build.full((padded_length,), 0, chirp.dtype, device)
    wrapped[:length], wrapped[:-length:-1] = chirp, chirp[1:]
    return transform(wrapped, False, 1 / padded_length)


@_cache_table
def _get_chirp_weights(length: int, dtype: DType, device: Device) -> Array:
    spectrum = _get_chirp_spectrum(length, dtype, device)
    weights = build.empty((spectrum.size + length,), dtype, device)
    weights[:-length], weights[-length:] = spectrum, _get_chirp(length, dtype, device)
    return weights


@_cache_table
def _get_untangling_weights(length: int, dtype: DType, device: Device) -> Array:
    """The weight of each frequency of the half-length transform in the same frequency of the real one."""
    return 0.5 - 0.5j * _compute_roots((length // 2 + 1,), length, dtype, device)


def _allocate_like(x: Array, length: int, dtype: DType | None = None) -> Array:
    """Lines of `length` in the memory order of `x`."""
    shape = (*x.shape[:-1], length)
    return build.empty(shape, dtype or x.dtype, x.device, get_dense_strides(shape, x._strides))


def _is_single_pass(length: int, x: Array, out: Array) -> bool:
    is_contiguous = abs(x._strides[-1]) == out._strides[-1] == 1
    max_length = get_backend(x.device).get_max_line_length(out.dtype, x.device, is_contiguous)
    return length <= max_length and get_prime_factors(length) is not None


def _run_pass(line_transform: LineTransform) -> Array:
    if line_transform.x.size:
        get_backend(line_transform.x.device).transform_lines(line_transform)
    return line_transform.out


@retry_on_resize
def transform(x: Array, is_inverse: bool, scale: float, out: Array | None = None) -> Array:
    """The transform of a complex array, times `scale`. `out` must come from `build.empty`."""
    length, dtype, device = x.shape[-1], x.dtype, x.device
    if out is None:
        out = _allocate_like(x, length)
    if _is_single_pass(length, x, out):
        return _run_pass(LineTransform(out, x, _get_roots(length, dtype, device), is_inverse, scale))
    first = get_first_factor(length, dtype, device)
    if first == 1:
        return _transform_by_convolution(out, x, is_inverse, scale)
    # As a matrix: transform the columns, multiply by twiddles, transform the rows, and transpose.
    matrix = build.reshape(x, (*x.shape[:-1], first, length // first))
    middle, twiddles = _allocate_like(matrix, length // first), _get_twiddles(length, dtype, device)
    if get_prime_factors(first):
        roots = _get_roots(first, dtype, device)
        _run_pass(LineTransform(middle.mT, matrix.mT, roots, is_inverse, 1, twiddles.mT))
    else:
        transform(matrix.mT, is_inverse, 1, middle.mT)
        middle *= apply(ops.conj, twiddles) if is_inverse else twiddles
    transform(middle, is_inverse, scale, build.reshape(out, matrix.mT.shape).mT)
    return out


def _transform_by_convolution(out: Array, x: Array, is_inverse: bool, scale: float) -> Array:
    """Bluestein's algorithm: a transform of any length is a convolution with a chirp, at a convenient length."""
    length, dtype, device = x.shape[-1], x.dtype, x.device
    chirp, spectrum = _get_chirp(length, dtype, device), _get_chirp_spectrum(length, dtype, device)
    if length <= get_max_chirp_length(dtype, device):
        roots, weights = _get_roots(spectrum.size, dtype, device), _get_chirp_weights(length, dtype, device)
        return _run_pass(LineTransform(out, x, roots, is_inverse, scale, weights, "chirp"))
    if is_inverse:
        chirp, spectrum = apply(ops.conj, chirp), apply(ops.conj, spectrum)
    padded, product = (build.empty((*x.shape[:-1], spectrum.size), dtype, device) for _ in range(2))
    padded[..., :length], padded[..., length:] = x * chirp, 0
    if _is_single_pass(spectrum.size, padded, product):
        _run_pass(
            LineTransform(product, padded, _get_roots(spectrum.size, dtype, device), False, 1, spectrum)
        )
    else:
        product = transform(padded, False, 1, product) * spectrum
    out[...] = transform(product, True, scale)[..., :length] * chirp
    return out


@retry_on_resize
def transform_real(x: Array, scale: float) -> Array:
    """The non-negative frequencies of a real array. An even length is read as half as many complex numbers."""
    length, dtype, device = x.shape[-1], get_complex_dtype(x.dtype), x.device
    half = length // 2
    if length % 2:
        return _transform_odd_real(x, scale)
    pairs = build.reinterpret(x, dtype)
    if pairs is None:
        pairs = apply(ops.complex, x[..., ::2], x[..., 1::2])
    out, weights = _allocate_like(pairs, half + 1), _get_untangling_weights(length, dtype, device)
    if _is_single_pass(half, pairs, out):
        roots = _get_roots(half, dtype, device)
        return _run_pass(LineTransform(out, pairs, roots, False, scale, weights, "real_to_complex"))
    transform(pairs, False, scale, out[..., :half])
    out[..., half] = out[..., 0]
    return _untangle(out, weights)


def _transform_odd_real(x: Array, scale: float) -> Array:
    (*batch, length), dtype, device = x.shape, get_complex_dtype(x.dtype), x.device
    frequency_count = length // 2 + 1
    if get_backend(device).ACCEPTS_REAL_LINES:
        if _is_single_pass(length, x, out := _allocate_like(x, frequency_count, dtype)):
            return _run_pass(LineTransform(out, x, _get_roots(length, dtype, device), False, scale))
        if get_prime_factors(first := get_first_factor(length, dtype, device)):
            # As in `transform`, but half of the rows mirror the others.
            matrix, row_count = build.reshape(x, (*batch, first, length // first)), first // 2 + 1
            middle = _allocate_like(matrix[..., :row_count, :], length // first, dtype)
            roots, twiddles = _get_roots(first, dtype, device), _get_twiddles(length, dtype, device)
            _run_pass(LineTransform(middle.mT, matrix.mT, roots, False, 1, twiddles.mT))
            columns = build.empty(middle.mT.shape, dtype, device)
            transform(middle, False, scale, columns.mT)
            out = build.empty((*batch, height := ceil_div(frequency_count, first), first), dtype, device)
            out[..., :row_count] = columns[..., :height, :]
            out[..., row_count:] = apply(ops.conj, columns[..., : -height - 1 : -1, :0:-1])
            return build.copy(build.reshape(out, (*batch, height * first))[..., :frequency_count])
    return build.copy(transform(build.astype(x, dtype), False, scale)[..., :frequency_count])


@retry_on_resize
def invert_real_transform(x: Array, length: int, scale: float) -> Array:
    """The real array of `length` whose non-negative frequencies are `x`."""
    half, dtype, device = length // 2, x.dtype, x.device
    if length % 2:
        whole = build.empty((*x.shape[:-1], length), dtype, device)
        whole[..., : half + 1], whole[..., :half:-1] = _make_hermitian(x, length), apply(ops.conj, x[..., 1:])
        return apply(ops.real, transform(whole, True, scale))
    pairs, weights = (
        build.empty((*x.shape[:-1], half), dtype, device),
        _get_untangling_weights(length, dtype, device),
    )
    if _is_single_pass(half, x, pairs):
        roots = _get_roots(half, dtype, device)
        _run_pass(LineTransform(pairs, x, roots, True, 2 * scale, weights, "complex_to_real"))
    else:
        transform(
            _untangle(_make_hermitian(x, length), apply(ops.conj, weights))[..., :half],
            True,
            2 * scale,
            pairs,
        )
    result = build.reinterpret(pairs, get_real_dtype(dtype))
    assert result is not None  # the last axis of `pairs` is contiguous
    return result


def _make_hermitian(x: Array, length: int) -> Array:
    """`x` without the imaginary parts of the frequencies that are their own mirror images."""
    frequencies = build.make_coordinates((length // 2 + 1,), (1,), int64, x.device)
    return select((frequencies == 0) | (frequencies * 2 == length), apply(ops.real, x), x)


def _untangle(x: Array, weights: Array) -> Array:
    mirror = apply(ops.conj, x[..., ::-1])
    return x * weights + mirror * (1 - weights)
