"""Runs one benchmark by the name of its module, and prints each figure beside its baseline."""

import argparse
import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

from evals.speed.figures import as_table
from search_core.errors import AgenticSearchError


def main(arguments: Sequence[str]) -> int:
    names = sorted(f.stem for f in Path(__file__).parent.glob("[a-z]*.py") if "def measure(" in f.read_text())
    choice = argparse.ArgumentParser("python -m evals.speed", description=__doc__)
    choice.add_argument("benchmark", choices=names)
    name = choice.parse_args(arguments[:1]).benchmark

    benchmark = import_module(f"evals.speed.{name}")
    parser = argparse.ArgumentParser(f"{choice.prog} {name}", description=benchmark.__doc__)
    parser.add_argument("--out", type=Path, help="also write the figures to this JSON file")
    benchmark.add_options(parser)
    options = parser.parse_args(arguments[1:])
    try:
        figures = benchmark.measure(options)
    except AgenticSearchError as error:
        print(error, file=sys.stderr)
        return 2
    print(as_table(figures))
    if options.out:
        options.out.write_text(json.dumps([asdict(figure) for figure in figures], indent=1))
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
