"""The values that a store takes and gives."""

import hashlib
import re
import unicodedata
import zlib
from dataclasses import dataclass
from typing import Literal, NamedTuple
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint32]
Label = Literal["author", "collection", "templates"]
Outcome = Literal["new", "changed", "unchanged"]
MOST_STEPS = 32
LONGEST_WORD = 8000
"""Characters of one word that a search by name looks at. A search server takes no term above 32,766 bytes."""


def identify(url: str) -> int:
    """A document's id: 63 bits of its address's hash, so that every store breaks ties alike."""
    return int.from_bytes(hashlib.sha256(url.encode(errors="surrogatepass")).digest()[:8]) >> 1


def trail(address: str) -> bytes:
    """A hash for each step of an address or a path. All that is in a folder begins alike, and no name can be read."""
    steps = re.findall(rb"[^/\\#]+", address.encode(errors="surrogatepass"))[:MOST_STEPS]
    return b"".join(zlib.crc32(step).to_bytes(4)[:3] for step in steps)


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
class Provenance:
    """Whose a document is, and when it was written, as far as is known. What is unknown is empty."""

    author: str = ""
    """Several are parted by semicolons."""
    author_id: str = ""
    """Each author's ids, as in `canvas:4711`. Spaces part one author's ids, and semicolons part the authors."""
    collection: str = ""
    date: str = ""
    """YYYY-MM-DD, or as much of it as is known."""
    is_template: bool = False
    """It is not a work, but text that its collection's authors were given."""
    course: str = ""
    time: str = ""
    """Of that day, in UTC: HH:MM, with seconds if they are known."""
    work: str = ""
    """What all the files and versions of one work have in common, where the web service keeps them."""

    @property
    def moment(self) -> str:
        """The date with its time, in a form that sorts."""
        return f"{self.date} {self.time}".strip()

    @property
    def labels(self) -> list[str]:
        """What a store files the document under. A work by "A; B" is also A's and B's."""
        return [*dict.fromkeys([*self.whole_labels, *(label("author", name) for name in parted_names(self.author))])]

    @property
    def whole_labels(self) -> list[str]:
        """Those of the author and the collection as they were given. Stored addresses are made from them."""
        names: dict[Label, str] = {
            "author": self.author,
            "templates" if self.is_template else "collection": self.collection,
        }
        return [label(kind, name) for kind, name in names.items() if name]


def parted_names(author: str) -> list[str]:
    """The names in "A; B"."""
    return [name for name in map(str.strip, re.split("[;；]", author)) if name]


def folded_name(name: str) -> str:
    """An author's or a collection's name, without what differs between two typings of it."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("ё", "е").split())


def name_words(text: str) -> list[str]:
    """The distinct words that a search by name compares, of what is stored and of what is typed alike."""
    words = folded_name(text).encode(errors="backslashreplace").decode().split()  # no store takes half a surrogate pair
    return [*dict.fromkeys(word[:LONGEST_WORD] for word in words)]


def label(kind: Label, name: str) -> str:
    return hashlib.sha256(f"{kind} {folded_name(name)}".encode(errors="replace")).hexdigest()[:32]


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
    provenance: Provenance = Provenance()

    @property
    def id(self) -> int:
        return identify(self.url)

    @property
    def names(self) -> list[str]:
        """The words that a search by name finds it by. A web address spells its file's name in percent signs."""
        file = self.url.rstrip("/").rpartition("/")[2]
        decoded = unquote(file) if "://" in self.url else ""
        return name_words(" ".join([self.provenance.author, self.title, self.provenance.collection, file, decoded]))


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
