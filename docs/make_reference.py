"""Writes `api.md` and `numpy_coverage.md` from the code: `python docs/make_reference.py`."""

import inspect
import re
import sys
from annotationlib import Format
from collections import defaultdict
from pathlib import Path

import numpy as np

import arrayapi_cl as xp

SUBMODULES = (xp.linalg, xp.fft, xp.random, xp.special, xp.emath, xp.lib.stride_tricks, xp.testing, xp.opencl)
CLASSES = (xp.Array, xp.ufunc, xp.random.Generator)
COUNTERPARTS = {
    "Top level": (np, xp),
    "`linalg`": (np.linalg, xp.linalg),
    "`fft`": (np.fft, xp.fft),
    "`random`": (np.random, xp.random),
    "`Generator` methods": (np.random.Generator, xp.random.Generator),
    "Array methods": (np.ndarray, xp.Array),
}
TOPIC_PREFIXES = ("arrayapi_cl._api.", "arrayapi_cl.lib._")
GENERATED_NOTE = "`make_reference.py` writes this page."


def get_public_names(namespace):
    return sorted(name for name in getattr(namespace, "__all__", dir(namespace)) if not name.startswith("_"))


def is_ours(value):
    return (getattr(value, "__module__", None) or "").startswith("arrayapi_cl")


def format_names(names):
    return ", ".join(f"`{name}`" for name in names)


def format_signature(name, value):
    """The call, without annotations and `self`. An attribute or an indexable object has only its name."""
    if isinstance(value, xp.ufunc):
        return f"{name}({'x' if value.nin == 1 else ', '.join(f'x{i + 1}' for i in range(value.nin))}, ...)"
    if (
        not callable(value)
        or value in CLASSES
        or (isinstance(value, type) and not inspect.isfunction(value.__init__))
    ):
        return name
    # The annotations are not evaluated, since some name lazily imported types.
    signature = inspect.signature(value, annotation_format=Format.STRING)
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in signature.parameters.values()
        if parameter.name != "self"
    ]
    text = str(inspect.Signature(parameters))
    return name + re.sub(r"<class '(?:[\w.]+\.)?(\w+)'>", r"\1", text)


def format_table(members):
    rows = ["| Name | Description |", "|---|---|"]
    for name, value in members:
        summary = " ".join((inspect.getdoc(value) or "").split("\n\n")[0].split())
        cells = (f"`{format_signature(name, value)}`", summary)
        rows.append(f"| {' | '.join(cell.replace('|', r'\|') for cell in cells)} |")
    return "\n".join(rows)


def split_members(namespace):
    """The members that we define, and the names of those that are re-exported or constant."""
    members = {name: getattr(namespace, name) for name in get_public_names(namespace)}
    ours = {name: value for name, value in members.items() if is_ours(value) or isinstance(value, property)}
    others = [name for name, value in members.items() if name not in ours and not inspect.ismodule(value)]
    return ours, others


def group_by_module(members):
    """Each top-level name belongs to the module whose `__all__` exports it."""
    modules = [module for name, module in sorted(sys.modules.items()) if name.startswith(TOPIC_PREFIXES)]
    topics = {name: module for module in modules for name in getattr(module, "__all__", ())}
    groups = defaultdict(list)
    for name, value in members.items():
        module = topics.get(name)
        title = (
            module.__name__.rpartition(".")[2].strip("_").replace("_", " ")
            if module
            else "arrays and devices"
        )
        groups[title.capitalize().replace("Nan", "NaN")].append((name, value))
    return sorted(groups.items())


def render_api():
    introduction = (
        "Every public name, with its signature and summary; `help()` has the full text. A ufunc's `...` stands for\n"
        f"the keywords of [`ufunc`](#ufunc). {GENERATED_NOTE}"
    )
    members, others = split_members(xp)
    sections = ["# API reference", introduction, "## Top level"]
    for title, group in group_by_module(members):
        sections += [f"### {title}", format_table(group)]
    sections += ["### Constants, scalar types and NumPy's own objects", format_names(others)]
    for namespace in (*CLASSES, *SUBMODULES):
        members, others = split_members(namespace)
        sections += [
            f"## {namespace.__name__.removeprefix('arrayapi_cl.')}",
            inspect.getdoc(namespace).split("\n\n")[0],
        ]
        sections += [format_table(members.items())] * bool(members) + [format_names(others)] * bool(others)
    return "\n\n".join(sections) + "\n"


def get_function_names(namespace):
    """`numpy.test` runs NumPy's own test suite, so it is not counted."""
    values = {name: getattr(namespace, name) for name in get_public_names(namespace) if name != "test"}
    return [name for name, value in values.items() if callable(value) and not isinstance(value, type)]


def render_coverage():
    version = ".".join(np.__version__.split(".")[:2])
    rows, sections = [f"| | NumPy {version} | arrayapi_cl |", "|---|--:|--:|"], []
    for title, (theirs, ours) in COUNTERPARTS.items():
        names = get_function_names(theirs)
        present = [name for name in names if hasattr(ours, name)]
        missing = [name for name in names if name not in present]
        rows.append(f"| {title} | {len(names)} | {len(present)} |")
        sections += [
            f"## {title}",
            f"**Missing:** {format_names(missing) or 'none'}.",
            f"**Present:** {format_names(present)}.",
        ]
    introduction = (
        "NumPy's functions and methods, and which of them arrayapi_cl has. Classes and constants are not counted.\n"
        f"[limits.md](limits.md#what-runs-on-the-host) lists those that run on the host. {GENERATED_NOTE}"
    )
    return "\n\n".join(["# Coverage of NumPy", introduction, "\n".join(rows), *sections]) + "\n"


def render_pages():
    return {"api.md": render_api(), "numpy_coverage.md": render_coverage()}


if __name__ == "__main__":
    for file_name, text in render_pages().items():
        Path(__file__).with_name(file_name).write_text(text, encoding="utf-8")
