"""Ligatures that the text layer misnames, as in `posiOon oeen` for `position often`.

Any character may stand for one, so no table can undo it. A glyph is taken for a ligature when most of the words that
it is in become real ones by that, and it is told from the character's own glyph by its proportions.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache

from detection.languages import LANGUAGES
from detection.languages.frequencies import rarities
from detection.readers.pdf.lines import PageText
from detection.text.characters import COMMON_HAN

LIGATURES = ("ti", "fi", "ff", "fl", "tt", "ft", "tf", "ffi", "ffl", "tti", "Th")
LEAST_WIDTH, LEAST_HEIGHT = 0.42, 0.55
"""Of the font's size. Each ligature is two letters wide, and has a tall one."""
FEWEST_LETTERS = 4
"""A shorter word is too easily made real by chance to count as evidence."""
FEWEST_WORDS = 3
HONEST_PROBES = 12
"""A glyph is given up once it has stood in about so many words that no ligature mends."""

_LETTERS = "A-Za-zÄÖÜäöüß"
_TOKEN = re.compile(f"(?<![^ \r\n])[^ \r\n{_LETTERS}]{{0,3}}[{_LETTERS}][^ \r\n]{{1,40}}")
_PLAIN_WORD = re.compile(f"[{_LETTERS}][a-zäöüß]*")
_LAST_LETTERS, _FIRST_LETTERS = re.compile(r"[^\W\d_]*$"), re.compile(r"[^\W\d_]*")
_SHORT_LETTERS = "acemnorsuvwxz"
_NO_LETTER_OF_A_WORD = re.compile("[\x00-\x1f\x7f-\x9f\u0180-\u024f\ue000-\uf8ff\ufffd]")

Gap = tuple[str, str]
"""The letters of a word before a glyph, and after it."""
Shape = tuple[float, float]
"""A glyph's width and height, in font sizes."""


def mended_ligatures(page: PageText) -> dict[int, str]:
    """The letters of each misnamed ligature, by its place."""
    suspects = (token.start() + offset for token in _TOKEN.finditer(page.text) for offset in _suspects_in(token[0]))
    tried: set[tuple[str, Shape]] = set()
    written: dict[int, str] = {}
    for at in suspects:
        if (glyph := (page.text[at], _shape(page, at))) not in tried:
            tried.add(glyph)
            written |= _as_ligature(page, *glyph)
    return written


def _as_ligature(page: PageText, character: str, shape: Shape) -> dict[int, str]:
    """What to write wherever the glyph stands, or nothing if it is what it is called."""
    is_nameless = bool(_NO_LETTER_OF_A_WORD.match(character))
    if not is_nameless and (shape[0] < LEAST_WIDTH or shape[1] < LEAST_HEIGHT):
        return {}
    places: dict[int, Gap] = {}
    unmended = 0
    for at in (found.start() for found in re.finditer(re.escape(character), page.text)):
        if _shape(page, at) == shape:
            places[at] = _around(page.text, at)
            unmended += not _fitting(places[at])
            if unmended > HONEST_PROBES + len(places) // 2:
                return {}
    votes = Counter(ligature for gap in places.values() for ligature in _fitting(gap))
    usual, count = next(iter(votes.most_common(1)), ("", 0))
    # Ligatures that have no name, and one width, are told apart only by their words.
    mended = len(places) - unmended if is_nameless else count
    if 2 * mended < len(places) or not _is_proved(character, set(places.values()), is_nameless):
        return {}
    return {at: its[0] if is_nameless and (its := _fitting(gap)) else usual for at, gap in places.items()}


def _is_proved(character: str, gaps: set[Gap], is_nameless: bool) -> bool:
    """One mended word is enough where the character could not be what is drawn. Otherwise it takes several."""
    mended = [(before, after) for before, after in gaps if _fitting((before, after))]
    mended = [(before, after) for before, after in mended if not _is_real(before + character + after)]
    if is_nameless or character in _SHORT_LETTERS:
        telling = [gap for gap in mended if len("".join(gap)) >= (3 if all(gap) else 4)]
    else:  # a capital, a digit or a sign is out of place only within a word
        telling = [gap for gap in mended if not character.islower() and min(map(len, gap)) > 1]
    return bool(telling) or len(mended) >= FEWEST_WORDS


@lru_cache(maxsize=20_000)
def _suspects_in(token: str) -> tuple[int, ...]:
    """The places at which a ligature would make a real word of what is none."""
    if _is_real(token.rstrip(".,;:")):
        return ()
    return tuple(at for at, sign in enumerate(token) if not COMMON_HAN.match(sign) and _fitting(_around(token, at)))


def _fitting(gap: Gap) -> tuple[str, ...]:
    """The ligatures that make a real word there. Abbreviations and formulas are not words."""
    before, after = gap
    if len(before + after) + 2 < FEWEST_LETTERS or not (before[1:] + "x" + after).islower():
        return ()
    return _gaps().get((before.lower(), after), ())


def _around(text: str, at: int) -> Gap:
    before, after = _LAST_LETTERS.search(text[max(at - 30, 0) : at]), _FIRST_LETTERS.match(text, at + 1)
    return before[0] if before else "", after[0] if after else ""


def _shape(page: PageText, at: int) -> Shape:
    size = page.size(at) or 1
    left, top, right, bottom = page.ink_box(at)
    return round((right - left) / size, 2), round((bottom - top) / size, 2)


def _is_real(word: str) -> bool:
    return bool(_PLAIN_WORD.fullmatch(word)) and any(word.lower() in listed for listed in _word_lists())


@cache
def _word_lists() -> tuple[dict[str, float], ...]:
    return tuple(rarities(code) for code, language in LANGUAGES.items() if language.script == "latin")


@cache
def _gaps() -> dict[Gap, tuple[str, ...]]:
    """By the letters before and after a ligature in a real word, the ligatures that fit, the commonest word's first."""
    fitting = defaultdict(list)
    for listed in _word_lists():
        for word, rarity in listed.items():
            for ligature, at in _ligatures_in(word):
                fitting[word[:at], word[at + len(ligature) :]].append((rarity, ligature))
    return {gap: tuple(dict.fromkeys(ligature for _, ligature in sorted(its))) for gap, its in fitting.items()}


def _ligatures_in(word: str) -> Iterator[tuple[str, int]]:
    if "f" in word or "t" in word:
        yield from ((ligature, at) for ligature in LIGATURES if (at := word.find(ligature)) >= 0)
        yield from [("Th", 0)] * word.startswith("th")
