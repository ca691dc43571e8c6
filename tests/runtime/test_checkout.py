"""The package as other tools deliver it."""

import shutil
from pathlib import Path

from support import get_output

ROOT = Path(__file__).parents[2]


def test_templates_with_crlf_line_endings_give_the_same_kernels(tmp_path):
    for name in ("arrayapi_cl", "templates"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for path in tmp_path.glob("templates/**/*.mako"):
        path.write_text(path.read_text(), newline="\r\n")
    code = """
        with xp.profile() as report:
            print(float(xp.sum(xp.exp(xp.arange(9, dtype=xp.float32)) // 2)))
        print(report.sources, xp.__file__, sep="\\n")
    """
    environment = {"ARRAYAPI_CL_TIER": "jit", "PYTHONSAFEPATH": "1"}
    *expected, _ = get_output(code, PYTHONPATH=str(ROOT), **environment).splitlines()
    environment["ARRAYAPI_CL_CACHE_DIR"] = str(tmp_path / "cache")  # the cache also holds rendered templates
    *actual, package_path = get_output(code, PYTHONPATH=str(tmp_path), **environment).splitlines()
    assert Path(package_path).is_relative_to(tmp_path) and actual == expected
