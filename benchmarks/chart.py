"""Draw the tables of `run.py` and `npbench.py`: `python benchmarks/chart.py docs/performance.md docs/speed.svg`."""

import re
import sys
from pathlib import Path

import matplotlib.pyplot as plt

GROUPS = (
    "program",
    "npbench arrays",
    "npbench loops",
    "expression",
    "engine",
    "single",
    "heavy",
    "linalg",
    "ecosystem",
)
TICKS = (0.03, 0.1, 0.3, 1, 3, 10)

if __name__ == "__main__":
    tables = dict(
        re.findall(r"^\| ([\w ]+) \(ms\).*\n.*\n((?:\| [^*].*\n)+)", Path(sys.argv[1]).read_text(), re.M)
    )
    plt.rcParams.update({"svg.fonttype": "none", "font.size": 8})
    figure, panels = plt.subplots(3, 3, figsize=(12, 10), sharex=True, layout="constrained")
    for group, panel in zip(GROUPS, panels.flat):
        rows = [line[2:-2].split(" | ") for line in reversed(tables[group].splitlines())]
        rows = [cells for cells in rows if cells[-1]]  # the last column is the ratio, or empty without a peer
        ratios = [float(cells[-1]) for cells in rows]
        colours = ["#2a7ab0" if ratio >= 1 else "#c8553d" for ratio in ratios]
        panel.barh([cells[0] for cells in rows], [ratio - 1 for ratio in ratios], left=1, color=colours)
        panel.axvline(1, color="black", linewidth=0.8)
        panel.set(title=group, xscale="log")
        panel.set_xticks(TICKS, [f"{tick:g}x" for tick in TICKS])
        panel.minorticks_off()
    figure.supxlabel("Speed relative to NumPy (NPBench), or to the fastest of the eager peers in each row")
    figure.savefig(sys.argv[2], metadata={"Date": None} if sys.argv[2].endswith("svg") else None)
