"""A collection in the index: its works, to check again or to count as a class."""

import os
from collections.abc import Sequence
from dataclasses import replace

from detection.corpus.corpus import Corpus
from detection.corpus.layout import Layout
from detection.document import Document
from detection.errors import UsageError
from detection.judging.cohort import Cohort
from detection.provenance import same_author
from index.records import DocumentMetadata, folded_name


def stored_files(corpus: Corpus, collection: str) -> list[Document]:
    """The collection's files as they were read when they were stored."""
    if not (ids := corpus.labelled("collection", collection)):
        raise UsageError(f"the index holds no collection {collection!r}: name the files, or see `copytrail list`")
    return as_documents(corpus, ids)


def as_documents(corpus: Corpus, ids: Sequence[int]) -> list[Document]:
    """Those of these files that are stored, as they were read."""
    stored = sorted(corpus.documents(ids), key=lambda one: one.metadata.url)
    root = os.path.commonprefix([one.metadata.url for one in stored]).rpartition("/")[0]  # noqa: RUF071 - cut at a slash
    files = []
    for one in stored:
        metadata, layout = one.metadata, Layout.loads(one.layout)
        document = Document(
            metadata.url[len(root) + 1 :],
            metadata.url,
            layout.extracted(one.text, metadata.title),
            corpus.current_source(one).analysed,
        )
        sha256 = layout.markup.sha256 if layout.markup else ""
        files.append(
            replace(
                document,
                provenance=metadata.provenance,
                sha256=sha256,
                handed_in=f"{metadata.provenance.date} {metadata.changed_at}",
            )
        )
    return files


def cohort_of(work: Document, batch: Sequence[Document], stored: Sequence[DocumentMetadata]) -> Cohort:
    """The other works of the batch, and those that its collection has stored. An author's versions are one work."""
    work_at = {
        metadata.url: _name(metadata) for metadata in stored if not same_author(metadata.provenance, work.provenance)
    }
    for other in batch:
        for url in (url for file in other.files for url in (file.url, file.former_url) if url):
            work_at[url] = "" if other is work else _name(other)
    return Cohort({url: name for url, name in work_at.items() if name})


def _name(work: Document | DocumentMetadata) -> str:
    return folded_name(work.provenance.author) or work.url
