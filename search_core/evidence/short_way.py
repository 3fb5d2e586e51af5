"""Whether a question can go from the index straight to the writer, with no plan."""

import re
from collections.abc import Sequence

from search_core.arithmetic.questions import asks_for_arithmetic
from search_core.evidence.coverage import plainly_cover, share_held
from search_core.evidence.sentences import sentences_of
from search_core.passages import Passage
from search_core.planning.questions import asks_for_one_lasting_fact, stands_alone
from search_core.web.urls import find_urls

# A text gives the length or the firm without these words.
_KIND_OF_ANSWER = re.compile(r"\b[Hh]ow (?:long|many|much|old|far|big|large|high|often)\b|^[Ww]hich [a-z]+\b")
_IN_ONE_SENTENCE = 0.75


def needs_no_plan(question: str, nearby: Sequence[Passage], *, follows_on: bool = False) -> bool:
    """A faithful answer to the wrong sources passes every check, so any doubt goes to the planner."""
    return (
        asks_for_one_lasting_fact(question)
        and (not follows_on or stands_alone(question))
        and not find_urls(question)
        and not asks_for_arithmetic(question)
        and all(passage.kind != "rows" for passage in nearby[:2])
        and _is_stated(_KIND_OF_ANSWER.sub("", question), nearby)
    )


def _is_stated(question: str, nearby: Sequence[Passage]) -> bool:
    """A nested question's words are often all in one passage too, but seldom in one sentence."""
    return plainly_cover(question, nearby) and any(
        share_held(question, set(sentence.terms)) >= _IN_ONE_SENTENCE for sentence in sentences_of(nearby[0])
    )
