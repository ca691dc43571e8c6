"""The Python Array API standard on any OpenCL device."""

# Each module of `_api` lists its public names in `__all__`. "name as name" marks an export for type checkers.
from math import e as e, inf as inf, nan as nan, pi as pi

from . import (
    emath as emath,
    fft as fft,
    lib as lib,
    linalg as linalg,
    opencl as opencl,
    random as random,
    special as special,
)
from ._api.array_properties import *
from ._api.averages import *
from ._api.bits import *
from ._api.calculus import *
from ._api.comparison import *
from ._api.compatibility import *
from ._api.conversion import *
from ._api.convolution import *
from ._api.creation import *
from ._api.data_types import *
from ._api.diagonals import *
from ._api.distributions import *
from ._api.editing import *
from ._api.einsum import *
from ._api.elementwise import *
from ._api.error_state import *
from ._api.files import *
from ._api.functional import *
from ._api.grids import *
from ._api.histograms import *
from ._api.host_utilities import *
from ._api.indexing import *
from ._api.inspection import *
from ._api.joining import *
from ._api.linear_algebra import *
from ._api.manipulation import *
from ._api.missing_values import *
from ._api.nan_functions import *
from ._api.ordering import *
from ._api.padding import *
from ._api.scalar_types import *
from ._api.searching import *
from ._api.selection import *
from ._api.sets import *
from ._api.signals import *
from ._api.sorting import *
from ._api.statistical import *
from ._api.triangular import *
from ._api.ufunc_type import *
from ._api.user_functions import *
from ._array import Array as Array
from ._array.array import API_VERSIONS as _API_VERSIONS
from ._array.pickling import restore_pickle as restore_pickle
from ._executor import profile as profile
from ._interop.numpy_dispatch import (
    dispatch_function as _dispatch_function,
    dispatch_ufunc as _dispatch_ufunc,
)
from ._runtime import (
    Device as Device,
    DownloadError as DownloadError,
    Profile as Profile,
    default_device as default_device,
    devices as devices,
    forbid_downloads as forbid_downloads,
    set_default_device as set_default_device,
)
from .lib._polynomials import *
lazy from . import testing as testing  # it imports unittest
lazy from ._algorithms.gpu.scatter import select_last_values as _select_last_values

__array_api_version__ = _API_VERSIONS[-1]
__version__ = "0.1.0"
newaxis = None
