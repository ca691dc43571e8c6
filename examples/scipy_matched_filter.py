"""Find a chirp in noise with SciPy, without the signal leaving the device."""

import os

os.environ["SCIPY_ARRAY_API"] = "1"  # before SciPy is imported

from scipy import signal, stats

import arrayapi_cl as xp

chirp = xp.sin(xp.linspace(0, 20, 1000) ** 2)
recording = xp.random.default_rng(0).standard_normal(1_000_000)
recording[123_456 : 123_456 + chirp.size] += chirp

with xp.forbid_downloads():
    scores = stats.zscore(signal.fftconvolve(recording, xp.flip(chirp), mode="valid"))
    start = int(xp.argmax(scores))
print(f"the chirp starts at sample {start}, {float(scores[start]):.1f} deviations above the noise")
assert start == 123_456
