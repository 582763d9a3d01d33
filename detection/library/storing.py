"""Store files' records so that no text is lost because another took its path."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from detection.corpus.corpus import Corpus
from detection.corpus.layout import Layout
from detection.corpus.records import as_source, derive, make_record, storable_url
from detection.corpus.versions import earlier_url, has_same_words, is_revision
from detection.document import Document
from detection.library.batches import Change
from detection.people import People, may_be_one_work
from detection.provenance import filled
from detection.structure.title_pages import useful_title
from detection.text.extracted import ExtractedText
from detection.urls import is_path
from index.records import DocumentMetadata, Record, StoredDocument

KEPT_BESIDE, ALREADY_NEWER = "kept as an earlier text", "already newer"


def store(corpus: Corpus, records: Sequence[Record]) -> list[Change]:
    """Store the records. Only a revision of an added file replaces a text: any other is moved to an earlier address.

    A file that `add` has read has a fingerprint, and a work that a check has kept has none. That is never replaced.
    """
    with corpus.writing_paths():
        files = [record.document.metadata for record in records if is_path(record.document.metadata.url)]
        olds = corpus.store.read([metadata.id for metadata in files])
        moved: dict[str, Record] = {}
        wanted = []
        for record in records:
            new = record.document
            if old := olds.get(new.metadata.id):
                if is_another_text(old, new):
                    moved[new.metadata.url] = as_earlier(old)
                else:
                    record = replace(record, document=replace(new, metadata=_succeeding(old.metadata, new.metadata)))
            wanted.append(record)
        corpus.add(moved.values())  # first, so that a crash in between loses nothing
        outcomes = corpus.add(wanted)
        # A text that has come back to its path needs no second address.
        returned = [
            earlier_url(one.document.metadata.url, one.document.text, one.document.metadata.provenance)
            for one in wanted
            if one.document.metadata.url in moved
        ]
        if duplicates := [metadata.url for metadata in corpus.look_up(returned) if metadata]:
            corpus.remove(duplicates)
    urls = [record.document.metadata.url for record in records]
    changes = [Change("new" if url in moved else outcome, url) for url, outcome in zip(urls, outcomes, strict=True)]
    return [*changes, *(Change(KEPT_BESIDE, record.document.metadata.url) for record in moved.values())]


def store_unless_older(corpus: Corpus, records: Sequence[Record]) -> Iterator[Change]:
    """Store each record, unless a later version of it has been seen. Another text at its path is kept beside that."""
    wanted = []
    latest = {one.url: one for one in corpus.look_up(record.document.metadata.url for record in records) if one}
    for record in sorted(records, key=lambda record: record.document.metadata.visit.last_seen):
        old = latest.get(record.document.metadata.url)
        if old and old.visit.last_seen > record.document.metadata.visit.last_seen:
            (stored,) = corpus.documents([old.id])
            if is_another_text(stored, record.document):
                wanted.append(as_earlier(record.document))
            else:
                yield Change(ALREADY_NEWER, old.url)
        else:
            wanted.append(record)
    yield from store(corpus, wanted)


def keep(corpus: Corpus, works: Sequence[Document]) -> None:
    """Store the works' files. One that was kept before under another address moves, and is not stored twice."""
    files = [file for work in works for file in work.checked_files]
    store(corpus, [*map(kept_record, files)])
    moved = [twin.url for file in files for twin in corpus.twins(file.analysed, partial(_is_former_copy, file))]
    if moved := sorted(set(moved) - {storable_url(file.url) for file in files}):
        corpus.remove(moved)


def kept_record(file: Document) -> Record:
    extracted = titled(file.extracted)
    return make_record(file.url, extracted, provenance=file.provenance, sha256=file.sha256, analysed=file.analysed)


def titled(extracted: ExtractedText) -> ExtractedText:
    return replace(extracted, title=useful_title(extracted.title, extracted.text))


def _is_former_copy(file: Document, stored: DocumentMetadata) -> bool:
    ours, theirs = file.provenance, stored.provenance
    was_kept = is_path(stored.url) and not stored.visit.etag
    is_authors = People().are_one_work(ours, theirs) and ours.moment == theirs.moment and not theirs.work
    return was_kept and bool(is_authors or (stored.url == file.former_url and may_be_one_work(ours, theirs)))


def _succeeding(old: DocumentMetadata, new: DocumentMetadata) -> DocumentMetadata:
    """The metadata of a text that takes the place of its own earlier copy. A kept work stays one."""
    visit = new.visit if old.visit.etag else replace(new.visit, etag="")
    return replace(new, visit=visit, provenance=filled(new.provenance, old.provenance))


def is_another_text(old: StoredDocument, new: StoredDocument) -> bool:
    """Whether both must be kept, although they have one path."""
    if not is_path(old.metadata.url):
        return False
    # Adding the same text again corrects its author. A check that keeps it has been handed it by somebody else.
    is_correction = old.text == new.text and new.metadata.visit.etag
    if not is_correction and not may_be_one_work(old.metadata.provenance, new.metadata.provenance):
        return True
    if old.text == new.text:
        return False
    before, after = as_source(old).analysed, as_source(new).analysed
    were_added = old.metadata.visit.etag and new.metadata.visit.etag
    return not (is_revision(before, after) if were_added else has_same_words(before, after))


def as_earlier(stored: StoredDocument) -> Record:
    metadata = replace(stored.metadata, url=earlier_url(stored.metadata.url, stored.text, stored.metadata.provenance))
    return derive(metadata, stored.text, Layout.loads(stored.layout))
