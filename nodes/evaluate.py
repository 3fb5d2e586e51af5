"""Checks a draft, and decides between passing it, revising it and searching again."""

import asyncio
from dataclasses import asdict

from nodes.checking import judge
from nodes.events import Action, Checked
from nodes.run import Run
from nodes.state import State
from nodes.suggesting import suggest
from search_core.errors import ModelError
from search_core.grounding.check import check_answer
from search_core.grounding.second_reading import hold_against
from search_core.grounding.unjudged import with_a_supported_claim, without_a_judge
from search_core.grounding.verdict import Verdict
from search_core.passages import Passage
from search_core.planning.parts import Part, new_part, reopen_for_gaps
from search_core.result import CheckedClaim


async def evaluate(state: State, run: Run) -> State:
    can_search = state["rounds"] < run.limits.rounds
    parts = reopen_for_gaps(state["parts"], state["gaps"], reread=not state["readings"])
    if can_search and parts != state["parts"]:
        return {"review": "close gaps", "parts": parts}
    if not (state["draft"] and state["sources"]):
        return {"review": None}

    sources = [Passage(**fields) for fields in state["sources"]]
    verdict = await asyncio.to_thread(check_answer, state["draft"], sources, state["question"])
    verdict = hold_against(verdict, state["readings"])
    (verdict, search_for), suggested = await asyncio.gather(
        _second_opinion(verdict, sources, state, run), _suggest_unless_failing(verdict, state, run)
    )
    further = _further_search(search_for, state) if search_for and can_search else None
    action = _action(verdict, further, state, run)
    claims = [asdict(claim) for claim in verdict.claims]
    run.tell(Checked(level=verdict.level, claims=[CheckedClaim(**claim) for claim in claims], action=action))
    if action in ("pass", "remove"):
        return {**(suggested if action == "pass" else {}), "claims": claims, "review": None}
    parts = [*state["parts"], further] if further else state["parts"]
    return {
        "claims": claims,
        "review": action,
        "reviews": state["reviews"] + 1,
        "parts": parts,
        "route": "search",
    }


async def _second_opinion(
    verdict: Verdict, sources: list[Passage], state: State, run: Run
) -> tuple[Verdict, str | None]:
    settings = run.settings.evaluation_config
    model = run.model(settings.language_model)
    wanted = not model.endpoint.is_embedded if settings.judge is None else settings.judge
    if wanted:
        try:
            return await judge(verdict, sources, state["question"], model)
        except ModelError as error:
            raise ModelError(f"The draft could not be checked, so do not rely on it. {error}") from None
    if state["readings"]:
        return with_a_supported_claim(verdict), None
    return without_a_judge(verdict, sources, state["question"], run.services.index.glossary), None


async def _suggest_unless_failing(verdict: Verdict, state: State, run: Run) -> State:
    passing = verdict.level in run.settings.evaluation_config.kept_levels
    return await suggest(state["draft"], state, run) if passing else {}


def _action(verdict: Verdict, further: Part | None, state: State, run: Run) -> Action:
    settings = run.settings.evaluation_config
    if verdict.level in settings.kept_levels:
        return "pass"
    if verdict.level in settings.evaluation_pass_values or state["reviews"] >= settings.max_review_steps:
        return "remove"
    return "search" if further else "revise"


def _further_search(query: str, state: State) -> Part:
    """Only on the judge's word: searching for a failed claim itself finds passages that pass it by chance."""
    part = new_part(query, list(dict.fromkeys(finding["type"] for finding in state["findings"])))
    return {**part, "searched": True, "reading": "never"}
