"""A user who asks as the chat page does: starts a run, follows its stream, and then trusts only the state."""

import asyncio
import time
from contextlib import suppress
from typing import Any, Self
from uuid import uuid4

import httpx

from agentic_search.server import GRAPH
from evals.cluster.scene import USERS, Turn

_LONGEST_TURN_SECONDS = 240
_AS_THE_PAGE = {
    "assistant_id": GRAPH,
    "stream_mode": ["messages-tuple", "custom"],
    "on_disconnect": "continue",
    "multitask_strategy": "reject",
}


class Asker:
    def __init__(self, url: str, number: int) -> None:
        key = [*USERS.values()][number % len(USERS)]
        self._http = httpx.AsyncClient(
            base_url=url, headers={"x-api-key": key}, timeout=None, trust_env=False
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._http.aclose()

    async def take(self, turn: Turn) -> None:
        """Fills in how the turn ended. One that hangs is left with neither a result nor a failure."""
        started = time.perf_counter()
        try:
            async with asyncio.timeout(_LONGEST_TURN_SECONDS):
                await self._take(turn)
        except TimeoutError:
            turn.failure = ""
        turn.seconds = time.perf_counter() - started

    async def results_in(self, thread: str) -> list[dict[str, Any]]:
        messages = (await self._insist("GET", f"/threads/{thread}/state"))["values"].get("messages", [])
        return [message["additional_kwargs"]["result"] for message in messages if message["type"] == "ai"]

    async def _take(self, turn: Turn) -> None:
        if not turn.thread:
            turn.thread = str(uuid4())
            await self._insist("POST", "/threads", {"thread_id": turn.thread, "if_exists": "do_nothing"})
        question = {"type": "human", "id": str(uuid4()), "content": turn.question}
        state = await self._run(turn, {"input": {"messages": [question]}})
        while state["interrupts"]:  # a reply that an outage swallowed is given again
            state = await self._run(turn, {"command": {"resume": _reply(turn, state["interrupts"][0])}})
            await asyncio.sleep(0.5 * bool(state["interrupts"]))
        messages = state["values"].get("messages", [])
        if [message["id"] for message in messages[-2:-1]] == [question["id"]]:
            turn.result = messages[-1]["additional_kwargs"].get("result")

    async def _run(self, turn: Turn, start: dict[str, Any]) -> Any:
        """Returns the thread's state once no run is under way."""
        path = f"/threads/{turn.thread}"
        await self._follow(turn, "POST", f"{path}/runs/stream", start | _AS_THE_PAGE)
        while runs := [
            run["run_id"]
            for run in await self._insist("GET", f"{path}/runs?limit=1")
            if run["status"] in ("pending", "running")
        ]:
            await self._follow(turn, "GET", f"{path}/runs/{runs[0]}/stream")
            await asyncio.sleep(0.2)
        return await self._insist("GET", f"{path}/state")

    async def _follow(self, turn: Turn, method: str, path: str, body: Any = None) -> None:
        try:
            reply = await self._http.request(method, path, json=body)
        except httpx.TransportError:
            turn.failure = "The connection was lost."
            return
        if reply.is_error:
            turn.failure = f"{reply.status_code} {reply.text}"
        elif "event: error" in reply.text:
            turn.failure = reply.text.partition("event: error")[2].strip().partition("\n")[0]

    async def _insist(self, method: str, path: str, body: Any = None) -> Any:
        while True:
            with suppress(httpx.TransportError):
                reply = await self._http.request(method, path, json=body)
                if reply.status_code != httpx.codes.SERVICE_UNAVAILABLE:
                    return reply.raise_for_status().json()
            await asyncio.sleep(0.5)


def _reply(turn: Turn, interrupt: dict[str, Any]) -> Any:
    """An approval names no request, which is the harder case when its run is retried."""
    shown = {query["key"]: query["text"] for query in interrupt["value"]["queries"]}
    if turn.kind == "reject":
        return {interrupt["id"]: "reject"}
    if turn.kind == "approve":
        turn.approved |= {*shown.values()}
        return "approve"
    edited = {key: f"{text} timetable" for key, text in shown.items()}
    turn.approved |= {*edited.values()}
    return {interrupt["id"]: {"decisions": [{"type": "edit", "edited_action": {"args": edited}}]}}
