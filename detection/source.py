"""A text that a document may have borrowed from."""

from dataclasses import dataclass
from pathlib import PurePath

from detection.pictures.fingerprints import Fingerprint
from detection.text.analysed import AnalysedText
from detection.text.extracted import Properties
from detection.urls import has_web_scheme
from index.ranges import Indexes
from index.records import Provenance


@dataclass(frozen=True, eq=False)
class Source:
    url: str
    """The full address, which is the source's identity. A library file's is its absolute path."""
    analysed: AnalysedText
    title: str = ""
    fetched_at: str | None = None
    """ISO 8601, UTC."""
    page_starts: tuple[int, ...] = ()
    snippet_only: bool = False
    """The page could not be fetched, and the text is what a search engine showed of it."""
    provenance: Provenance = Provenance()
    near: Indexes | None = None
    """If it was found by its keys: the document's sentences in the windows that named it."""
    pictures: tuple[Fingerprint, ...] = ()
    properties: Properties | None = None

    @property
    def tie_breaker(self) -> tuple[str, ...]:
        """Orders equal sources. A file's folder comes last, so that where it is kept changes no report."""
        return (
            ("", "", self.url)
            if has_web_scheme(self.url)
            else (PurePath(self.url).name, self.provenance.author, self.url)
        )
