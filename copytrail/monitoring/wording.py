"""Times, sizes and shares as the terminal and the dashboard both show them."""

from collections.abc import Mapping
from datetime import UTC, datetime

from crawler.history.phrases import number, phrase
from crawler.history.runs import DAY, HOUR


def moment(seconds: float, pattern: str = "%Y-%m-%d %H:%M") -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime(pattern)


def duration(length: float) -> str:
    """A length of time, in the largest unit of which there are at least two."""
    for size, unit in ((DAY, "days"), (HOUR, "hours"), (60, "minutes")):
        if length >= 2 * size:
            return phrase(unit, number=number(length / size))
    return seconds(max(length, 0), ".0f")


def seconds(length: float, pattern: str = ".2f") -> str:
    return phrase("seconds", number=number(length, pattern))


def ago(length: float) -> str:
    return phrase("ago", time=duration(length))


def counted(count: float, noun: str) -> str:
    """In English alone, for the terminal."""
    return f"{count:,.0f} {noun}{'' if count == 1 else 's'}"


def file_size(size: int) -> str:
    unit, bytes_in_unit = ("gigabytes", 1e9) if size >= 1e9 else ("megabytes", 1e6)
    return phrase(unit, number=number(size / bytes_in_unit, ",.1f"))


def listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items())


def shares(counts: Mapping[str, int]) -> str:
    total = sum(counts.values())
    return ", ".join(f"{name} {count / total:.0%}" for name, count in counts.items())
