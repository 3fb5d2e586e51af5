"""Whole turns beside LangChain's `create_agent`, on one ideal scripted model and real web pages."""

import argparse
import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from agentic_search import Assistant
from evals.cases import read_lines
from evals.speed.company import COMPANY, company_questions
from evals.speed.figures import Figure
from evals.speed.ideal_model import SMALL_TALK, TimedQuestion
from evals.speed.peer import Peer, main_text, whole_text
from evals.speed.stage import INSTANT, Delays, Stage, staged
from evals.speed.timing import TimedTurn, our_tokens, time_turn
from evals.stock_chain import stock_retriever

_QUESTIONS = Path(__file__).parents[1] / "datasets" / "timed_questions.jsonl"
_WEB_KINDS = ("one fact", "two questions", "two hops")
_OURS, _PEER, _LEAN_PEER, _SNIPPETS = "ours", "peer", "peer on main text", "snippets only"

Side = Callable[[str], AsyncIterator[str]]
Turns = dict[str, list[TimedTurn]]
"""By side."""


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", type=Path, help="the folder that holds webpages/; without it, no web turns")
    parser.add_argument("--questions", type=int, default=10, help="the most of each kind")


def measure(options: argparse.Namespace) -> list[Figure]:
    with (
        staged(options.data) as stage,
        TemporaryDirectory() as home,
        Assistant(stage.configuration(), home) as assistant,
    ):
        assistant.index(COMPANY)
        return asyncio.run(_compare(assistant, stage, options))


async def _compare(assistant: Assistant, stage: Stage, options: argparse.Namespace) -> list[Figure]:
    retriever = stock_retriever(assistant.services, [COMPANY], assistant.services.home)
    readers = {_PEER: whole_text, _LEAN_PEER: main_text, _SNIPPETS: None}
    peers = {name: Peer(*stage.addresses(), retriever, read) for name, read in readers.items()}
    sides: dict[str, Side] = {_OURS: partial(our_tokens, assistant)} | {n: p.tokens for n, p in peers.items()}
    questions = [*company_questions(), *(read_lines(_QUESTIONS, TimedQuestion) if options.data else ())]

    async def run(kind: str, names: tuple[str, ...], delays: Delays) -> Turns:
        turns: Turns = {name: [] for name in names}
        for asked in [each for each in questions if each.kind == kind][: options.questions]:
            for name in names:
                turns[name].append(await time_turn(sides[name](asked.question), asked, stage, delays))
        return turns

    await run("warm-up", tuple(sides), INSTANT)
    pair = (_OURS, _PEER)
    figures = [*_own_time(await run("documents", pair, INSTANT))]
    figures += _from_documents(await run("documents", pair, Delays()))
    figures.append(_first_token(SMALL_TALK, await run(SMALL_TALK, pair, Delays())))
    for kind in _WEB_KINDS if options.data else ():
        figures += _from_the_web(f"web, {kind}", await run(kind, tuple(sides), Delays()))
    for peer in peers.values():
        await peer.aclose()
    return figures


def _own_time(turns: Turns) -> Iterator[Figure]:
    yield _beside(_PEER, turns, "documents, instant model: first token", "ms", lambda t: 1000 * t.first_token)
    yield _beside(_PEER, turns, "documents, instant model: whole turn", "ms", lambda t: 1000 * t.end)


def _from_documents(turns: Turns) -> Iterator[Figure]:
    yield _first_token("documents", turns)
    closing = median(turn.end - turn.last_token for turn in turns[_OURS])
    one_call = median(turn.longest_closing_call for turn in turns[_OURS])
    yield Figure("last token to verdict and follow-ups", "s", closing, one_call, "one call")


def _from_the_web(work: str, turns: Turns) -> Iterator[Figure]:
    ours = turns[_OURS]
    waited, floor = median(turn.first_token for turn in ours), median(turn.floor for turn in ours)
    yield Figure(f"{work}: first token", "s", waited, floor, "floor")
    yield _first_token(work, turns)
    yield _first_token(work, turns, _SNIPPETS)
    for peer in (_PEER, _LEAN_PEER):
        yield _beside(peer, turns, f"{work}: prompts", "tokens", lambda turn: turn.prompt_tokens)


def _first_token(work: str, turns: Turns, peer: str = _PEER) -> Figure:
    def calls(side: str) -> str:
        counts = sorted({len(turn.in_series) for turn in turns[side]})
        return " or ".join(map(str, counts))

    note = f"calls in series {calls(_OURS)} / {calls(peer)}"
    if facts := sum(len(turn.asked.facts) for turn in turns[_OURS]):
        stated = [sum(turn.facts_stated for turn in turns[side]) for side in (_OURS, peer)]
        note += f"; of {facts} facts {stated[0]} / {stated[1]}"
    return _beside(peer, turns, f"{work}: first token", "s", lambda turn: turn.first_token, note)


def _beside(
    peer: str, turns: Turns, work: str, unit: str, value: Callable[[TimedTurn], float], note: str = ""
) -> Figure:
    return Figure(work, unit, median(map(value, turns[_OURS])), median(map(value, turns[peer])), peer, note)
