"""Detection's one way to the index: records go in, and sources come back."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple, Self

import numpy as np
from filelock import FileLock
from numpy.typing import ArrayLike, NDArray

from detection.corpus.candidates import Counts, find_candidates, read_in_batches, sentences_in
from detection.corpus.keys import source_parts
from detection.corpus.pages import part_url
from detection.corpus.pictures import picture_candidates
from detection.corpus.records import (
    as_source,
    derivation,
    encodable,
    is_from_later_release,
    is_searchable,
    now,
    storable_url,
)
from detection.corpus.versions import has_same_words
from detection.errors import CopytrailError
from detection.languages import apertium
from detection.messages import Message
from detection.people import SAME_AS, spellings
from detection.pictures.fingerprints import Fingerprint
from detection.source import Source
from detection.text.analysed import AnalysedText
from detection.text.spans import Span
from detection.urls import has_web_scheme
from index.batching import batched
from index.private import make_private_folder
from index.records import (
    DocumentMetadata,
    Label,
    Outcome,
    Query,
    Record,
    StoredDocument,
    Visit,
    folded_name,
    identify,
    label,
    name_words,
    parted_names,
)
from index.store import Store

READ_AT_ONCE = 100
"""Documents in one read of a pass over the whole index."""
SMALL_LIBRARY = 30
"""Up to this many documents, all are matched in full, since a thorough rewrite may share no key with its source."""
MOST_TWINS = 500
"""Documents that share a whole part of a text, among which its copies are looked for."""
TWIN_KEYS = 0.6
"""The share of that part's keys that they must have. In a large index the commonest keys do not count for all."""


class Candidates(NamedTuple):
    sources: Iterator[Source]
    crowded: list[Span]
    """The text that so many documents hold that some of them may not be among the sources."""


class StaleIndexError(CopytrailError):
    """Some keys were derived by another version of the analyser, so a search could miss their documents."""


class Corpus:
    """The library and the web corpus. Any thread may call it, and several processes may open it at once.

    Calls block, and a failure of the index is a `StoreError`.
    """

    def __init__(self, store: Store, home: Path) -> None:
        self.store, self._home = store, home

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

    def stale(self) -> int:
        """How many documents await `reindex`."""
        return sum(count for analyser, count in self.store.analysers().items() if not is_searchable(analyser))

    def problems(self) -> list[str]:
        """Why a search of this index may miss a source. Any of these makes a check incomplete."""
        untranslated = self.store.analysers().get(derivation(untranslated=True))
        return [untranslated_problem(untranslated)] if untranslated else []

    def require_known(self) -> None:
        """Refuse an index that a later release has analysed: to upgrade it here would undo that release's work."""
        if any(map(is_from_later_release, self.store.analysers())):
            raise StaleIndexError(
                f"the index {self.place} cannot be searched, because a later version of copytrail analysed it:"
                " upgrade copytrail, or run `copytrail reindex` to go back"
            )

    def require_current(self) -> None:
        if stale := self.stale():
            raise StaleIndexError(
                f"the index {self.place} cannot be searched, because another version of copytrail analysed"
                f" {stale:,} of its documents: run `copytrail reindex`"
            )

    def add(self, entries: Iterable[Record]) -> list[Outcome]:
        """Store the records durably, and say of each whether it was new, changed or unchanged."""
        outcomes: list[Outcome] = []
        batch: dict[str, Record] = {}
        for entry in entries:
            if entry.document.metadata.url in batch:
                outcomes += self.store.write([*batch.values()])
                batch = {}
            batch[entry.document.metadata.url] = entry
        return outcomes + self.store.write([*batch.values()]) if batch else outcomes

    def rederive(self, records: Sequence[Record]) -> None:
        """Replace what was derived from those documents that have not changed meanwhile."""
        self.store.rederive(records)

    def writing_paths(self) -> FileLock:
        """A lock for whoever looks at what a path holds and then writes there. Paths belong to one machine."""
        make_private_folder(self._home)
        return FileLock(self._home / "library.lock")

    def temporary_file(self) -> IO[bytes]:
        """A file for what is too large for memory, which the system's temporary folder may well be part of."""
        make_private_folder(self._home)
        return TemporaryFile(dir=self._home)

    def remove(self, urls: Iterable[str]) -> None:
        """A page goes together with the part of it that is kept beside it."""
        urls = list(urls)
        parts = self.look_up(part_url(url) for url in urls if has_web_scheme(url))
        self.store.remove([*(part.id for part in parts if part), *map(_id, urls)])

    def metadata(self, url: str) -> DocumentMetadata | None:
        """A stored page's dates, validators and links."""
        return self.look_up([url])[0]

    def look_up(self, urls: Iterable[str]) -> list[DocumentMetadata | None]:
        ids = [_id(url) for url in urls]
        return [*map(self.store.metadata(ids).get, ids)]

    def mark_seen(self, url: str, *, etag: str = "", last_modified: str = "") -> None:
        """Note that the server confirmed the stored copy. Validators that it did not repeat are kept."""
        if metadata := self.metadata(url):
            old = metadata.visit
            validators = encodable(etag) or old.etag, encodable(last_modified) or old.last_modified
            self.store.visit(metadata, Visit(now(), *validators, old.links))

    def mark_vanished(self, url: str) -> bool:
        """Note that the page is gone from the web; it stays here as evidence. Returns whether that is news."""
        metadata = self.metadata(url)
        if metadata is None or metadata.visit.vanished_at:
            return False
        self.store.visit(metadata, replace(metadata.visit, vanished_at=now()))
        return True

    def source(self, url: str) -> Source | None:
        stored = self.store.read([_id(url)]).get(_id(url))
        return self.current_source(stored) if stored else None

    def candidates(
        self,
        analysed: AnalysedText,
        counts: Counts = lambda _: True,
        without: Collection[int] = (),
        *,
        by_words_only: bool = False,
        pictures: Sequence[Fingerprint] = (),
    ) -> Candidates:
        """The sources that may share a passage with the text, or one of its pictures, in the same order on every store.

        A source that does not `count` is given too, but takes no place from one that does. The search goes on
        as if the index were `without` the documents of those ids.
        """
        self.require_current()
        others = picture_candidates(self.store, pictures, counts, without)
        found = find_candidates(self.store, analysed, counts, others, without, in_translation=not by_words_only)
        sources = (
            replace(self.current_source(one), near=sentences_in(analysed, found.windows.get(one.metadata.id)))
            for one in read_in_batches(self.store, found.ids)
            if not one.metadata.provenance.is_template
        )
        return Candidates(sources, found.crowded)

    def worth_matching(
        self,
        analysed: AnalysedText,
        counts: Counts,
        without: Collection[int] = (),
        *,
        by_words_only: bool = False,
        pictures: Sequence[Fingerprint] = (),
    ) -> Candidates:
        """All of a small library's sources, or a larger one's `candidates`."""
        if len(self) > SMALL_LIBRARY:
            return self.candidates(analysed, counts, without, by_words_only=by_words_only, pictures=pictures)
        self.require_current()
        stored = self.documents([id_ for id_ in self.ids() if id_ not in without])
        return Candidates((self.current_source(one) for one in stored if not one.metadata.provenance.is_template), [])

    def labelled(self, kind: Label, name: str) -> list[int]:
        """The ids of an author's documents, of a collection's, or of its templates."""
        return self.store.labelled(label(kind, name)) if name else []

    def search(self, words: str) -> list[int]:
        """The ids, rising, of the documents that have each word within their author, title, collection or file name."""
        return self.store.named(wanted) if (wanted := name_words(words)) else [*self.ids()]

    def listed(self, author: str = "", collection: str = "") -> Iterator[DocumentMetadata]:
        """The documents that have this author and this collection, where either is given. Templates are among them."""
        return self.all_metadata(self.chosen_ids(author, collection))

    def chosen_ids(self, author: str = "", collection: str = "") -> list[int]:
        chosen = [{*self.labelled("author", author), *self._also_spelt(author)}] if author else []
        if collection:
            chosen.append({*self.labelled("collection", collection), *self.labelled("templates", collection)})
        return sorted(set.intersection(*chosen)) if chosen else [*self.ids()]

    def _also_spelt(self, author: str) -> Iterator[int]:
        """The documents by an author who has this name among several spellings, which are filed as one name."""
        for metadata in self.all_metadata(self.search(f"{author}{SAME_AS}")):
            if any(folded_name(author) in spellings(name) for name in parted_names(metadata.provenance.author)):
                yield metadata.id

    def ids(self, *, not_by: str | None = None) -> Iterator[int]:
        """Of every document, or of those whose analyser is not `not_by`, rising."""
        return (id_ for id_, _ in self.store.versions(not_by=not_by))

    def labelled_sources(self, kind: Label, name: str) -> Iterator[Source]:
        return map(self.current_source, self.documents(self.labelled(kind, name)))

    def twins(self, analysed: AnalysedText, is_wanted: Counts) -> Iterator[Source]:
        """The wanted ones among the stored documents that have the text's very words."""
        parts = source_parts(analysed)
        keys = parts[len(parts) // 2] if parts else np.empty(0, np.uint32)
        least = int(TWIN_KEYS * len(keys))
        (hits,) = self.store.rank([Query(keys, np.ones(len(keys), np.int64), least, least)], MOST_TWINS)
        wanted = [id_ for id_, metadata in self.store.metadata([hit.id for hit in hits]).items() if is_wanted(metadata)]
        sources = map(self.current_source, self.documents(sorted(wanted)))
        return (source for source in sources if has_same_words(source.analysed, analysed))

    def current_source(self, stored: StoredDocument) -> Source:
        if not is_searchable(stored.metadata.analyser):
            raise StaleIndexError(
                f"another version of copytrail analysed {stored.metadata.url}: run `copytrail reindex`"
            )
        return as_source(stored)

    def document_frequencies(self, terms: ArrayLike) -> NDArray[np.int64]:
        """How many documents hold each term, in the order given."""
        return self.store.term_counts(np.asarray(terms, np.uint32))

    def all_metadata(self, ids: Iterable[int] | None = None) -> Iterator[DocumentMetadata]:
        """The metadata of these documents, or of every one, by id."""
        for batch in batched(self.ids() if ids is None else sorted(ids), READ_AT_ONCE):
            yield from (metadata for _, metadata in sorted(self.store.metadata(batch).items()))

    def documents(self, ids: Iterable[int]) -> Iterator[StoredDocument]:
        """Those of these documents that are still stored, in the order given."""
        for batch in batched(ids, READ_AT_ONCE):
            found = self.store.read(batch)
            yield from (found[id_] for id_ in batch if id_ in found)


def untranslated_problem(documents: int) -> str:
    remedy = Message("reindex" if apertium.installed() else "install_and_reindex")
    return Message("untranslated_index", count=documents, remedy=remedy)


def _id(url: str) -> int:
    return identify(storable_url(url))
