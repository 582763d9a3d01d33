"""A collection in the index: its works as they were read, to check them again."""

import os
from collections.abc import Sequence
from dataclasses import replace

from detection.corpus.corpus import Corpus
from detection.corpus.layout import Layout
from detection.document import Document
from detection.errors import UsageError


def stored_files(corpus: Corpus, collection: str) -> list[Document]:
    """The collection's files as they were read when they were stored."""
    if not (ids := corpus.labelled("collection", collection)):
        raise UsageError(f"the index holds no collection {collection!r}: name the files, or see `copytrail list`")
    return as_documents(corpus, ids)


def as_documents(corpus: Corpus, ids: Sequence[int]) -> list[Document]:
    """Those of these files that are stored, as they were read."""
    stored = sorted(corpus.documents(ids), key=lambda one: one.metadata.url)
    urls = [one.metadata.url.replace(os.sep, "/") for one in stored]
    root = os.path.commonprefix(urls).rpartition("/")[0]  # noqa: RUF071 - cut at a slash
    files = []
    for one in (one for one in stored if one.text):  # a picture's own file is a source, and no work
        metadata, layout = one.metadata, Layout.loads(one.layout)
        extracted, name = layout.extracted(one.text, metadata.title), metadata.url[len(root) + 1 :]
        files.append(
            replace(
                Document.of(extracted, name, metadata.url, corpus.current_source(one).analysed),
                provenance=metadata.provenance,
                sha256=layout.markup.sha256 if layout.markup else "",
                handed_in=f"{metadata.provenance.moment} {metadata.changed_at}",
            )
        )
    return files
