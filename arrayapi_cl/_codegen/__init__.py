"""Rendering templates into OpenCL source."""

from .render import build_kernel, load_source, render
