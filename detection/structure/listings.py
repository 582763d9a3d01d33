"""Find program listings. They are matched like any text, but are no part of the main text."""

import re
from collections.abc import Iterator, Sequence

from detection.structure.lines import Line
from detection.text.spans import Span

FEWEST_LINES = 8
"""Lines of code. Fewer are an example that the prose discusses, or formulas."""
LONGEST_GAP = 3
"""Lines in a row that show no sign of code, such as the inside of a comment."""
LONGEST_LINE, LONGEST_IMPORT = 400, 100

_CODE = re.compile(
    r"(?:#\s?include|#define|#!|#\s|//|/\*|\*/|\"\"\"|</?[a-z][\w-]*[ >]|[})\]]+[;,]?$|@\w+|\{$"
    r"|(?:import|using|package|from \S+ import) [\w.*, ]+;?$|(?:def|class|func|fn|function|procedure) \w+ ?[(:{]"
    r"|(?:if|elif|for|while|with|except|case) [ -~]*[:{]$|(?:else|try|finally):|(?:begin|end|pass|break|continue)[;.]?$"
    r"|(?:return|raise|yield|assert)\b[ -~]{0,100}$|(?:SELECT|FROM|WHERE|INSERT INTO|CREATE TABLE) "
    r"|[A-Za-z_$][\w.\[\]'\", ]{0,40} ?(?:[-+*/:|]?=|<-) ?[^=\s]|[A-Za-z_$][\w.:>-]*\(.*[),;]$"
    r"|[ -~]{3}.*(?:[)\]\"'+]|[\w] ?[=<>] ?[\w.]+|(?:int|double|float|char|string|bool) \w+);$|[ -~]+\{$)",
    re.ASCII,
)
# Alone, a line must be plainer code: a call or an assignment with a string in it, or an output statement.
_STATEMENT = re.compile(
    r"""[ -~]{0,80}?(?:\w\((?:[ -~]{0,60}?[ ,(=])?[fLru@$]?|[\w\]] ?\+?= ?[fLru@$]?|<< ?|^(?:echo|return|print) )"""
    r"""["“].*["”][ -~]{0,120}$""",
    re.ASCII,
)
_IMPORT = re.compile(r"#\s?(?:include|pragma once)\b|(?:import|using|from \S+ import) [\w.*, ]+;?$", re.ASCII)


def find_imports(lines: Sequence[Line]) -> Iterator[Span]:
    """The lines that name the libraries which a program uses."""
    return (
        Span(line.start, line.end) for line in lines if len(line.text) <= LONGEST_IMPORT and _IMPORT.match(line.text)
    )


def find_statements(lines: Sequence[Line]) -> Iterator[Span]:
    for line in lines:
        if len(line.text) <= LONGEST_LINE and ('"' in line.text or "“" in line.text) and _STATEMENT.match(line.text):
            yield Span(line.start, line.end)


def find_listings(lines: Sequence[Line]) -> Iterator[Span]:
    run: list[int] = []
    for at, line in enumerate(lines):
        is_code = len(line.text) <= LONGEST_LINE and _CODE.match(line.text)
        if run and not is_code and (at - run[-1] > LONGEST_GAP or line.is_prose):
            yield from _listing(lines, run)
            run = []
        elif is_code:
            run.append(at)
    yield from _listing(lines, run)


def _listing(lines: Sequence[Line], run: list[int]) -> Iterator[Span]:
    if len(run) >= FEWEST_LINES and 2 * len(run) > run[-1] - run[0]:
        yield Span(lines[run[0]].start, lines[run[-1]].end)
