"""Store files' records so that no text is lost because another took its path."""

import os
from collections.abc import Sequence
from dataclasses import replace

from detection.corpus.corpus import Corpus
from detection.corpus.records import Layout, as_source, derive
from detection.corpus.versions import earlier_url, has_same_words, is_revision
from detection.library.batches import Change
from index.records import Record, StoredDocument

KEPT_BESIDE = "kept as an earlier text"


def store(corpus: Corpus, records: Sequence[Record]) -> list[Change]:
    """Store the records. Only a revision of an added file replaces a text: any other is moved to an earlier address.

    A file that `add` has read has a fingerprint, and a work that a check has kept has none. That is never replaced.
    """
    with corpus.writing_paths():
        files = [record.document.metadata for record in records if os.path.isabs(record.document.metadata.url)]
        olds = corpus.store.read([metadata.id for metadata in files])
        moved: dict[str, Record] = {}
        wanted = []
        for record in records:
            new = record.document
            if old := olds.get(new.metadata.id):
                if is_another_text(old, new):
                    moved[new.metadata.url] = as_earlier(old)
                elif not old.metadata.visit.etag:  # a kept work stays one
                    metadata = replace(new.metadata, visit=replace(new.metadata.visit, etag=""))
                    record = replace(record, document=replace(new, metadata=metadata))
            wanted.append(record)
        corpus.add(moved.values())  # first, so that a crash in between loses nothing
        outcomes = corpus.add(wanted)
        # A text that has come back to its path needs no second address.
        returned = [
            earlier_url(one.document.metadata.url, one.document.text)
            for one in wanted
            if one.document.metadata.url in moved
        ]
        if duplicates := [metadata.url for metadata in corpus.look_up(returned) if metadata]:
            corpus.remove(duplicates)
    urls = [record.document.metadata.url for record in records]
    changes = [Change("new" if url in moved else outcome, url) for url, outcome in zip(urls, outcomes, strict=True)]
    return [*changes, *(Change(KEPT_BESIDE, record.document.metadata.url) for record in moved.values())]


def is_another_text(old: StoredDocument, new: StoredDocument) -> bool:
    """Whether both must be kept, although they have one path."""
    if old.text == new.text or not os.path.isabs(old.metadata.url):
        return False
    before, after = as_source(old).analysed, as_source(new).analysed
    were_added = old.metadata.visit.etag and new.metadata.visit.etag
    return not (is_revision(before, after) if were_added else has_same_words(before, after))


def as_earlier(stored: StoredDocument) -> Record:
    metadata = replace(stored.metadata, url=earlier_url(stored.metadata.url, stored.text))
    return derive(metadata, stored.text, Layout.loads(stored.layout))
