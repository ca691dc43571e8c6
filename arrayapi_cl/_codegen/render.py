"""Turning a template into OpenCL source. Sources are kept on disk, so that a later process does not load Mako."""

from functools import cache
from hashlib import sha256
from itertools import groupby
from pathlib import Path
from typing import Any

from .._runtime import Device, Kernel, build_lock, compile_kernel, disk_cache
from .expression import Expression
from .generator import TEMPLATES, CodeGenerator, get_template

RENDERING_LAYERS = ("_core", "_ops", "_ir", "_codegen", "_backends")  # all that templates may import


@cache
def _get_code_version() -> str:
    """A digest of all that rendering reads. A checkout and its installed copy have the same."""
    package = Path(__file__).parents[1]
    paths = [path for layer in RENDERING_LAYERS for path in sorted((package / layer).rglob("*.py"))]
    return sha256(
        b"".join(path.read_bytes() for path in [*paths, *sorted(TEMPLATES.rglob("*.mako"))])
    ).hexdigest()


def _get_context(device: Device, lanes: int) -> dict[str, Any]:
    return {"lanes": lanes, "group": device.work_group_size, "cpu": device.backend == "cpu"}


def _get_cache_key(template: str, device: Device, lanes: int, parameters: dict[str, Any]) -> str:
    return repr((_get_code_version(), template, _get_context(device, lanes), device.fp64, parameters))


def load_source(template: str, device: Device, lanes: int, **parameters: Any) -> str | None:
    """What `render` gave in an earlier call, if the disk has it."""
    stored = disk_cache.load(_get_cache_key(template, device, lanes, parameters))
    return None if stored is None else stored.decode()


def render(template: str, device: Device, lanes: int, **parameters: Any) -> str:
    """The whole source of a kernel whose work-items compute `lanes` values at a time."""
    if source := load_source(template, device, lanes, **parameters):
        return source
    codegen, context = CodeGenerator(lanes, device.fp64), _get_context(device, lanes)
    kernel = get_template(template).render(codegen=codegen, Expression=Expression, **context, **parameters)
    text = "\n".join([*codegen.definitions.values(), "", kernel.strip()])
    preamble = get_template("common/preamble").render(**context, fp64="double" in text)
    runs = groupby(f"{preamble}\n{text}".splitlines(), lambda line: bool(line.strip()))
    source = "\n\n".join("\n".join(lines) for is_code, lines in runs if is_code) + "\n"
    disk_cache.store(_get_cache_key(template, device, lanes, parameters), source.encode())
    return source


def build_kernel(template: str, device: Device, lanes: int, **parameters: Any) -> Kernel:
    with build_lock:
        return compile_kernel(device, render(template, device, lanes, **parameters))
