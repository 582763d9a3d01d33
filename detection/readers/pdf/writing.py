"""Writes paragraphs out as text, with wraps and line-end hyphens mended."""

import re
import unicodedata
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from detection.languages.frequencies import RAREST, rarity
from detection.readers.builder import INDENT, Run, TextBuilder
from detection.readers.pdf.lines import LINE_END_HYPHEN, Line
from detection.readers.pdf.paragraphs import Paragraph
from detection.readers.visibility import WHITE_TEXT
from detection.text.accents import IDEOGRAPHS
from detection.text.extracted import ExtractedText

HYPHENS = (LINE_END_HYPHEN, "-", "\u2010", "\xad")
WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
LAST_LETTERS = re.compile(r"[^\W\d_]+$")
ADDRESS = re.compile(r"://|www\.|\b10\.\d{4,9}/|/.*/|\.(?:html?|pdf|php)\b")
CLOSED_DASH = re.compile(r"\w[-\u2010\u2013\u2014\ufffe]")
"""With no space before it, it has none after it: `20-е`, `1924–1925`."""
UNSPACED = re.compile("[\u2e80-\u9fff\uff00-\uffef]")
# Ligatures, and the radicals that some fonts give for the Chinese characters of the same shape.
GLYPH_FORMS = re.compile(
    "[\ufb00-\ufb06\u2e80-\u2ef3\u2f00-\u2fd5]|[\ud800-\udbff][\udc00-\udfff]|[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe]"
)
HEADING_SIZE = 1.12


def write(paragraphs: list[Paragraph], page_count: int, body_size: float, title: str) -> ExtractedText:
    builder = TextBuilder()
    hyphens = _Hyphens(paragraphs)
    page_starts = [0]
    for paragraph in paragraphs:
        lines = paragraph.lines
        builder.add(str(round(paragraph.inset)), INDENT)
        for line, below in zip(lines, [*lines[1:], None], strict=True):
            for text, concealment in _joined(line, below, hyphens):
                start = builder.add(GLYPH_FORMS.sub(_plain, text), concealment)
                page_starts += [start] * (line.page - len(page_starts))
        is_heading = len(lines) <= 3 and lines[0].size >= HEADING_SIZE * body_size and not lines[-1].text.endswith(".")
        builder.end_paragraph("heading" if is_heading and lines[0].text else "text")
    page_starts += [builder.length] * (page_count - len(page_starts))
    return replace(builder.extracted(title), page_starts=tuple(page_starts))


def _plain(glyph: re.Match[str]) -> str:
    if glyph[0] == LINE_END_HYPHEN:
        return "-"
    whole = glyph[0].encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return unicodedata.normalize("NFKC", whole.translate(IDEOGRAPHS)) if whole >= " " else ""


class _Hyphens:
    """Whether a hyphen at a line's end belongs to the word, judged by how the document spells elsewhere."""

    def __init__(self, paragraphs: list[Paragraph]) -> None:
        splits = [split for block in paragraphs for pair in pairwise(block.lines) if (split := _halves(*pair))]
        text = " ".join(line.text for block in paragraphs for line in block.lines) if splits else ""
        self._words = Counter(WORD.findall(text.lower()))
        self._words.subtract(half for split in splits for half in split)
        closed = sum(self._words[left + right] > 0 for left, right in splits)
        self._hyphenates = 2 * closed >= sum(self._words[f"{left}-{right}"] > 0 for left, right in splits)

    def belongs(self, left: str, right: str) -> bool:
        closed, hyphenated = self._words[left + right], self._words[f"{left}-{right}"]
        if closed > 0 or hyphenated > 0:
            return hyphenated > closed
        if not self._hyphenates:
            return True
        if (left + right).isascii():  # English makes compounds freely, and its word list is quick to load.
            return not _is_english(left + right) and all(len(half) > 2 and _is_english(half) for half in (left, right))
        return all(len(half) > 3 and self._words[half] > 0 for half in (left, right))


def _is_english(word: str) -> bool:
    return rarity("en", word) < RAREST


def _halves(line: Line, below: Line) -> tuple[str, str] | None:
    if not line.text.endswith(HYPHENS):
        return None
    left, right = LAST_LETTERS.search(line.text[-40:-1]), WORD.match(below.text)
    return (left[0].lower(), right[0].lower()) if left and right else None


def _joined(line: Line, below: Line | None, hyphens: _Hyphens) -> list[Run]:
    """The line's runs, and what joins it to the next."""
    runs = list(line.runs)
    if below is None or not runs:
        return runs
    last, concealment = runs[-1]
    if (split := _halves(line, below)) and last.endswith(HYPHENS):
        # Only a word in one letter case is ever hyphenated: not `Coca-Cola`, `IT-компания` or Chinese.
        around = line.text[-2] + below.text[0]
        one_case = all(map(str.islower, around)) or all(map(str.isupper, around))
        kept = last[-1] != "\xad" and (not one_case or _is_in_address(line, below) or hyphens.belongs(*split))
        runs[-1] = (last[:-1] + "-" * kept, concealment)
    elif _broke_at_space(line, below):
        runs.append((" ", ""))
    return runs


def _is_in_address(line: Line, below: Line) -> bool:
    """A web address or a DOI is not hyphenated, and breaks at a hyphen of its own."""
    return bool(ADDRESS.search(line.text[-200:].split()[-1] + below.text[:200].split()[0]))


def _broke_at_space(line: Line, below: Line) -> bool:
    # Where white letters stand for all the spaces, a line is one word, and breaks at whatever letter fills it.
    if " " not in line.text and sum(concealment == WHITE_TEXT for _, concealment in line.runs) > 2:
        return False
    return not (UNSPACED.match(line.text[-1:]) or UNSPACED.match(below.text) or CLOSED_DASH.search(line.text[-2:]))
