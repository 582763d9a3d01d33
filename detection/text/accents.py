"""Words without their accents and apostrophes."""

import re
import unicodedata

from detection.text.characters import APOSTROPHES, COMBINING, INVISIBLE, SOFT_HYPHEN

_IGNORED = re.compile(f"[{APOSTROPHES}{INVISIBLE}{SOFT_HYPHEN}]")
# Every accent but the breve, which makes `й` and `ў` letters of their own. So `ё` is `е`, and stress marks vanish.
_ACCENTS = re.compile(f"[{COMBINING}](?<![иИуУu]\u0306)")


def bare(word: str) -> str:
    """The letters that a reader sees, without accents or apostrophes."""
    decomposed = unicodedata.normalize("NFKD", _IGNORED.sub("", word))
    return unicodedata.normalize("NFC", _ACCENTS.sub("", decomposed))
