"""Running an outside pytest suite and counting its results."""

import os
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from xml.etree import ElementTree

OUTCOMES = {"failure": "failed", "error": "failed", "skipped": "skipped"}


def run_pytest(arguments: list[str], directory: Path, environment: dict[str, str]) -> dict[str, str]:
    """The outcome of each test, by its dotted name."""
    with tempfile.TemporaryDirectory() as temporary:
        results = Path(temporary, "results.xml")
        command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", f"--junitxml={results}"]
        status = subprocess.run([*command, *arguments], cwd=directory, env=environment).returncode
        if status not in (0, 1):
            sys.exit(f"pytest ended with status {status}")
        cases = list(ElementTree.parse(results).iter("testcase"))
    return {
        f"{case.get('classname')}.{case.get('name')}": next(
            (OUTCOMES[child.tag] for child in case if child.tag in OUTCOMES), "passed"
        )
        for case in cases
    }


def run_with_plugin(plugin: str, package: ModuleType, arguments: list[str]) -> dict[str, str]:
    """Run tests that ship inside an installed package, with a plugin from this directory."""
    path = os.pathsep.join(filter(None, [str(Path(__file__).parent), os.environ.get("PYTHONPATH")]))
    site = Path(package.__file__).parents[1]
    options = [
        "-p",
        plugin,
        "-c",
        os.devnull,
        f"--rootdir={site}",
        f"--confcutdir={site}",
        "--disable-warnings",
    ]
    return run_pytest([*options, *arguments], site, os.environ | {"SCIPY_ARRAY_API": "1", "PYTHONPATH": path})


def print_summary(outcomes: dict[str, str], get_chapter: Callable[[str], str]) -> None:
    """Print a row for each chapter. Exit with an error if a test failed, or none passed."""
    chapters: dict[str, Counter[str]] = defaultdict(Counter)
    for name, outcome in sorted(outcomes.items()):
        chapters[get_chapter(name)][outcome] += 1
    chapters["total"] = Counter(outcomes.values())
    print(f"\n{'':44}{'passed':>8}{'failed':>8}{'skipped':>8}")
    for chapter, counts in chapters.items():
        print(f"{chapter:44}{counts['passed']:8}{counts['failed']:8}{counts['skipped']:8}")
    if not chapters["total"]["passed"]:
        sys.exit("no test passed")
    if failed := chapters["total"]["failed"]:
        sys.exit(f"{failed} tests failed")
