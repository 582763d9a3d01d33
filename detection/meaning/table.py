"""The table of words that is shipped: for each term of each language, a vector and its nearest English terms.

fitting/table.py makes it from the sentence model. Its terms are the analyser's, so no other tokenizer is needed.
"""

from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from detection.text.analysed import Hashes
from index.ranges import Indexes

FOLDER = Path(str(files("detection.meaning") / "data"))
LANGUAGES = ("en", "de", "ru", "uk", "zh")
"""English comes first, and so do its rows. Belarusian is read in Russian terms."""
UNKNOWN = -1


class WordTable(NamedTuple):
    keys: NDArray[np.uint64]
    """(keys,), rising: a language's place in `LANGUAGES`, and then a term. The last is higher than any other."""
    key_rows: NDArray[np.int32]
    """(keys,): several may have one row, as the pairs of a Chinese word have."""
    rarities: NDArray[np.uint8]
    """(rows,), in tenths."""
    sounds: Hashes
    """(rows,)"""
    glosses: NDArray[np.uint16]
    """(rows, 2): the rows of the two nearest English words."""
    english_terms: Hashes
    """(English rows,)"""
    vectors: NDArray[np.int8]
    """(rows, dimensions), each scaled to its largest value."""
    scales: NDArray[np.float32]
    """(rows,): what brings each vector to length 1."""
    scholarliness: NDArray[np.uint8]
    """(rows,), in hundredths: how far it is a word of any scholarly text, such as "aim", "respondent" or "chapter"."""

    def rows(self, language: str, terms: Hashes) -> Indexes:
        """Each term's row, or `UNKNOWN`."""
        wanted, order = np.uint64(LANGUAGES.index(language) << 32) | terms, terms.argsort()
        places = np.empty_like(order)
        places[order] = self.keys.searchsorted(wanted[order])  # in order, each search begins in the processor's cache
        return np.where(self.keys[places] == wanted, self.key_rows[places], UNKNOWN).astype(np.int64)


@cache
def word_table() -> WordTable:
    """The files are mapped, so a short check reads only the words that it meets."""
    return WordTable(*(np.asarray(np.load(FOLDER / f"{name}.npy", mmap_mode="r")) for name in WordTable._fields))


@cache
def english_words() -> list[str]:
    """(English rows,): each one's commonest spelling."""
    return (FOLDER / "english.txt").read_text(encoding="utf-8").split()
