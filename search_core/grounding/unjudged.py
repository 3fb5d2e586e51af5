"""The stricter reading that applies where neither a judge nor a second reader looks at a draft."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from search_core.evidence.coverage import terms_of
from search_core.grounding.marks import strip_marks
from search_core.grounding.verdict import Claim, Verdict
from search_core.passages import Passage
from search_core.ranking.glossary import other_words
from search_core.text.figures import find_figures
from search_core.text.words import content_terms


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
    if not claim.wording_checked:
        # A check that could not run is no pass: a translation, or a bare yes or no.
        return replace(
            claim, level="medium", reason=claim.reason or "Only its figures and names could be checked."
        )
    cited = [sources[n - 1] for n in claim.citations]
    if _relabels_a_figure(strip_marks(claim.text), cited, question, glossary):
        return replace(claim, level="high", reason="The source gives this figure for something else.")
    return claim


def _relabels_a_figure(
    claim: str, cited: Sequence[Passage], question: str, glossary: Mapping[str, str]
) -> bool:
    """A small model repeats what was asked for, and puts any figure of the sources after it."""
    is_computed = any(passage.is_computed for passage in cited)
    if is_computed or not any(
        claim[figure.start : figure.end] not in question for figure in find_figures(claim)
    ):
        return False
    held = set[str]().union(*map(terms_of, cited))
    equivalents = (words for entry in other_words(question, glossary) for words in entry.split(","))
    if any(held.issuperset(content_terms(words)) for words in equivalents):
        return False
    asked = set(content_terms(question))
    lacking = [term in asked and term.isalpha() and term not in held for term in content_terms(claim)]
    return any(one and next_one for one, next_one in pairwise(lacking))
