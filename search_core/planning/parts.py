"""The sub-questions of a turn, and the repair of a model's plan into ones that can be run."""

import re
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import zip_longest
from typing import Literal

from typing_extensions import TypedDict

from search_core.evidence.gaps import nearest
from search_core.planning.questions import leans_on_the_last_turn, names_and_figures
from search_core.text.language import language_of
from search_core.text.sentences import split_sentences
from search_core.text.words import content_terms, search_terms

MAX_PARTS = 20
# Not "invoice #4471", and not "C#".
_REFERENCE = re.compile(r"(?<!\w)#(\d{1,2})\b")


class Part(TypedDict):
    question: str
    """Holds #n for the answer to part n, counted from 1, until that is known."""
    needs: list[int]
    """Positions of earlier parts."""
    query: str
    search_types: list[str]
    """Where `query` is still to be searched."""
    searched: bool
    status: Literal["waiting", "open", "found", "missing"]
    answer: str | None
    """Read out only where a later part needs it."""
    reading: Literal["optional", "due", "done", "never"]
    """Whether a model is to read its evidence. `never` marks a search that a review added."""


def new_part(question: str, search_types: Sequence[str], needs: Sequence[int] = ()) -> Part:
    return Part(
        question=question,
        needs=list(needs),
        query=question,
        search_types=list(search_types),
        searched=False,
        status="waiting" if needs else "open",
        answer=None,
        reading="optional",
    )


def repair_plan(questions: Sequence[str], sources: Sequence[str], asked: str, history: str) -> list[Part]:
    """Parts in an order that can be run. A plan that is beyond repair becomes the user's own question."""
    own_question = [new_part(asked, list(dict.fromkeys(sources if questions else ())))]
    texts = [" ".join(question.split()) for question in questions[:MAX_PARTS]]
    literal = set(_REFERENCE.findall(asked))
    texts = [_without_dangling(text, at, len(texts), literal) for at, text in enumerate(texts)]
    needs = {at: _references(text, literal) for at, text in enumerate(texts)}
    try:
        order = _dependencies_first(needs)
    except CycleError:
        return own_question

    parts: list[Part] = []
    position: dict[int, int] = {}
    planned_sources = [source for source, _ in zip_longest(sources, texts, fillvalue=(sources or [""])[-1])]
    for at in order:
        if not content_terms(texts[at]) or not set(needs[at]) <= position.keys():
            continue
        text = _renumbered(texts[at], {need: position[need] for need in needs[at]})
        known = [part["question"].casefold() for part in parts]
        position[at] = known.index(text.casefold()) if text.casefold() in known else len(parts)
        if position[at] == len(parts):
            parts.append(new_part(text, [], [position[need] for need in needs[at]]))
        parts[position[at]]["search_types"].append(planned_sources[at])
    return parts if _is_faithful(parts, asked, history) else own_question


def with_their_subject(parts: Sequence[Part], asked: str, last_subject: str) -> list[Part]:
    """Small models pass a follow-up on as it was asked, without the subject that it refers to."""
    planned = set(content_terms(" ".join(part["question"] for part in parts)))
    if not (last_subject and leans_on_the_last_turn(asked)) or not planned <= set(content_terms(asked)):
        return list(parts)
    subject = " ".join(split_sentences(last_subject)[:2])[:200]
    return [new_part(f"{subject} {asked}", parts[0]["search_types"])]


def open_next_hops(parts: Sequence[Part]) -> list[Part]:
    """Fills in the answers that waiting parts needed. A part whose need was not found is missing too."""
    opened: list[Part] = []
    for part in parts:
        needed = {at: opened[at] for at in part["needs"]} if part["status"] == "waiting" else {}
        if any(need["status"] == "missing" for need in needed.values()):
            part = {**part, "status": "missing", "question": _REFERENCE.sub("…", part["question"])}
        elif needed and all(need["status"] == "found" for need in needed.values()):
            question = _filled(part["question"], {at: need["answer"] or "" for at, need in needed.items()})
            part = {**part, "status": "open", "question": question, "query": question}
        opened.append(part)
    return opened


def final_questions(parts: Sequence[Part]) -> list[str]:
    """What the user wants answered: the parts that are neither a step to another nor added by a review."""
    steps = {at for part in parts for at in part["needs"]}
    return [
        part["question"] for at, part in enumerate(parts) if at not in steps and part["reading"] != "never"
    ]


def is_translated(parts: Sequence[Part], asked: str) -> bool:
    planned_in = language_of(" ".join(part["question"] for part in parts)) or "English"
    return bool(parts) and language_of(asked) not in (None, planned_in)


def reopen_for_gaps(parts: Sequence[Part], gaps: Sequence[str], *, reread: bool) -> list[Part]:
    """Opens the part nearest to each gap that a writer named, unless all has been tried for it.

    Without `reread`, only a search that was held back is left to try.
    """
    reopened = list(parts)
    for gap in gaps if parts else ():
        at = nearest(gap, [part["question"] for part in parts])
        if parts[at]["status"] == "found" and (
            parts[at]["search_types"] or (reread and parts[at]["reading"] == "optional")
        ):
            reopened[at] = {**parts[at], "status": "open", "reading": "due"}
    return reopened


def _references(text: str, literal: set[str]) -> list[int]:
    return sorted({int(number) - 1 for number in _REFERENCE.findall(text) if number not in literal})


def _without_dangling(text: str, at: int, count: int, literal: set[str]) -> str:
    dangling = {need: "" for need in _references(text, literal) if need == at or not 0 <= need < count}
    return " ".join(_filled(text, dangling).split())


def _renumbered(text: str, positions: dict[int, int]) -> str:
    return _filled(text, {old: f"#{new + 1}" for old, new in positions.items()})


def _filled(text: str, values: dict[int, str]) -> str:
    return _REFERENCE.sub(lambda found: values.get(int(found[1]) - 1, found[0]), text)


def _dependencies_first(needs: dict[int, list[int]]) -> list[int]:
    if all(need < at for at, earlier in needs.items() for need in earlier):
        return list(needs)
    return list(TopologicalSorter(needs).static_order())


def _is_faithful(parts: Sequence[Part], asked: str, history: str) -> bool:
    """Small models drop the subject of a question, or copy one from their examples."""
    planned = set(search_terms(" ".join(part["question"] for part in parts)))
    named = [set(search_terms(name)) for name in names_and_figures(asked)]
    if is_translated(parts, asked):
        return True  # a translation shares few words with its original
    if not parts or (named and not any(name & planned for name in named)):
        return False
    return not history or bool(planned & set(search_terms(f"{asked} {history}")))
