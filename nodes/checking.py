"""The model's judgement on top of the local check, for `evaluate` and for `Assistant.check`."""

from collections.abc import Sequence
from dataclasses import replace

from nodes.prompts.judge import JUDGE
from search_core.evidence.excerpts import Excerpt
from search_core.grounding.verdict import LEVELS, Verdict
from search_core.models.chat import ChatModel
from search_core.passages import Passage


async def judge(
    verdict: Verdict, sources: Sequence[Passage], question: str, model: ChatModel
) -> tuple[Verdict, str | None]:
    """Also returns what the judge would search for.

    It can only make a level worse, because a weak judge, or one that a source has instructed, finds no fault.
    """
    claims = list(verdict.claims)
    if not claims:
        return verdict, None
    cited = {n for claim in claims for n in claim.citations or range(1, len(sources) + 1)}
    judgement = await model.ask(
        JUDGE,
        sources="\n".join(
            f"[{n}] {Excerpt(p, p.text).labelled}" for n, p in enumerate(sources, 1) if n in cited
        ),
        question=question,
        claims="\n".join(f"Claim {n}: {claim.text}" for n, claim in enumerate(claims, 1)),
    )
    for fault in judgement.faults:
        # A fault with a wrong number is still a fault, and could be about any claim.
        for at in [fault.claim - 1] if 1 <= fault.claim <= len(claims) else range(len(claims)):
            if LEVELS.index(fault.level) > LEVELS.index(claims[at].level):
                claims[at] = replace(claims[at], level=fault.level, reason=fault.reason)
    return Verdict(tuple(claims)), judgement.search_for
