"""Run the Array API tests in SciPy's wheel on arrayapi_cl. Other arguments go to pytest."""

import argparse

import scipy
from report import print_summary, run_with_plugin

PACKAGES = [
    "stats",
    "signal",
    "special",
    "fft",
    "integrate",
    "optimize",
    "spatial",
    "cluster",
    "differentiate",
    "interpolate",
    "linalg",
    "sparse",
    "constants",
]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--packages", nargs="+", default=PACKAGES, help="default: %(default)s")
    options, rest = parser.parse_known_args()
    arguments = [
        *(f"scipy/{name}" for name in options.packages),
        "-m",
        "array_api_backends and not slow and not xslow",
    ]
    outcomes = run_with_plugin("scipy_plugin", scipy, [*arguments, *rest])
    print_summary(outcomes, lambda name: name.split(".")[1])
