"""A small encoder that marks the answer to a question in a text, or says that the text has none."""

from dataclasses import dataclass
from functools import lru_cache

from search_core.models.encoder import Encoder

SPAN_READER = "deepset/tinyroberta-squad2"
_LONGEST_SPAN = 30


@dataclass(frozen=True)
class Span:
    text: str
    margin: float
    """In logits: how far it scores above "there is no answer"."""


class SpanReader:
    """English only. Blocks, and downloads its model on first use."""

    def __init__(self) -> None:
        self._encoder = Encoder(SPAN_READER, most_tokens=512)
        # A revision asks about the same evidence again.
        self.read = lru_cache(maxsize=32)(self._read)

    def _read(self, question: str, text: str) -> Span:
        pair = self._encoder.tokenizer.encode((question, text))
        starts, ends = self._encoder.linear(self._encoder.encode([pair])[0], "qa_outputs").T.tolist()
        # The ids are: start, question, two separators, text, separator.
        ids = list(pair.ids)
        first, stop = ids.index(ids[-1]) + 2, len(ids) - 1
        spans = (
            (start, end)
            for start in range(first, stop)
            for end in range(start, min(start + _LONGEST_SPAN, stop))
        )
        start, end = max(spans, key=lambda span: starts[span[0]] + ends[span[1]])
        margin = starts[start] + ends[end] - starts[0] - ends[0]
        return Span(self._encoder.tokenizer.decode(ids[start : end + 1]).strip(), margin)
