"""Note what a work's sources have besides their text, as they go by on their way to the matcher."""

from collections.abc import Iterable, Iterator

from detection.document import Document
from detection.judging.findings import BeyondText, Holder
from detection.library.platforms import is_anonymous
from detection.pictures.matching import copies_of
from detection.source import Source
from detection.text.extracted import Properties


class Inspection:
    def __init__(self, work: Document) -> None:
        self._work = work
        self._pictured: dict[str, Source] = {}
        self._properties: dict[str, Properties] = {}

    def passing(self, sources: Iterable[Source]) -> Iterator[Source]:
        for source in sources:
            if source.pictures and self._work.extracted.pictures:
                self._pictured.setdefault(source.url, source)
            # A file's properties name people, which blind marking must not.
            if source.properties and not any(is_anonymous(one.provenance.author) for one in (self._work, source)):
                self._properties.setdefault(source.url, source.properties)
            if source.analysed.text:  # a picture's own file has none
                yield source

    def findings(self) -> BeyondText:
        sources = sorted(self._pictured.values(), key=lambda source: source.tie_breaker)
        theirs = [Holder(source, picture) for source in sources for picture in source.pictures]
        copies = copies_of(self._work.extracted.pictures, [holder.picture for holder in theirs])
        return BeyondText([[theirs[number] for number in numbers] for numbers in copies], self._properties)
