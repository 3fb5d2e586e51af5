"""Draws the figures that benchmarks wrote with --out, each as a pair of bars on its own scale."""

import argparse
import json
import re
from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure as Canvas

from evals.speed.figures import Figure, with_unit


def draw(figures: Sequence[Figure], file: Path) -> None:
    canvas = Canvas(figsize=(9, 0.52 * len(figures) + 0.3), layout="constrained")
    axes = canvas.subplots()
    for row, figure in enumerate(figures):
        longest = max(figure.ours, figure.baseline)
        sides = [
            (-0.19, figure.ours, "ours", "#1f6feb"),
            (0.19, figure.baseline, figure.baseline_name, "#b6bec8"),
        ]
        for shift, value, name, colour in sides:
            bars = axes.barh(row + shift, value / longest, 0.36, color=colour)
            axes.bar_label(bars, [f"{with_unit(value, figure.unit)}, {name}"], padding=4, fontsize=8)
    axes.set_yticks(range(len(figures)), [figure.work for figure in figures], fontsize=9)
    axes.set(xlim=(0, 1.45), ylim=(len(figures) - 0.5, -0.5), xticks=[], title="Shorter is better")
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    canvas.savefig(file, dpi=110, metadata={"Software": None})


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m evals.speed.chart", description=__doc__)
    parser.add_argument("figures", type=Path, nargs="+")
    parser.add_argument("--baselines", default="", help="a pattern for the baselines to show")
    parser.add_argument("--out", type=Path, required=True, help="a PNG file")
    options = parser.parse_args(arguments)
    figures = [Figure(**fields) for file in options.figures for fields in json.loads(file.read_bytes())]
    draw([figure for figure in figures if re.search(options.baselines, figure.baseline_name)], options.out)


if __name__ == "__main__":
    main()
