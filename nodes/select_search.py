"""Chooses where each open part is searched in this round."""

import asyncio
import time

from nodes.events import Planned
from nodes.run import Run
from nodes.searching import look_into_the_index
from nodes.state import State
from search_core.errors import InputError
from search_core.evidence.coverage import names_held, plainly_cover
from search_core.evidence.findings import Search, new_search, passages_of
from search_core.planning.parts import Part
from search_core.planning.questions import is_time_sensitive, spans_rows, speaks_of_our_own
from search_core.settings.tools import DOCUMENTS, TABLES, WEB
from search_core.web.urls import find_urls

_NOTHING_INDEXED = "No documents are indexed. Add some with `agentic-search index PATH` or --docs."


async def select_search(state: State, run: Run) -> State:
    run.tell(Planned(parts=state["parts"]))
    choices = await asyncio.gather(*(_choose(part, state, run) for part in state["parts"]))
    done = {(finding["question"], finding["type"], finding["query"]) for finding in state["findings"]}
    wanted = [*_pages_to_read(state, run), *(search for _, searches in choices for search in searches)]
    searches = [s for s in wanted if (s["question"], s["type"], s["query"]) not in done]
    unindexed = DOCUMENTS in run.limits.search_types and not state["findings"]
    if not wanted and not state["findings"] and not state["refusal"]:
        raise InputError(
            _NOTHING_INDEXED if unindexed else "No search type is on that could answer this. Check `tools`."
        )
    return {
        "parts": [part for part, _ in choices],
        "searches": searches,
        "rounds": state["rounds"] + bool(searches or not state["rounds"]),
        "approval_expires_at": time.time() + run.settings.web.query_review.timeout_seconds,
        "notes": [_NOTHING_INDEXED] if unindexed else [],
    }


async def _choose(part: Part, state: State, run: Run) -> tuple[Part, list[Search]]:
    """The part with the search types that are held back, and the searches to run now."""
    if part["status"] != "open":
        return part, []
    offered = [
        name for name in await run.offered(part["query"]) if not (state["refusal"] and run.is_outside(name))
    ]
    chosen = [name for name in offered if name in part["search_types"]]
    if not part["searched"]:
        chosen = _complete(chosen, offered, part["query"], state, run)
    held_back = [WEB] if WEB in chosen and await _web_can_wait(part, offered, state, run) else []
    chosen = [name for name in chosen if name not in held_back]
    searches = [new_search(part["question"], name, _fit(name, part["query"], run)) for name in chosen]
    return {**part, "search_types": held_back, "searched": True}, searches


def _complete(chosen: list[str], offered: list[str], query: str, state: State, run: Run) -> list[str]:
    """Adds what must not depend on the planner."""
    needed = {
        DOCUMENTS: True,
        TABLES: spans_rows(query),
        WEB: run.settings.web.mode == "always" or not (chosen or DOCUMENTS in offered) or _is_news(state),
    }
    return [name for name in offered if name in chosen or needed.get(name)]


def _is_news(state: State) -> bool:
    """About the present, and about somebody whom the documents do not know."""
    question = state["question"]
    nearby = [
        p for finding in state["findings"] if finding["query"] == question for p in passages_of(finding)
    ]
    return (
        is_time_sensitive(question)
        and not speaks_of_our_own(question)
        and not all(names_held(question, nearby))
    )


async def _web_can_wait(part: Part, offered: list[str], state: State, run: Run) -> bool:
    """Until the pages that the user named, or the documents, have had their chance."""
    if run.settings.web.mode == "always":
        return False
    if find_urls(state["question"]) and not state["rounds"]:
        return True
    query = part["query"]
    timely = is_time_sensitive(query) or is_time_sensitive(state["question"])
    if part["searched"] or DOCUMENTS not in offered or timely:
        return False
    known = (f for f in state["findings"] if (f["type"], f["query"]) == (DOCUMENTS, query))
    finding = next(known, None) or await look_into_the_index(query, run)
    return bool(finding and plainly_cover(query, passages_of(finding)))


def _pages_to_read(state: State, run: Run) -> list[Search]:
    if state["rounds"] or WEB not in run.limits.search_types:
        return []
    first = state["parts"][0]["question"]
    return [new_search(first, WEB, _fit(WEB, url, run)) for url in find_urls(state["question"])]


def _fit(search_type: str, query: str, run: Run) -> str:
    """The text is final from here on, so that the user approves exactly what is sent."""
    return run.services.web.fit_query(query, run.limits.domains) if search_type == WEB else query
