"""The interface that both stores implement."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from index.records import DocumentMetadata, Hashes, Hit, Outcome, Query, Record, StoredDocument, Visit

FORMAT = 5
"""The layout of tables and mappings. A release that raises it must still open that of every earlier release."""


class Store(Protocol):
    """Where documents and their keys are kept. Any thread may call one, and any number of processes may open it.

    A write is durable when it returns, and every later read sees it. Every failure is a `StoreError`.
    Look-ups leave out the ids that they do not find.
    """

    @property
    def place(self) -> str:
        """Where the index is, without credentials."""

    def write(self, records: Sequence[Record]) -> list[Outcome]:
        """Store records with distinct addresses, each in place of its address's older version."""

    def rederive(self, records: Sequence[Record]) -> None:
        """Replace the analysis, keys and terms of the documents that are still stored at the same version."""

    def visit(self, metadata: DocumentMetadata, visit: Visit) -> None:
        """Record a later visit, unless the document has changed or gone since `metadata` was read."""

    def remove(self, ids: Sequence[int]) -> None:
        """Delete documents with their keys, terms and notes."""

    def wipe(self) -> None:
        """Clear the store's own files of what is left of removed documents. A cluster can take a minute."""

    def metadata(self, ids: Sequence[int]) -> dict[int, DocumentMetadata]: ...

    def read(self, ids: Sequence[int]) -> dict[int, StoredDocument]: ...

    def versions(self, *, not_by: str | None = None) -> Iterator[tuple[int, str]]:
        """The id and version of every document, or of those whose analyser is not `not_by`, by rising id."""

    def below(self, address: str) -> list[int]:
        """The documents whose `trail` begins with this address's, and perhaps others, by rising id."""

    def labelled(self, label: str) -> list[int]:
        """The documents whose provenance has this label, by rising id."""

    def named(self, words: Sequence[str]) -> list[int]:
        """The documents that have each of one or more words within one of their `names`, by rising id."""

    def count(self) -> int: ...

    def analysers(self) -> dict[str, int]:
        """How many documents each analyser derived."""

    def size_in_bytes(self) -> int | None:
        """None if the server does not tell."""

    def term_counts(self, terms: Hashes) -> NDArray[np.int64]:
        """How many documents hold each term."""

    def rank(self, queries: Sequence[Query], top: int, without: Collection[int] = ()) -> list[list[Hit]]:
        """Each query's best `top` documents, leaving out `without`: the highest score first, then the lowest id.

        A key that very many parts hold may count only for some of them.
        """

    def annotate(self, notes: Mapping[int, bytes]) -> None:
        """Keep one opaque note with each of these documents. It outlives their changes, but not their removal."""

    def notes(self) -> Iterator[tuple[int, bytes]]:
        """By rising id."""

    def close(self) -> None: ...


def reconcile(old: DocumentMetadata | None, new: DocumentMetadata) -> tuple[Outcome, DocumentMetadata]:
    """What writing `new` over `old` amounts to, and the metadata to keep."""
    if old is None:
        return "new", new
    new = replace(new, first_seen=min(old.first_seen, new.first_seen))
    if old.version != new.version:
        return "changed", new
    if new.visit.links is None:
        new = replace(new, visit=replace(new.visit, links=old.visit.links))
    outcome: Outcome = "unchanged" if old.provenance == new.provenance else "changed"
    return outcome, replace(new, changed_at=min(old.changed_at, new.changed_at))


def only_visited(old: DocumentMetadata | None, new: DocumentMetadata) -> bool:
    """Whether the stored text and keys can stay as they are."""
    return old is not None and replace(old, visit=new.visit) == new
