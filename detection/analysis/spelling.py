"""Fold a word into one spelling: case, accents, apostrophes, and look-alike letters and digits."""

import re
from typing import NamedTuple

from detection.languages import LANGUAGES, first_language
from detection.languages.frequencies import rarities
from detection.languages.language import Script
from detection.text.accents import bare
from detection.text.characters import CYRILLIC

# Pairs of a foreign letter and the letter that it passes for. Case matters: `H` looks like `Н`, but `h` is no `н`.
_PASSES_FOR_CYRILLIC = (
    "aа cс eе iі kк oо pр xх yу uи AА BВ CС EЕ HН IІ KК MМ OО PР TТ XХ YУ ĸк ʙв ʜн ᴍм ᴛт ᴏо ᴄс ɑа ŭў "
    "αа εе ιі κк οо πп ρр τт υу γу χх ϲс φф ΑА ΒВ ΓГ ΕЕ ΗН ΙІ ΚК ΜМ ΟО ΠП ΡР ΤТ ΥУ ΦФ ΧХ օо"
)
_PASSES_FOR_LATIN = (
    "аa сc еe һh іi јj кk ӏl оo рp ԛq ѕs ԁd ԝw хx уy АA ВB СC ЕE НH ІI ЈJ КK МM ОO РP ЅS ТT ХX УY "
    "αa ιi κk νv οo ρp υu χx ϲc ϳj ΑA ΒB ΕE ΖZ ΗH ΙI ΚK ΜM ΝN ΟO ΡP ΤT ΥY ΧX օo ոn սu ɑa ɡg"
)


class _Alphabet(NamedTuple):
    script: Script
    word: re.Pattern[str]
    lookalikes: dict[int, int]
    language: str
    """Whose word list says that a mended word is a real one."""
    digits: tuple[dict[int, int], ...]
    """The ways to read digits as its letters."""


def _alphabet(script: Script, lookalikes: str, digits: str, *readings: str) -> _Alphabet:
    letters = "".join(language.alphabet for language in LANGUAGES.values() if language.script == script)
    table = {ord(pair[0]): ord(pair[1]) for pair in lookalikes.split()}
    word = re.compile(rf"[{letters}{letters.upper()}\d]+")
    return _Alphabet(
        script, word, table, first_language(script).code, tuple(str.maketrans(digits, one) for one in readings)
    )


_CYRILLIC = _alphabet("cyrillic", _PASSES_FOR_CYRILLIC, "03468", "озчбв", "оечбв")
_LATIN = _alphabet("latin", _PASSES_FOR_LATIN, "0134579", "oleastg", "oieastg")
_LONGEST_MENDED = 30
_DIGIT = re.compile("[0-9]")
_QUANTITY = re.compile(r"[0-9]{2}.*|[1-9]\D{1,2}|\D{1,2}[1-9][0-9]*|\d\D\d")
"""A number with its unit or its ending, or a numbered name: `100m`, `1st`, `a1`, `5e4`."""
_SURELY_LETTERS = {
    "latin": re.compile(r"(?=(?:0*\D){4})0?(?:\D++0{0,2}+)+"),
    "cyrillic": re.compile(r"(?=(?:\d*\D){4})0?\D+(?:[0346]{1,2}\D+)*0?"),
}
"""Where digits are letters even in a word that no list has. Names in programs have any digit but a bare zero."""
_HAS_CYRILLIC = re.compile(f"[{CYRILLIC}]")


class Spelling(NamedTuple):
    folded: str
    script: Script
    disguised: bool = False
    """It mixed alphabets, or letters and digits, or it was a Chinese radical, and mending that gave a real word."""


def is_listed(word: str) -> bool:
    """Whether a folded word is common enough to be in its alphabet's word list."""
    return word in rarities((_CYRILLIC if _HAS_CYRILLIC.search(word) else _LATIN).language)


def fold(word: str, paragraph_script: Script) -> Spelling:
    """A word's one spelling. Where it could be in either alphabet, as `cop` and `сор` could, its paragraph decides."""
    spelling = _in_one_alphabet(word, paragraph_script)
    return _without_digits(spelling) if _DIGIT.search(word) and not word.isdigit() else spelling


def _without_digits(spelling: Spelling) -> Spelling:
    """The word with letters for the digits that stand for them, as in `fl00d` and `3а6ор`."""
    word, alphabet = spelling.folded, _CYRILLIC if spelling.script == "cyrillic" else _LATIN
    if len(word) > _LONGEST_MENDED or _QUANTITY.fullmatch(word) or not alphabet.word.fullmatch(word):
        return spelling
    readings = [word.translate(table) for table in alphabet.digits]
    if real := next((one for one in readings if one.isalpha() and one in rarities(alphabet.language)), ""):
        # A digit at the end is more often a number: `mode1`, `t0`.
        is_disguise = len(real) > 3 and bool(_DIGIT.search(word.rstrip("0123456789")))
        return Spelling(real, spelling.script, spelling.disguised or is_disguise)
    return spelling._replace(folded=readings[0]) if _SURELY_LETTERS[alphabet.script].fullmatch(word) else spelling


def _in_one_alphabet(word: str, paragraph_script: Script) -> Spelling:
    letters = word if word.isascii() and word.isalnum() else bare(word)
    own, other = (_CYRILLIC, _LATIN) if paragraph_script == "cyrillic" else (_LATIN, _CYRILLIC)
    if own.word.fullmatch(letters):
        return Spelling(letters.casefold(), own.script)
    if other.word.fullmatch(letters):
        mended = letters.translate(own.lookalikes).casefold()
        if paragraph_script == own.script and own.word.fullmatch(mended) and (is_listed(mended) or mended == "і"):
            return Spelling(mended, own.script)
        return Spelling(letters.casefold(), other.script)
    for alphabet in (own, other):
        mended = letters.translate(alphabet.lookalikes).casefold()
        if alphabet.word.fullmatch(mended) and alphabet.word.search(letters):
            return Spelling(mended, alphabet.script, _is_disguise(word, mended, alphabet))
    return Spelling(letters.casefold(), "cyrillic" if _HAS_CYRILLIC.search(letters) else "latin")


def _is_disguise(word: str, mended: str, alphabet: _Alphabet) -> bool:
    """Whether mixed letters hide a real word. `Tкип` is none, and Belarusian is often typed with a Latin `i`."""
    foreign = {letter for letter in word if ord(letter) in alphabet.lookalikes} - {"i", "I"}
    return bool(foreign) and len(mended) > 2 and mended in rarities(alphabet.language)
