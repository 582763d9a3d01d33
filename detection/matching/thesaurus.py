"""Which terms may stand for which."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from detection.analysis.analyser import analyse
from detection.errors import CopytrailError
from detection.languages import language_of
from detection.languages.tables import shipped_table
from detection.readers import read_file
from detection.text.analysed import Hashes
from detection.text.hashing import word_hashes
from index.hash_table import HashTable
from index.pairs import join, split

# Far above any real set of synonyms. A longer line is prose, or a file whose line ends were lost.
MOST_SYNONYMS = 500

_SEPARATOR = re.compile(r"[,;|\t，；、]")


@dataclass(frozen=True, eq=False)
class Thesaurus:
    """Pairs of terms, both ways round, sorted by the first."""

    terms: HashTable[np.uint32]
    synonyms: Hashes

    @classmethod
    def of(cls, firsts: Hashes, seconds: Hashes) -> "Thesaurus":
        terms, synonyms = split(np.sort(join(np.append(firsts, seconds), np.append(seconds, firsts))))
        return cls(HashTable(terms), synonyms.view(np.uint32))


@cache
def shipped_thesaurus(name: str) -> Thesaurus:
    """A row of the table is a lemma and its synonyms."""
    rows = shipped_table(name).splitlines()
    hashes, lengths = word_hashes(b" ".join(rows).split(b" ")), np.array([row.count(b" ") + 1 for row in rows])
    heads = lengths.cumsum() - lengths
    return Thesaurus.of(hashes[heads].repeat(lengths - 1), np.delete(hashes, heads))


def read_thesaurus(path: Path, languages: Collection[str] = ()) -> Thesaurus:
    """A user's file: a set of synonyms a line, parted by commas, semicolons or tabs. `languages` are the document's."""
    own = frozenset(code for code in languages if not language_of(code).translation)
    return _parsed(read_file(path).text, str(path), own)


@lru_cache(maxsize=8)
def _parsed(text: str, name: str, languages: frozenset[str]) -> Thesaurus:
    firsts: list[int] = []
    seconds: list[int] = []
    for number, line in enumerate(text.splitlines(), 1):
        entries = [entry for entry in _SEPARATOR.split(line) if entry.strip()]
        if not entries or entries[0].lstrip().startswith("#"):
            continue
        if not 2 <= len(entries) <= MOST_SYNONYMS:
            raise CopytrailError(f"{name}, line {number}: write 2 to {MOST_SYNONYMS} synonyms a line, parted by commas")
        terms = _terms(entries, languages)
        firsts += [first for first in terms for second in terms if first < second]
        seconds += [second for first in terms for second in terms if first < second]
    return Thesaurus.of(np.array(firsts, np.uint32), np.array(seconds, np.uint32))


def _terms(entries: list[str], languages: frozenset[str]) -> set[int]:
    """The entries' terms. Each term of an entry of several words stands for the entry."""
    text = "\n\n".join(entries)
    as_identified = analyse(text)
    readings = [as_identified, *(analyse(text, language=code) for code in languages - {as_identified.language})]
    return {term for reading in readings for term in reading.terms.tolist()} - {0}
