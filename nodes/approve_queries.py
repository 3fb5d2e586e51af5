"""The one gate for everything that is about to leave the machine.

A resumed node runs again from its top, so nothing before the interrupt may write or decide anything new.
"""

import asyncio
import time

from langgraph.types import interrupt

from nodes.history import recent_results
from nodes.run import Run
from nodes.state import State
from search_core.evidence.findings import Search, passages_of
from search_core.passages import name_of
from search_core.privacy.approval import ApprovalRequest, Decision, OutgoingQuery
from search_core.privacy.marker import mark_private
from search_core.settings.tools import WEB
from search_core.web.domains import host_of
from search_core.web.urls import find_urls, is_url


async def approve_queries(state: State, run: Run) -> State:
    local = [search for search in state["searches"] if not run.is_outside(search["type"])]
    outside = [search for search in state["searches"] if run.is_outside(search["type"])]
    if any(search["type"] == WEB for search in outside):
        run.services.web.prepare()  # while the user reads the request
    outgoing = dict(zip((f"query_{n}" for n in range(1, len(outside) + 1)), outside, strict=True))
    queries = await asyncio.to_thread(_describe, outgoing, state, run)
    request = ApprovalRequest(queries=queries, expires_at=state["approval_expires_at"])
    decision, decided_by = _decide(request, run)
    await run.audit(
        "decision",
        decided_by=decided_by,
        shown=[query.model_dump() for query in queries],
        approved=dict(decision.approved),
        refusal=decision.refusal,
    )
    approved = [await _with_consent(outgoing[key], text, run) for key, text in decision.approved.items()]
    withheld = [search for key, search in outgoing.items() if key not in decision.approved]
    return {
        "searches": local + approved,
        "withheld": state["withheld"] + withheld,
        "any_approved": state["any_approved"] or bool(approved),
        "refusal": decision.refusal,
    }


def _decide(request: ApprovalRequest, run: Run) -> tuple[Decision, str]:
    mode = run.limits.review_mode
    if mode == "never" or (mode == "sensitive" and not any(query.needs_a_look for query in request.queries)):
        unseen = {query.key: query.text for query in request.queries if not query.never_leaves_unseen}
        return Decision(unseen, None), f"review mode {mode}"
    reply = interrupt(request.as_interrupt())
    if time.time() >= request.expires_at:
        return Decision({}, "expired"), "timeout"
    return request.read_reply(reply), "user"


async def _with_consent(search: Search, text: str, run: Run) -> Search:
    consent = await asyncio.to_thread(run.services.consents.issue, search["type"], text)
    return {**search, "query": text, "consent": consent}


def _describe(outgoing: dict[str, Search], state: State, run: Run) -> list[OutgoingQuery]:
    internal, public = _known_texts(state, run)
    listed = run.settings.web.query_review.private_terms
    described = []
    for key, search in outgoing.items():
        text = search["query"]
        is_page = search["type"] == WEB and is_url(text)
        described.append(
            OutgoingQuery(
                key=key,
                type=search["type"],
                text=text,
                recipient=host_of(text)
                if is_page
                else str(run.services.search_types[search["type"]].recipient),
                private=mark_private(text, internal=internal, public=public, listed_terms=listed),
                model_written_url=is_page and text not in find_urls(state["question"]),
            )
        )
    return described


def _known_texts(state: State, run: Run) -> tuple[list[tuple[str, str]], list[str]]:
    """What a model may have copied into a query: internal texts with their origin, and public ones."""
    internal, public = [("the custom instructions", run.limits.instructions)], []
    for finding in state["findings"]:
        for passage in passages_of(finding):
            if finding["type"] == WEB:
                public.append(f"{passage.title}\n{passage.text}")
            else:
                internal.append((passage.source_name, f"{passage.title}\n{passage.heading}\n{passage.text}"))
    for result in recent_results(state["messages"], run.settings.history_limit):
        private = [citation for citation in result.citations if not citation.from_web]
        internal += [
            (name_of(citation.source), f"{citation.heading}\n{citation.passage}") for citation in private
        ]
        internal += [("an earlier answer", result.answer)] * bool(private)
        public += [citation.passage for citation in result.citations if citation.from_web]
    return internal, public
