"""Many turns at once: whether each ends correctly, how long they take, and what they cost."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from statistics import median, quantiles

import psutil

from evals.cluster.asking import Asker
from evals.cluster.scene import NUMBERS, Turn, faulty_queries
from evals.cluster.stack import Stack
from evals.stand_ins.web import WebStandIn

_WARM_UP_TURNS = 10
MOST_TURNS = len(NUMBERS) - _WARM_UP_TURNS


def load_trial(stack: Stack, web: WebStandIn, count: int, at_once: int) -> tuple[dict[str, str], list[str]]:
    """Returns the figures by name, and the faults."""
    warm_up = [Turn(number) for number in NUMBERS[MOST_TURNS:]]
    asyncio.run(_take_all(stack, warm_up, at_once))
    turns, before, started = [Turn(n) for n in range(count)], _used(stack), time.perf_counter()
    asyncio.run(_take_all(stack, turns, at_once))
    seconds, waits = time.perf_counter() - started, [turn.seconds for turn in turns]
    figures = {
        "ended correctly": f"{sum(turn.ended_correctly for turn in turns)} of {count}",
        "approval requests": str(sum(turn.kind != "local" for turn in turns)),
        "of those, answered on another worker": str(_crossings(stack, turns)),
        "turns a second": f"{count / seconds:.1f}",
        "median, s": f"{median(waits):.2f}",
        "p95, s": f"{quantiles(waits, n=20)[-1]:.2f}",
        **{name: f"{(used - before[name]) / count:.1f}" for name, used in _used(stack).items()},
        "memory of a worker, MB": f"{max(worker.memory_info().rss for worker in stack.workers()) / 1e6:.0f}",
    }
    wrong = [f"ended wrongly: {turn}" for turn in turns if turn.failure or not turn.ended_correctly]
    return figures, wrong + faulty_queries([*warm_up, *turns], web)


async def _take_all(stack: Stack, turns: Sequence[Turn], at_once: int) -> None:
    waiting = iter(turns)

    async def keep_asking(number: int) -> None:
        async with Asker(stack.url, number) as asker:
            for turn in waiting:
                await asker.take(turn)

    await asyncio.gather(*map(keep_asking, range(at_once)))


def _crossings(stack: Stack, turns: Sequence[Turn]) -> int:
    workers = defaultdict(set)
    for line in stack.logged("Worker picked up run"):
        workers[line["thread_id"]].add(line["process"])
    return sum(len(workers[turn.thread]) > 1 for turn in turns)


def _used(stack: Stack) -> dict[str, float]:
    import psycopg  # an extra, without which the tests must still load

    postgres = stack.program("postgres")
    with psycopg.connect(stack.database_url) as connection:
        [(size,)] = connection.execute("SELECT pg_database_size(current_database())")
    return {
        "workers' CPU a turn, ms": _milliseconds(stack.workers()),
        "Postgres CPU a turn, ms": _milliseconds([postgres, *postgres.children()]),
        "Redis CPU a turn, ms": _milliseconds([stack.program("redis-server")]),
        "Postgres disk a turn, kB": size / 1000,
        "Redis memory a turn, kB": stack.program("redis-server").memory_info().rss / 1000,
    }


def _milliseconds(processes: Iterable[psutil.Process]) -> float:
    """With those of their children that have ended."""
    total = 0.0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += 1000 * sum(process.cpu_times()[:4])
    return total
