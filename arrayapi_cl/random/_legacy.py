"""`RandomState`, and the global instance behind the module's functions."""

from typing import Any

from .._array import Array
from .._core.dtypes import int64
from .._runtime import Device, default_device
from ._generator import Generator
from ._parameters import Parameter
from ._stream import Size

ALGORITHM = "Philox2x32"


class RandomState(Generator):
    """A `Generator` that also has the methods of `numpy.random.RandomState`."""

    __module__ = "arrayapi_cl.random"  # pickles refer to this name

    def seed(self, seed: Any = None) -> None:
        """Restart the stream from `seed`, or from the operating system's entropy."""
        self._set_seed(seed)

    def get_state(self, legacy: bool = True) -> Any:
        """The state of the stream for `set_state`: a tuple if `legacy`, otherwise a dict."""
        if legacy:
            return ALGORITHM, self._key, self._position
        return {"bit_generator": ALGORITHM, "state": {"key": self._key, "position": self._position}}

    def set_state(self, state: Any) -> None:
        """Continue from a result of `get_state`."""
        is_dict = isinstance(state, dict)
        if (algorithm := state["bit_generator" if is_dict else 0]) != ALGORITHM:
            raise ValueError(f"state must be that of a {ALGORITHM} generator, not of {algorithm}")
        key, position = (state["state"]["key"], state["state"]["position"]) if is_dict else state[1:]
        self._key, self._position = int(key) % 2**32, int(position) % 2**64

    def rand(self, *shape: int) -> Array:
        """`random`, with one argument for each axis."""
        return self.random(shape)

    def randn(self, *shape: int) -> Array:
        """`standard_normal`, with one argument for each axis."""
        return self.standard_normal(shape)

    def random_sample(self, size: Size = None) -> Array:
        """Uniform values in [0, 1)."""
        return self.random(size)

    def randint(self, low: Parameter, high: Parameter = None, size: Size = None, dtype: Any = int64) -> Array:
        """Uniform integers in [`low`, `high`), or in [0, `low`)."""
        return self.integers(low, high, size, dtype)

    def random_integers(self, low: Parameter, high: Parameter = None, size: Size = None) -> Array:
        """Uniform integers in [`low`, `high`], or in [1, `low`]."""
        low, high = (1, low) if high is None else (low, high)
        return self.integers(low, high, size, endpoint=True)

    def tomaxint(self, size: Size = None) -> Array:
        """Uniform non-negative int64 values."""
        return self.integers(2**63, size=size)


class GlobalRandomState(RandomState):
    """Draws on whichever device is the default at the time, so that creating it opens no device."""

    def __init__(self) -> None:
        self.seed()

    @property
    def device(self) -> Device:  # type: ignore[override]
        return default_device()
