"""A measurement beside its baseline, and the table that shows them."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median


@dataclass(frozen=True, slots=True)
class Figure:
    """Less is better, on both sides."""

    work: str
    unit: str
    ours: float
    baseline: float
    baseline_name: str
    """A peer, or a floor that no program can beat."""
    note: str = ""

    @property
    def ratio(self) -> str:
        if not (self.ours and self.baseline):
            return ""
        if self.ours < self.baseline:
            return f"{self.baseline / self.ours:.2f}x less"
        return f"{self.ours / self.baseline:.2f}x as much"


def median_seconds(work: Callable[[], object], repeats: int) -> float:
    def seconds() -> float:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return median(seconds() for _ in range(repeats))


def as_table(figures: Sequence[Figure]) -> str:
    rows = [
        (
            f.work,
            with_unit(f.ours, f.unit),
            f"{with_unit(f.baseline, f.unit)}, {f.baseline_name}",
            f.ratio,
            f.note,
        )
        for f in figures
    ]
    lines = [("work", "ours", "baseline", "ratio", "note"), ("---",) * 5, *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def with_unit(value: float, unit: str) -> str:
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"
