"""How long work tells its caller how far it is. Whatever the callback raises ends the work."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

Stage = Literal["reading", "recognising", "searching", "matching", "indexing", "crawling", "exporting", "grouping"]
Item = TypeVar("Item")


@dataclass(frozen=True)
class Progress:
    """How many steps of a stage are done: queries when searching, pictures when recognising, else documents."""

    stage: Stage
    done: int = 0
    total: int | None = None
    detail: str = ""
    """A few words to show beside a bar."""
    message: str = ""
    """A line that the user should see once, such as which engines are about to get fragments of the text."""


ProgressCallback = Callable[[Progress], object]


def tracked(items: Sequence[Item], stage: Stage, progress: ProgressCallback) -> Iterator[Item]:
    """The items, with a report of progress before each."""
    for done, item in enumerate(items):
        progress(Progress(stage, done, len(items)))
        yield item
