"""Putting the right marks on an answer."""

import re
from collections.abc import Sequence
from itertools import combinations

from search_core.grounding.check import check_cited, claimed_statements
from search_core.grounding.marks import strip_marks, write_marks
from search_core.grounding.scales import Scales
from search_core.grounding.statements import Statement
from search_core.grounding.verdict import LEVELS
from search_core.passages import Passage
from search_core.text.words import content_terms

_CLOSING = re.compile(r"(?:[.!。！]|\s*\|)?$")
_CANDIDATES = 4
_MOST_MARKS = 3
_STRAY_WORDS = 2


def attach_citations(answer: str, sources: Sequence[Passage], question: str | None = None) -> str:
    """Ends each claim with the fewest marks that support it, keeping its own when they are right.

    A claim that nothing supports points at the closest source, so that the check can say what is wrong.
    """
    scales = Scales(answer, sources, question)
    pieces, done = [], 0
    for place, statement in enumerate(claimed_statements(answer)):
        marks = write_marks(_best_numbers(scales, statement, is_main=place == 0))
        text = strip_marks(answer[statement.start : statement.end]).strip()
        pieces += [
            answer[done : statement.start],
            _CLOSING.sub(rf"{marks and ' '}{marks}\g<0>", text, count=1),
        ]
        done = statement.end
    return "".join(pieces) + answer[done:]


def _best_numbers(scales: Scales, statement: Statement, is_main: bool) -> tuple[int, ...]:
    def badness(numbers: tuple[int, ...]) -> int:
        return LEVELS.index(check_cited(scales, statement, numbers, is_main).level)

    own = tuple(number for number in statement.citations if number in scales.all_numbers)
    if own and badness(own) == 0:
        return own
    shared = {number: scales.shared_terms(statement.wording, number) for number in scales.all_numbers}
    ranked = sorted(shared, key=lambda n: (-len(shared[n]), scales.weigh(statement.wording, (n,)).risk))
    groups = [
        group for size in range(1, _MOST_MARKS + 1) for group in combinations(ranked[:_CANDIDATES], size)
    ]

    asked = set(content_terms(scales.question))
    # A source that shares only a word or two of the question with the claim is about something else.
    stray = {n for n, terms in shared.items() if terms <= asked and len(terms) <= _STRAY_WORDS}
    groups = [group for group in groups if len(group) == 1 or stray.isdisjoint(group)]

    def worth(numbers: tuple[int, ...]) -> float:
        """A further source has to add more than a stray word."""
        return len(frozenset().union(*(shared[number] for number in numbers))) - 1.5 * len(numbers)

    if own and badness(own) == 1:  # a stray word in another source must not displace the writer's choice
        groups = [group for group in groups if all(n in own or len(shared[n]) > 1 for n in group)]
    choices = sorted(groups, key=worth, reverse=True)
    best = next((group for group in choices if badness(group) == 0), None)
    return tuple(sorted(best or min([own, *choices[:1]] if own else choices[:1] or [()], key=badness)))
