"""What the writer is asked and shown, once the second reader has been through the evidence."""

from collections.abc import Sequence
from dataclasses import dataclass

from search_core.arithmetic.questions import asks_for_arithmetic
from search_core.evidence.excerpts import Excerpt
from search_core.grounding.second_reading import SecondReading, disputed, read_again, table_rows
from search_core.models.span_reader import SpanReader
from search_core.text.sentences import split_sentences


@dataclass(frozen=True)
class Brief:
    question: str
    """Empty when the evidence answers no part of it."""
    excerpts: list[Excerpt]
    readings: Sequence[SecondReading] = ()
    is_narrowed: bool = False

    @property
    def unanswered(self) -> list[str]:
        return [reading["question"] for reading in self.readings if reading["answer"] is None]


def read_first(brief: Brief, asked: Sequence[str], rejected_draft: str | None, reader: SpanReader) -> Brief:
    """Leaves out the parts that the evidence does not answer, which a small model would answer anyway."""
    question, excerpts = brief.question, brief.excerpts
    read = (read_again(each, excerpts, reader) for each in asked if not asks_for_arithmetic(each))
    readings = [reading for reading in read if reading]
    if left_to_tables := [each for each in readings if each["answer"] is None and not each["is_sure"]]:
        excerpts = table_rows(excerpts) if len(asked) < 2 else excerpts
        readings = [reading for reading in readings if reading not in left_to_tables]
    if unanswered := Brief(question, excerpts, readings).unanswered:
        question = " ".join(each for each in asked if each not in unanswered)
    overruled = rejected_draft is not None and any(r["is_sure"] for r in disputed(readings, rejected_draft))
    narrowed = _narrowed_to(readings, excerpts) if overruled else []
    return Brief(question, narrowed or excerpts, readings, is_narrowed=bool(narrowed))


def _narrowed_to(readings: Sequence[SecondReading], excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    """Only the sentences that hold the encoder's answers. Told its fault, a small model just repeats it."""
    answers = [reading["answer"] for reading in readings if reading["answer"]]
    narrowed = []
    for excerpt in excerpts:
        sentences = split_sentences(excerpt.text)
        if holding := [sentence for sentence in sentences if any(answer in sentence for answer in answers)]:
            narrowed.append(Excerpt(excerpt.passage, " ".join(holding)))
    return narrowed
