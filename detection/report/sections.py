"""Find the bibliographies and tables of contents, which every work on a subject shares.

A heading only opens a section. It lasts as long as its lines look like entries, so that an appendix, or
a chapter hidden under the word "References", is still checked.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from detection.report.headings import BIBLIOGRAPHY, CONTENTS, SEQUEL, squeezed
from detection.report.verdicts import Zone

LONGEST_HEADING = 90
# Characters without a sign of a reference that may stand between two entries: a subheading, or a wrapped title.
# More would let prose pass for part of the list.
LONGEST_GAP = 300
# A line is a reference if it has a sign of one for every so many characters. Prose that cites has fewer.
CHARACTERS_A_SIGN = 110
LONGEST_CONTENTS_ENTRY = 300
CONTENTS_GAP_LINES = 3
FEWEST_CONTENTS_ENTRIES = 3

_LINE = re.compile(r"\S[^\r\n\f]*")
_RUN_IN_HEADING = re.compile(r"[^:：\[［]{4,40}(?=[:：]|[\[［]1[\]］])|[\[［【].{4,8}[\]］】]")
_YEAR = r"(?:1[6-9]|20)\d\d[a-z]?"
_REFERENCE_SIGN = re.compile(
    "|".join(
        [
            r"^(?:\d{1,3}[.)．、]|[\[［〔(（]\d{1,3}[\]］〕)）])",  # its number
            r"\b[A-ZА-ЯЁІЎ]\.",  # an initial, or a city
            rf"[,.(，．（:–—]\s?{_YEAR}\s?(?:[.,;:()，．。（）年]|г\.|$)",
            r"[\[［][A-Z]{1,2}(?:/OL)?[\]］]|出版社|》\s?[,，]",  # GB/T 7714, and older Chinese styles
            r"//|\bwww\.|\b(?:doi|DOI|ISBN|URL)\b|№|\[Электронны",
            r"\b(?:pp?|[Vv]ol|[Nn]o|eds?|Вып|ред)\.|\b\d+\s?[сcp]\.|\d\s?\(\d+\)|[:：,.]\s?\d+\s?[-–—~]\s?\d+",
        ]
    )
)
_CHINESE = re.compile("[\u3400-\u9fff]")
_PAGE_NUMBER = re.compile(r"(?:^|[\s.…·_(（|])(?:\d{1,3}|[ivx]{1,5}|[IVX]{1,5})[)）\s|]*$")
_LEADER = re.compile(r"(?:[.·_] ?[.·_] ?[.·_] ?[.·_]|……)\s*[(（]?\d{1,4}[)）]?$")


class _Line(NamedTuple):
    start: int
    end: int
    text: str
    name: str
    """Squeezed, if it is short enough for a heading."""


def find_sections(text: str) -> tuple[Zone, ...]:
    """In order, and never overlapping."""
    lines = [_line(found) for found in _LINE.finditer(text)]
    occurrences = Counter(line.name for line in lines)
    sections = []
    at = 0
    while at < len(lines):
        line = lines[at]
        if _opens_bibliography(line) and (last := _last_reference(lines, at)) is not None:
            sections.append(Zone(line.start, lines[last].end, "bibliography"))
            at = last
        elif _opens_contents(line) and (last := _last_contents_entry(lines, at, occurrences)) is not None:
            sections.append(Zone(line.start, lines[last].end, "contents"))
            at = last
        at += 1
    return tuple(sections)


def _line(found: re.Match[str]) -> _Line:
    text = found[0].rstrip()
    return _Line(found.start(), found.start() + len(text), text, squeezed(text) if len(text) <= LONGEST_HEADING else "")


def _opens_bibliography(line: _Line) -> bool:
    if BIBLIOGRAPHY.fullmatch(line.name):
        return not line.text[-1].isdigit() and not (line.text[0].islower() and line.text[-1] == ".")
    run_in = _RUN_IN_HEADING.match(line.text)
    return bool(run_in and BIBLIOGRAPHY.fullmatch(squeezed(run_in[0])) and _numbered(line.text[run_in.end() :]))


def _numbered(rest: str) -> bool:
    """A heading that shares its line opens a list only before entry 1: "Sources: ..." also stands under tables."""
    return rest.lstrip(":： \t\u3000[［").startswith("1")


def _is_reference(text: str) -> bool:
    signs = len(_REFERENCE_SIGN.findall(text))
    # A Chinese character says as much as three letters.
    return signs * CHARACTERS_A_SIGN >= len(text) + 2 * len(_CHINESE.findall(text))


def _last_reference(lines: Sequence[_Line], heading: int) -> int | None:
    last = heading if not BIBLIOGRAPHY.fullmatch(lines[heading].name) and _is_reference(lines[heading].text) else None
    gap = 0
    for at in range(heading + 1, len(lines)):
        line = lines[at]
        if SEQUEL.match(line.name) and not line.text[0].islower() and len(_REFERENCE_SIGN.findall(line.text)) < 3:
            break
        if _is_reference(line.text):
            last, gap = at, 0
        elif (gap := gap + len(line.text)) > LONGEST_GAP:
            break
    return last


def _opens_contents(line: _Line) -> bool:
    return bool(CONTENTS.fullmatch(line.name) or _LEADER.search(line.text[-20:]))


def _last_contents_entry(lines: Sequence[_Line], heading: int, occurrences: Counter[str]) -> int | None:
    """An entry ends in a page number, or stands again further on as a heading."""
    entries: list[int] = []
    first_name = ""
    for at in range(heading + 1, len(lines)):
        line = lines[at]
        if len(line.text) > LONGEST_CONTENTS_ENTRY or at - (entries[-1] if entries else heading) > CONTENTS_GAP_LINES:
            break
        if _PAGE_NUMBER.search(line.text[-20:]) and (line.name != first_name or not first_name):
            entries.append(at)
        elif line.name and line.name == first_name:
            break  # the body has begun
        elif line.name and occurrences[line.name] > 1:
            entries.append(at)
        first_name = first_name or line.name
    return entries[-1] if len(entries) >= FEWEST_CONTENTS_ENTRIES else None
