"""The ways in that users have. Each asks one question, and yields the text as a user would see it arrive."""

import asyncio
import json
import shutil
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import httpx
from langgraph_sdk import get_client
from playwright.async_api import Page, async_playwright

from agentic_search.server import GRAPH
from search_core.errors import InputError

_COMMAND = (sys.executable, "-m", "agentic_search")
_PATIENCE_SECONDS = 120


class CommandLine:
    def __init__(self, config: Path, home: Path) -> None:
        self._options = (f"--config={config}", f"--home={home}", "--json")

    async def tokens(self, question: str, thread: str) -> AsyncIterator[str]:
        command = (*_COMMAND, "ask", question, f"--thread={thread}", *self._options)
        pipe = asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(*command, stdout=pipe, stderr=pipe)
        printed, errors = await process.communicate()
        if process.returncode:
            raise InputError(f"`ask` failed: {errors.decode()}")
        yield json.loads(printed)["answer"]


class ServerApi:
    def __init__(self, url: str) -> None:
        self.url = url
        self.seconds_in_the_graph: list[float] = []
        self._client: Any = get_client(url=url, api_key=None)

    async def tokens(self, question: str, thread: str) -> AsyncIterator[str]:
        parts = self._client.runs.stream(
            thread,
            GRAPH,
            input={"messages": [{"type": "human", "content": question}]},
            stream_mode=["messages-tuple", "updates"],
            if_not_exists="create",
        )
        async for part in parts:
            if part.event == "error":
                raise InputError(f"The server failed: {part.data}")
            if part.event == "updates" and "follow_up" in part.data:
                self.seconds_in_the_graph.append(part.data["follow_up"]["result"]["usage"]["seconds"])
            elif part.event == "messages":
                yield part.data[0]["content"]


class ChatPage:
    def __init__(self, page: Page, url: str) -> None:
        self._page, self._url = page, url

    async def open(self, thread: str) -> None:
        await self._page.goto("about:blank")
        await self._page.goto(f"{self._url}/#/threads/{thread}")
        await self._page.wait_for_selector(".turn:last-child .follow-up")

    async def tokens(self, question: str, thread: str) -> AsyncIterator[str]:
        """In the thread that is open."""
        turn = f".turn:nth-child({await self._page.locator('.turn').count() + 1})"
        await self._page.locator("textarea").fill(question)
        await self._page.keyboard.press("Enter")
        for shown in (f"{turn} .draft, {turn} .follow-up", f"{turn} .follow-up"):
            await self._page.wait_for_function("shown => document.querySelector(shown)", arg=shown)
            yield ""


@asynccontextmanager
async def serving(config: Path, home: Path) -> AsyncIterator[ServerApi]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = (*_COMMAND, "serve", f"--config={config}", f"--home={home}", f"--port={port}")
    process = await asyncio.create_subprocess_exec(*command, stdout=sys.stderr)
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS), httpx.AsyncClient(trust_env=False) as http:
            while process.returncode is None:
                with suppress(httpx.TransportError):
                    await http.get(f"http://127.0.0.1:{port}/ok")
                    break
                await asyncio.sleep(0.2)
        yield ServerApi(f"http://127.0.0.1:{port}")
    finally:
        with suppress(ProcessLookupError):
            process.terminate()
        await process.wait()


@asynccontextmanager
async def browsing(url: str) -> AsyncIterator[ChatPage]:
    if not (chromium := shutil.which("chromium")):
        raise InputError("Chromium is not on PATH. Install it, or leave the page out of --interfaces.")
    only_loopback = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-gpu"]
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=only_loopback)
        yield ChatPage(await browser.new_page(bypass_csp=True), url)
