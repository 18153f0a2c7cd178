#!/usr/bin/env python3
"""Draw the times that `benchmark.py --json` wrote, as multiples of inarow's. Needs Matplotlib."""

import argparse
import json
from pathlib import Path

import matplotlib.pyplot as plt


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("times", nargs="+", type=Path)
    parser.add_argument("--out", type=Path, required=True, help="an .svg or .png file")
    args = parser.parse_args()

    jobs: dict[str, dict[str, float]] = {}
    for path in args.times:
        jobs |= json.loads(path.read_text())
    solvers = list(dict.fromkeys(name for times in jobs.values() for name in times))
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "inarow", "font.family": "sans-serif"})
    figure, axes = plt.subplots(figsize=(8, 1 + 0.3 * len(jobs) * len(solvers)), layout="constrained")
    for place, name in enumerate(solvers):
        rows = [(row, times) for row, times in enumerate(jobs.values()) if name in times]
        heights = [row + (place - (len(solvers) - 1) / 2) / (len(solvers) + 1) for row, _ in rows]
        ratios = [times[name] / times["inarow"] for _, times in rows]
        bars = axes.barh(heights, ratios, 0.95 / (len(solvers) + 1), label=name)
        axes.bar_label(bars, [f"{ratio:.1f}×" for ratio in ratios], padding=3, fontsize=8)
    axes.set_yticks(range(len(jobs)), list(jobs))
    axes.invert_yaxis()
    axes.set_xlabel("Time to solve, as a multiple of inarow's (one thread, no book)")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=len(solvers), frameon=False)
    figure.savefig(args.out, metadata={"Date": None})


if __name__ == "__main__":
    main()
