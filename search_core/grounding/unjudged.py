"""The stricter reading that applies where neither a judge nor a second reader looks at a draft."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from search_core.grounding.marks import strip_marks
from search_core.grounding.misreadings import is_from_another_row, misreading_in
from search_core.grounding.verdict import Claim, Verdict
from search_core.passages import Passage


def without_a_judge(
    verdict: Verdict, sources: Sequence[Passage], question: str, glossary: Mapping[str, str]
) -> Verdict:
    claims = tuple(_strictly(claim, sources, question, glossary) for claim in verdict.claims)
    return with_a_supported_claim(Verdict(claims))


def with_a_supported_claim(verdict: Verdict) -> Verdict:
    """A remark beyond the sources is minor only beside a claim that holds."""
    if any(claim.level == "low" or not claim.wording_checked for claim in verdict.claims):
        return verdict
    return Verdict(tuple(replace(claim, level="high") for claim in verdict.claims))


def _strictly(claim: Claim, sources: Sequence[Passage], question: str, glossary: Mapping[str, str]) -> Claim:
    if claim.level == "high":
        return claim
    cited, text = [sources[n - 1] for n in claim.citations], strip_marks(claim.text)
    if is_from_another_row(text, cited, sources, question):
        return replace(claim, level="high", reason="The source gives this in a row about something else.")
    if not claim.wording_checked:
        # A check that could not run is no pass: a translation, or a bare yes or no.
        return replace(
            claim, level="medium", reason=claim.reason or "Only its figures and names could be checked."
        )
    reason = misreading_in(text, cited, question, glossary)
    return replace(claim, level="high", reason=reason) if reason else claim
