"""Gather what each work of a check is matched against: the rest of the batch, its collection, and the index."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from detection.corpus.classmates import SMALL_CLASS, Choice, Classmates
from detection.corpus.corpus import Corpus
from detection.corpus.records import storable_url
from detection.corpus.versions import is_same_work, told_apart
from detection.document import Document
from detection.judging.rules import Rules
from detection.source import Source
from detection.text.spans import Span, merged
from index.records import DocumentMetadata

FEWEST_CROWDED_LETTERS = 150
"""Fewer may be only the edge of a title page."""


class Gathered(NamedTuple):
    classmates: list[Source]
    stored: Iterator[Source]
    crowded: list[Span]
    """The text that has more holders than these."""
    unmatched: dict[str, list[Span]]
    """What the rest of the class holds of that text."""


class Gatherer:
    """Serves one check, and indexes a large batch or collection once for all of its works."""

    def __init__(self, corpus: Corpus, works: Sequence[Document], *, by_meaning: bool) -> None:
        self._corpus, self._by_meaning = corpus, by_meaning
        self._files = [(work, file, file.as_source()) for work in works for file in work.checked_files]
        texts = [work.analysed for work in works]
        self._batch = cache(lambda: Classmates((source for *_, source in self._files), texts))
        self._stored = cache(lambda name: Classmates(corpus.labelled_sources("collection", name), texts))
        self._metadata = cache(lambda name: [*corpus.all_metadata(corpus.labelled("collection", name))])

    def collection(self, work: Document) -> list[DocumentMetadata]:
        """What the index holds of the work's collection."""
        return self._metadata(work.provenance.collection)

    def gather(self, work: Document, rules: Rules) -> Gathered:
        others = {file: source for its, file, source in self._files if its is not work}
        in_batch = self._choose(work, rules, [*others.values()], self._batch)
        stored, crowded = self._corpus.candidates(work.analysed, lambda one: rules.surely_counts(work, one))
        in_collection = Choice(set(), {})
        if any(work.counted(*span) >= FEWEST_CROWDED_LETTERS for span in crowded):
            # To tell whether most of the class has that text, all of the class must be asked.
            members = self.collection(work)
            in_collection = self._choose(work, rules, members, lambda: self._stored(work.provenance.collection))
            chosen = self._corpus.documents(one.id for one in members if one.url in in_collection.urls)
            passed_over = {one.url for one in members} - in_collection.urls
            stored = chain(
                (one for one in stored if one.url not in passed_over), map(self._corpus.current_source, chosen)
            )

        # A classmate's stored copy is not another source.
        moved = {file.former_url: source for file, source in others.items() if file.former_url}
        stored = (one for one in stored if not (one.url in moved and is_same_work(one, moved[one.url])))
        present = [*(file.as_source() for file in work.files), *others.values(), *rules.files]
        in_hand = {storable_url(source.url) for source in others.values()}
        return Gathered(
            [source for source in others.values() if source.url in in_batch.urls],
            (one for one in told_apart(stored, present) if one.url not in in_hand),
            merged([*crowded, *in_batch.crowded, *in_collection.crowded]),
            in_collection.held | in_batch.held,
        )

    def _choose(
        self,
        work: Document,
        rules: Rules,
        files: Sequence[Source] | Sequence[DocumentMetadata],
        index: Callable[[], Classmates],
    ) -> Choice:
        """A file that may not count is always taken, and takes no place from one that does."""
        urls = {file.url for file in files}
        if len(files) <= SMALL_CLASS or self._by_meaning:  # a translation shares no keys with its original
            return Choice(urls, {})
        counted = {file.url for file in files if rules.surely_counts(work, file)}
        choice = index().choose(work.analysed, counted)
        return Choice(choice.urls | urls - counted, choice.held)
