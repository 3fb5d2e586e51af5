"""Tells a client that its run has ended. Aegra signals that through Redis, which a restart empties."""

import asyncio
from contextlib import suppress

import anyio
from aegra_api.core.redis_manager import redis_manager
from aegra_api.core.sse import create_end_event, create_error_event, format_sse_message
from aegra_api.settings import settings
from redis import RedisError
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from agentic_search.server.cluster import records
from agentic_search.server.cluster.faults import OUTAGES

_BROKEN = "A fault on the server stopped this turn. Ask again."
_POLL_SECONDS = 0.05
_POLLS_OF_REDIS = 40


class EndStreams:
    """Looks a run up whenever its stream has fallen silent, and ends the stream if the run is over."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not scope.get("path", "").endswith("/stream"):
            await self._app(scope, receive, send)
            return
        run, silent, ending = "", False, ""

        async def watched(message: Message) -> None:
            nonlocal run, silent, ending
            body = message.get("body", b"")
            if message["type"] == "http.response.start":
                run = Headers(raw=message["headers"]).get("content-location", "").rpartition("/")[2]
            elif body.startswith(b"event: error"):
                message = {**message, "body": body.replace(b"execution failed", _BROKEN.encode())}
            is_heartbeat = body.startswith(b":")
            if is_heartbeat and silent and run and (ending := await _last_events(run)):
                streaming.cancel()
                return
            silent = is_heartbeat
            await send(message)

        with anyio.CancelScope() as streaming:
            await self._app(scope, receive, watched)
        if ending:
            await send({"type": "http.response.body", "body": ending.encode()})


async def _last_events(run: str) -> str:
    """Empty while the run goes on, or cannot be looked up."""
    with suppress(*OUTAGES):
        status, values = await records.run_outcome(run)
        if status == "error":
            return str(create_error_event(_BROKEN) + create_end_event(status=status))
        if status not in records.ACTIVE:
            return str(
                (format_sse_message("values", values) if values else "") + create_end_event(status=status)
            )
    return ""


async def wait_for_completion(run_id: str, *, timeout: float) -> None:  # noqa: ASYNC109
    """In place of Aegra's, which looks only every 2 s and gives up when Postgres is away."""
    async with asyncio.timeout(timeout):
        while True:
            await _pause_until_signalled(run_id)
            with suppress(*OUTAGES):
                if (await records.run_outcome(run_id))[0] not in records.ACTIVE:
                    return


async def _pause_until_signalled(run: str) -> None:
    for _ in range(_POLLS_OF_REDIS):
        await asyncio.sleep(_POLL_SECONDS)
        with suppress(RedisError):
            if await redis_manager.get_client().exists(f"{settings.redis.REDIS_CHANNEL_PREFIX}done:{run}"):
                return
