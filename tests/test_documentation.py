import doctest
import inspect
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import arrayapi_cl as xp

ROOT = Path(__file__).parents[1]
PAGES = [
    page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if "```python" in page.read_text()
]
NAMESPACES = (xp, xp.linalg, xp.fft, xp.special, xp.random, xp.opencl)
DOCUMENTED = [
    each
    for space in NAMESPACES
    for each in vars(space).values()
    if inspect.isfunction(each)
    and each.__module__.startswith("arrayapi_cl")
    and ">>>" in (each.__doc__ or "")
]


def run(*arguments):
    finished = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, timeout=600)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


@pytest.mark.parametrize("example", sorted(ROOT.glob("examples/*.py")), ids=lambda path: path.stem)
def test_examples_run_and_pass_their_own_checks(example):
    assert run(example)


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.stem)
def test_the_code_on_each_page_runs(page):
    run("-c", "\n".join(re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)))


@pytest.mark.parametrize("function", DOCUMENTED, ids=lambda function: function.__name__)
def test_the_examples_in_docstrings_are_right(function):
    examples = doctest.DocTestParser().get_doctest(
        function.__doc__, {"xp": xp}, function.__name__, None, None
    )
    assert doctest.DocTestRunner().run(examples).failed == 0


def test_the_dtype_table_is_current():
    assert run(ROOT / "docs/make_dtypes.py") == (ROOT / "docs/dtypes.md").read_text()


def test_the_generated_reference_is_current():
    pages = runpy.run_path(ROOT / "docs/make_reference.py")["render_pages"]()
    for file_name, text in pages.items():
        assert text == (ROOT / "docs" / file_name).read_text(encoding="utf-8"), "run docs/make_reference.py"
