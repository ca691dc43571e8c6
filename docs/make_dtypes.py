"""Prints `dtypes.md` from the tables that validate the calls: `python docs/make_dtypes.py > docs/dtypes.md`."""

import arrayapi_cl as xp
from arrayapi_cl._core.dtypes import FORMATS
from arrayapi_cl._ops import elementwise, special
from arrayapi_cl._ops.op import Op, resolve_dtypes

SHORT = {dtype: f"{row.kind}{8 * dtype.itemsize}" for dtype, row in FORMATS.items()}
SHORT |= {xp.dtype(xp.bool): "b", xp.dtype(xp.bfloat16): "bf16", xp.dtype(xp.int4): "i4"}


def format_cell(op, dtype):
    try:
        result = resolve_dtypes(op, True, dtype).result
    except TypeError:
        return "–"  # noqa: RUF001
    return "=" if result is dtype else SHORT[result]


print("# Dtypes of the elementwise functions\n")
print(
    "A cell gives the result for operands of its column's dtype: `=` is that dtype, and a dash is a `TypeError`."
)
print("Other functions take every dtype that makes sense for them. `make_dtypes.py` writes this page.\n")
print(f"| | {' | '.join(SHORT.values())} |\n|---|{':-:|' * len(SHORT)}")
for table, namespace, prefix in ((elementwise, xp, ""), (special, xp.special, "special.")):
    for name, op in sorted(vars(table).items()):
        if isinstance(op, Op) and hasattr(namespace, name):
            print(f"| `{prefix}{name}` | {' | '.join(format_cell(op, dtype) for dtype in SHORT)} |")
