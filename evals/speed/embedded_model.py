"""The first token of one fact on the embedded model, beside the stock chain on the same model."""

import argparse
import asyncio
from contextlib import aclosing
from pathlib import Path
from statistics import median

from evals.cases import Case, select
from evals.evaluators import outcome_of
from evals.our_system import OurSystem, index_documents, our_system
from evals.replies import Reply
from evals.speed.figures import Figure
from evals.stock_chain import StockChain
from evals.suites import Suite, load_suite
from search_core.settings.loading import load_settings


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--suite", default="company", help="or a public set of single facts, such as squad2")
    parser.add_argument("--data", type=Path, help="the folder that holds the public sets")
    parser.add_argument("--work", type=Path, required=True, help="keeps the indexes")
    parser.add_argument("--questions", type=int, default=20)
    parser.add_argument("--offset", type=int, default=0)
    parser.add_argument("--model", default="embedded")


def measure(options: argparse.Namespace) -> list[Figure]:
    suite = load_suite(options.suite, options.work.resolve(), options.data)
    facts = [case for case in suite.cases if case.answers and case.kind in ("single", "answerable")]
    cases = select(facts, options.offset, options.questions)
    with our_system(suite, load_settings({"languageModel": options.model})) as ours:
        index_documents(ours.assistant, suite.documents)
        pairs = asyncio.run(_in_turns(ours, suite, cases))
    sides = list(zip(*pairs, strict=True))
    # A turn that wrote nothing counts with its whole time.
    waits = [median(reply.first_token_seconds or reply.usage.seconds for reply in side) for side in sides]
    outcomes = [[outcome_of(case, reply) for case, reply in zip(cases, side, strict=True)] for side in sides]
    counts = (
        f"{name} {' / '.join(str(side.count(name)) for side in outcomes)}" for name in ("right", "wrong")
    )
    work = f"embedded model, one fact of {suite.name}: first token"
    return [Figure(work, "s", waits[0], waits[1], "stock chain", f"of {len(cases)}: {', '.join(counts)}")]


async def _in_turns(ours: OurSystem, suite: Suite, cases: list[Case]) -> list[tuple[Reply, Reply]]:
    async with aclosing(StockChain(ours.assistant.services, suite.documents, suite.folder)) as stock:
        await ours(Case(id="loads the models", question="Who wrote the first report, and when?"))
        return [(await ours(case), await stock(case)) for case in cases]
