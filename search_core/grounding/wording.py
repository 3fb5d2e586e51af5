"""How likely it is that a claim's wording goes beyond its sources: a logistic model over word overlap.

evals/fit_grounding.py writes the weights.
"""

import json
import math
from dataclasses import dataclass
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path

from search_core.grounding.comparison import Comparison
from search_core.grounding.tokens import Token
from search_core.grounding.vocabulary import synonyms

WEIGHTS_FILE = Path(__file__).with_name("wording_weights.json")


@dataclass(frozen=True)
class Wording:
    new_words: tuple[Token, ...]
    """The claim's words that the cited sources lack in any form."""
    measures: dict[str, float]
    of_prose: bool
    """Rows and fields have to be put into words, so new words there say little."""


@dataclass(frozen=True)
class WordingModel:
    weights: dict[str, float]
    harmless_words: frozenset[str]
    """Stems that faithful writers often add, such as "mention" and "provide"."""
    medium: float
    high: float

    def risk(self, wording: Wording | None) -> float:
        if wording is None or not wording.of_prose:
            return 0.0
        score = sum(self.weights[name] * value for name, value in self.features(wording).items())
        return 1 / (1 + math.exp(-score))

    def telling_words(self, wording: Wording) -> list[Token]:
        return [token for token in wording.new_words if token.key not in self.harmless_words]

    def features(self, wording: Wording) -> dict[str, float]:
        telling = len(self.telling_words(wording))
        return wording.measures | {
            "bias": 1.0,
            "telling_words": math.log1p(telling),
            "telling_share": telling / math.expm1(wording.measures["length"] or 1),
        }


@cache
def fitted_model() -> WordingModel:
    stored = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return WordingModel(
        stored["weights"], frozenset(stored["harmless_words"].split()), stored["medium"], stored["high"]
    )


def measure_wording(comparison: Comparison) -> Wording:
    words = [token for token in comparison.terms if token.kind in ("word", "name")]
    new = [token for token in words if not _is_covered(comparison, token)]
    count = len(comparison.terms) or 1
    runs = [len(list(run)) for is_new, run in groupby(comparison.terms, new.__contains__) if is_new]
    pairs = list(pairwise(token.key for token in comparison.terms))
    shared = [{token for token in comparison.terms if token.key in line.keys} for line in comparison.closest]
    measures = {
        "length": math.log1p(count),
        "new_words": math.log1p(len(new)),
        "new_share": len(new) / count,
        "longest_new_run": math.log1p(max(runs, default=0)),
        "new_names": math.log1p(sum(token.kind == "name" and token.index > 0 for token in new)),
        "asked_share": sum(map(comparison.is_asked, new)) / count,
        "pair_share": sum(pair in comparison.cited.pairs for pair in pairs) / len(pairs) if pairs else 1.0,
        "one_line_share": max(map(len, shared), default=0) / count,
        "few_lines_share": len(set().union(*shared)) / count,
    }
    return Wording(tuple(new), measures, not any(source.is_record for source in comparison.cited.sources))


def _is_covered(comparison: Comparison, token: Token) -> bool:
    cited = comparison.cited
    if (
        cited.holds(token)
        or token.key[:5] in cited.beginnings
        or not synonyms(token.key).isdisjoint(cited.keys)
    ):
        return True
    title = comparison.claim.tokens[max(0, token.index - 2) : token.index]
    if any(other.text.lower() == "chief" and cited.holds(other) for other in title):
        return True  # the source's "CFO", spelled out
    # A query's result has only column names for words, and the query was written to answer the question.
    is_computed = any(source.passage.is_computed for source in cited.sources)
    return is_computed and comparison.is_asked(token)
