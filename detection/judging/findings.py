"""What was found in one source."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

from detection.matching.results import Passage
from detection.source import Source
from detection.verdicts import Standing

_UNDATED = "~"  # sorts after every date


@dataclass(frozen=True, eq=False)
class Finding:
    source: Source
    standing: Standing
    passages: tuple[Passage, ...]
    mirrors: tuple[str, ...] = ()
    is_later: bool = False
    """The source's date is after the document's."""

    @cached_property
    def id(self) -> str:
        """The source's id, which is the same for one address in every report."""
        return hashlib.sha256(self.source.url.encode(errors="surrogatepass")).hexdigest()[:12]

    @cached_property
    def rank(self) -> tuple[bool, bool, str, float, str]:
        """Sorts the better source first: a page before a snippet, then the earliest, then the fullest."""
        sentences = (sentence for passage in self.passages for sentence in passage.sentences)
        explained = sum((sentence.end - sentence.start) * sentence.similarity for sentence in sentences)
        date = self.source.provenance.date or _UNDATED
        return self.source.snippet_only, self.is_later, date, -round(explained, 3), self.source.url
