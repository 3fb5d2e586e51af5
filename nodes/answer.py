"""Chooses what the writer reads, and streams its draft."""

import asyncio
from dataclasses import asdict

from nodes.drafting import write_draft
from nodes.history import has_earlier_turns, recent_turns
from nodes.prompts.answer import ANSWER, CONVERSE, REVIEW
from nodes.run import Run
from nodes.sources import excerpts_for
from nodes.state import State
from search_core.arithmetic.calculation import calculate
from search_core.arithmetic.questions import asks_for_arithmetic
from search_core.evidence.excerpts import Excerpt, Ranking, numbered
from search_core.evidence.findings import evidence_for, seem_to_answer
from search_core.grounding.brief import Brief, read_first
from search_core.grounding.citations import attach_citations
from search_core.grounding.echoes import without_echoes
from search_core.models.chat import ChatModel
from search_core.planning.parts import final_questions, is_translated
from search_core.planning.questions import leans_on_the_last_turn, stands_alone

_FAULTS_SHOWN = 5


async def answer(state: State, run: Run) -> State:
    if state["route"] in ("direct", "search"):
        return await _from_sources(state, run)
    model = run.model()
    history = recent_turns(state["messages"], run.settings.history_limit, model.source_tokens)
    return await write_draft(CONVERSE, model, state, run, history=history, question=state["question"])


async def _from_sources(state: State, run: Run) -> State:
    if not (rankings := _evidence(state, run)):
        return {"draft": "", "sources": []}
    model = run.model_for({ranking.search_type for ranking in rankings})
    excerpts = await excerpts_for(rankings, model, run)
    sources = [asdict(excerpt.passage) for excerpt in excerpts]
    if state["review"] == "close gaps" and sources == state["sources"][: len(sources)]:
        return {"review": None}  # the further search changed nothing, so the draft stands

    brief = Brief(_standalone_question(state, run), excerpts)
    if run.has_second_reader(model):
        rejected = state["draft"] if state["claims"] else None
        asked = _questions_to_read_for(brief.question, state)
        brief = await asyncio.to_thread(read_first, brief, asked, rejected, run.services.span_reader)
    if not brief.question:
        written = State(draft="", sources=sources, gaps=[], claims=[], review=None)
    else:
        state = {**state, "claims": []} if brief.is_narrowed else state
        written = await _write(brief.question, brief.excerpts, model, state, run)
    return {**written, "gaps": brief.unanswered + written["gaps"], "readings": list(brief.readings)}


async def _write(question: str, excerpts: list[Excerpt], model: ChatModel, state: State, run: Run) -> State:
    if asks_for_arithmetic(question):
        results = await calculate(question, [excerpt.passage for excerpt in excerpts], model)
        excerpts = [*excerpts, *(Excerpt(result, result.text) for result in results)]
    review = _review(state, model.source_tokens)
    written = await write_draft(
        ANSWER, model, state, run, sources=numbered(excerpts), question=question, review=review
    )
    sources = [excerpt.passage for excerpt in excerpts]
    reasons = " ".join(claim["reason"] for claim in state["claims"])
    draft = without_echoes(written["draft"], f"Question: {question} {REVIEW} {reasons}")
    draft = await asyncio.to_thread(attach_citations, draft, sources, question)
    return {**written, "draft": draft, "sources": [asdict(passage) for passage in sources]}


def _evidence(state: State, run: Run) -> list[Ranking]:
    """That of the parts, then that of the user's own words, so that a poor plan loses nothing."""
    found = {part["question"] for part in state["parts"] if part["status"] == "found"}
    # Without their subject, the words of a follow-up match passages about anything.
    follows_on = state["parts"] and has_earlier_turns(state["messages"], run.settings.history_limit)
    own_words = [] if follows_on and leans_on_the_last_turn(state["question"]) else [state["question"]]
    if found and is_translated(state["parts"], state["question"]):
        own_words = []  # they are not in the documents' language
    rankings = []
    for question in dict.fromkeys([*(part["question"] for part in state["parts"]), *own_words]):
        own = evidence_for(question, state["findings"])
        if question in found or seem_to_answer(own):
            rankings += own
    return rankings


def _questions_to_read_for(question: str, state: State) -> list[str]:
    """A lone part is only the planner's paraphrase, unless it is a translation or has the missing subject."""
    asked = final_questions(state["parts"])
    as_asked = question == state["question"] and state["reply_language"] in ("English", None)
    return [question] if not asked or (len(asked) == 1 and as_asked) else asked


def _standalone_question(state: State, run: Run) -> str:
    asked, rewritten = state["question"], " ".join(final_questions(state["parts"]))
    if stands_alone(asked) or not has_earlier_turns(state["messages"], run.settings.history_limit):
        return asked
    if not rewritten or asked in rewritten:
        return rewritten or asked
    return f'{rewritten} (asked as: "{asked}")'


def _review(state: State, budget: int) -> str:
    faults = [f"- {claim['text']} {claim['reason']}" for claim in state["claims"] if claim["level"] != "low"]
    return (
        REVIEW.format(draft=state["draft"][:budget], faults="\n".join(faults[:_FAULTS_SHOWN]))
        if faults
        else ""
    )
