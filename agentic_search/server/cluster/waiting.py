"""The approvals that wait, which Aegra lists neither across users nor with a thread."""

from contextlib import suppress
from datetime import datetime
from functools import partial

import httpx
from aegra_api.core.database import db_manager
from langgraph_sdk.schema import Interrupt
from starlette.types import ASGIApp

from agentic_search.server.cluster import records
from agentic_search.server.expiry import Waiting
from agentic_search.server.own_api import own_api
from search_core.access import User


async def interrupts_of(app: ASGIApp, user: User, thread: str) -> list[Interrupt]:
    return (await own_api(app, user).threads.get_state(thread))["interrupts"]


class WaitingOnAegra:
    """Reads a thread's state once for each of its runs, not at every sweep."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str], Waiting] = {}
        self._postgres_started: datetime | None = None

    async def __call__(self, app: ASGIApp) -> list[Waiting]:
        await self._recover()
        askers = await records.possibly_waiting()
        self._known = {key: waiting for key, waiting in self._known.items() if key in askers}
        for thread, run in askers.keys() - self._known.keys():
            asker = askers[thread, run]
            with suppress(httpx.HTTPStatusError):  # Aegra has logged it, and the next sweep tries again
                interrupts = await interrupts_of(app, asker, thread)
                self._known[thread, run] = Waiting(thread, interrupts, partial(_at_hand, asker))
        return list(self._known.values())

    async def _recover(self) -> None:
        await records.hand_over_stranded_runs()
        if (started := await records.postgres_started()) != self._postgres_started:
            # The checkpoints' pool would find its dead connections one by one, pausing longer after each.
            await db_manager.lg_pool.check()
            self._postgres_started = started


async def _at_hand(user: User) -> User:
    return user
