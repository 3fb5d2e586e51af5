"""The tools over MCP's HTTP transport, for the user who has logged in."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from mcp.server.auth.middleware.bearer_auth import AuthenticatedUser
from mcp.server.auth.provider import AccessToken
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Receive, Scope, Send

from agentic_search.server.mcp_tools import McpTools
from search_core.services import Services


class McpRoute:
    _sessions: StreamableHTTPSessionManager

    def __init__(self, *, stateless: bool) -> None:
        """`stateless` is for several workers, where a client's next request may reach another process."""
        self._stateless = stateless

    @asynccontextmanager
    async def running(self, services: Services) -> AsyncIterator[None]:
        tools = await asyncio.to_thread(McpTools, services, asks_for_approval=not self._stateless)
        self._sessions = StreamableHTTPSessionManager(tools.server, stateless=self._stateless)
        async with self._sessions.run():
            yield

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # This ties a session to its user, so that nobody else can answer its approval requests.
        holder = AuthenticatedUser(AccessToken(token="", client_id=scope["state"]["user"].name, scopes=[]))
        await self._sessions.handle_request({**scope, "user": holder}, receive, send)
