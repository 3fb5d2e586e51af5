"""The server's public API, called from inside the process."""

from contextlib import suppress

import httpx
from langgraph_sdk.client import LangGraphClient
from starlette.types import ASGIApp

from agentic_search.server.logins import SERVER, server_logins
from search_core.access import User


def own_api(app: ASGIApp, user: User = SERVER) -> LangGraphClient:
    """Holds no connection, so it needs no closing."""
    return LangGraphClient(
        httpx.AsyncClient(
            transport=httpx.ASGITransport(app, raise_app_exceptions=False),
            base_url="http://localhost",
            headers=server_logins().acting_as(user),
        )
    )


async def stop_runs(app: ASGIApp, user: User, thread_id: str) -> None:
    """A run would go on writing checkpoints for its deleted thread."""
    runs = own_api(app, user).runs
    with suppress(httpx.HTTPStatusError):  # not this user's thread, or the run has just ended
        for run in await runs.list(thread_id):
            if run["status"] in ("pending", "running"):
                await runs.cancel(thread_id, run["run_id"], wait=True)
