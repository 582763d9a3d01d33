"""Find the headings and the captions, whether the file marks them or they are only typed so."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from detection.structure.lines import Line
from detection.structure.vocabulary import APPENDIX, CAPTION_LABEL, CHAPTER, KNOWN_HEADING, MAIN_HEADING, folded
from detection.text.characters import weighted_length
from detection.text.spans import Span

Kind = Literal["appendix", "main", "chapter", "numbered", "unnumbered", "minor"]

LONGEST_HEADING = 160
"""Letters. A chapter of a Russian thesis can have a title of two lines."""

_NUMBER = re.compile(
    r"(?:(\d{1,2}|[IVX]{1,4})\.?\s|([一二三四五六七八九十]{1,3})[、．.\s]|\d{1,2}(?:\.\d{1,2})+\.?)\s*(?=\w)"
)
_CHINESE_CHAPTER = re.compile(r"第\s*[\d一二三四五六七八九十]{1,3}\s*(?:章|部分)")
# What follows the word in "Chapter 2" or "Приложение А", and not in "Приложение работает так".
_LABEL = re.compile(r"[\s№:]*(?:$|(?:\d+|[IVX]+|[A-ZА-Я]|One|Two|Three|Four|Five|Six)\b|[一二三四五六七八九十\d])")
TITLE_LINES = 2
"""Under a bare `Appendix B`: its status, such as "(normative)", and its title."""
LONGEST_CAPTION = 250
_CAPTION_NUMBER = re.compile(r"\s?(?:[a-zа-я]\.?)?\d+(?:[.\-–]\d+)*+(?:\s?(?:[.:：–—-]|$)|\s)\s*")
_CAPTION_END = re.compile(r"(?<=\w\w\w)\.\s|。|$")


class Heading(NamedTuple):
    line: Line
    kind: Kind
    is_known: bool
    """Its words are those that every work has."""


def find_headings(paragraphs: Sequence[Line], marked: Sequence[Span]) -> Iterator[Heading]:
    marked_starts = {start for start, _ in marked}
    title_lines = 0
    for at, line in enumerate(paragraphs):
        may_be_title, title_lines = title_lines > 0, title_lines - 1
        if len(line.text) > LONGEST_HEADING or weighted_length(line.text) > LONGEST_HEADING or line.is_prose:
            title_lines = 0
            continue
        is_known = bool(KNOWN_HEADING.fullmatch(line.name)) and not line.text[0].islower()
        number = _NUMBER.match(line.text)
        if _is_labelled(line, APPENDIX):
            yield Heading(line, "appendix", False)
            title_lines = TITLE_LINES if len(line.text.split()) <= 2 else 0
        elif _is_labelled(line, CHAPTER) or _CHINESE_CHAPTER.match(line.text):
            yield Heading(line, "chapter", False)
        elif is_known or line.start in marked_starts or (number and _is_no_list_item(paragraphs, at)):
            if number:
                yield Heading(line, "numbered" if number.lastindex else "minor", is_known)
            else:
                yield Heading(line, "main" if MAIN_HEADING.fullmatch(line.name) else "unnumbered", is_known)
        elif may_be_title and line.name and line.text[-1] not in ".;:{":
            yield Heading(line, "minor", False)


def find_captions(paragraphs: Sequence[Line]) -> Iterator[Span]:
    """Each one's label and first sentence. `Figure 2: Sales` begins a caption, and `Figure 2 shows` does not."""
    for line in paragraphs:
        opening = folded(line.text[:30])
        if (label := CAPTION_LABEL.match(opening)) and (number := _CAPTION_NUMBER.match(opening, label.end())):
            is_set_off = not number[0].strip()[-1].isdigit() or line.text[number.end() : number.end() + 1].isupper()
            end = _CAPTION_END.search(line.text, number.end())
            if end and (is_set_off or not line.is_prose) and weighted_length(line.text[: end.end()]) <= LONGEST_CAPTION:
                yield Span(line.start, line.start + end.end())


def _is_labelled(line: Line, words: re.Pattern[str]) -> bool:
    word = words.match(folded(line.text))
    return bool(word and not line.text[0].islower() and _LABEL.match(line.text, word.end()))


def _is_no_list_item(paragraphs: Sequence[Line], at: int) -> bool:
    """Whether a numbered line stands by itself, over prose or over its first subheading."""
    line, above, below = paragraphs[at], paragraphs[max(at - 1, 0)], paragraphs[at + 1 : at + 3]
    if line.text[-1] in ".,;:。；，：" or not below or not line.name or above.text[-1] in ":：;；":
        return False
    if at and _depth(above) == _depth(line) and not above.is_prose:
        return False
    return (below[0].is_prose and not _depth(below[0])) or (_depth(below[0]) > _depth(line) and below[-1].is_prose)


def _depth(line: Line) -> int:
    number = _NUMBER.match(line.text)
    return len(re.findall(r"\w+", number[0])) if number else 0
