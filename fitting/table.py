"""Distil the table of words from the sentence model: `python -m fitting.table`. It takes five minutes.

The model reads the commonest words of each language, one at a time. Each language's mean is taken out, so that a word
lies near its translation, and the rest is whitened and cut to fewer dimensions. No labelled text has a part in it.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import wordfreq

from detection.analysis.lexicon import lemma_info, spell
from detection.languages import language_of
from detection.languages.chinese import simplified
from detection.meaning.sentence_model import DEFAULT_MODEL, sentence_model
from detection.meaning.sounds import sound_of
from detection.meaning.table import FOLDER, LANGUAGES, WordTable
from detection.meaning.words import Vectors, unit
from detection.text.hashing import mix, word_hash

ROWS = {"en": 48_000, "de": 56_000, "ru": 44_000, "uk": 30_000, "zh": 48_000}
DIMENSIONS = 144
LEAST_VARIANCE = 0.1
"""Directions with less than this share of the mean variance are noise, and are not stretched to match the others."""
RARITY_COST, SOUND_GAIN = 0.07, 0.15
"""In cosine: what a gloss pays for each tenfold of its rarity, since rare words have loose vectors, and what it earns
for sounding like its word, up to three times over if that is rare."""
AT_ONCE = 4000
SCHOLARLY = """
aim goal purpose objective task problem question topic theme subject object relevance relevant actuality importance
important significant significantly study research work paper article thesis dissertation project report chapter
section introduction conclusion appendix reference bibliography literature review survey questionnaire interview
respondent participant informant sample consent voluntary anonymous item scale score data dataset benchmark baseline
corpus method methodology approach technique framework model algorithm theory theoretical empirical practical
hypothesis experiment experimental control group randomly trial test measure measurement analysis analyse statistics
statistical descriptive regression correlation compare comparison observation result finding outcome effect effective
efficiency efficacy performance outperform accuracy error table figure show demonstrate indicate confirm propose
present describe discuss examine investigate evaluate assess determine identify develop obtain achieve improve
recommendation suggestion implication limitation future further previous existing recent novel extensive author
researcher scholar patient clinical treatment consist include organise structure stage level value average percent
factor state art
"""
"""Words that any scholarly text uses, whatever its subject. The vectors carry the list over to the other languages."""
UNLIKE, ALIKE = 0.45, 0.75
"""The cosines with the nearest of those words from which a word begins to be scholarly, and at which it wholly is."""


class Vocabulary(NamedTuple):
    lemmas: list[str]
    spellings: list[list[str]]
    frequencies: np.ndarray


def vocabulary(code: str) -> Vocabulary:
    spellings, frequencies = defaultdict(list), defaultdict(float)
    for word, frequency in wordfreq.get_frequency_dict(code, "large").items():
        lemma = lemma_of(word, code) if word.isalpha() and len(word) > 1 else ""
        if lemma and (lemma in spellings or len(spellings) < ROWS[code]):
            if frequency > 0.3 * frequencies[lemma] and len(spellings[lemma]) < 2:
                spellings[lemma].append(word)
            frequencies[lemma] += frequency
        elif len(spellings) == ROWS[code] and frequency < 1e-7:
            break
    return Vocabulary([*spellings], [*spellings.values()], np.array([*frequencies.values()]))


def lemma_of(word: str, code: str) -> str:
    if code == "zh":
        return (
            "".join(map(simplified, word))
            if len(word) <= 4 and all("\u3400" <= one <= "\u9fff" for one in word)
            else ""
        )
    spelling, language = spell(word, language_of(code))
    return (
        lemma_info(spelling.folded, language).lemma
        if (language.code, language.script) == (code, spelling.script)
        else ""
    )


def encoded(code: str, words: Vocabulary) -> Vectors:
    """The mean over each term's spellings. The lists are in lower case, which German nouns are not."""
    model = sentence_model(DEFAULT_MODEL)
    each = [
        dict.fromkeys([*its, *([its[0].capitalize()] if code == "de" else [lemma] if code == "ru" else [])])
        for lemma, its in zip(words.lemmas, words.spellings, strict=True)
    ]
    texts = [text for its in each for text in its]
    outputs = [unit(model.encode(model.pieces(texts[at : at + AT_ONCE]))) for at in range(0, len(texts), AT_ONCE)]
    return unit(np.add.reduceat(np.concatenate(outputs), np.cumsum([0, *map(len, each)])[:-1]))


def whitened(outputs: list[Vectors], frequencies: list[np.ndarray]) -> Vectors:
    shares = [one / one.sum() for one in frequencies]
    centred = [vectors - share @ vectors for vectors, share in zip(outputs, shares, strict=True)]
    variances, axes = np.linalg.eigh(sum((one.T * share) @ one for one, share in zip(centred, shares, strict=True)))
    variances, axes = variances[-DIMENSIONS:], axes[:, -DIMENSIONS:]
    axes *= np.sign(axes.sum(0))  # an axis's sign is arbitrary
    return unit(np.concatenate(centred) @ (axes / np.sqrt(variances + LEAST_VARIANCE * variances.mean())))


def glosses(vectors: Vectors, sounds: np.ndarray, rarities: np.ndarray) -> np.ndarray:
    """(rows, 2). An English word's nearest is itself."""
    english, chosen = ROWS["en"], []
    for first in range(0, len(vectors), AT_ONCE // 4):
        rows = np.arange(first, min(first + AT_ONCE // 4, len(vectors)))
        scores = vectors[rows] @ vectors[:english].T
        scores -= (RARITY_COST * rarities[:english]).astype(np.float32)
        alike, cognates = (sounds[rows, None] == np.maximum(sounds[:english], 1)).nonzero()
        scores[alike, cognates] += SOUND_GAIN * np.clip(rarities[rows[alike]] - 3, 1, 3).astype(np.float32)
        best = np.where(rows < english, rows, scores.argmax(1))
        scores[rows - first, best] = -np.inf
        chosen.append(np.column_stack([best, scores.argmax(1)]))
    return np.concatenate(chosen).astype(np.uint16)


def scholarliness(vectors: Vectors, english_terms: np.ndarray) -> np.ndarray:
    """(rows,), in hundredths."""
    terms = [word_hash(lemma_of(word, "en")) for word in SCHOLARLY.split()]
    nearest = (vectors @ vectors[np.flatnonzero(np.isin(english_terms, terms))].T).max(1)
    return np.interp(nearest, (UNLIKE, ALIKE), (0, 100)).round().astype(np.uint8)


def keyed_rows(code: str, words: Vocabulary) -> Iterator[tuple[int, int]]:
    """Each term with its row. A pair of characters goes to the word that it is, unless a longer is far commoner."""
    if code != "zh":
        yield from ((word_hash(lemma), row) for row, lemma in enumerate(words.lemmas))
        return
    claims = words.frequencies * np.where([len(lemma) == 2 for lemma in words.lemmas], 10, 1)
    for row in claims.argsort(kind="stable").tolist():
        points = np.array([*map(ord, words.lemmas[row])], np.uint32)
        yield from ((term, row) for term in mix(points[:-1], points[1:]).tolist())


def main() -> None:
    words = [vocabulary(code) for code in LANGUAGES]
    vectors = whitened([*map(encoded, LANGUAGES, words)], [one.frequencies for one in words])
    rarities = -np.log10(np.concatenate([one.frequencies for one in words]))
    lemmas = ((code, lemma) for code, one in zip(LANGUAGES, words, strict=True) for lemma in one.lemmas)
    sounds = np.array([0 if code == "zh" else sound_of(lemma) for code, lemma in lemmas], np.uint32)
    firsts = np.cumsum([0, *(len(one.lemmas) for one in words)]).tolist()
    rows = {
        number << 32 | term: firsts[number] + row
        for number, code in enumerate(LANGUAGES)
        for term, row in keyed_rows(code, words[number])
    }
    keys, key_rows = zip(*sorted(rows.items()), (2**63, 0), strict=True)
    english_terms = np.array([*map(word_hash, words[0].lemmas)], np.uint32)
    rounded = (127 * vectors / np.abs(vectors).max(1, keepdims=True)).round().astype(np.int8)
    table = WordTable(
        np.array(keys, np.uint64),
        np.array(key_rows, np.int32),
        (10 * rarities).round().astype(np.uint8),
        sounds,
        glosses(vectors, sounds, rarities),
        english_terms,
        rounded,
        1 / np.linalg.norm(rounded.astype(np.float32), axis=1),
        scholarliness(unit(rounded.astype(np.float32)), english_terms),
    )
    for name, array in table._asdict().items():
        np.save(FOLDER / f"{name}.npy", array)
    (FOLDER / "english.txt").write_text("\n".join(its[0] for its in words[0].spellings) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
