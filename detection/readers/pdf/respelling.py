"""What a page's glyphs say, where an honest text layer names them badly."""

import re
import unicodedata
from contextlib import suppress

from detection.readers.pdf.accents import joined_accents
from detection.readers.pdf.ligatures import mended_ligatures
from detection.readers.pdf.lines import PageText

_ADOBE_FORM = re.compile("[\uf721-\uf7ff]")
"""Small capitals and old-style digits, which Adobe's fonts keep at this distance from the plain characters."""
_ADOBE_OFFSET = 0xF700
_BRACKET_PIECE = re.compile("[\uf8e5-\uf8fe]")
_TEX_COMMAND = re.compile(
    r"\\(?:[a-zA-Z]+\{(?P<letter>\w)\}|(?:bf|Bbb|scr|frak|sf)(?P<styled>[a-zA-Z])\b|(?P<name>[a-zA-Z]+))"
)


def respellings(page: PageText) -> dict[int, str]:
    """What to write in place of a character, by its place. It is nothing for one that is no character of the text."""
    return (
        {form.start(): chr(ord(form[0]) - _ADOBE_OFFSET) for form in _ADOBE_FORM.finditer(page.text)}
        | {piece.start(): "" for piece in _BRACKET_PIECE.finditer(page.text)}
        | mended_ligatures(page)
        | _without_commands(page)
        | joined_accents(page)
    )


def _without_commands(page: PageText) -> dict[int, str]:
    """Some TeX fonts name a sign of a formula by its command, as `\\mathrm{t}` or `\\lambda`."""
    written: dict[int, str] = {}
    for command in _TEX_COMMAND.finditer(page.text):
        start = command.start()
        glyph = [at for at in range(*command.span()) if page.origin(at) == page.origin(start)]
        if len(glyph) > 2:
            written |= dict.fromkeys(glyph, "")
            written[start] = command["letter"] or command["styled"] or _greek(command["name"]) or " "
    return written


def _greek(name: str) -> str:
    with suppress(KeyError):
        letter = name.removeprefix("var").upper().replace("LAMBDA", "LAMDA")
        return unicodedata.lookup(f"GREEK {'CAPITAL' if name[0].isupper() else 'SMALL'} LETTER {letter}")
    return ""
