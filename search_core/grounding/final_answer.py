"""From a checked draft to the answer that the user keeps."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from search_core.evidence.sentences import CELL_BORDER, refers_back
from search_core.grounding.marks import cited_numbers, renumber
from search_core.grounding.quotes import best_quote
from search_core.grounding.verdict import Claim, Level, worst_level
from search_core.passages import Passage
from search_core.result import CheckedClaim, Citation

_QUOTED_SOURCES = 2
_STATED_SCALE = re.compile(
    r"\([^()\n]{0,30}\b(?:thousands|millions|billions)\b[^()\n]{0,50}\)", re.IGNORECASE
)
_BARE_AMOUNT = re.compile(r"[$€£] ?\d|\d,\d{3}")
_SCALE_WORD = re.compile(r"illi|thousand|\bM(?:io|rd)\b|\d ?(?:[kmb]n?)\b|,\d{3},\d{3}", re.IGNORECASE)


@dataclass(frozen=True)
class FinalAnswer:
    text: str
    claims: list[CheckedClaim]
    citations: list[Citation]

    @property
    def level(self) -> Level:
        return worst_level(claim.level for claim in self.claims)


def keep_supported(
    draft: str,
    claims: Sequence[Claim],
    sources: Sequence[Passage],
    kept_levels: Collection[str],
    say: Mapping[str, str],
) -> FinalAnswer:
    """Removes the claims that failed, marks doubtful ones, and numbers the citations from 1."""
    kept = _still_standing(claims, kept_levels)
    text = draft
    for claim in reversed(claims):
        mark = say["unsupported" if claim.wording_checked else "wording_unchecked"]
        marked = [claim.text, _lost_scale(claim, sources), mark if claim.level == "medium" else ""]
        text = (
            text[: claim.start]
            + (" ".join(filter(None, marked)) if claim in kept else "\0")
            + text[claim.end :]
        )
    # A list item or a table row goes with its claim.
    text = re.sub(r"(?m)^(?:[^\w\n]|\d)*?\0[\0 |]*$\n?| ?\0", "", text).strip()
    return _cited(text, kept, sources)


def _still_standing(claims: Sequence[Claim], kept_levels: Collection[str]) -> list[Claim]:
    """After a removed claim, "Its budget is" would point at the wrong subject."""
    kept: list[Claim] = []
    for at, claim in enumerate(claims):
        is_orphan = at > 0 and claims[at - 1] not in kept and refers_back(claim.text)
        if claim.level in kept_levels and not is_orphan:
            kept.append(claim)
    return kept


def quote_sources(question: str, sources: Sequence[Passage], lead: str) -> FinalAnswer:
    quotable = [source for source in sources if source.kind != "engine_summary"][:_QUOTED_SOURCES]
    # Square brackets in a quote would read as citation marks.
    quotes = [
        re.sub(r"\[(\d[\d, ]*)\]", r"(\1)", " ".join(best_quote([question], p).split())) for p in quotable
    ]
    claims = [Claim(f"“{quote}” [{n}]", 0, 0, (n,), "low") for n, quote in enumerate(quotes, 1)]
    quoted = _cited("\n".join([lead, *(f"- {claim.text}" for claim in claims)]), claims, quotable)
    return replace(quoted, claims=[])  # a quote claims nothing


def _lost_scale(claim: Claim, sources: Sequence[Passage]) -> str:
    """A table's "(in millions)", where a claim gives one of its amounts as a bare number."""
    if not _BARE_AMOUNT.search(claim.text) or _SCALE_WORD.search(claim.text):
        return ""
    cited = (sources[n - 1] for n in claim.citations if 1 <= n <= len(sources))
    stated = (_STATED_SCALE.search(f"{p.heading}\n{p.text}") for p in cited if CELL_BORDER in p.text)
    return next((found[0] for found in stated if found), "")


def _cited(text: str, claims: Sequence[Claim], sources: Sequence[Passage]) -> FinalAnswer:
    used = [n for n in dict.fromkeys(cited_numbers(text)) if 1 <= n <= len(sources)]
    numbers = {old: new for new, old in enumerate(used, 1)}
    checked = [
        CheckedClaim(
            text=renumber(claim.text, numbers),
            citations=[numbers[n] for n in claim.citations if n in numbers],
            level=claim.level,
            reason=renumber(claim.reason, numbers),
        )
        for claim in claims
    ]
    citations = [
        _citation(new, sources[old - 1], [claim.text for claim in claims if old in claim.citations])
        for old, new in numbers.items()
    ]
    return FinalAnswer(renumber(text, numbers), checked, citations)


def _citation(n: int, passage: Passage, claims: list[str]) -> Citation:
    return Citation(
        n=n,
        source=passage.source,
        page=passage.page,
        quote=passage.text if passage.is_computed else best_quote(claims, passage),
        passage=passage.text,
        title=passage.title,
        heading=passage.heading,
        place=passage.place,
        kind=passage.kind,
        sql=passage.sql,
    )
