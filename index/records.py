"""The values that a store takes and gives."""

import hashlib
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint32]
Outcome = Literal["new", "changed", "unchanged"]


def identify(url: str) -> int:
    """A document's id: 63 bits of its address's hash, so that every store breaks ties alike."""
    return int.from_bytes(hashlib.sha256(url.encode(errors="surrogatepass")).digest()[:8]) >> 1


@dataclass(frozen=True)
class Visit:
    """What the last fetch of an address learnt. Times are ISO 8601, UTC, to the second."""

    last_seen: str
    etag: str = ""
    last_modified: str = ""
    links: tuple[str, ...] | None = None
    """Where the page leads, so that a crawl goes on from it without downloading it again. None: not collected."""
    vanished_at: str | None = None


@dataclass(frozen=True)
class DocumentMetadata:
    """All that is known of a stored document, short of its text."""

    url: str
    version: str
    """The hash of its content."""
    analyser: str
    """The version of the code that derived its analysis, keys and terms."""
    title: str
    first_seen: str
    changed_at: str
    """When this version was first seen."""
    visit: Visit

    @property
    def id(self) -> int:
        return identify(self.url)


@dataclass(frozen=True)
class StoredDocument:
    metadata: DocumentMetadata
    text: str
    layout: str
    """What the reader knew beyond the text. Like `analysis`, it means nothing to a store."""
    analysis: bytes


@dataclass(frozen=True, eq=False)
class Record:
    """A document, with what it is found and counted by."""

    document: StoredDocument
    parts: tuple[Hashes, ...]
    """The distinct keys of each stretch of the text. Keys count together only within one part."""
    terms: Hashes
    """Its distinct terms."""


@dataclass(frozen=True, eq=False)
class Query:
    """Distinct keys with whole, positive weights. A part scores the sum of the weights of the keys that it holds."""

    keys: Hashes
    weights: NDArray[np.int64]
    least_keys: int
    least_score: int


class Hit(NamedTuple):
    """A document with the score of its best part."""

    id: int
    score: int
