"""What every store makes of a file's passages."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from search_core.index.store import Entry
from search_core.models.embeddings import Vectors
from search_core.passages import Passage

POSITION_BITS = 24
"""A passage's id is its file's id followed by its position. Ids of files are never used again."""
POSITION_MASK = (1 << POSITION_BITS) - 1

RECORD_COLUMNS = "source, size, modified_ns, digest, passages, failure"
PASSAGE_FIELDS = ("text", "page", "title", "heading", "place", "date", "kind")
PASSAGE_COLUMNS = "text, source, page, passages.title, heading, place, date, kind"


class Tally:
    """How one transaction changes the counts of the whole index."""

    def __init__(self) -> None:
        self.passages = 0
        self.terms = 0
        self._frequencies: Counter[str] = Counter()

    def add(self, terms: list[str]) -> None:
        self.passages += 1
        self.terms += len(terms)
        self._frequencies.update(set(terms))

    def subtract(self, terms: list[str]) -> None:
        self.passages -= 1
        self.terms -= len(terms)
        self._frequencies.subtract(set(terms))

    def frequencies(self) -> list[tuple[str, int]]:
        return sorted((term, change) for term, change in self._frequencies.items() if change)


def id_range(file: int) -> tuple[int, int]:
    """The first and the last id that a passage of this file can have."""
    return file << POSITION_BITS, file << POSITION_BITS | POSITION_MASK


def as_entry(id_: int, label: str, text: str, vector: Vectors | None, columns: Sequence[Any]) -> Entry:
    """From the stored terms and the `PASSAGE_COLUMNS`."""
    return Entry(id_, id_ & POSITION_MASK, Passage(*columns), label.split(), text.split(), vector)


def title_of(passages: Sequence[Passage]) -> str:
    return (passages[0].title or passages[0].source_name) if passages else ""
