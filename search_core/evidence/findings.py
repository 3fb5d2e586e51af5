"""What the searches of a turn found, as plain values that a checkpoint can hold."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from typing_extensions import TypedDict

from search_core.evidence.coverage import plausibly_cover
from search_core.evidence.excerpts import Ranking
from search_core.passages import Passage
from search_core.planning.questions import spans_rows
from search_core.search_type import SearchOutcome
from search_core.settings.tools import DOCUMENTS


class Search(TypedDict):
    question: str
    """The part that it serves."""
    type: str
    query: str
    consent: str | None


class Finding(TypedDict):
    question: str
    type: str
    query: str
    passages: list[dict[str, Any]]
    notes: list[str]
    error: str | None


def new_search(question: str, search_type: str, query: str) -> Search:
    return Search(question=question, type=search_type, query=query, consent=None)


def new_finding(search: Search, outcome: SearchOutcome, error: str | None = None) -> Finding:
    return Finding(
        question=search["question"],
        type=search["type"],
        query=search["query"],
        passages=[asdict(passage) for passage in outcome.passages],
        notes=outcome.notes,
        error=error,
    )


def passages_of(finding: Finding) -> list[Passage]:
    return [Passage(**fields) for fields in finding["passages"]]


def evidence_for(question: str, findings: Sequence[Finding]) -> list[Ranking]:
    """Newest first, without the passages that would mislead."""
    own = [
        finding for finding in reversed(findings) if finding["question"] == question and finding["passages"]
    ]
    elsewhere = any(finding["type"] != DOCUMENTS for finding in own)
    is_computed = any(passage["sql"] for finding in own for passage in finding["passages"])
    rankings = []
    for finding in own:
        passages = [p for p in passages_of(finding) if p.kind != "rows" or not spans_rows(question)]
        if is_computed and finding["type"] == DOCUMENTS:
            passages = [passage for passage in passages if plausibly_cover(question, [passage])]
        # The index always returns its nearest passages, however far they are.
        beside_the_point = (
            elsewhere and finding["type"] == DOCUMENTS and not plausibly_cover(question, passages)
        )
        if passages and not beside_the_point:
            rankings.append(Ranking(question, finding["type"], passages))
    return rankings


def seem_to_answer(rankings: Sequence[Ranking]) -> bool:
    return any(
        r.passages[0].kind == "query_result" or plausibly_cover(r.question, r.passages) for r in rankings
    )
