"""One page of a dump, on its way to a worker."""

from collections.abc import Callable
from typing import NamedTuple

from detection.text.extracted import ExtractedText


class DumpedPage(NamedTuple):
    url: str
    seen: str
    """When it was captured, or last edited, in the index's form of time."""
    read: Callable[[], ExtractedText]
    """Does the slow work, and can be pickled. Raises `UnreadableError`."""
    size: int
    is_cut_off: bool = False
    """The dump shows that it holds only a part of the page."""


class DamagedDumpError(Exception):
    """The rest of the file makes no sense."""
