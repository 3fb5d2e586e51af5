"""Through each interface: one fact, ten questions, a long thread, and many turns at once."""

import argparse
import asyncio
import json
import time
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import random
from statistics import mean, median
from tempfile import TemporaryDirectory
from uuid import uuid4

from agentic_search import Assistant
from evals.speed.company import COMPANY, company_questions
from evals.speed.doors import CommandLine, ServerApi, browsing, serving
from evals.speed.figures import Figure
from evals.speed.ideal_model import TimedQuestion
from evals.speed.stage import INSTANT, Delays, Stage, staged
from evals.speed.timing import TimedTurn, our_tokens, time_turn
from search_core.settings.tools import DOCUMENTS

INTERFACES = ("python", "cli", "server", "page")
Door = Callable[[str, str], AsyncIterator[str]]
"""From a question and a thread."""

_FACTS = [asked for asked in company_questions() if asked.kind == "documents"]
_ONE = _FACTS[0]
_TEN = TimedQuestion(
    kind="ten questions",
    question=" ".join(asked.question for asked in _FACTS),
    parts=[asked.question for asked in _FACTS],
    facts=[asked.facts[0] for asked in _FACTS],
    source=DOCUMENTS,
)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--interfaces", nargs="+", choices=INTERFACES, default=INTERFACES)
    parser.add_argument("--turns", type=int, default=200, help="the length of the long thread")
    parser.add_argument("--at-once", type=int, default=50)
    parser.add_argument("--repeats", type=int, default=3)


def measure(options: argparse.Namespace) -> list[Figure]:
    with staged() as stage, TemporaryDirectory() as folder:
        config, home = Path(folder, "config.json"), Path(folder, "home")
        config.write_text(json.dumps(stage.configuration() | {"access": {"turnsPerMinute": None}}))
        with Assistant(config, home) as assistant:
            assistant.index(COMPANY)
            trials = _Trials(stage, options, home, [])
            asyncio.run(_in_process(trials, assistant, config))
        asyncio.run(_on_the_server(trials, config))
        return trials.figures


@dataclass
class _Trials:
    stage: Stage
    options: argparse.Namespace
    home: Path
    figures: list[Figure]

    async def turn(self, door: Door, thread: str, asked: TimedQuestion, delays: Delays) -> TimedTurn:
        return await time_turn(door(asked.question, thread), asked, self.stage, delays)

    async def beside_the_floor(self, work: str, door: Door, asked: TimedQuestion, thread: str = "") -> None:
        repeats = range(self.options.repeats)
        turns = [await self.turn(door, thread or str(uuid4()), asked, Delays()) for _ in repeats]
        seconds, floor = median(turn.end for turn in turns), median(turn.model_seconds for turn in turns)
        note = f"first text after {median(turn.first_token for turn in turns):.2f} s"
        self.figures.append(Figure(work, "s", seconds, floor, "the model's own time", note))

    async def small_and_large(self, name: str, door: Door) -> None:
        await self.turn(door, str(uuid4()), _ONE, INSTANT)
        await self.beside_the_floor(f"{name}: one fact", door, _ONE)
        await self.beside_the_floor(f"{name}: ten questions", door, _TEN)

    async def long_thread(self, name: str, door: Door, own_seconds: list[float] | None = None) -> str:
        """Means over each quarter, since a store writes in pages and takes a snapshot now and then."""
        thread, seconds, sizes = str(uuid4()), [], [self._stored()]
        for _ in range(self.options.turns):
            turn = await self.turn(door, thread, _ONE, INSTANT)
            seconds.append(own_seconds[-1] if own_seconds else turn.end)
            sizes.append(self._stored())
        quarter, work = max(len(seconds) // 4, 1), f"{name}: last quarter of {len(seconds)} turns"
        late, early = (1000 * mean(part) for part in (seconds[-quarter:], seconds[:quarter]))
        self.figures.append(Figure(f"{work}, instant model", "ms", late, early, "first quarter"))
        late, early = ((sizes[at] - sizes[at - quarter]) / quarter / 1000 for at in (-1, quarter))
        self.figures.append(Figure(f"{work}, stored a turn", "kB", late, early, "first quarter"))
        return thread

    async def at_once(self, name: str, door: Door) -> None:
        async def seconds() -> float:
            started = time.monotonic()
            async for _ in door(_ONE.question, str(uuid4())):
                pass
            return time.monotonic() - started

        self.stage.expect(_ONE, Delays())
        alone, together = (
            await seconds(),
            await asyncio.gather(*(seconds() for _ in range(self.options.at_once))),
        )
        work, note = f"{name}: {len(together)} turns at once", f"the slowest {max(together):.1f} s"
        self.figures.append(Figure(work, "s", median(together), alone, "one alone", note))

    async def queue_delay(self, server: ServerApi) -> None:
        waits = []
        for _ in range(3 * self.options.repeats):
            await asyncio.sleep(random())  # or every run would meet the server's polling at the same point
            turn = await self.turn(server.tokens, str(uuid4()), _ONE, INSTANT)
            waits.append((1000 * (turn.end - server.seconds_in_the_graph[-1]), turn.end * 1000))
        outside, whole = map(median, zip(*waits, strict=True))
        note = f"{outside:.0f} ms in the server's queue and streams"
        self.figures.append(
            Figure("server: instant model", "ms", whole, whole - outside, "in the graph", note)
        )

    def _stored(self) -> int:
        return sum(file.stat().st_size for file in self.home.rglob("*.sqlite"))


async def _in_process(trials: _Trials, assistant: Assistant, config: Path) -> None:
    chosen, python = trials.options.interfaces, partial(our_tokens, assistant)
    if {"python", "cli"}.isdisjoint(chosen):
        return
    await trials.small_and_large("Python", python)
    await trials.at_once("Python", python)
    thread = await trials.long_thread("Python", python)
    if "cli" in chosen:
        command_line = CommandLine(config, trials.home).tokens
        await trials.small_and_large("`ask`", command_line)
        await trials.beside_the_floor("`ask`: one fact in the long thread", command_line, _ONE, thread)


async def _on_the_server(trials: _Trials, config: Path) -> None:
    if {"server", "page"}.isdisjoint(trials.options.interfaces):
        return
    async with serving(config, trials.home) as server:
        await trials.small_and_large("server", server.tokens)
        await trials.queue_delay(server)
        await trials.at_once("server", server.tokens)
        thread = await trials.long_thread("server", server.tokens, server.seconds_in_the_graph)
        await trials.beside_the_floor("server: one fact in the long thread", server.tokens, _ONE, thread)
        if "page" not in trials.options.interfaces:
            return
        short = str(uuid4())
        await trials.turn(server.tokens, short, _ONE, INSTANT)
        async with browsing(server.url) as page:
            opening = []
            for name, opened in (("", short), (" in the long thread", thread)):
                await page.open(short)
                started = time.monotonic()
                await page.open(opened)
                opening.append(time.monotonic() - started)
                await trials.beside_the_floor(f"page: one fact{name}", page.tokens, _ONE)
            await trials.beside_the_floor("page: ten questions in the long thread", page.tokens, _TEN)
        trials.figures.append(
            Figure("page: opening the long thread", "s", opening[1], opening[0], "one turn")
        )
