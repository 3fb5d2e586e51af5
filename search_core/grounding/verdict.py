"""What the check says about an answer."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Level = Literal["low", "medium", "high"]
LEVELS: tuple[Level, ...] = ("low", "medium", "high")


def worst_level(levels: Iterable[Level]) -> Level:
    """An answer that claims nothing is low."""
    return max(levels, key=LEVELS.index, default="low")


@dataclass(frozen=True, slots=True)
class Claim:
    text: str
    """`answer[start:end]`, so with its [n] marks."""
    start: int
    end: int
    citations: tuple[int, ...]
    level: Level
    reason: str = ""
    """One line that a user or a revising model can act on. Empty when the level is low."""
    wording_checked: bool = True
    """False across languages and for a plain yes or no, where only a model judge can read the meaning."""


@dataclass(frozen=True, slots=True)
class Verdict:
    claims: tuple[Claim, ...]

    @property
    def level(self) -> Level:
        return worst_level(claim.level for claim in self.claims)
