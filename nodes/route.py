"""Decides whether a message needs a plan, a search, or neither."""

from nodes.history import has_earlier_turns
from nodes.planning import make_plan
from nodes.prompts.plan import Plan
from nodes.run import Run
from nodes.searching import look_into_the_index, tell_finished
from nodes.sorting import sort_by_relevance
from nodes.state import Route, State
from search_core.errors import InputError
from search_core.evidence.coverage import may_be_about, plausibly_cover
from search_core.evidence.findings import Finding, passages_of
from search_core.evidence.short_way import needs_no_plan
from search_core.passages import Passage
from search_core.planning import questions
from search_core.settings.tools import DOCUMENTS, WEB
from search_core.text.words import content_terms
from search_core.web.urls import find_urls, is_url

_WITHOUT_SEARCH: dict[str, Route] = {"greeting": "chat", "text task": "task", "common knowledge": "knowledge"}


async def route(state: State, run: Run) -> State:
    findings = await _first_findings(state, run)
    nearby = [passage for finding in findings for passage in passages_of(finding)]
    plan = await _plan_if_needed({**state, "findings": findings}, run, nearby)
    if plan and not _needs_a_search(plan, state["question"], run, nearby):
        # Whatever the planner calls it, a fact from the model's memory is labelled as that.
        return {"route": "knowledge" if _is_factual(plan, state["question"]) else _WITHOUT_SEARCH[plan.type]}

    for finding in findings:
        tell_finished(finding, run)
    if plan is None:
        return {"route": "direct", "findings": await sort_by_relevance(findings, run)}
    return {"route": "search", "plan": plan.model_dump(), "findings": findings}


async def _first_findings(state: State, run: Run) -> list[Finding]:
    if finding := await look_into_the_index(state["question"], run):
        return [finding]
    if (chosen := state["narrowing"].get("documents")) and DOCUMENTS in run.limits.search_types:
        raise InputError(
            f"Nothing is indexed under {', '.join(chosen)}. Choose a folder with readable documents."
        )
    return []


async def _plan_if_needed(state: State, run: Run, nearby: list[Passage]) -> Plan | None:
    question = state["question"]
    follows_on = has_earlier_turns(state["messages"], run.settings.history_limit)
    if run.settings.web.mode == "auto" and needs_no_plan(question, nearby, follows_on=follows_on):
        return None
    likely_on_the_web = questions.asks_for_a_fact(question) and not plausibly_cover(question, nearby)
    # An embedded planner needs the cores itself.
    if likely_on_the_web and WEB in run.limits.search_types and not run.model().endpoint.is_embedded:
        run.services.web.prepare()
    return await make_plan(state, run)


def _needs_a_search(plan: Plan, question: str, run: Run, nearby: list[Passage]) -> bool:
    if plan.type not in _WITHOUT_SEARCH:
        return True
    if _is_factual(plan, question):
        on_the_web = run.settings.web.mode == "always" or run.limits.search_types == (WEB,)
        required = on_the_web or run.limits.scope.within or find_urls(question)
        wanted = required or questions.is_time_sensitive(question) or may_be_about(question, nearby)
        return bool(wanted and run.limits.search_types)
    if plan.type == "greeting" and questions.is_only_a_courtesy(question):
        return False
    # "Summarise the travel policy" is a task, but on a text that has to be found first.
    request, _, supplied = question.partition(": ")
    if find_urls(request) or is_url(supplied.strip()):
        return True
    about_our_own = plan.type == "text task" and nearby and questions.speaks_of_our_own(request)
    return bool(about_our_own) or (len(content_terms(request)) > 1 and plausibly_cover(request, nearby))


def _is_factual(plan: Plan, question: str) -> bool:
    small_talk = plan.type == "greeting" and questions.speaks_to_the_assistant(question)
    return plan.type == "common knowledge" or (questions.asks_for_a_fact(question) and not small_talk)
