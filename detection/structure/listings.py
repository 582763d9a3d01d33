"""Find program listings. They are matched like any text, but are no part of the main text."""

import re
from collections.abc import Iterator, Sequence

from detection.structure.lines import Line
from detection.text.spans import Span

FEWEST_LINES = 8
"""Lines of code. Fewer are an example that the prose discusses, or formulas."""
LONGEST_GAP = 3
"""Lines in a row that show no sign of code, such as the inside of a comment."""
LONGEST_LINE = 400

_CODE = re.compile(
    r"(?:#\s?include|#define|#!|#\s|//|/\*|\*/|\"\"\"|</?[a-z][\w-]*[ >]|[})\]]+[;,]?$|@\w+|\{$"
    r"|(?:import|using|package|from \S+ import) [\w.*, ]+;?$|(?:def|class|func|fn|function|procedure) \w+ ?[(:{]"
    r"|(?:if|elif|for|while|with|except|case) [ -~]*[:{]$|(?:else|try|finally):|(?:begin|end|pass|break|continue)[;.]?$"
    r"|(?:return|raise|yield|assert)\b[ -~]{0,100}$|(?:SELECT|FROM|WHERE|INSERT INTO|CREATE TABLE) "
    r"|[A-Za-z_$][\w.\[\]'\", ]{0,40} ?(?:[-+*/:|]?=|<-) ?[^=\s]|[A-Za-z_$][\w.:>-]*\(.*[),;]$"
    r"|[ -~]{3}.*(?:[)\]\"'+]|[\w] ?[=<>] ?[\w.]+|(?:int|double|float|char|string|bool) \w+);$|[ -~]+\{$)",
    re.ASCII,
)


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
