"""Devices, memory and kernels: everything that touches pyopencl."""

from .compiler import Kernel, compile_kernel, load_kernel
from .devices import Device, as_device, default_device, describe_rejected_devices, devices, set_default_device
from .locks import build_lock, lock
from .memory import Buffer
from .profiling import DownloadError, Profile, forbid_downloads
from .queue import Command
from .work_groups import WorkGroupSizeError, cache_until_resize, check_plan_is_current, retry_on_resize
