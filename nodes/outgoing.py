"""What the approval request says about each query: who receives it, and what in it looks private."""

from nodes.history import recent_results
from nodes.run import Run
from nodes.state import State
from search_core.evidence.findings import Search, passages_of
from search_core.passages import name_of
from search_core.privacy.approval import OutgoingQuery
from search_core.privacy.marker import mark_private
from search_core.settings.tools import WEB
from search_core.web.domains import host_of
from search_core.web.urls import find_urls, is_url


def describe_outgoing(outgoing: dict[str, Search], state: State, run: Run) -> list[OutgoingQuery]:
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
                private=mark_private(
                    text,
                    internal=internal,
                    public=public,
                    listed_terms=listed,
                    struck_out=state["struck_out"],
                ),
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
