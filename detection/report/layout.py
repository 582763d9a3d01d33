"""Cut texts into the runs that the page shows. All slicing is done here, in code points, and none in JavaScript."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from detection.judging.attribution import Claim
from detection.judging.cohort import CommonText
from detection.judging.judgement import Judgement
from detection.messages import Message, about
from detection.programs.lines import line_at
from detection.text.characters import INVISIBLE
from detection.text.spans import Flag, overlapping

# The browser lays out only the sheets in view. Shorter sheets make that cheaper, and the page's tree larger.
SHEET_CHARACTERS = 4000
LABELS_APART = 300
_SHEET_ENDS = (re.compile(r"\n\s*\n|\r\s*\r\n?"), re.compile(r"\r\n|[\r\n]"), re.compile(r"[.!?] |[。！？]"))
_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_SCRIPTS = ("latin", "cyrillic", "greek")
_LINE_BREAKS = re.compile("[\x0b\x0c\x85\u2028\u2029]")
# Controls, and the marks that would make the browser show the text in another order than it was checked in.
_UNSHOWABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Run(NamedTuple):
    text: str
    piece: int
    holder: Claim | None
    styles: str
    """`heading`, `recognised`, `unseen`, or the kind of a flag."""
    label: str
    """The kind to name here in words. A run of flags of one kind is named once in a few lines."""
    flag: str
    """The kind of the flag that begins here, if one does."""
    disguise: str
    """What that flag's word is made of, where the eye cannot tell."""
    exclusion: int | None
    """The number of the exclusion that begins here, if one does."""
    common: CommonText | None
    """The common text that begins here."""


class Sheet(NamedTuple):
    start: int
    length: int
    pages: range
    """The pages that begin with this sheet. Several, if some have no text."""
    runs: list[Run]
    is_code: bool = False
    file: str = ""
    """The name of the program's file that begins here, if the work has several."""
    first_line: int | None = None
    """Its number, in a program's file."""


def sheets(report: Judgement) -> Iterator[Sheet]:
    document, cuts = report.document, report.attribution.cuts
    holders = report.as_found.holders
    flag_at = {flag.start: flag for flag in report.flags}
    styled = [
        *((start, end, "heading") for start, end in document.headings),
        *((start, end, "recognised") for start, end in document.recognised),
        *((start, end, "unseen") for start, end in document.hidden if start not in flag_at),
        *((flag.start, flag.end, f"flag {flag.kind}") for flag in report.flags),
    ]
    programs = document.programs
    breaks = _sheet_breaks(document.text, [*document.page_starts, *(at for one in programs for at in one[:2])])
    edges = sorted({*cuts, *breaks, *(offset for start, end, _ in styled for offset in (start, end))})
    styles = [""] * len(edges)
    for start, end, style in styled:
        for at in range(bisect_left(edges, start), bisect_left(edges, end)):
            styles[at] = f"{styles[at]} {style}".lstrip()
    label_at = {span.start: "recognised" for span in document.recognised} | dict(_labels(report.flags))
    exclusion_at = {region.start: number for number, region in enumerate(report.exclusions)}
    common_at = {one.start: one for one in report.common}

    def run(at: int) -> Run:
        start, piece = edges[at], bisect_right(cuts, edges[at]) - 1
        text = showable(document.text[start : edges[at + 1]])
        holder = holders[piece] if report.attribution.sizes[piece] or not text.isspace() else None
        flag = flag_at.get(start)
        kind, disguise = (flag.kind, _disguise(flag.kind, document.text[flag.start : flag.end])) if flag else ("", "")
        return Run(
            text,
            piece,
            holder,
            styles[at],
            label_at.get(start, ""),
            kind,
            disguise,
            exclusion_at.get(start),
            common_at.get(start),
        )

    # The last, empty sheet carries the labels of closing pages without text.
    for start, end in pairwise([*breaks, breaks[-1]]):
        pages = range(bisect_left(document.page_starts, start) + 1, bisect_right(document.page_starts, start) + 1)
        if start < end or pages:
            runs = [run(at) for at in range(bisect_left(edges, start), bisect_left(edges, end))]
            program = next(iter(overlapping((start, end), programs)), None)
            line = line_at(document.text, programs, start) if start < end else None
            file = line.part if program and line and start == program.start else ""
            if program or pages or not document.text[start:end].isspace():
                yield Sheet(start, end - start, pages, runs, bool(program), file, line and line.number)


def _labels(flags: Iterable[Flag]) -> Iterator[tuple[int, str]]:
    named: dict[str, int] = {}
    for flag in flags:
        if flag.start - named.get(flag.kind, -LABELS_APART) >= LABELS_APART:
            named[flag.kind] = flag.start
            yield flag.start, flag.kind


def _sheet_breaks(text: str, borders: Iterable[int]) -> list[int]:
    breaks = [0]
    for page_end in sorted({*borders, len(text)} - {0}):
        while page_end - breaks[-1] > 2 * SHEET_CHARACTERS:
            earliest = breaks[-1] + SHEET_CHARACTERS
            ends = (pattern.search(text, earliest, earliest + SHEET_CHARACTERS) for pattern in _SHEET_ENDS)
            breaks.append(next((end.end() for end in ends if end), earliest))
        if page_end > breaks[-1]:
            breaks.append(page_end)
    return breaks


def _disguise(kind: str, word: str) -> str:
    if kind == "invisible_characters":
        return " ".join(f"U+{ord(sign):04X}" for sign in dict.fromkeys(_INVISIBLE.findall(word)))
    scripts = defaultdict(list)
    for letter in dict.fromkeys(filter(str.isalpha, word if kind == "lookalike_letters" else "")):
        scripts[unicodedata.name(letter, "?").split()[0].lower()].append(letter)
    parts = [
        about(Message(script) if script in _SCRIPTS else script.title(), " ".join(its))
        for script, its in scripts.items()
    ]
    return Message("several", problems=parts)


def showable(text: str) -> str:
    return _UNSHOWABLE.sub("\ufffd", _LINE_BREAKS.sub("\n", text))
