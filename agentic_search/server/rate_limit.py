"""How many turns a user may start in a minute."""

import math
import re
import time
from typing import Any

from limits import RateLimitItemPerMinute
from limits.aio.storage import MemoryStorage, RedisStorage
from limits.aio.strategies import MovingWindowRateLimiter
from limits.errors import StorageError as CounterError
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from agentic_search.server.logins import server_logins
from search_core.access import User
from search_core.errors import InputError, StorageError

STARTS_A_RUN = re.compile(r"(?:/threads/([^/]+))?/(?:runs|runs/stream|runs/wait|commands)")


class TooManyTurnsError(InputError):
    def __init__(self, per_minute: int, seconds: int) -> None:
        super().__init__(
            f"You have reached the limit of {per_minute} questions a minute. "
            f"Ask again in {seconds} s, or have the operator raise access.turnsPerMinute."
        )
        self.seconds = seconds


class RateLimit:
    """Counts in Redis if there is one, so that all workers count together."""

    def __init__(self, per_minute: int | None, redis_url: str | None) -> None:
        self._limit = RateLimitItemPerMinute(per_minute) if per_minute else None
        self._counter = MovingWindowRateLimiter(
            RedisStorage(f"async+{redis_url}", wrap_exceptions=True, implementation="redispy")
            if redis_url
            else MemoryStorage()
        )

    async def count_turn(self, user: User) -> None:
        try:
            if not self._limit or await self._counter.hit(self._limit, user.name):
                return
            window = await self._counter.get_window_stats(self._limit, user.name)
        except CounterError:
            raise StorageError("Redis cannot be reached, so no turn can start. Ask again shortly.") from None
        raise TooManyTurnsError(self._limit.amount, max(1, math.ceil(window.reset_time - time.time())))


class LimitTurns:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        try:
            if _starts_a_turn(scope):
                await scope["app"].state.rate_limit.count_turn(scope["state"]["user"])
        except TooManyTurnsError as refusal:
            app = JSONResponse({"detail": str(refusal)}, 429, {"Retry-After": str(refusal.seconds)})
        except StorageError as error:
            app = JSONResponse({"detail": str(error)}, 503)
        await app(scope, receive, send)


def _starts_a_turn(scope: Scope) -> bool:
    return (
        scope.get("method") == "POST"
        and bool(STARTS_A_RUN.fullmatch(scope["path"]))
        and not _only_replies(scope["state"]["body"])
        and not server_logins().is_own_call(Headers(scope=scope))
    )


def _only_replies(body: dict[str, Any]) -> bool:
    """A turn that has begun may always be finished."""
    command = body.get("command")
    chosen = {key for key in command if command[key] is not None} if isinstance(command, dict) else set()
    return chosen == {"resume"} and not any(map(body.get, ("input", "method", "checkpoint", "checkpoint_id")))
