"""The one door to the index: entries go in, and sources come back."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from detection.entries import Entry, as_source, derivation, encodable, is_searchable, now, prepare, storable_url
from detection.languages import apertium
from detection.retrieval import find_candidates
from detection.source import Source
from detection.text.analysed import Analysed
from index.errors import CopytrailError
from index.opening import open_store
from index.records import Listing, Outcome, Stored, Visit, identify
from index.store import Store

__all__ = ["Corpus", "Entry", "Listing", "Outcome", "Size", "StaleIndexError", "as_source", "prepare"]

READ_AT_ONCE = 100
"""Documents in one read of a pass over the whole index."""


class StaleIndexError(CopytrailError):
    """Some keys were derived by another version of the analyser, so a search could miss their documents."""


class Size(NamedTuple):
    documents: int
    bytes: int


class Corpus:
    """The library and the web corpus. Any thread may call it, and several processes may open it at once.

    Calls block, and a failure of the index is an `index.store.StoreError`.
    """

    def __init__(self, store: Store) -> None:
        self.store = store

    @classmethod
    def open(
        cls,
        address: str = "",
        *,
        home: Path,
        api_key: str = "",
        password: str = "",
        ca_file: str = "",
        create: bool = True,
        allow_stale: bool = False,
    ) -> Self:
        """Open or make the index at `address`, which is the embedded one in `home` by default.

        An index that awaits `reindex` is refused at once. With `allow_stale` it is refused only when searched.
        """
        corpus = cls(open_store(address, home, api_key=api_key, password=password, ca_file=ca_file, create=create))
        try:
            if not allow_stale:
                corpus.require_current()
        except BaseException:
            corpus.close()
            raise
        return corpus

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.close()

    @property
    def place(self) -> str:
        """The file or the server, without credentials."""
        return self.store.place

    def __len__(self) -> int:
        return self.store.count()

    def __bool__(self) -> bool:
        """An empty corpus is still a corpus."""
        return True

    def size(self) -> Size:
        return Size(len(self), self.store.size_in_bytes())

    def stale(self) -> int:
        """How many documents await `reindex`."""
        return sum(count for analyser, count in self.store.analysers().items() if not is_searchable(analyser))

    def problems(self) -> list[str]:
        """Why a search of this index may miss a source. Any of these makes a check incomplete."""
        untranslated = self.store.analysers().get(derivation(untranslated=True))
        return [untranslated_problem(untranslated)] if untranslated else []

    def require_current(self) -> None:
        if stale := self.stale():
            raise StaleIndexError(
                f"the index {self.place} cannot be searched, because another version of copytrail analysed"
                f" {stale:,} of its documents: run `copytrail reindex`"
            )

    def add(self, entries: Iterable[Entry]) -> list[Outcome]:
        """Store the entries durably, and say of each whether it was new, changed or unchanged."""
        outcomes: list[Outcome] = []
        batch: dict[str, Entry] = {}
        for entry in entries:
            if entry.document.listing.url in batch:
                outcomes += self.store.write(list(batch.values()))
                batch = {}
            batch[entry.document.listing.url] = entry
        return outcomes + self.store.write(list(batch.values())) if batch else outcomes

    def remove(self, urls: Iterable[str]) -> None:
        self.store.remove([_id(url) for url in urls])

    def listing(self, url: str) -> Listing | None:
        """A stored page's dates, validators and links."""
        return self.look_up([url])[0]

    def look_up(self, urls: Iterable[str]) -> list[Listing | None]:
        ids = [_id(url) for url in urls]
        return [*map(self.store.listings(ids).get, ids)]

    def mark_seen(self, url: str, *, etag: str = "", last_modified: str = "") -> None:
        """The server says that the stored copy is still right. Validators that it did not repeat are kept."""
        if listing := self.listing(url):
            old = listing.visit
            validators = encodable(etag) or old.etag, encodable(last_modified) or old.last_modified
            self.store.visit(listing, Visit(now(), *validators, old.links))

    def mark_vanished(self, url: str) -> bool:
        """The page is gone from the web, and stays here as evidence. Says whether that is news."""
        listing = self.listing(url)
        if listing is None or listing.visit.vanished_at:
            return False
        self.store.visit(listing, replace(listing.visit, vanished_at=now()))
        return True

    def source(self, url: str) -> Source | None:
        stored = self.store.read([_id(url)]).get(_id(url))
        return self.current_source(stored) if stored else None

    def candidates(self, analysed: Analysed) -> Iterator[Source]:
        """The sources that may share a passage with the text, in the same order on every store."""
        self.require_current()
        return map(self.current_source, find_candidates(self.store, analysed))

    def current_source(self, stored: Stored) -> Source:
        if not is_searchable(stored.listing.analyser):
            raise StaleIndexError(
                f"another version of copytrail analysed {stored.listing.url}: run `copytrail reindex`"
            )
        return as_source(stored)

    def document_frequencies(self, terms: ArrayLike) -> NDArray[np.int64]:
        """How many documents hold each term, in the order given."""
        return self.store.term_counts(np.asarray(terms, np.uint32))

    def listings(self) -> Iterator[Listing]:
        """Every document's listing, by id."""
        for batch in _batches(sorted(self.store.versions())):
            yield from (listing for _, listing in sorted(self.store.listings(batch).items()))

    def documents(self, ids: Sequence[int]) -> Iterator[Stored]:
        """Those of these documents that are still stored, in the order given."""
        for batch in _batches(ids):
            found = self.store.read(batch)
            yield from (found[id_] for id_ in batch if id_ in found)


def untranslated_problem(documents: int) -> str:
    install = "" if apertium.installed() else "install the package apertium-bel-rus, then "
    return (
        f"The Belarusian in {documents:,} of the index's documents was stored by spelling rules alone, so text"
        f" translated from them may be missed: {install}run `copytrail reindex --stale-only`"
    )


def _id(url: str) -> int:
    return identify(storable_url(url))


def _batches(ids: Sequence[int]) -> Iterator[Sequence[int]]:
    return (ids[first : first + READ_AT_ONCE] for first in range(0, len(ids), READ_AT_ONCE))
