from fastapi import FastAPI, HTTPException, Request

from agentic_search.server import expiry, own_api
from agentic_search.server.logins import Logins
from search_core.settings.access import AccessSettings


async def test_the_sweep_goes_on_past_bad_threads(monkeypatch):
    monkeypatch.setattr(own_api, "server_logins", lambda: Logins(AccessSettings()))
    values = {
        "odd": "no request",
        "busy": {"expires_at": 0},
        "due": {"expires_at": 0},
        "open": {"expires_at": 9e9},
    }
    api, resumed = FastAPI(), []

    @api.post("/threads/search")
    async def search(request: Request):
        found = [
            {"thread_id": name, "interrupts": {"t": [{"id": "i", "value": values[name]}]}} for name in values
        ]
        return found[(await request.json())["offset"] :]

    @api.get("/threads/{thread}/runs")
    def runs():
        return [{"metadata": {"owner": "ann", "groups": ["finance"]}}]

    @api.post("/threads/{thread}/runs")
    def resume(thread: str, request: Request):
        if thread == "busy":
            raise HTTPException(409)
        resumed.append((thread, request.headers["authorization"].partition(" ")[2]))
        return {}

    await expiry.sweep(api, expiry.listed_as_interrupted)
    assert resumed == [("due", '["ann", "finance"]')]
