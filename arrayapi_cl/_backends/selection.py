"""The only module that knows both backends."""

from .._runtime import Device
from . import cpu, gpu
from .interface import Backend


def get_backend(device: Device) -> Backend:
    return cpu if device.backend == "cpu" else gpu
