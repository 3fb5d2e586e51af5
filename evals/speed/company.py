"""The example company, and those questions of its suite that the benchmarks time."""

from pathlib import Path

from evals.cases import Case, read_lines
from evals.speed.ideal_model import SMALL_TALK, TimedQuestion
from search_core.settings.tools import DOCUMENTS

COMPANY = Path(__file__).parents[2] / "examples" / "company"
_CASES = Path(__file__).parents[1] / "datasets" / "company.jsonl"
_KINDS = {"single": "documents", "small talk": SMALL_TALK}


def company_questions() -> list[TimedQuestion]:
    """Every single fact and greeting, whichever way it takes through the graph, after one to warm up on."""
    warm_up = TimedQuestion(
        kind="warm-up", question="Who leads Project Kestrel?", facts=["Kestrel"], source=DOCUMENTS
    )
    return [warm_up, *(_timed(case) for case in read_lines(_CASES, Case) if case.kind in _KINDS)]


def _timed(case: Case) -> TimedQuestion:
    # A table gives the scale apart from the figure.
    facts = [str(answer).removesuffix(" million") for answer in (case.answers or [])[:1]]
    return TimedQuestion(kind=_KINDS[case.kind], question=case.question, facts=facts, source=DOCUMENTS)
