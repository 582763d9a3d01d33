"""Find the program listings in a document, and guess their languages."""

import re
from collections.abc import Iterator, Sequence

from detection.text.paragraphs import LINE, is_prose
from detection.text.spans import Program, Span, without

FEWEST_LINES = 8
"""Lines of code. Fewer are an example that the prose discusses, or formulas."""
LONGEST_GAP = 3
"""Lines in a row that show no sign of code, such as the inside of a comment."""
LONGEST_LINE = 400
LONGEST_COMMENT = 4000

_CODE = re.compile(
    r"(?:#\s?include|#define|#!|#\s|//|/\*|\*/|\"\"\"|</?[a-z][\w-]*[ >]|[})\]]+[;,]?$|@\w+|\{$"
    r"|(?:import|using|package|from \S+ import) [\w.*, ]+;?$|(?:def|class|func|fn|function|procedure) \w+ ?[(:{]"
    r"|(?:if|elif|for|while|with|except|case) [ -~]*[:{]$|(?:else|try|finally):|(?:begin|end|pass|break|continue)[;.]?$"
    r"|(?:return|raise|yield|assert)\b[ -~]{0,100}$|(?:SELECT|FROM|WHERE|INSERT INTO|CREATE TABLE) "
    r"|[A-Za-z_$][\w.\[\]'\", ]{0,40}+ ?(?:[-+*/:|]?=|<-) ?[^=\s]|[A-Za-z_$][\w.:>-]*\(.*[),;]$)",
    re.ASCII,
)
# These are told by their end, and would go over every line of prose many times if they were tried on all.
_CODE_BY_END = re.compile(
    r"[ -~]{3}.*(?:[)\]\"'+]|[\w] ?[=<>] ?[\w.]+|(?:int|double|float|char|string|bool) \w+);$|[ -~]+\{$",
    re.ASCII,
)
# Alone, a line must be plainer code: a call or an assignment with a string in it, or an output statement.
_STATEMENT = re.compile(
    r"""[ -~]{0,80}?(?:\w\((?:[ -~]{0,60}?[ ,(=])?[fLru@$]?|[\w\]] ?\+?= ?[fLru@$]?|<< ?|^(?:echo|return|print) )"""
    r"""["“].*["”][ -~]{0,120}$""",
    re.ASCII,
)
# Too little to begin a listing, but enough to carry one on: a parameter, a label or a bare statement.
_GOES_ON = re.compile(r"(?![ -~]*(?:[a-z]+ ){4})[ -~]{0,80}[,(;:{]|\)[ -~]*")
_LINE_NUMBER = re.compile(r"\d{1,4}[.:]?\s+")
_OPENS_COMMENT = re.compile(r'/\*|"""|' + "'" * 3)
_SIGNS_OF = {
    "javascript": re.compile(r"[;{}]\s*$|^\s*(?://|#\s?include)", re.MULTILINE),
    "python": re.compile(r"^\s*(?:def |from \S+ import |elif |# |print\()|\):\s*$|\bself\.| in .*:\s*$", re.MULTILINE),
    "sql": re.compile(r"^\s*(?:select|from|where|insert|create|join|group by|--) |\bvarchar|not null", re.M | re.I),
    "delphi": re.compile(r":=|^\s*(?:begin|end[;.]?)\s*$", re.MULTILINE | re.IGNORECASE),
}


def find_statements(text: str) -> Iterator[Span]:
    """The lines that are plainly code even when they stand alone."""
    for line in LINE.finditer(text) if '"' in text or "“" in text else ():
        if len(line[0]) <= LONGEST_LINE and ('"' in line[0] or "“" in line[0]) and _STATEMENT.match(line[0].rstrip()):
            yield Span(line.start(), line.start() + len(line[0].rstrip()))


def with_listings(text: str, programs: Sequence[Program]) -> tuple[Program, ...]:
    """The programs that a reader has marked, and the listings in the rest of the text, in order."""
    found = (span for rest in without(Span(0, len(text)), programs) for span in _listings(text, rest))
    return tuple(
        sorted([*programs, *(Program(*span, guessed_language(text[span.start : span.end])) for span in found)])
    )


def share_of_code(text: str) -> float:
    """The share of its characters that are in lines of code, however few those are."""
    return sum(end - start for start, end in _listings(text, Span(0, len(text)), 1)) / max(len(text), 1)


def guessed_language(listing: str) -> str:
    """Only comments and letter case hang on it, so one language stands for each family."""
    counts = {language: len(signs.findall(listing)) for language, signs in _SIGNS_OF.items()}
    counts["javascript"] //= 2 if counts["sql"] or counts["delphi"] else 1  # those end their statements in the same way
    return max(counts, key=counts.__getitem__)


def _listings(text: str, within: Span, fewest_lines: int = FEWEST_LINES) -> Iterator[Span]:
    run: list[tuple[int, Span]] = []
    comment_end = 0
    for at, found in enumerate(LINE.finditer(text, *within)):
        line = found[0].rstrip()
        is_near = bool(run) and at == run[-1][0] + 1
        code = _LINE_NUMBER.sub("", line, 1) if line[0].isdecimal() else line
        is_code = len(line) <= LONGEST_LINE and (_is_code(code) or (is_near and _GOES_ON.fullmatch(code)))
        if is_code or found.start() < comment_end:
            run.append((at, Span(found.start(), found.start() + len(line))))
            comment_end = _end_of_comment(text, Span(max(found.start(), comment_end), found.end())) or comment_end
        elif run and (at - run[-1][0] > LONGEST_GAP or is_prose(line)):
            yield from _listing(run, fewest_lines)
            run = []
    yield from _listing(run, fewest_lines)


def _is_code(line: str) -> bool:
    return bool(_CODE.match(line) or (line.endswith((";", "{")) and _CODE_BY_END.match(line)))


def _end_of_comment(text: str, line: Span) -> int:
    """Where a comment that opens in the line ends, or 0. Its lines may be prose, and are still part of the listing."""
    if not (opening := _OPENS_COMMENT.search(text, *line)):
        return 0
    closing = "*/" if opening[0] == "/*" else opening[0]
    end = text.find(closing, opening.end(), opening.end() + LONGEST_COMMENT)
    return end + len(closing) if end >= 0 else 0


def _listing(run: list[tuple[int, Span]], fewest_lines: int) -> Iterator[Span]:
    if len(run) >= fewest_lines and 2 * len(run) > run[-1][0] - run[0][0]:
        yield Span(run[0][1].start, run[-1][1].end)
