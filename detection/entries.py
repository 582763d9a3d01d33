"""From a reading to what the index stores, and back. These are pure functions, fit for worker processes."""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from detection.keys import KEYS_VERSION, distinct_terms, source_parts
from detection.reading import Reading
from detection.source import Source
from detection.text.analysed import Analysed
from detection.text.analysis import analyse, analyser_version
from detection.text.packing import pack, unpack
from detection.text.spans import Span
from index.records import Listing, Record, Stored, Visit

Entry = Record
_SURROGATE = re.compile("[\ud800-\udfff]")


class Layout(NamedTuple):
    """What a reader knew that the text alone does not show. With the text, it is enough to derive all the rest."""

    page_starts: tuple[int, ...] = ()
    hidden: tuple[Span, ...] = ()

    def dumps(self) -> str:
        return json.dumps(self._asdict(), separators=(",", ":"))

    @classmethod
    def loads(cls, layout: str) -> "Layout":
        plain = json.loads(layout)
        return cls(tuple(plain["page_starts"]), tuple(Span(*span) for span in plain["hidden"]))


def now() -> str:
    return timestamp(datetime.now(UTC))


def timestamp(moment: datetime) -> str:
    """The one form of time in the index, which sorts as text."""
    return moment.astimezone(UTC).isoformat(timespec="seconds")


def derivation(*, untranslated: bool = False) -> str:
    """The version of all that is derived from a stored text. Belarusian read without its translator has its own."""
    return f"{analyser_version()}/keys {KEYS_VERSION}{'/untranslated' if untranslated else ''}"


def is_searchable(analyser: str) -> bool:
    return analyser in (derivation(), derivation(untranslated=True))


def prepare(
    url: str,
    reading: Reading,
    *,
    fetched_at: str | None = None,
    etag: str = "",
    last_modified: str = "",
    links: Iterable[str] | None = None,
) -> Entry:
    """Analyse a page or file for `Corpus.add`. `fetched_at` is ISO 8601, and now by default."""
    moment = timestamp(datetime.fromisoformat(fetched_at)) if fetched_at else now()
    layout = Layout(reading.page_starts, tuple(Span(flag.start, flag.end) for flag in reading.flags))
    visit = Visit(
        moment, encodable(etag), encodable(last_modified), None if links is None else tuple(map(encodable, links))
    )
    listing = Listing(url, "", "", reading.title, moment, moment, visit)
    return derive(listing, reading.text, layout)


def derive(listing: Listing, text: str, layout: Layout) -> Entry:
    return assemble(listing, analyse(encodable(text), layout.hidden), layout)


def assemble(listing: Listing, analysed: Analysed, layout: Layout) -> Entry:
    """The entry for an analysed text, with the listing's version and analyser filled in."""
    text, title = analysed.text, encodable(listing.title)
    version = hashlib.sha256(json.dumps([title, layout]).encode() + text.encode()).hexdigest()[:32]
    analyser = derivation(untranslated=analysed.untranslated)
    listing = replace(listing, url=storable_url(listing.url), title=title, version=version, analyser=analyser)
    return Entry(
        Stored(listing, text, layout.dumps(), pack(analysed)), source_parts(analysed), distinct_terms(analysed)
    )


def derive_again(stored: Stored) -> Entry:
    return derive(stored.listing, stored.text, Layout.loads(stored.layout))


def as_source(stored: Stored) -> Source:
    listing = stored.listing
    analysed = unpack(stored.text, stored.analysis)
    return Source(
        listing.url, analysed, listing.title, listing.visit.last_seen, Layout.loads(stored.layout).page_starts
    )


def encodable(text: str) -> str:
    """Lone surrogates, which UTF-8 cannot carry, give way to U+FFFD. No offset moves."""
    return _SURROGATE.sub("\ufffd", text)


def storable_url(url: str) -> str:
    """The bytes of an undecodable file name are spelt out, so that two such names stay two addresses."""
    return url.encode(errors="backslashreplace").decode()
