"""Find the bibliographies and tables of contents, which every work on a subject shares.

A heading only opens a section. It lasts as long as its lines look like entries, so that an appendix, or
a chapter hidden under the word "References", is still checked.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from detection.structure import references
from detection.structure.headings import BIBLIOGRAPHY, CONTENTS, HINTS, SEQUEL, squeezed
from detection.text.characters import weighted_length
from detection.verdicts import Region

LONGEST_HEADING = 90
# Characters without a sign of a reference that may stand between two entries: a subheading, or a wrapped title.
# More would let prose pass for part of the list.
LONGEST_GAP = 300
# A numbered entry may run this long on few signs: many authors in full, and the name of a conference.
LONGEST_REFERENCE = 700
LONGEST_CONTENTS_ENTRY = 300
CONTENTS_GAP_LINES = 3
FEWEST_CONTENTS_ENTRIES = 3

_LINE = re.compile(r"\S[^\r\n\f]*")
_RUN_IN_HEADING = re.compile(r"[^:：\[［]{4,40}(?=[:：]|[\[［]1[\]］])|[\[［【].{4,8}[\]］】]")
_FIRST_NUMBER = re.compile(r"1[.)．、]\s*\S")
_PAGE_NUMBER = re.compile(r"(?:^|[\s.…·_(（|])(?:\d{1,3}|[ivx]{1,5}|[IVX]{1,5})[)）\s|]*$")
_WORD_AND_NUMBER = re.compile(r"\w+ \w+")
_LEADERS = (".....", "·····", "……")
_LEADER_AND_PAGE = re.compile(rf"(?:{'|'.join(map(re.escape, _LEADERS))})[(（]?\d{{1,4}}[)）]?$")


class _Line(NamedTuple):
    start: int
    end: int
    text: str
    name: str
    """Squeezed, if it is short enough for a heading."""


def find_sections(text: str) -> tuple[Region, ...]:
    """The bibliographies and tables of contents, in order and never overlapping."""
    bare = (Region(start, end, "bibliography") for start, end in references.lists_without_heading(text))
    sections: list[Region] = []
    for section in sorted([*_under_headings(text), *bare]):
        if sections and section.start < sections[-1].end:
            sections[-1] = sections[-1]._replace(end=max(section.end, sections[-1].end))
        else:
            sections.append(section)
    return tuple(sections)


def _under_headings(text: str) -> list[Region]:
    # A heading begins its line and leaders end theirs, so the middle of a long line need not be searched.
    edges = (f"{line[:LONGEST_HEADING]}{line[LONGEST_HEADING:][-30:]}" for line in map(str.strip, text.splitlines()))
    unspaced = "".join(edges).lower().replace(" ", "").replace("\u3000", "").replace("\xa0", "").replace("\t", "")
    if not any(hint in unspaced for hint in (*HINTS, *_LEADERS)):
        return []
    lines = [_line(found) for found in _LINE.finditer(text)]
    occurrences = Counter(line.name for line in lines)
    sections = []
    at = 0
    while at < len(lines):
        line = lines[at]
        if _opens_bibliography(line) and (last := _last_reference(lines, at)) is not None:
            sections.append(Region(line.start, lines[last].end, "bibliography"))
            at = last
        elif _opens_contents(line) and (last := _last_contents_entry(lines, at, occurrences)) is not None:
            sections.append(Region(line.start, lines[last].end, "contents"))
            at = last
        at += 1
    return sections


def _line(found: re.Match[str]) -> _Line:
    text = found[0].rstrip()
    name = squeezed(text) if len(text) <= LONGEST_HEADING else ""
    return _Line(found.start(), found.start() + len(text), text, name)


def _opens_bibliography(line: _Line) -> bool:
    if BIBLIOGRAPHY.fullmatch(line.name):
        return not line.text[-1].isdigit() and not (line.text[0].islower() and line.text[-1] == ".")
    run_in = _RUN_IN_HEADING.match(line.text)
    return bool(run_in and BIBLIOGRAPHY.fullmatch(squeezed(run_in[0])) and _numbered(line.text[run_in.end() :]))


def _numbered(rest: str) -> bool:
    """Whether entry 1 follows on the heading's line. Without it, "Sources: ..." may stand under a table."""
    return rest.lstrip(":： \t\u3000[［").startswith("1")


def _last_reference(lines: Sequence[_Line], heading: int) -> int | None:
    """The list's last line. Each sign of a reference pays for so many characters, until the credit runs out."""
    last = None
    credit = LONGEST_GAP
    runs_in = not BIBLIOGRAPHY.fullmatch(lines[heading].name)
    for at in range(heading if runs_in else heading + 1, len(lines)):
        text = lines[at].text
        signs, numbered = references.signs(text), references.NUMBER.match(text)
        if signs < (2 if numbered else 3) and not text[0].islower() and SEQUEL.match(lines[at].name):
            break
        if signs == 1 and last is not None and _FIRST_NUMBER.match(text):
            break  # another list, such as a questionnaire
        surplus = signs * references.CHARACTERS_A_SIGN - weighted_length(text)
        if signs > 1 and len(text) <= LONGEST_REFERENCE and numbered:
            surplus = max(surplus, 0)
        credit = min(credit + surplus, LONGEST_GAP)
        if credit < 0:
            break
        if surplus >= 0 or signs > 1:
            last = at
    return last


def _opens_contents(line: _Line) -> bool:
    return bool(CONTENTS.fullmatch(line.name) or _LEADER_AND_PAGE.search(line.text[-30:].replace(" ", "")))


def _last_contents_entry(lines: Sequence[_Line], heading: int, occurrences: Counter[str]) -> int | None:
    """The last line of the contents. An entry ends in a page number, or stands again further on as a heading."""
    entries: list[int] = []
    listed = {lines[heading].name}
    for at in range(heading + 1, len(lines)):
        line = lines[at]
        if len(line.text) > LONGEST_CONTENTS_ENTRY or at - (entries[-1] if entries else heading) > CONTENTS_GAP_LINES:
            break
        if SEQUEL.fullmatch(line.name) and _WORD_AND_NUMBER.fullmatch(line.text):
            continue  # "Chapter 1", which may stand in the contents or after them
        if _PAGE_NUMBER.search(line.text[-20:]):
            entries.append(at)
        elif line.name and line.name in listed:
            break  # the body has begun
        elif line.name and occurrences[line.name] > 1:
            entries.append(at)
        listed.add(line.name)
    return entries[-1] if len(entries) >= FEWEST_CONTENTS_ENTRIES else None
