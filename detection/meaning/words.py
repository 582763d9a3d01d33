"""A text's content words as rows of the table, whatever their language."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from detection.analysis.lexicon import LONGEST_WORD
from detection.analysis.spelling import fold
from detection.languages import english, german, language_of
from detection.languages.snowball import snowball
from detection.meaning.sounds import sound_of
from detection.meaning.table import LANGUAGES, UNKNOWN, word_table
from detection.text.analysed import AnalysedText, Hashes
from detection.text.hashing import HASHED, word_hash
from detection.text.remembering import once_a_text
from index.ranges import Indexes, firsts_of_runs

Vectors = NDArray[np.float32]

COMMON = 1.5
"""A word's weight is its rarity less this, because a sentence gives a word many chances to appear."""
RAREST = 5.5
"""No word counts as rarer than this, since the vectors of rare words are rough."""
FAR_COMMONER = 15  # tenths of rarity
FEWEST_WORDS = 12
"""In one language. Fewer are a title or a quotation."""
LEANING = 0.45
"""What a repeated word counts for in its sentence's vector, and what a scholarly word does."""
NEARBY = 150  # content words
SHORTEST_PART = 4  # letters of a compound's part

_russian_stem = snowball("russian")


@dataclass(frozen=True, eq=False)
class MeaningWords:
    """Arrays with one entry a word. A German compound that the table lacks is two, and a Chinese word is one."""

    places: Indexes
    """Among the text's words."""
    languages: NDArray[np.int8]
    """Places in the table's languages."""
    terms: Hashes
    rows: Indexes
    sounds: Hashes
    """For a number, its term."""
    is_number: NDArray[np.bool_]
    weights: Vectors
    sentences: Indexes
    """(sentences,): the numbers of the text's sentences that have such words. Only these count as sentences here."""
    bounds: Indexes
    """(sentences + 1,): each one's first word."""

    def vectors(self, words: slice | Indexes) -> Vectors:
        """Of length 1, or 0 for a word that the table lacks."""
        vectors = word_table().vectors.take(self.rows[words], 0).astype(np.float32)
        vectors *= self._scales[words, None]
        return vectors

    @cached_property
    def _scales(self) -> Vectors:
        return np.asarray(word_table().scales.take(self.rows) * (self.rows != UNKNOWN))

    @cached_property
    def sentence_vectors(self) -> Vectors:
        """(sentences, dimensions), of length 1 or 0. They lean on what sets a sentence apart from its neighbours."""
        leaning = np.where(self.is_repeated, LEANING, 1) * (
            LEANING + (1 - LEANING) * self.specific_weights / self.weights
        )
        leaning = (leaning * self._scales).astype(np.float32)
        sums = np.zeros((len(self.bounds) - 1, word_table().vectors.shape[1]), np.float32)
        for first in range(0, len(sums), 2000):  # bounds the memory
            bounds = self.bounds[first : first + 2001]
            words = slice(bounds[0], bounds[-1])
            vectors, scales = word_table().vectors.take(self.rows[words], 0).astype(np.float32), leaning[words]
            sums[first : first + 2000] = [
                scales[start:stop] @ vectors[start:stop] for start, stop in pairwise((bounds - bounds[0]).tolist())
            ]
        return unit(sums)

    @cached_property
    def sentence_weights(self) -> Vectors:
        return np.add.reduceat(self.weights, self.bounds[:-1])

    @cached_property
    def specific_weights(self) -> Vectors:
        """The weights of what a text says, apart from the scholarly frame that it says it in."""
        scholarliness = np.where(self.rows == UNKNOWN, 0, word_table().scholarliness[self.rows])
        return np.asarray(self.weights * (1 - scholarliness / np.float32(100)), np.float32)

    @cached_property
    def is_repeated(self) -> NDArray[np.bool_]:
        """Whether the word comes again nearby. It is then the text's subject, which honest texts share too."""
        order = self.terms.argsort(kind="stable")
        is_again = (np.diff(self.terms[order]) == 0) & (np.diff(order) <= NEARBY) & (np.diff(self.places[order]) > 0)
        repeated = np.zeros(len(order), np.bool_)
        repeated[order[1:][is_again]] = repeated[order[:-1][is_again]] = True
        return repeated

    def concepts(self, choice: int = 0) -> Hashes:
        """Each word's English term: the nearest, or the next nearest. A word that the table lacks keeps its own."""
        table = word_table()
        return np.where(self.rows == UNKNOWN, self.terms, table.english_terms[table.glosses[self.rows, choice]])


def unit(vectors: Vectors) -> Vectors:
    """The vectors (..., dimensions) at length 1. Zero stays zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return np.asarray(vectors / np.maximum(lengths, 1e-9)[..., None], np.float32)


@once_a_text
def meaning_words(text: AnalysedText) -> MeaningWords:
    table = word_table()
    places, languages = in_known_languages(text)
    terms, rows = text.terms[places], np.full(len(places), UNKNOWN)
    for language in np.flatnonzero(np.bincount(languages)).tolist():
        rows[languages == language] = table.rows(LANGUAGES[language], terms[languages == language])
    # A Latin word in a text of another script has an English term.
    rows[rows == UNKNOWN] = table.rows("en", terms[rows == UNKNOWN])
    is_han = text.forms[places] < HASHED
    # Most pairs of Chinese characters are no word, and those of one long word all have its row.
    kept = ~is_han | ((rows != UNKNOWN) & (firsts_of_runs(rows) | firsts_of_runs(places - np.arange(len(places)))))
    places, languages, terms, rows = places[kept], languages[kept], terms[kept], rows[kept]
    # A pair that overlaps a commoner word on each side, or a far commoner one on either, only straddles two words.
    rarities = table.rarities[rows].astype(np.int64)
    overlaps = (np.diff(places) == 1) & (np.maximum(text.forms[places[1:]], text.forms[places[:-1]]) < HASHED)
    leads = np.pad(np.where(overlaps, np.diff(rarities), 0), 1)  # by how much each word is commoner than the next
    loses_to_last, loses_to_next = leads[: len(rows)], -leads[1 : len(rows) + 1]
    straddles = ((loses_to_last > 0) & (loses_to_next > 0)) | (np.maximum(loses_to_last, loses_to_next) >= FAR_COMMONER)
    kept = ~straddles | (rows == UNKNOWN)
    places, languages, terms, rows = places[kept], languages[kept], terms[kept], rows[kept]

    sounds, heads, is_number = table.sounds[rows], np.full(len(rows), UNKNOWN), np.zeros(len(rows), np.bool_)
    (unknown,) = (rows == UNKNOWN).nonzero()
    _, firsts, of_word = np.unique(terms[unknown], return_index=True, return_inverse=True)
    written = zip(*(one[places[unknown[firsts]]].tolist() for one in (text.starts, text.ends)), strict=True)
    read = [
        _unlisted(text.text[start : min(end, start + LONGEST_WORD)], LANGUAGES[language])
        for (start, end), language in zip(written, languages[unknown[firsts]].tolist(), strict=True)
    ]
    rows[unknown], heads[unknown], sounds[unknown], is_number[unknown] = (
        np.array(read, np.int64).reshape(-1, 4)[of_word].T
    )
    sounds = np.where(sounds == 0, terms, sounds)

    words = np.arange(len(rows)).repeat(1 + (heads != UNKNOWN))
    rows = np.where(firsts_of_runs(words), rows[words], heads[words])
    rarities = np.where(rows == UNKNOWN, text.rarities[places[words]], table.rarities[rows]) / 10
    weights = (rarities.clip(COMMON + 0.3, RAREST) - COMMON).astype(np.float32)
    bounds = places[words].searchsorted(text.sentence_words)
    (sentences,) = np.diff(bounds).nonzero()
    bounds = np.append(bounds[sentences], bounds[-1:])
    return MeaningWords(
        places[words], languages[words], terms[words], rows, sounds[words], is_number[words], weights, sentences, bounds
    )


def languages_of(analysed: AnalysedText) -> list[int]:
    """The languages that it has prose in, by their places in the table's."""
    return np.flatnonzero(np.bincount(in_known_languages(analysed)[1]) >= FEWEST_WORDS).tolist()


def in_known_languages(text: AnalysedText) -> tuple[Indexes, NDArray[np.int8]]:
    """The content words of its prose that are in a language of the table, and that language."""
    languages = np.full(len(text.terms), -1, np.int8)
    for start, end, code in text.language_spans:
        if (read_as := language_of(code).read_as) in LANGUAGES:
            languages[text.words_between(start, end)] = LANGUAGES.index(read_as)
    for start, end, *_ in text.programs:
        languages[text.words_between(start, end)] = -1
    (places,) = ((languages >= 0) & (text.terms != 0)).nonzero()
    return places, np.where(text.forms[places] < HASHED, LANGUAGES.index("zh"), languages[places]).astype(np.int8)


@lru_cache(maxsize=200_000)
def _unlisted(written: str, code: str) -> tuple[int, int, int, bool]:
    """For a word that its language lacks: a row that may stand for it, a second, its sound, and if it is a number."""
    folded, script, _ = fold(written, language_of(code).script)
    if folded.isdigit():
        return UNKNOWN, UNKNOWN, 0, True
    is_german = (code, script) == ("de", "latin")
    if is_german and (row := int(_rows("en", [english.stem(folded)])[0])) != UNKNOWN:
        return row, UNKNOWN, int(word_table().sounds[row]), False
    # A stem is near enough to the dictionary form for its sound, and is far quicker to get.
    sound = sound_of((german.stem if is_german else english.stem if script == "latin" else _russian_stem)(folded))
    if is_german and (parts := _parts(folded)):
        return parts[0], parts[1], sound, False
    return _english_by_sound().get(sound, UNKNOWN), UNKNOWN, sound, False


def _rows(code: str, stems: list[str]) -> Indexes:
    return word_table().rows(code, np.array([*map(word_hash, stems)], np.uint32))


def _parts(compound: str) -> list[int]:
    """The rows of the two commonest words that it can be cut into, if there are any."""
    cuts = range(SHORTEST_PART, len(compound) - SHORTEST_PART + 1)
    halves = _rows("de", [german.stem(half) for at in cuts for half in (compound[:at], compound[at:])]).reshape(-1, 2)
    whole = halves[(halves != UNKNOWN).all(1)]
    return whole[word_table().rarities[whole].sum(1).argmin()].tolist() if len(whole) else []


@cache
def _english_by_sound() -> dict[int, int]:
    """Only a sound that one English word alone has."""
    table = word_table()
    sounds, firsts, counts = np.unique(table.sounds[: len(table.english_terms)], return_index=True, return_counts=True)
    return dict(zip(sounds[counts == 1].tolist(), firsts[counts == 1].tolist(), strict=True))
