"""Specialising the shared functions of `templates/math` for the dtypes that a kernel uses."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
lazy from mako.lookup import TemplateLookup

from .._core.dtypes import (
    FORMATS,
    DType,
    Scalar,
    bool_,
    float32,
    float64,
    get_complex_dtype,
    get_compute_dtype,
    get_real_dtype,
)
from .._ops.op import Op
from .lexer import get_defined_name, is_double_literal, split_functions, tokenize

# A wheel holds the templates inside the package, and a checkout beside it.
TEMPLATES = next(
    root / "templates" for root in Path(__file__).parents[1:3] if (root / "templates/math").is_dir()
)

INTEGER_OF_SIZE = {1: "char", 2: "short", 4: "int", 8: "long"}


@cache
def _get_lookup() -> Any:
    # Mako keeps the CRLF line endings that a Windows checkout or editor may write.
    return TemplateLookup(
        [str(TEMPLATES)], strict_undefined=True, preprocessor=lambda text: text.replace("\r\n", "\n")
    )


def get_template(name: str) -> Any:
    return _get_lookup().get_template(f"/{name}.mako")


@cache
def _get_defining_templates() -> dict[str, str]:
    """Which template in `math` defines each function."""
    paths = (TEMPLATES / "math").glob("*.mako")
    return {
        name: f"math/{path.stem}"
        for path in paths
        for line in path.read_text().splitlines()
        if (name := get_defined_name(line))
    }


@cache
def _render_functions(template: str, dtype: DType, lanes: int, fp64: bool) -> dict[str, str]:
    kind, part = FORMATS[dtype].kind, get_real_dtype(dtype)
    text = get_template(template).render(
        dtype=dtype, kind=kind, bits=8 * part.itemsize, lanes=lanes, fp64=fp64
    )
    return split_functions(text)


@cache
def _get_type_names(dtype: DType, width: str, vector: str, element: str) -> dict[str, str]:
    """What each type letter stands for, alone and as the suffix of a conversion."""
    part, integer = FORMATS[dtype].c_type, INTEGER_OF_SIZE[get_real_dtype(dtype).itemsize]
    parts = {"T": part, "U": f"u{integer}", "M": integer, "B": "char", "F": "float", "I": "int", "L": "long"}
    types = {letter: name + width for letter, name in parts.items()}
    types |= {"C": vector, "V": vector, "E": element, "S": part}
    return {
        prefix + letter: prefix + name for prefix in ("", "as_", "convert_") for letter, name in types.items()
    }


def rounds_twice_through_float32(source: DType, target: DType) -> bool:
    """For an integer `source`. The other small floats overflow before float32 has to round an integer."""
    return FORMATS[source].kind in "iu" and source.itemsize >= 4 and target.name == "bfloat16"


class CodeGenerator:
    """The functions that one kernel needs, each specialised for a dtype and a number of lanes.

    `templates/math/README.md` explains the type letters that they are written in.
    """

    def __init__(self, lanes: int, fp64: bool = False) -> None:
        self.fp64 = fp64
        self.lanes = lanes
        self.width = str(lanes) if lanes > 1 else ""
        self.definitions: dict[str, str] = {}

    def type(self, dtype: DType) -> str:
        """The type that holds one value per lane."""
        part = FORMATS[dtype].c_type + self.width
        if FORMATS[dtype].kind != "c":
            return part
        self.definitions.setdefault(dtype.name, f"typedef struct {{ {part} re, im; }} {dtype.name};")
        return dtype.name

    def element(self, dtype: DType) -> str:
        """The type of one value in memory."""
        return FORMATS[dtype].c_type + ("2" if FORMATS[dtype].kind == "c" else "")

    def specialise(self, code: str, dtype: DType) -> str:
        """`code` with its type letters, float literals and calls resolved for `dtype`."""
        type_names = _get_type_names(dtype, self.width, self.type(dtype), self.element(dtype))
        suffix = "" if FORMATS[dtype].c_type == "double" else "f"
        tokens = list(tokenize(code))
        for index, token in enumerate(tokens):
            if token in type_names:
                tokens[index] = type_names[token]
            elif token == "(" and index:
                tokens[index - 1] = self._link(tokens[index - 1], dtype)
            elif len(token) > 2 and is_double_literal(token):
                tokens[index] += suffix
        return "".join(tokens)

    def call(self, function: str, dtype: DType, *arguments: str) -> str:
        return f"{self._link(function, dtype)}({', '.join(arguments)})"

    def apply(self, op: Op, dtype: DType, *arguments: str, first: DType | None = None) -> str:
        """A call of `op` on values of `dtype`, of which the `first` may have another."""
        name = f"op_{op.name}_{dtype.name}"
        if op.is_verbatim:
            return self._apply_verbatim(name, op, dtype, arguments)
        if name not in self.definitions:
            code = op.get_expression(FORMATS[dtype].kind)
            result = {"same": "V", "real": "T", "bool": "B"}.get(op.result) or self.type(
                get_complex_dtype(dtype)
            )
            types = [self.type(dtype if first is None else first), "V", "V"]
            parameters = ", ".join(f"{type_} {letter}" for type_, letter, _ in zip(types, "xyz", arguments))
            value = {"bool": f"convert_B({code})", "complex": f"({result}){code}"}.get(op.result, code)
            self._define(name, f"{result} {name}({parameters}) {{ return {value}; }}", dtype)
        return f"{name}({', '.join(arguments)})"

    def _apply_verbatim(self, name: str, op: Op, dtype: DType, arguments: Sequence[str]) -> str:
        """A user's code has the meaning of scalar C, so it is called once for each lane."""
        scalar, vector = self.element(dtype), self.type(dtype)
        operands = [f"operand_{i}" for i in range(len(arguments))]
        suffixes = [f".s{lane:x}" for lane in range(self.lanes)] if self.lanes > 1 else [""]
        calls = (f"{name}_scalar({', '.join(each + suffix for each in operands)})" for suffix in suffixes)
        self.definitions[name] = (
            f"INLINE {scalar} {name}_scalar({', '.join(f'{scalar} {each}' for each in operands)}) "
            f"{{\n{op.get_expression(FORMATS[dtype].kind)}\n}}\n"
            f"INLINE {vector} {name}({', '.join(f'{vector} {each}' for each in operands)}) "
            f"{{ return ({vector})({', '.join(calls)}); }}"
        )
        return f"{name}({', '.join(arguments)})"

    def cast(self, value: str, source: DType, target: DType) -> str:
        if source is target:
            return value
        if FORMATS[source].wide is not None:
            return self.cast(self.call("widen", source, value), get_compute_dtype(source), target)
        if FORMATS[target].wide is not None:
            if get_real_dtype(source) is float64 and get_compute_dtype(target) is float32:
                value, source = self.call("round_to_odd", float64, self.cast(value, source, float64)), float32
            elif rounds_twice_through_float32(source, target):
                value, source = self.call("round_to_odd", source, value), float32
            return self.call("narrow", target, self.cast(value, source, get_compute_dtype(target)))
        kinds = FORMATS[source].kind + FORMATS[target].kind
        if target is bool_:
            test = f"({value}.re != 0) | ({value}.im != 0)" if kinds[0] == "c" else f"{value} != (T)0"
            return self.specialise(f"convert_B({test})", source)
        if kinds[1] == "c":
            parts = (f"{value}.re", f"{value}.im") if kinds[0] == "c" else (value,)
            astype = [self.cast(part, get_real_dtype(source), get_real_dtype(target)) for part in parts]
            return self.call("pair", target, *[*astype, "0"][:2])
        if kinds[0] == "c":
            return self.cast(f"{value}.re", get_real_dtype(source), target)
        if source is bool_:
            value = self.specialise(f"{value} & (T)1", source)
        elif kinds in ("fi", "fu"):
            # Through a wide integer, so that values out of range wrap as they do in NumPy.
            wide = "int" if target.itemsize < 4 or target.name == "int32" else "long"
            exact = target.name == "uint64"
            value = (
                self.call("low_64_bits", source, value) if exact else f"convert_{wide}{self.width}({value})"
            )
        return f"convert_{self.type(target)}({value})"

    def from_words(self, words: Sequence[str], dtype: DType) -> str:
        """The value whose bits are in one or two 64-bit words, in every lane."""
        if dtype.itemsize > 8:
            bits = f"(long2)({words[0]}, {words[1]})"
        elif FORMATS[dtype].kind == "c":  # rusticl aborts on a constant scalar that is read as a vector
            bits = f"(uint2)((uint){words[0]}, (uint)({words[0]} >> 32))"
        else:
            bits = f"({INTEGER_OF_SIZE[dtype.itemsize]}){words[0]}"
        return self.call("splat", dtype, f"as_{self.element(dtype)}({bits})")

    def constant(self, value: Scalar, dtype: DType) -> str:
        """One of the library's own constants. Users' numbers are always arguments."""
        words = np.frombuffer(np.asarray(value, dtype).tobytes().ljust(16, b"\0"), np.uint64)
        return self.from_words([f"{word:#x}UL" for word in words], dtype)

    def _link(self, function: str, dtype: DType) -> str:
        if function not in _get_defining_templates():
            return function
        name = f"{function}_{dtype.name}"
        if name not in self.definitions:
            code = _render_functions(_get_defining_templates()[function], dtype, self.lanes, self.fp64)[
                function
            ]
            self._define(name, code.replace(f"{function}(", f"{name}(", 1), dtype)
        return name

    def _define(self, name: str, code: str, dtype: DType) -> None:
        # Specialising first defines what the function calls, so that comes earlier in the source.
        self.definitions[name] = "INLINE " + self.specialise(code, dtype)
