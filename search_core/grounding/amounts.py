"""Whether a figure in a claim is a figure of the source, perhaps in another form or rounded."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from search_core.grounding.evidence import Mention
from search_core.grounding.lines import Line
from search_core.grounding.tokens import Token
from search_core.text.figures import Figure, find_figures, last_place
from search_core.text.units import CURRENCIES, conversion_factor

_HEDGE = re.compile(
    r"(?:(?P<above>over|more than|above|at least|exceed\w*|upwards of|über|mehr als|más de|plus de)"
    r"|(?P<below>nearly|almost|under|less than|fewer than|below|knapp|fast|unter|casi|près de)"
    r"|about|around|approx\w*\.?|roughly|some|close to|estimated|~|≈|rund|etwa|ca\.|circa|ungefähr"
    r"|unos|unas|cerca de|alrededor de|aproximadamente|environ|约) ?$",
    re.IGNORECASE,
)
# How far rounding may move a figure: "2m" for 1.5m misleads, but "about 2m" for 1.9m does not.
_PLAIN_ERROR = 0.05
_HEDGED_ERROR = 0.12
_BOUND_ERROR = 0.25


@dataclass(frozen=True, slots=True)
class Amount:
    """A claimed figure, as the ranges of true values that it is a fair way to write."""

    figure: Figure
    ranges: tuple[tuple[float, float], ...]

    def covers(self, value: float) -> bool:
        return any(low <= abs(value) <= high for low, high in self.ranges)

    @property
    def looseness(self) -> float:
        low, high = self.ranges[0]
        return (high - low) / high if high else 0.0

    def is_stated_by(self, mention: Mention) -> bool:
        return any(map(self.covers, values_in(self.figure.unit, mention)))


def claimed_amount(claim: Line, token: Token, computed: bool = False) -> Amount:
    """A whole percentage may be the rounding of a `computed` one, however small."""
    figure = token.figure
    assert figure is not None
    hedge = _HEDGE.search(claim.text[max(0, token.start - 20) : token.start])
    ranges = []
    for value in map(abs, figure.values):
        size = float(value)
        zeros_round = not figure.is_year and (hedge or size >= 1000)
        step = float(last_place(value.normalize() if zeros_round else value))
        error = _HEDGED_ERROR if hedge or computed else _PLAIN_ERROR
        down = up = min(step / 2, size * error) + size * 1e-9
        if hedge and hedge["above"]:
            down, up = size * 1e-9, min(step, size * _BOUND_ERROR)
        elif hedge and hedge["below"]:
            down, up = min(step, size * _BOUND_ERROR), size * 1e-9
        ranges.append((size - down, size + up))
    return Amount(figure, tuple(ranges))


def unit_of(mention: Mention) -> str | None:
    """Its own, or the one in its column's header."""
    figure = mention.token.figure
    if figure is None or figure.unit:
        return figure.unit if figure else None
    if header := mention.line.headers.get(mention.token):
        named = (_unit_named(token.text) for token in header if token.kind in ("word", "name"))
        return next((unit for unit in named if unit in CURRENCIES), None)
    return None


@lru_cache(maxsize=4096)
def _unit_named(word: str) -> str | None:
    return find_figures(f"1 {word}")[0].unit


def values_in(unit: str | None, mention: Mention) -> Iterator[float]:
    """Each way to read a source's figure in `unit`. None, if it measures something else."""
    figure = mention.token.figure
    assert figure is not None
    own = unit_of(mention)
    factor = conversion_factor(own, unit) if own and unit else 1.0
    currencies = mention.source.currencies if unit in CURRENCIES and not own else None
    if factor is None or (currencies and unit not in currencies):
        return
    if mention.token.kind == "year" and unit and not mention.line.is_row and len(mention.line.tokens) > 1:
        return
    for value in (abs(float(value)) * factor for value in figure.values):
        yield value
        if not figure.power and (own is None or own in CURRENCIES):
            yield from (value * 10**power for power in mention.source.stated_powers)
        if unit == "%" and own is None and value < 1:
            yield value * 100
