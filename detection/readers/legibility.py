"""Tells language from the garbage that a broken text layer or a wrong encoding gives. It needs no dictionary."""

import re

from detection.text.characters import COMMON_HAN

SAMPLE = 3_000
NO_CHARACTER = re.compile("[\x00-\x08\x0e-\x1f\x80-\x9f\u0230-\u02af\ue000-\uf8ff\ufffd]")
"""Codes of glyphs that map to nothing. U+0230 to U+02AF is where the glyph numbers of common fonts put Cyrillic."""
WORD = re.compile("[a-zа-яёіў]{3,}")
COMMON_LETTERS = "eaiontrslоеаинтсрвлі"
CYRILLIC = re.compile("[А-яЁё]")
MALFORMED = re.compile(
    r"[а-яё][А-ЯЁ]|[А-ЯЁ]{2}[а-яё]|[А-яЁё][${}|@#^~\\]|[${}|@#^~\\][А-яЁё]|[А-яЁё]\d+[а-яё]"
    r"|[А-яЁё](?![│║])[─-■]|(?![│║])[─-■][А-яЁё]"  # Pieces of frames, other than the walls of a table's cells.
)
UNITS = re.compile(r"[кмМГд](?:Вт|В|А|Гц|Па|Дж|Ом|Н|Б)\b")
OTHER_LETTER = re.compile("[\u0530-\u1cff\ua000-\uabff]")
ODD_SIGNS = re.compile(r"[!\"#$%&'*;<>?@\\^`{}~]")
WESTERN_ACCENTED = re.compile("[¡-ÿ]{3,}")
BEYOND_ASCII = re.compile("[^\x00-\x7f]+")
UTF8_PUNCTUATION = re.compile("â€|вЂ")
"""How UTF-8's dashes and quotation marks begin, when they are read as windows-1252 or windows-1251."""

MOST_NO_CHARACTERS = 0.3
"""Formulas and bullets in symbol fonts give some such codes on a sound page."""
LEAST_COMMON_LETTERS = 0.47
"""Nine or ten letters make up 55 to 75% of any text in Latin or Cyrillic script, and about 35% of a cipher of it."""
MOST_MALFORMED_WORDS = 0.25
"""Words such as `ВеагЕ` and `{ехё`, from OCR in the wrong language. Abbreviations give a sound page a few."""
LEAST_COMMON_HAN = 0.6
"""The first levels of GB 2312 and Big5 cover 99% of running Chinese, and a third of all its characters."""


def is_legible(text: str) -> bool:
    sample = text[:SAMPLE]
    size = len("".join(sample.split()))
    return not (
        len(NO_CHARACTER.findall(sample)) > MOST_NO_CHARACTERS * size
        or _is_mostly_accented(sample)
        or _is_cipher(sample)
        or _is_malformed(sample)
        or _is_random_han(sample)
        or _is_scattered(sample, size)
    )


def is_misdecoded(text: str) -> bool:
    """Whether a whole file came out of the wrong encoding. Only what lies beyond ASCII can tell."""
    rest = " ".join(BEYOND_ASCII.findall(text))
    # All through the text, since files get joined; and one probe in five may fall on formulas or a drawn table.
    places = range(0, max(1, len(rest) - SAMPLE // 2), max(SAMPLE, len(rest) // 10))
    garbled = sum(not is_legible(rest[place : place + SAMPLE]) for place in places)
    return bool(UTF8_PUNCTUATION.search(rest)) or (len(rest) >= 40 and 5 * garbled > len(places))


def mend_cyrillic(text: str) -> str:
    """Old Russian fonts keep windows-1251 codes and call them Latin: `Ïðèìåð`. The length does not change."""
    if not _is_mostly_accented(text):
        return text
    return text.translate(dict(enumerate(bytes(range(0xA1, 0x100)).decode("cp1251"), 0xA1)))


def _is_mostly_accented(text: str) -> bool:
    return 3 * sum(map(len, WESTERN_ACCENTED.findall(text))) > len(text)


def _is_cipher(sample: str) -> bool:
    # Distinct words, since a table that repeats one word says little about its letters.
    letters = "".join(set(WORD.findall(sample.lower())))
    return len(letters) >= 120 and sum(map(letters.count, COMMON_LETTERS)) < LEAST_COMMON_LETTERS * len(letters)


def _is_malformed(sample: str) -> bool:
    if not MALFORMED.search(sample):
        return False
    words = [word for word in sample.split() if CYRILLIC.search(word) and not UNITS.search(word)]
    malformed = [word for word in words if MALFORMED.search(word)]
    return len(set(malformed)) >= 6 and len(malformed) > MOST_MALFORMED_WORDS * len(words)


def _is_random_han(sample: str) -> bool:
    characters = COMMON_HAN.findall(sample)[:200]
    return len(characters) >= 50 and sum(map(_is_common_han, characters)) < LEAST_COMMON_HAN * len(characters)


def _is_common_han(character: str) -> bool:
    return b"" < character.encode("gb2312", "ignore") < b"\xd8" or b"" < character.encode("big5", "ignore") < b"\xc7"


def _is_scattered(sample: str, size: int) -> bool:
    """Glyph numbers taken for characters: letters of many unrelated scripts, or mostly the first signs of ASCII."""
    others = OTHER_LETTER.findall(sample)
    if 5 * len(others) > size and len({ord(letter) >> 7 for letter in others}) >= 6:
        return True
    signs = ODD_SIGNS.findall(sample)
    return (
        size >= 100 and 4 * len(signs) > size and len(set(signs)) >= 6 and 10 * len(WORD.findall(sample)) < len(signs)
    )
