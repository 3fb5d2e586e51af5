"""Kills a worker, Redis and Postgres in turn while users keep asking. The cluster starts each again."""

import asyncio
import signal
import time
from collections import Counter
from collections.abc import Iterator

from evals.cluster.asking import Asker
from evals.cluster.scene import NUMBERS, Turn, faulty_queries
from evals.cluster.stack import Stack
from evals.stand_ins.web import WebStandIn

_TOLD = ("Ask again", "Try again", "connection was lost")


def outage_trial(stack: Stack, web: WebStandIn, at_once: int) -> tuple[dict[str, str], list[str]]:
    """Returns the figures by name, and the faults."""
    trial = _Trial(stack, at_once)
    asyncio.run(trial.run())
    unclear = [turn for turn in trial.turns if _ending(turn) == "wrong or hung"]
    faults = [*trial.faults, *(f"ended wrongly or hung: {turn}" for turn in unclear)]
    return trial.figures, faults + faulty_queries(trial.turns, web)


class _Trial:
    def __init__(self, stack: Stack, at_once: int) -> None:
        self._stack, self._at_once = stack, at_once
        self._unasked: Iterator[Turn] = map(Turn, NUMBERS)
        self._taken: list[tuple[int, Turn]] = []
        self.figures: dict[str, str] = {}
        self.faults: list[str] = []

    @property
    def turns(self) -> list[Turn]:
        return [turn for _, turn in self._taken]

    async def run(self) -> None:
        for victim in ("a worker", "Redis", "Postgres"):
            await self._outage(victim)
        taken, places = list(self._taken), asyncio.Semaphore(self._at_once)
        await asyncio.gather(*(self._revisit(user, turn, places) for user, turn in taken))
        self.figures["threads read back and asked again"] = str(len(taken))

    async def _outage(self, victim: str) -> None:
        first, killed = len(self._taken), asyncio.Event()

        async def keep_asking(user: int) -> None:
            async with Asker(self._stack.url, user) as asker:
                await asyncio.sleep(user / self._at_once)  # so that the kill meets turns at every stage
                while not killed.is_set():
                    self._taken.append((user, turn := next(self._unasked)))
                    await asker.take(turn)

        users = asyncio.gather(*map(keep_asking, range(self._at_once)))
        while sum(bool(turn.seconds) for turn in self.turns[first:]) < self._at_once / 2:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        in_flight, started = [turn for turn in self.turns if not turn.seconds], time.perf_counter()
        self._kill(victim)
        killed.set()
        await users
        endings = ", ".join(f"{count} {name}" for name, count in Counter(map(_ending, in_flight)).items())
        self.figures[f"in flight when {victim} died"] = f"{endings}, in {time.perf_counter() - started:.0f} s"

    def _kill(self, victim: str) -> None:
        if victim == "a worker":
            self._stack.busy_worker().kill()
        elif victim == "Redis":
            self._stack.program("redis-server").kill()
        else:  # its immediate shutdown, after which it recovers as from a crash
            self._stack.program("postgres").send_signal(signal.SIGQUIT)

    async def _revisit(self, user: int, turn: Turn, places: asyncio.Semaphore) -> None:
        async with places, Asker(self._stack.url, user) as asker:
            if turn.result and await asker.results_in(turn.thread) != [turn.result]:
                self.faults.append(f"lost or doubled: {turn}")
            self._taken.append((user, again := next(self._unasked)))
            again.thread = turn.thread
            await asker.take(again)
            if not again.ended_correctly:
                self.faults.append(f"the thread is not usable: {again}")


def _ending(turn: Turn) -> str:
    if turn.ended_correctly:
        return "completed"
    if turn.result:
        told = turn.result["status"] == "failed"
    else:
        told = any(advice in turn.failure for advice in _TOLD)
    return "failed clearly" if told else "wrong or hung"
