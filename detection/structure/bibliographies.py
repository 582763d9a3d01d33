"""Find the bibliographies, which every work on a subject shares.

A heading only opens one. It lasts as long as its lines look like entries, so that an appendix, or a chapter hidden
under the word "References", is still checked.
"""

import re
from collections.abc import Iterator, Sequence

from detection.structure import references
from detection.structure.lines import Line
from detection.structure.vocabulary import BIBLIOGRAPHY, NOTES, SEQUEL, squeezed
from detection.text.characters import weighted_length
from detection.text.spans import Span

# Characters without a sign of a reference that may stand between two entries: a subheading, or a wrapped title.
# More would let prose pass for part of the list.
LONGEST_GAP = 300
# A numbered entry may run this long on few signs: many authors in full, and the name of a conference.
LONGEST_REFERENCE = 700

_RUN_IN_HEADING = re.compile(r"[^:：\[［]{4,40}(?=[:：]|[\[［]1[\]］])|[\[［【].{4,8}[\]］】]")
_FIRST_NOTE = re.compile(r"[\[［〔(（]{0,2}[1１①¹](?!\d)")
_FIRST_NUMBER = re.compile(r"1[.)．、]\s*\S")


def under_headings(lines: Sequence[Line]) -> Iterator[Span]:
    last = -1
    for at, line in enumerate(lines):
        if at > last and _opens_bibliography(line) and (found := _last_reference(lines, at)) is not None:
            last = found
            yield Span(line.start, lines[last].end)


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


def _opens_bibliography(line: Line) -> bool:
    if BIBLIOGRAPHY.fullmatch(line.name):
        return not line.text[-1].isdigit() and not (line.text[0].islower() and line.text[-1] == ".")
    run_in = _RUN_IN_HEADING.match(line.text)
    return bool(run_in and BIBLIOGRAPHY.fullmatch(squeezed(run_in[0])) and _numbered(line.text[run_in.end() :]))


def _numbered(rest: str) -> bool:
    """Whether entry 1 follows on the heading's line. Without it, "Sources: ..." may stand under a table."""
    return rest.lstrip(":： \t\u3000[［").startswith("1")


def _last_reference(lines: Sequence[Line], heading: int) -> int | None:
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
