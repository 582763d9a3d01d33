"""Say which language each paragraph is in: by its script, then by CLD2, and among Cyrillic languages by its letters.

Alphabets are surer than a statistical model on a short paragraph, and are not misled by look-alike letters.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

import numpy as np
import pycld2
from numpy.typing import NDArray

from detection.languages import LANGUAGES, OTHER, first_language, language_of
from detection.languages.language import Script
from detection.text.characters import CYRILLIC, HAN, INVISIBLE, LATIN, LETTERS_PER_CHARACTER, SOFT_HYPHEN
from detection.text.spans import LanguageSpan

Counts = NDArray[np.int64]

# A paragraph with fewer letters than this takes the script of its neighbours.
SHORT_PARAGRAPH = 20
# CLD2 is asked about this many letters at least. On fewer it takes some English for other languages.
SAMPLE_LETTERS = 160
# It is believed when one language makes up this percentage of them.
SURE_PERCENT = 70
# A whole text may be shorter still. Below this many characters, it is not put down to an unsupported language.
SHORTEST_UNSUPPORTED = 100
# CLD2 is spared where a sample is plainly English or Russian. Running text has each sign about twice as often as this:
# one of the strings in so many characters. Of Russian's two, Bulgarian and Serbian lack the one and Kazakh the other.
_SURE_SIGNS: dict[Script, tuple[tuple[tuple[str, ...], int], ...]] = {
    "latin": (((" the ", " of ", " and "), 80),),
    "cyrillic": ((("ы",), 160), ((" и ", " в ", " на "), 160)),
}
# Fewer letters from outside a language's alphabet do not rule it out: a name may be spelt either way.
FEW_MARKERS = 3
# A paragraph that its letters leave open follows a clear one this many paragraphs away, or else the whole text.
NEIGHBOURHOOD = 5

_BY_ALPHABET = [language for language in LANGUAGES.values() if language.script == "cyrillic"]
_ALPHABETS = [set(language.alphabet) for language in _BY_ALPHABET]
_MARKERS = sorted(set.union(*_ALPHABETS) - set.intersection(*_ALPHABETS))
_IS_FOREIGN = np.array([[marker not in alphabet for alphabet in _ALPHABETS] for marker in _MARKERS], np.int64)

_SCRIPTS: tuple[Script, ...] = ("latin", "han", "cyrillic", "other")
# Classes of letters: their script, and what each weighs for it. Where they overlap, the later one holds.
_CLASSES: tuple[tuple[str, Script, int], ...] = (
    (LATIN, "latin", 1),
    (HAN, "han", LETTERS_PER_CHARACTER),
    ("\u0370-\u03ff\u0530-\u1cff\u1f00-\u1fff", "other", 1),
    ("\u3041-\u30fa\uac00-\ud7a3", "other", 6),  # kana and hangul, which outweigh the Chinese characters among them
    (CYRILLIC, "cyrillic", 2),  # look-alike letters can make up half of a disguised text
    *((marker + marker.upper(), "cyrillic", 2) for marker in _MARKERS),
)
_WEIGHTS = np.array([[weight * (script == each) for each in _SCRIPTS] for _, script, weight in _CLASSES])
_LETTER = re.compile(f"[{''.join(letters for letters, _, _ in _CLASSES)}]")
# CLD2 refuses control codes and what is no character, and would part a word at an invisible one.
_UNREADABLE = re.compile(f"[^\\t\\n\\r -~\xa0-\ud7ff]|[{INVISIBLE}{SOFT_HYPHEN}]")


def has_letters(text: str) -> bool:
    return bool(_LETTER.search(text))


def identify(text: str, paragraph_starts: Sequence[int] = (0,)) -> tuple[LanguageSpan, ...]:
    """Stretches that cover the text; none if it has no letters."""
    if not has_letters(text):
        return ()
    counts = _letter_counts(text, paragraph_starts)  # (paragraphs, classes)
    weights = counts @ _WEIGHTS  # (paragraphs, scripts)
    is_long = weights.max(1) >= SHORT_PARAGRAPH
    is_clear = is_long[:, None] & (weights.argmax(1)[:, None] == np.arange(len(_SCRIPTS)))
    scripts = _distances(is_clear).argmin(1) if is_long.any() else np.full(len(counts), weights.sum(0).argmax())

    edges = [*paragraph_starts, len(text)]
    paragraphs = [text[start:end] for start, end in pairwise(edges)]
    codes = np.array([first_language(script).code for script in _SCRIPTS], object)[scripts]
    letters = counts @ (_WEIGHTS > 0)
    for script in ("latin", "cyrillic"):
        column = _SCRIPTS.index(script)
        if len(own := np.flatnonzero(scripts == column)):
            codes[own] = list(_by_model([paragraphs[at].strip() for at in own], letters[own, column].tolist(), script))
    if len(cyrillic := np.flatnonzero((scripts == _SCRIPTS.index("cyrillic")) & (codes != OTHER.code))):
        codes[cyrillic] = _by_alphabet(counts[cyrillic, -len(_MARKERS) :] @ _IS_FOREIGN)

    firsts = [0, *(np.flatnonzero(codes[1:] != codes[:-1]) + 1).tolist(), len(codes)]
    return tuple(LanguageSpan(edges[first], edges[stop], codes[first]) for first, stop in pairwise(firsts))


def _by_model(paragraphs: Sequence[str], letters: Sequence[int], script: Script) -> Iterator[str]:
    """Each paragraph's language. Short ones are asked about together, and unclear ones go with the majority."""
    cuts, gathered = [0], 0
    for at, count in enumerate(letters, 1):
        gathered += count
        if gathered >= SAMPLE_LETTERS:
            cuts.append(at)
            gathered = 0
    samples = list(pairwise([*(cuts[:-1] or [0]), len(paragraphs)]))
    answers = [_ask_model(" ".join(paragraphs[first:stop]), script) for first, stop in samples]
    votes: Counter[str] = Counter()
    for answer, (first, stop) in zip(answers, samples, strict=True):
        votes[answer or first_language(script).code] += sum(letters[first:stop]) if answer else 1
    for answer, (first, stop) in zip(answers, samples, strict=True):
        yield from [answer or votes.most_common(1)[0][0]] * (stop - first)


def _ask_model(sample: str, script: Script) -> str:
    """The code of the sample's language, or "" if it is unclear."""
    if all(sum(map(sample.count, strings)) * spacing > len(sample) for strings, spacing in _SURE_SIGNS[script]):
        return first_language(script).code
    words = sample if sample.isascii() and sample.replace("\n", "").isprintable() else _UNREADABLE.sub("", sample)
    is_reliable, _, ((_, code, percent, _), *_) = pycld2.detect(words, isPlainText=True)
    if not is_reliable or percent < SURE_PERCENT or code == "un":
        return ""
    language = language_of(code)
    is_credible = len(words) >= SHORTEST_UNSUPPORTED if language is OTHER else language.script == script
    return language.code if is_credible else ""


def _by_alphabet(foreign: Counts) -> list[str]:
    """Each paragraph's language, given how many of its letters (paragraphs, languages) each language lacks."""
    is_possible = foreign < foreign.min(1, keepdims=True) + FEW_MARKERS
    distances = _distances(is_possible & (is_possible.sum(1, keepdims=True) == 1))
    places_in_text = foreign.sum(0).argsort(kind="stable").argsort()
    preference = np.where(is_possible, np.minimum(distances, NEIGHBOURHOOD + 1 + places_in_text), np.inf)
    return [_BY_ALPHABET[column].code for column in preference.argmin(1)]


def _distances(is_clear: NDArray[np.bool_]) -> NDArray[np.float64]:
    """How far each row is from a clear one, column by column. A heading goes with what follows, which is nearer."""
    rows = np.arange(len(is_clear), dtype=float)[:, None]
    before = np.maximum.accumulate(np.where(is_clear, rows, -np.inf))
    after = np.minimum.accumulate(np.where(is_clear, rows, np.inf)[::-1])[::-1]
    return np.asarray(np.minimum(rows - before, 0.999999 * (after - rows)))


@cache
def _class_table() -> NDArray[np.uint8]:
    """Each code point's class, or one past the last for no letter. The last entry stands for all that are higher."""
    table = np.full(0x32400, len(_CLASSES), np.uint8)
    for number, (letters, _, _) in enumerate(_CLASSES):
        for first, last in re.findall("(.)(?:-(.))?", letters):
            table[ord(first) : ord(last or first) + 1] = number
    return table


def _letter_counts(text: str, paragraph_starts: Sequence[int]) -> Counts:
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    table = _class_table()
    classes = table.take(points, mode="clip")
    # The Cyrillic `і` is often typed as a Latin one.
    classes[1:][(points[1:] == ord("i")) & (classes[:-1] == table[ord("а")])] = table[ord("і")]
    width = len(_CLASSES) + 1
    first_cells = np.arange(len(paragraph_starts), dtype=np.int32) * width
    cells = first_cells.repeat(np.diff([*paragraph_starts, len(text)])) + classes
    return np.bincount(cells, minlength=len(first_cells) * width).reshape(-1, width)[:, :-1]
