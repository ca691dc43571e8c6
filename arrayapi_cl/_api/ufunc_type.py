"""The class of the elementwise functions."""

from collections.abc import Callable
from functools import partial
from inspect import Parameter, Signature, signature as get_signature
from typing import Any

from .._array import Array, build
from .._array.elementwise import apply, check_out, select
from .._array.operands import as_array, as_arrays, get_common_device, promote_operands
from .._core.arguments import Ints, check_choice
from .._core.dtypes import PYTHON_SCALARS, DType, as_dtype, get_complex_dtype, get_kind
from .._core.layout import Shape, broadcast_shapes
from .._ops.op import Op
from . import ufunc_methods
from .keywords import Casting, Order, as_mask, cast_operand, check_casting, ensure_order, resolve_order

__all__ = ["ufunc"]


def _unpack_out(out: Any) -> Array | None:
    """The single `out` of a method, which NumPy also accepts in a tuple."""
    (out,) = out if isinstance(out, tuple) else (out,)
    return None if out is Ellipsis else out


class ufunc[Result = Array]:
    """An elementwise function that broadcasts its operands, with NumPy's keywords and methods."""

    signature = None  # there are no core dimensions

    def __init__(
        self,
        name: str,
        nin: int,
        doc: str,
        op: Op | None = None,
        *,
        compute: Callable[..., Any] | None = None,
        nout: int = 1,
        identity: Any = None,
        cast_count: int | None = None,
        module: str = "arrayapi_cl",
    ) -> None:
        """A call runs `compute` on the operands, or else applies `op`. The reducing methods and `at` need `op`.

        `dtype=` casts the first `cast_count` operands: by default all, or none if the result is boolean.
        """
        self.__name__ = self.__qualname__ = name
        self.__doc__, self.__module__ = doc, module
        self.nin, self.nout, self.nargs, self.identity = nin, nout, nin + nout, identity
        self._op, self._is_single_op = op, compute is None
        self._compute: Callable[..., Any] = compute or partial(apply, op)  # type: ignore[arg-type]
        is_predicate = op is not None and (op.result == "bool" or op.others == "truth")
        self._cast_count = cast_count if cast_count is not None else 0 if is_predicate else nin

    def __repr__(self) -> str:
        return f"<ufunc {self.__name__!r}>"

    def __reduce__(self) -> str | tuple[Any, ...]:
        return self.__name__

    @property
    def __signature__(self) -> Signature:
        names = ["x"] if self.nin == 1 else [f"x{i + 1}" for i in range(self.nin)]
        _, out, *keywords = get_signature(self._call_with_keywords).parameters.values()
        operands = [Parameter(name, Parameter.POSITIONAL_ONLY) for name in names]
        return Signature([*operands, *(each.replace(annotation=each.empty) for each in (out, *keywords))])

    def __call__(self, *args: Any, **keywords: Any) -> Result:
        if not keywords and len(args) == self.nin:
            return self._compute(*args)
        if not self.nin <= len(args) <= self.nargs:
            raise TypeError(
                f"{self.__name__} takes {self.nin} to {self.nargs} positional arguments, not {len(args)}"
            )
        if len(args) > self.nin:
            outputs = args[self.nin :] + (None,) * (self.nargs - len(args))
            return self._call_with_keywords(args[: self.nin], outputs, **keywords)
        return self._call_with_keywords(args, **keywords)

    def _call_with_keywords(
        self,
        operands: Any,
        /,
        out: Any = None,
        *,
        where: Any = True,
        casting: Casting = "same_kind",
        order: Order = "K",
        dtype: Any = None,
        subok: bool = True,
        signature: None = None,
    ) -> Any:
        outputs = (
            out if isinstance(out, tuple) else (None,) * self.nout if out is None or out is ... else (out,)
        )
        if len(outputs) != self.nout:
            raise ValueError(f"{self.__name__}: out must have {self.nout} entries, not {len(outputs)}")
        if signature is not None:
            raise TypeError(f"{self.__name__} does not support signature; pass dtype")
        if self._is_single_op and where is True and dtype is None and (casting, order) == ("same_kind", "K"):
            return self._compute(*operands, out=outputs[0])
        check_choice("casting", casting, ("no", "equiv", "safe", "same_kind", "unsafe"))
        device = get_common_device((*operands, *outputs, where))
        operands = [x if type(x) in PYTHON_SCALARS else as_array(x, device) for x in operands]
        if Array not in map(type, operands) and dtype is None:
            operands = [x.to_device(device) for x in promote_operands(*operands)]
        results = self._compute_as(operands, None if dtype is None else as_dtype(dtype), casting, device)
        mask = None if where is True else as_mask(where, device)
        shape = self._check_outputs(results, outputs, mask, casting)
        order = resolve_order(order, "K", next((x for x in operands if type(x) is Array), results[0]))
        stored = []
        for result, output in zip(results, outputs):
            if output is None:
                # Where the mask is false, NumPy leaves a new array uninitialized, so any value will do.
                expanded = result if result.shape == shape else build.copy(build.broadcast(result, shape))
                output = ensure_order(expanded, order)
            elif mask is None:
                output[...] = result
            else:
                select(mask, build.astype(result, output.dtype), output, out=output)
            stored.append(output)
        return stored[0] if self.nout == 1 else tuple(stored)

    def _compute_as(
        self, operands: list[Any], dtype: DType | None, casting: Casting, device: Any
    ) -> tuple[Array, ...]:
        """The results, the first of which has `dtype`, if given."""
        name = self.__name__
        if dtype is not None:
            device.check_dtype(dtype)
            for i, x in enumerate(operands[: self._cast_count]):
                is_complex = get_kind(x.dtype if type(x) is Array else as_dtype(type(x))) == "c"
                is_magnitude = is_complex and self._op is not None and self._op.result == "real"
                operands[i] = cast_operand(
                    name, x, get_complex_dtype(dtype) if is_magnitude else dtype, casting, device
                )
        results = self._compute(*operands)
        results = results if self.nout > 1 else (results,)
        if dtype is not None and results[0].dtype is not dtype:
            raise TypeError(f"{name} has no result of dtype={dtype} for these operands")
        if dtype is None and casting in ("no", "equiv"):
            loop_dtype = promote_operands(*operands[: self._cast_count or self.nin])[0].dtype
            if self._cast_count and get_kind(loop_dtype) != "c":
                loop_dtype = results[0].dtype
            for x in operands[: self._cast_count or self.nin]:
                check_casting(name, getattr(x, "dtype", loop_dtype), loop_dtype, casting)
        return results

    def _check_outputs(self, results: Any, outputs: Any, mask: Array | None, casting: Casting) -> Shape:
        """The shape of every output. Raises before any of them is written."""
        for result, output in zip(results, outputs):
            if output is not None:
                check_out(output, getattr(output, "dtype", None))
                check_casting(self.__name__, result.dtype, output.dtype, casting)
                if not output._writable:
                    raise ValueError(f"{self.__name__}: out is read-only")
        shape = broadcast_shapes(*(x.shape for x in (*results, *outputs, mask) if x is not None))
        for output in outputs:
            if output is not None and output.shape != shape:
                raise ValueError(
                    f"{self.__name__}: out has shape={output.shape}, but the result has shape={shape}"
                )
        return shape

    def _get_op(self, method: str, operand_counts: tuple[int, ...] = (2,)) -> Op:
        if self.nin not in operand_counts or self.nout != 1:
            raise ValueError(
                f"{self.__name__}.{method} is not defined for nin={self.nin} and nout={self.nout}"
            )
        if self._op is None:
            raise TypeError(f"{self.__name__} does not support {method}")
        return self._op

    def reduce(
        self,
        array: Any,
        axis: Ints | None = 0,
        dtype: Any = None,
        out: Any = None,
        keepdims: bool = False,
        initial: Any = None,
        where: Any = True,
    ) -> Array:
        """Combines the elements along `axis` into one."""
        op, x = self._get_op("reduce"), as_array(array)
        return ufunc_methods.reduce(op, x, axis, dtype, _unpack_out(out), keepdims, initial, where)

    def accumulate(self, array: Any, axis: int = 0, dtype: Any = None, out: Any = None) -> Array:
        """The running `reduce` along `axis`."""
        return ufunc_methods.accumulate(
            self._get_op("accumulate"), as_array(array), axis, dtype, _unpack_out(out)
        )

    def reduceat(self, array: Any, indices: Any, axis: int = 0, dtype: Any = None, out: Any = None) -> Array:
        """Reduces the slice from each index up to the next. If that is empty, gives the element at the index."""
        op, x = self._get_op("reduceat"), as_array(array, get_common_device((array, indices)))
        return ufunc_methods.reduceat(op, x, indices, axis, dtype, _unpack_out(out))

    def outer(self, A: Any, B: Any, /, **keywords: Any) -> Result:
        """The function of every pair of an element of `A` and one of `B`. The axes of `A` come first."""
        if self.nin != 2:
            raise ValueError(f"{self.__name__}.outer is not defined for nin={self.nin}")
        first, second = as_arrays(A, B)
        return self(first[(..., *[None] * second.ndim)], second, **keywords)

    def at(self, a: Array, indices: Any, b: Any = None, /) -> None:
        """Updates `a[indices]` in place, once for each occurrence of an index."""
        op = self._get_op("at", (1, 2))
        if (b is None) != (self.nin == 1):
            raise ValueError(
                f"{self.__name__}.at {'requires' if b is None else 'does not take'} the operand b"
            )
        ufunc_methods.at(op, a, indices, () if b is None else (b,))
