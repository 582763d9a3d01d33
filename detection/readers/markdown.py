"""Markdown, read as it is shown: without its marks and the addresses of its links."""

import re

from markdown_it import MarkdownIt

from detection.readers import html
from detection.readers.accounting import accounted
from detection.readers.ocr import Ocr
from detection.text.extracted import ExtractedText

DEEPEST = 200
"""Levels of lists and quotations. The parser drops all that follows a deeper one, which the accounting then shows."""

_PARSER = MarkdownIt("gfm-like", {"linkify": False, "maxNesting": DEEPEST})
_NOT_SHOWN = re.compile(
    r"<!--.*?-->|<(script|style)\b.*?</\1>|<[^<>\n]*>|!\[[^\]\n]*\]|\]\([^)\n]*\)|^ *\[[^\]\n]*\]:[^\n]*", re.S | re.M
)
_WORDS = re.compile(r"[^\W_]+(?:[ ,.，。]+[^\W_]+)+")


def read(text: str, ocr: Ocr) -> ExtractedText:
    return accounted(html.read(rendered(text), ocr), crude(text))


def rendered(text: str) -> str:
    return str(_PARSER.render(text))


def crude(text: str) -> list[str]:
    return _WORDS.findall(_NOT_SHOWN.sub("\n", text))
