"""Turn the history's hourly counts into charts: values and scales here, the drawing in templates/chart.html."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Literal

from copytrail.monitoring.snapshot import Snapshot
from copytrail.monitoring.wording import seconds
from crawler.history.counts import Figures, added, figures
from crawler.history.phrases import number, phrase, term
from crawler.history.runs import DAY, HOUR, State
from crawler.history.store import History

MOST_SERIES = 6  # beyond this, colours cannot be told apart; the rest are added up as "other"
_RUN_TONES = {
    State.COMPLETE: "good",
    State.INCOMPLETE: "warn",
    State.FAILED: "bad",
    State.KILLED: "dark",
    State.CANCELLED: "pale",
}


@dataclass(frozen=True)
class Period:
    """A span of time that the dashboard offers, as so many steps of so many seconds."""

    unit: str
    """Its phrases are named after this."""
    step: int
    steps: int

    def starts(self, now: float) -> list[float]:
        """When each step begins. The last step is the one under way."""
        last = now // self.step * self.step
        return [last - self.step * back for back in reversed(range(self.steps))]


PERIODS = {
    "48h": Period("hour", HOUR, 48),
    "30d": Period("day", DAY, 30),
    "1y": Period("week", 7 * DAY, 52),
}


@dataclass(frozen=True)
class Series:
    name: str
    tone: str
    """A class in the style sheet."""
    values: Sequence[float | None]
    summary: str


@dataclass(frozen=True)
class Chart:
    title: str
    shape: Literal["bars", "lines"]
    labels: Sequence[str]
    series: Sequence[Series]
    unit: Literal["", "share", "seconds"] = ""

    @cached_property
    def top(self) -> float:
        """The scale's upper end: round, with a round half, and no lower than any bar or point."""
        if self.unit == "share":
            return 100
        columns = [[value or 0 for value in column] for column in zip(*(s.values for s in self.series), strict=True)]
        highest = max(map(sum if self.shape == "bars" else max, columns), default=0)
        highest = max(highest, 0.01 if self.unit else 2)
        power = 10.0 ** math.floor(math.log10(highest))
        return next(step * power for step in (1, 2, 4, 6, 8, 10) if step * power >= highest)

    @property
    def empty(self) -> bool:
        return not any(value for series in self.series for value in series.values)

    def say(self, value: float) -> str:
        if self.unit == "seconds":
            return seconds(value, ".3g")
        return phrase("share", number=number(value)) if self.unit else number(value)


def charts(history: History, snapshot: Snapshot, period: Period) -> list[Chart]:
    starts = period.starts(snapshot.now)
    labels = [phrase(f"start_of_{period.unit}", moment=datetime.fromtimestamp(start, UTC)) for start in starts]
    counts = history.series(starts[0], period.step, period.steps)
    steps = [figures(step) for step in counts]
    whole = figures(added(counts))
    pages = [
        _counted(phrase("series_indexed"), "blue", [step.pages.indexed for step in steps]),
        _counted(phrase("series_unchanged"), "pale", [step.pages.unchanged for step in steps]),
        _counted(phrase("series_failed"), "bad", [step.pages.lost for step in steps]),
    ]
    runs = [
        _counted(term("state", state), tone, [step.get(f"runs/{state}", 0) for step in counts])
        for state, tone in _RUN_TONES.items()
    ]
    ranked = _ranked(list(whole.pages.failed), [dict(step.pages.failed) for step in steps])
    causes = [_counted(term("cause", name), tone, values) for name, tone, values in ranked]
    return [
        Chart(phrase("chart_pages"), "bars", labels, pages),
        Chart(phrase("chart_causes"), "bars", labels, causes),
        Chart(phrase("documents_in_index"), "lines", labels, [_size(history, snapshot, starts, period.step)]),
        Chart(phrase("chart_runs"), "bars", labels, runs),
        Chart(phrase("chart_extractors"), "bars", labels, _extractors(whole, steps), "share"),
        Chart(phrase("chart_latency"), "lines", labels, _latencies(whole, steps), "seconds"),
        *(Chart(phrase("chart_replies", engine=name), "bars", labels, _replies(name, steps)) for name in whole.engines),
    ]


def _counted(name: str, tone: str, values: Sequence[float]) -> Series:
    return Series(name, tone, values, number(sum(values)))


def _ranked(names: Sequence[str], steps: Sequence[dict[str, int]]) -> list[tuple[str, str, list[int]]]:
    shown = names if len(names) <= MOST_SERIES else names[: MOST_SERIES - 1]
    ranked = [(name, f"tone{rank}", [step.get(name, 0) for step in steps]) for rank, name in enumerate(shown)]
    if rest := names[len(shown) :]:
        ranked.append((phrase("series_other"), "pale", [sum(step.get(name, 0) for name in rest) for step in steps]))
    return ranked


def _size(history: History, snapshot: Snapshot, starts: Sequence[float], step: int) -> Series:
    """The index's size over time: at each step, the last size noted before its end."""
    sizes = history.sizes()
    if snapshot.index.documents is not None:
        sizes.append((snapshot.now, snapshot.index.documents))
    known = [bisect_left(sizes, (start + step, 0)) for start in starts]
    values = [sizes[count - 1][1] if count else None for count in known]
    return Series(phrase("series_documents"), "blue", values, number(values[-1] or 0))


def _extractors(whole: Figures, steps: Sequence[Figures]) -> list[Series]:
    totals = [sum(step.extractors.values()) or 1 for step in steps]
    all_pages = sum(whole.extractors.values())
    return [
        Series(name, tone, [100 * n / of for n, of in zip(ns, totals, strict=True)], f"{sum(ns) / all_pages:.0%}")
        for name, tone, ns in _ranked(list(whole.extractors), [dict(step.extractors) for step in steps])
    ]


def _latencies(whole: Figures, steps: Sequence[Figures]) -> list[Series]:
    return [
        Series(
            name,
            f"tone{rank % MOST_SERIES}",
            [step.engines[name].latency if name in step.engines else None for step in steps],
            seconds(engine.latency),
        )
        for rank, (name, engine) in enumerate(whole.engines.items())
    ]


def _replies(engine: str, steps: Sequence[Figures]) -> list[Series]:
    tones = {"results": "good", "empty": "pale", "blocked": "bad", "unrecognised": "warn", "failed": "dark"}
    return [
        _counted(term("reply", kind), tone, [getattr(step.engines.get(engine), kind, 0) for step in steps])
        for kind, tone in tones.items()
    ]
