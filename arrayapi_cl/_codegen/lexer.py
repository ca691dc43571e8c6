"""As much of C's syntax as specialising the functions of `templates/math` needs."""

from functools import lru_cache
from string import punctuation, whitespace

_DELIMIT_SYMBOLS = str.maketrans(
    {symbol: f"\0{symbol}\0" for symbol in punctuation + whitespace if symbol != "_"}
)


@lru_cache(4096)
def tokenize(code: str) -> tuple[str, ...]:
    """Identifiers, numbers and single other characters, which concatenate to `code`."""
    tokens: list[str] = []
    is_in_number = False
    for piece in filter(None, code.translate(_DELIMIT_SYMBOLS).split("\0")):
        if is_in_number and (piece == "." or piece.isalnum() or (piece in "+-" and tokens[-1][-1] in "eEpP")):
            tokens[-1] += piece
        else:
            tokens.append(piece)
            is_in_number = piece[0].isdigit()
    return tuple(tokens)


def is_double_literal(token: str) -> bool:
    """Whether `token` is a decimal floating-point literal without a suffix."""
    return token[0].isdigit() and token[-1].isdigit() and not token.isdigit() and token[1] not in "xX"


def get_defined_name(line: str) -> str | None:
    """The function whose definition `line` opens, in the form `type name(...) {`."""
    if not line.endswith("{"):
        return None
    result_type, _, name = line.partition("(")[0].partition(" ")
    return name if result_type.isidentifier() and name.isidentifier() else None


def split_functions(source: str) -> dict[str, str]:
    """The text of each function that `source` defines, by name."""
    functions, lines = {}, source.splitlines()
    name, start, depth = None, 0, 0
    for index, line in enumerate(lines):
        if not depth:
            name, start = get_defined_name(line), index
        code = line.partition("//")[0]
        depth += code.count("{") - code.count("}")
        if name and not depth:
            functions[name] = "\n".join(lines[start : index + 1])
    return functions
