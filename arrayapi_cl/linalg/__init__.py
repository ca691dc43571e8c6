"""The standard's linear algebra extension, and the rest of `numpy.linalg`."""

from numpy.linalg import LinAlgError as LinAlgError

from .._api.linear_algebra import (
    matmul as matmul,
    matrix_transpose as matrix_transpose,
    tensordot as tensordot,
    vecdot as vecdot,
)
from ._norms import cond as cond, matrix_norm as matrix_norm, norm as norm, vector_norm as vector_norm
from ._products import (
    cross as cross,
    diagonal as diagonal,
    matrix_power as matrix_power,
    multi_dot as multi_dot,
    outer as outer,
    trace as trace,
)
from ._solvers import (
    cholesky as cholesky,
    det as det,
    inv as inv,
    slogdet as slogdet,
    solve as solve,
    tensorinv as tensorinv,
    tensorsolve as tensorsolve,
)
from ._spectral import (
    eig as eig,
    eigh as eigh,
    eigvals as eigvals,
    eigvalsh as eigvalsh,
    lstsq as lstsq,
    matrix_rank as matrix_rank,
    pinv as pinv,
    qr as qr,
    svd as svd,
    svdvals as svdvals,
)
