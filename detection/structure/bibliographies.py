"""Find the bibliographies, which every work on a subject shares.

A heading only opens one. It lasts as long as its lines look like entries, so that an appendix, or a chapter hidden
under the word "References", is still checked.
"""

import re
from collections.abc import Iterator, Sequence

from detection.structure import references
from detection.structure.lines import Line
from detection.structure.vocabulary import BIBLIOGRAPHY, NOTES, SEQUEL, narrowed, squeezed
from detection.text.characters import weighted_length
from detection.text.spans import Span

# Characters without a sign of a reference that may stand between two entries: a subheading, or a wrapped title.
# More would let prose pass for part of the list.
LONGEST_GAP = 300
# A numbered entry may run this long on few signs: many authors in full, and the name of a conference.
LONGEST_REFERENCE = 700
# A figure or a page's notes may interrupt a list for this long. They are judged, and the list goes on after them.
LONGEST_INTERRUPTION = 3000
FEWEST_SIGNS_TO_RESUME = 2

_RUN_IN_HEADING = re.compile(r"[^:：\[［]{4,40}(?=[:：]|[\[［]1[\]］])|[\[［【].{4,8}[\]］】]")
_TRAILING_HEADING = re.compile(r"(?<=[.。])\s?([^.。]{4,30})[:：]$")
_FIRST_NOTE = re.compile(r"[\[［〔(（]{0,2}[1１①¹](?!\d)")
_FIRST_NUMBER = re.compile(r"1[.)．、]\s*[^\s\d]")


def under_headings(lines: Sequence[Line]) -> Iterator[Span]:
    last = -1
    for at, line in enumerate(lines):
        if at > last and (start := _heading_in(line)) is not None:
            for first, last in _runs_of_entries(lines, at):
                yield Span(start if first == at else lines[first].start, lines[last].end)


def lists_of_notes(lines: Sequence[Line]) -> Iterator[Span]:
    """Endnotes typed under a heading. Citations point into them, but they may hold prose, and so are judged."""
    start = None
    for at, line in enumerate(lines):
        if start is not None and SEQUEL.match(line.name):
            yield Span(start, lines[at - 1].end)
            start = None
        elif (
            start is None
            and NOTES.fullmatch(line.name)
            and any(_FIRST_NOTE.match(one.text) for one in lines[at + 1 : at + 2])
        ):
            start = line.start
    if start is not None:
        yield Span(start, lines[-1].end)


def _heading_in(line: Line) -> int | None:
    """Where a bibliography's heading begins: it is the line, or has run together with the text before or after it."""
    if BIBLIOGRAPHY.fullmatch(line.name):
        is_other = line.text[-1].isdigit() or (line.text[0].islower() and line.text[-1] == ".")
        return None if is_other else line.start
    run_in = _RUN_IN_HEADING.match(line.text)
    if run_in and BIBLIOGRAPHY.fullmatch(squeezed(run_in[0])) and _numbered(line.text[run_in.end() :]):
        return line.start
    trailing = _TRAILING_HEADING.search(line.text, max(len(line.text) - 40, 0))
    return line.start + trailing.start(1) if trailing and BIBLIOGRAPHY.fullmatch(squeezed(trailing[1])) else None


def _numbered(rest: str) -> bool:
    """Whether entry 1 follows on the heading's line. Without it, "Sources: ..." may stand under a table."""
    return rest.lstrip(":： \t\u3000[［").startswith("1")


def _runs_of_entries(lines: Sequence[Line], heading: int) -> Iterator[tuple[int, int]]:
    """Each one's first and last line. A sign of a reference pays for so many characters, until credit runs out."""
    first, last, credit, interruption = heading, None, LONGEST_GAP, 0
    has_first_entry = not BIBLIOGRAPHY.fullmatch(lines[heading].name) and lines[heading].text[-1] not in ":："
    for at in range(heading if has_first_entry else heading + 1, len(lines)):
        text = narrowed(lines[at].text)
        signs, numbered, length = references.signs(text), references.NUMBER.match(text), weighted_length(text)
        is_sequel = signs < (2 if numbered else 3) and not text[0].islower() and SEQUEL.match(lines[at].name)
        is_other_list = signs == 1 and last is not None and _FIRST_NUMBER.match(text)  # such as a questionnaire
        if is_sequel or is_other_list or (credit < 0 and _heading_in(lines[at]) is not None):
            break
        surplus = signs * references.CHARACTERS_A_SIGN - length
        if signs > 1 and len(text) <= LONGEST_REFERENCE and numbered:
            surplus = max(surplus, 0)
        if credit >= 0:
            is_annotation = not signs and length > references.LONGEST_TITLE and lines[at].is_prose
            credit = -1 if is_annotation else min(credit + surplus, LONGEST_GAP)
        elif signs >= FEWEST_SIGNS_TO_RESUME and references.is_reference(text):
            if last is not None:
                yield first, last
            first, credit = at, LONGEST_GAP
        if credit >= 0 and (surplus >= 0 or signs > 1):
            last, interruption = at, 0
        elif (interruption := interruption + length) > LONGEST_INTERRUPTION:
            break
    if last is not None:
        yield first, last
