"""A pytest plugin that makes arrayapi_cl the one library in scikit-learn's Array API tests."""

from sklearn.utils import _array_api

NAME = "arrayapi_cl"
OURS, NUMPY = (_array_api.NamespaceAndDevice(name, None) for name in (NAME, "numpy"))


def yield_namespaces(include_numpy_namespaces=True):
    yield NAME


def yield_combinations(include_numpy_namespaces=True):
    yield NAME, None, "float64"
    yield NAME, None, "float32"


def yield_permutations():
    yield OURS, NUMPY, f"{NAME} to numpy"
    yield NUMPY, OURS, f"numpy to {NAME}"


_array_api.yield_namespaces = yield_namespaces
_array_api.yield_namespace_device_dtype_combinations = yield_combinations
_array_api.yield_mixed_namespace_input_permutations = yield_permutations
