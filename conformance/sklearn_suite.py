"""Run the Array API tests in scikit-learn's wheel on arrayapi_cl. Arguments go to pytest."""

import re
import sys
from pathlib import Path

import sklearn
from report import print_summary, run_with_plugin

USES_NAMESPACES = re.compile(r"yield_(mixed_)?namespace")

if __name__ == "__main__":
    root = Path(sklearn.__file__).parent
    files = {path for path in root.rglob("test_*.py") if USES_NAMESPACES.search(path.read_text())}
    names = [str(path.relative_to(root.parent)) for path in sorted(files | {root / "tests/test_common.py"})]
    outcomes = run_with_plugin("sklearn_plugin", sklearn, [*names, "-k", "arrayapi_cl", *sys.argv[1:]])
    print_summary(outcomes, lambda name: name.split(".")[1])
