"""How long `--help` and a first `search` take in a new process, beside the imports that they cannot avoid."""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from evals.speed.company import COMPANY
from evals.speed.figures import Figure
from evals.speed.processes import command_seconds
from search_core.settings.index import URL_VARIABLE


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--home", type=Path, help="an index to search; by default the example company's")
    parser.add_argument("--query", default="How many days of leave do employees get?")
    parser.add_argument("--repeats", type=int, default=7)


def measure(options: Namespace) -> list[Figure]:
    with TemporaryDirectory() as scratch:
        # An installed program has its bytecode cached, whatever this shell says.
        environment = os.environ | {
            URL_VARIABLE: "",
            "PYTHONDONTWRITEBYTECODE": "",
            "PYTHONPYCACHEPREFIX": f"{scratch}/code",
        }

        def python(*arguments: object) -> float:
            return command_seconds(sys.executable, *arguments, environment=environment)

        def typical(*arguments: object) -> float:
            python(*arguments)
            return median(python(*arguments) for _ in range(options.repeats))

        ours, home = ("-m", "agentic_search"), options.home or Path(scratch, "home")
        if not options.home:
            python(*ours, "index", COMPANY, "--home", home)
        return [
            Figure("--help", "s", typical(*ours, "--help"), typical("-c", "import argparse"), "bare Python"),
            Figure(
                "a cold search",
                "s",
                typical(*ours, "search", options.query, "--home", home),
                typical("-c", "import faiss, onnxruntime, pydantic.main, tokenizers"),
                "importing FAISS, ONNX Runtime, pydantic and tokenizers",
            ),
        ]
