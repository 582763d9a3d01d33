"""Gather what each work of a check is matched against: its class, and what the index finds.

A class is the rest of the batch and of the stored collection. Its works are chosen in one way wherever they lie, so a
class that is checked at once and one that is stored first get the same reports.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

from detection.corpus.candidates import sentences_in
from detection.corpus.classmates import SMALL_CLASS, Choice, Classmates
from detection.corpus.corpus import Corpus
from detection.corpus.records import storable_url
from detection.corpus.versions import is_same_work, told_apart
from detection.document import Document
from detection.judging.cohort import Cohort
from detection.judging.rules import Rules
from detection.people import work_key
from detection.source import Source
from detection.text.spans import Span, merged
from index.records import DocumentMetadata

LARGEST_CLASS = 3000
"""Stored files. A larger collection is a library, and is searched through the index like the rest of it."""


class Gathered(NamedTuple):
    sources: Iterator[Source]
    cohort: Cohort
    crowded: list[Span]
    """The text that has more holders than these."""


class Gatherer:
    """Serves one check, and indexes a large class once for all of its works."""

    def __init__(self, corpus: Corpus, works: Sequence[Document], *, is_kept: bool = False) -> None:
        """A work that `is_kept` was read from the index, and its classmates will be checked next."""
        self._corpus, self._works, self._is_kept = corpus, works, is_kept
        self._files = [(work, file, file.as_source()) for work in works for file in work.checked_files]
        in_hand = (file for work in works for file in self._own_files(work))
        self._in_hand = {url for file in in_hand for url in (storable_url(file.url), file.former_url)}
        self._batch = cache(lambda: Classmates((source for *_, source in self._files), [one.analysed for one in works]))
        self._members, self._collection = cache(self._read_members), cache(self._index_collection)

    def gather(self, work: Document, rules: Rules) -> Gathered:
        others = {file: source for its, file, source in self._files if its is not work}
        in_batch = self._choose(work, rules, [*others.values()], self._batch)

        # What is stored at the address of a file in hand may be its copy or another's work. The index's search tells.
        name = work.provenance.collection
        members = [one for one in self._members(name) if one.url not in self._in_hand]
        in_collection = self._choose(work, rules, members, lambda: self._collection(name))
        chosen = self._corpus.documents(one.id for one in members if one.url in in_collection.urls)

        passed_by = {one.id for one in members} | {one.id for one in self._members(name) if self._is_kept}
        found, crowded = self._corpus.worth_matching(
            work.analysed, lambda one: rules.surely_counts(work, one), passed_by, pictures=work.extracted.pictures
        )
        sources = chain(
            (_placed(source, work, in_batch) for source in others.values() if source.url in in_batch.urls),
            (_placed(self._corpus.current_source(one), work, in_collection) for one in chosen),
            self._without_copies(found, work, others, rules),
        )
        picture_holders = {
            number: {url for choice in (in_collection, in_batch) for url in choice.picture_holders.get(number, ())}
            for number in range(len(work.extracted.pictures))
        }
        properties = {**in_collection.properties, **in_batch.properties}
        cohort = Cohort(self._work_at(work, rules), in_collection.held | in_batch.held, picture_holders, properties)
        return Gathered(sources, cohort, merged([*crowded, *in_batch.crowded, *in_collection.crowded]))

    def _choose(
        self,
        work: Document,
        rules: Rules,
        files: Sequence[Source] | Sequence[DocumentMetadata],
        index: Callable[[], Classmates],
    ) -> Choice:
        """A file that may not count is always taken, and takes no place from one that does."""
        urls = {file.url for file in files}
        counted = [file for file in files if rules.surely_counts(work, file)]
        if len({*map(_work_name, counted)}) <= SMALL_CLASS:
            return Choice(urls, {})
        choice = index().choose(work.analysed, among := {file.url for file in counted}, work.extracted.pictures)
        return choice._replace(urls=choice.urls | urls - among)

    def _without_copies(
        self, stored: Iterator[Source], work: Document, others: dict[Document, Source], rules: Rules
    ) -> Iterator[Source]:
        """A classmate's stored copy is not another source, and nor is a kept work's own."""
        moved = {file.former_url: source for file, source in others.items() if file.former_url}
        stored = (one for one in stored if not (one.url in moved and is_same_work(one, moved[one.url])))
        present = [*(file.as_source() for file in self._own_files(work)), *others.values(), *rules.files]
        copied = {storable_url(file.url) for file in (*others, *(work.checked_files if self._is_kept else ()))}
        return (one for one in told_apart(stored, present) if one.url not in copied)

    def _own_files(self, work: Document) -> Sequence[Document]:
        """A kept work's file that a later one has superseded is a draft, and shows how old the text is."""
        return work.checked_files if self._is_kept else work.files

    def _work_at(self, work: Document, rules: Rules) -> dict[str, str]:
        stored = self._members(work.provenance.collection)
        names = {
            one.url: _work_name(one) for one in stored if not rules.people.are_one_work(one.provenance, work.provenance)
        }
        for other in self._works:
            for url in (url for file in other.files for url in (file.url, file.former_url) if url):
                names[url] = "" if other is work else _work_name(other)
        return {url: name for url, name in names.items() if name}

    def _read_members(self, collection: str) -> tuple[DocumentMetadata, ...]:
        ids = self._corpus.labelled("collection", collection)
        return tuple(self._corpus.all_metadata(ids)) if len(ids) <= LARGEST_CLASS else ()

    def _index_collection(self, name: str) -> Classmates:
        if self._is_kept:
            return _whole_class(_StoredClass(self._members(name), self._corpus))
        return Classmates(self._corpus.labelled_sources("collection", name), [one.analysed for one in self._works])


@dataclass(frozen=True)
class _StoredClass:
    members: tuple[DocumentMetadata, ...]
    corpus: Corpus = field(compare=False)


@lru_cache(maxsize=4)
def _whole_class(stored: _StoredClass) -> Classmates:
    """It is kept for as long as the class is unchanged, or checking its works in turn would take a square's time."""
    return Classmates(map(stored.corpus.current_source, stored.corpus.documents(one.id for one in stored.members)))


def _placed(source: Source, work: Document, choice: Choice) -> Source:
    return replace(source, near=sentences_in(work.analysed, choice.windows.get(source.url)))


def _work_name(file: Document | Source | DocumentMetadata) -> str:
    return work_key(file.provenance) or file.url
