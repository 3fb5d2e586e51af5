"""Makes the dev runtime look for new runs more often.

It has no setting for this, and as it comes a run waits 0.5 to 1 s before it starts.
"""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

_EVERY_SECONDS = 0.04


def poll_often() -> None:
    from langgraph_runtime_inmem.ops import Runs

    next_runs = Runs.next

    async def after_a_short_wait(*, wait: bool, **options: Any) -> AsyncIterator[Any]:
        await asyncio.sleep(_EVERY_SECONDS if wait else 0)
        async for run in next_runs(wait=False, **options):
            yield run

    Runs.next = staticmethod(after_a_short_wait)
