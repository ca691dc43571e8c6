"""The operators of `Array`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._core.descriptor import ArrayDescriptor
from .._core.dtypes import PYTHON_SCALARS
from .._core.layout import may_overlap
from .._ir.signature import Signature
from .._ops import elementwise as ops
from .._ops.op import Op
from . import indexing
from .array import Array, add_method
from .build import assign_view
from .elementwise import apply, write_result
from .masked import MaskedStorage
from .recording import record_result, record_update
from .signature_table import signatures

OPERAND_TYPES = (Array, *PYTHON_SCALARS, np.generic, np.ndarray, list, tuple, range)

type Binary = Callable[[Array, Any], Any]


def _make_operator(op: Op, is_reflected: bool) -> Binary:
    def operator(self: Array, other: Any, /) -> Any:
        kind = type(other)
        if kind is Array:
            if not is_reflected and (signature := signatures[op, self._descriptor, other._descriptor]):
                return record_result(
                    signature, self._storage, self._byte_offset, other._storage, other._byte_offset
                )
        else:
            signature = signatures[
                (op, kind, self._descriptor) if is_reflected else (op, self._descriptor, kind)
            ]
            if signature and (not signature.scalar_range or int(other) in signature.scalar_range):
                return record_result(
                    signature, self._storage, self._byte_offset, None, 0, signature.encoders[0](other)
                )
            if not isinstance(other, OPERAND_TYPES):
                return NotImplemented
        return apply(op, other, self) if is_reflected else apply(op, self, other)

    return operator


def _add_update_signature(op: Any, target: ArrayDescriptor, operand: ArrayDescriptor | type) -> None:
    """After `x op= y` has succeeded in two instructions, let a small one take one from now on."""
    base = signatures[op, target, operand]
    if base and base.pack and not (base.scalar_range or may_overlap(target.shape, target.strides)):
        update = base.stream.register(Signature(base.steps, (target, *base.operands[1:]), base.encoders))
        base.tape.prepare(update)
        signatures.add((record_update, op, target, operand), update)


def _make_in_place(operator: Binary, op: Op | None = None) -> Binary:
    def in_place(self: Array, other: Any, /) -> Any:
        descriptor = self._descriptor
        if descriptor.is_scalar:
            return operator(self, other)
        operand = other._descriptor if type(other) is Array else type(other)
        update = signatures[record_update, op, descriptor, operand]
        if update and record_update(update, self, other):
            return self
        result = operator(self, other)
        if result is NotImplemented:
            # Python would fall back to the other operand's reflected method, and rebind instead of writing.
            if not hasattr(other, "__array__") or getattr(other, "__array_ufunc__", True) is None:
                return result
            result = operator(self, np.asarray(other))
        if result._descriptor.dtype is not descriptor.dtype:
            return write_result(result, self)
        if type(self._storage) is type(result._storage) is MaskedStorage:
            self._storage.source = result._storage.source
        else:
            assign_view(self._storage, self._descriptor, self._byte_offset, result)
            if update is None:
                _add_update_signature(op, descriptor, operand)
        return self

    return in_place


def _multiply_matrices(self: Array, other: Any, /) -> Any:
    if type(other) is Array and (signature := signatures["matmul", self._descriptor, other._descriptor]):
        return record_result(signature, self._storage, self._byte_offset, other._storage, other._byte_offset)
    return (
        self.__array_namespace__().matmul(self, other) if isinstance(other, OPERAND_TYPES) else NotImplemented
    )


def _multiply_matrices_reflected(self: Array, other: Any, /) -> Any:
    return (
        self.__array_namespace__().matmul(other, self) if isinstance(other, OPERAND_TYPES) else NotImplemented
    )


def _multiply_matrices_to_same_shape(self: Array, other: Any) -> Any:
    product = _multiply_matrices(self, other)
    if product is not NotImplemented and product.shape != self.shape:
        raise ValueError(f"a product of shape {product.shape} cannot replace an array of shape {self.shape}")
    return product


def _make_unary(op: Op) -> Callable[[Array], Array]:
    return lambda self, /: apply(op, self)


_UNARY = frozendict(abs=ops.abs, neg=ops.negative, pos=ops.positive, invert=ops.bitwise_invert)
_COMPARISONS = frozendict(
    eq=ops.equal, ne=ops.not_equal, lt=ops.less, le=ops.less_equal, gt=ops.greater, ge=ops.greater_equal
)
_BINARY = frozendict(
    {
        "add": ops.add,
        "sub": ops.subtract,
        "mul": ops.multiply,
        "truediv": ops.divide,
        "floordiv": ops.floor_divide,
        "mod": ops.remainder,
        "pow": ops.pow,
        "and": ops.bitwise_and,
        "or": ops.bitwise_or,
        "xor": ops.bitwise_xor,
        "lshift": ops.bitwise_left_shift,
        "rshift": ops.bitwise_right_shift,
    }
)

for _name, _op in _UNARY.items():
    add_method(f"__{_name}__", _make_unary(_op))
for _name, _op in (_COMPARISONS | _BINARY).items():
    add_method(f"__{_name}__", _make_operator(_op, is_reflected=False))
for _name, _op in _BINARY.items():
    add_method(f"__r{_name}__", _make_operator(_op, is_reflected=True))
    add_method(f"__i{_name}__", _make_in_place(getattr(Array, f"__{_name}__"), _op))
add_method("__matmul__", _multiply_matrices)
add_method("__rmatmul__", _multiply_matrices_reflected)
add_method("__imatmul__", _make_in_place(_multiply_matrices_to_same_shape))
add_method("__divmod__", lambda self, other, /: (self // other, self % other))
add_method("__getitem__", indexing.get_item)
add_method("__setitem__", indexing.set_item)

# NumPy's scalars reach these through `__array_ufunc__`, as in `numpy.float64(2) * x`.
REFLECTED_OPERATORS: frozendict[Any, Binary] = frozendict(
    {
        np.add: Array.__radd__,
        np.subtract: Array.__rsub__,
        np.multiply: Array.__rmul__,
        np.divide: Array.__rtruediv__,
    }
)
