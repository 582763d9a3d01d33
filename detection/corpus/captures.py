"""Several captures of one web page, from dumps, crawls and checks, and which of them the index keeps.

The latest is not always the best. It may have been cut off, or be a paywall's teaser, and a copy of the missing text
would then read as original. So a part never replaces the whole, in whichever order the two arrive.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from detection.analysis.analyser import analyse
from detection.corpus.corpus import Corpus
from detection.corpus.keys import shingle_overlap, shingles
from detection.corpus.layout import Layout
from detection.corpus.pages import is_part, part_url
from detection.corpus.records import as_source, derive, is_searchable
from index.records import Hashes, Outcome, Record, StoredDocument

CaptureOutcome = Outcome | Literal["older", "part"]
"""With the last two nothing was written, because the stored capture is later, or fuller."""

LEAST_TEXT = 30
"""Shingles, of which a text has about one for each word. Fewer make a notice or a correction, and not a passage."""
LOSS_TO_GAIN = 3
"""A later text is taken for a part if it lacks this many times as much of the earlier one as it adds."""


def store_captures(corpus: Corpus, records: Sequence[Record]) -> list[CaptureOutcome]:
    """Store each page, unless the index holds a better capture of it."""
    outcomes: list[CaptureOutcome] = []
    batch: dict[str, Record] = {}
    with corpus.writing_paths():
        for record in records:
            if record.document.metadata.url in batch:  # it must be held against what becomes of the first
                outcomes += _store_distinct(corpus, [*batch.values()])
                batch = {}
            batch[record.document.metadata.url] = record
        return outcomes + _store_distinct(corpus, [*batch.values()])


def _store_distinct(corpus: Corpus, records: Sequence[Record]) -> list[CaptureOutcome]:
    olds = corpus.store.read([record.document.metadata.id for record in records])
    parts = corpus.look_up(part_url(one.metadata.url) for one in olds.values())
    part_seen = {part.url: part.visit.last_seen for part in parts if part}
    outcomes: dict[str, CaptureOutcome] = {}
    writes: list[tuple[str, Record]] = []
    superseded = []
    for record in records:
        new, url = record.document, record.document.metadata.url
        earlier, later = sorted((olds.get(new.metadata.id, new), new), key=lambda one: one.metadata.visit.last_seen)
        best, has_more = _choose(earlier, later)
        outcomes[url] = "older" if best is later else "part"
        if part_seen.get(part_url(url), "") <= later.metadata.visit.last_seen:
            if has_more:  # beside the whole, so that the page's present text is found too
                writes.append((url, _beside(later)))
            elif best is later and part_url(url) in part_seen:
                superseded.append(part_url(url))
        if best is new:
            writes.append((url, record))
    outcomes.update(zip((url for url, _ in writes), corpus.add(record for _, record in writes), strict=True))
    if superseded:
        corpus.remove(superseded)
    return list(outcomes.values())


def _choose(earlier: StoredDocument, later: StoredDocument) -> tuple[StoredDocument, bool]:
    """The one for the page's address, and whether the later one, if it is passed over, has passages of its own."""
    if earlier.text == later.text:
        return later, False
    before, after = _shingles(earlier), _shingles(later)
    shared = shingle_overlap(before, after)
    lost, gained = len(before) - shared, len(after) - shared
    is_known_part = is_part(later.metadata) and (lost > gained or not is_part(earlier.metadata))
    looks_like_part = lost >= LEAST_TEXT and lost > LOSS_TO_GAIN * gained
    return (earlier, gained >= LEAST_TEXT) if is_known_part or looks_like_part else (later, False)


def _shingles(stored: StoredDocument) -> Hashes:
    return shingles(as_source(stored).analysed if is_searchable(stored.metadata.analyser) else analyse(stored.text))


def _beside(stored: StoredDocument) -> Record:
    metadata = replace(stored.metadata, url=part_url(stored.metadata.url))
    return derive(metadata, stored.text, Layout.loads(stored.layout))
