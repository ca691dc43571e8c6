"""The two locks of the library. A thread that needs both takes `build_lock` first."""

import os
import threading

# Held only to render and build, so that exit can wait for the compiler. Launches never take it.
build_lock = threading.RLock()
# Guards the traces, the queues and the pools. No kernel is compiled under it.
lock = threading.RLock()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=build_lock._at_fork_reinit)  # type: ignore[attr-defined]
    os.register_at_fork(before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release)
