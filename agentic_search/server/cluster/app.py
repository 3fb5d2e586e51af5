"""The application that aegra.json mounts beside Aegra's own API."""

import os
from typing import Any

import fastapi
from aegra_api.core.auth_middleware import get_auth_instance
from aegra_api.services.executor import executor
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from agentic_search.server.app import make_app
from agentic_search.server.cluster import endings, faults, records
from agentic_search.server.cluster.thread_rules import apply_rules
from agentic_search.server.cluster.waiting import WaitingOnAegra
from agentic_search.server.ownership import auth
from search_core.errors import ConfigError


class _ThreadRules:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if "body" in scope.get("state", ()):
            try:
                await apply_rules(Request(scope))
            except faults.EXPLAINED as error:
                app = await faults.explain(Request(scope), error)
        await app(scope, receive, send)


async def _prepare(app: ASGIApp) -> None:
    if get_auth_instance() is not auth:  # Aegra would go on, with everyone as one user
        raise ConfigError("Aegra did not load the logins. Reinstall agentic-search.")
    await records.add_indexes()
    executor.wait_for_completion = endings.wait_for_completion


app = make_app(
    Middleware(_ThreadRules),
    Middleware(endings.EndStreams),
    before_serving=_prepare,
    waiting_threads=WaitingOnAegra(),
    redis_url=os.environ["REDIS_URL"],
)
for fault in (*faults.EXPLAINED, fastapi.HTTPException):
    app.add_exception_handler(fault, faults.explain)


@app.get("/ok")
async def ok() -> dict[str, bool]:
    return {"ok": True}


@app.get("/openapi.json", include_in_schema=False)
def openapi() -> dict[str, Any]:
    return app.openapi()
