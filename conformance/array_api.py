"""Run a checkout of array-api-tests on arrayapi_cl. Other arguments go to pytest."""

import argparse
import os
from pathlib import Path

from report import print_summary, run_pytest

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--max-examples", type=int, default=100)
    options, rest = parser.parse_known_args()
    if not (options.checkout / "array_api_tests").is_dir():
        parser.error(f"{options.checkout} is not a checkout of array-api-tests")
    environment = os.environ | {"ARRAY_API_TESTS_MODULE": "arrayapi_cl", "ARRAY_API_TESTS_VERSION": "2025.12"}
    # An example may have to compile a kernel, so Hypothesis gets no deadline.
    arguments = ["array_api_tests", f"--max-examples={options.max_examples}", "--disable-deadline", *rest]
    print_summary(run_pytest(arguments, options.checkout, environment), lambda name: name.split(".")[1])
