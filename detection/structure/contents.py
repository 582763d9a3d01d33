"""Find the tables of contents. One lasts as long as its lines look like entries, whatever its heading says."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from detection.structure.lines import Line
from detection.structure.vocabulary import CONTENTS, KNOWN_HEADING, SEQUEL, squeezed
from detection.text.spans import Span

LONGEST_CONTENTS_ENTRY = 300
CONTENTS_GAP_LINES = 3
FEWEST_CONTENTS_ENTRIES = 3
FEWEST_WITHOUT_HEADING = 4

_PAGE_NUMBER = re.compile(r"(?:^|[\s.…·_(（|])(?:\d{1,3}|[ivx]{1,5}|[IVX]{1,5})[)）\s|]*$")
_WORD_AND_NUMBER = re.compile(r"\w+ \w+")
_LEADERS = (".....", "·····", "……")
_LEADER = re.compile(r"(?:\. ?){5,}|·{5,}|…{2,}")
_LEADER_AND_PAGE = re.compile(rf"(?:{'|'.join(map(re.escape, _LEADERS))})[(（]?\d{{1,4}}[)）]?$")


def find_contents(lines: Sequence[Line]) -> Iterator[Span]:
    occurrences = Counter(line.name for line in lines)
    last_place = {line.name: at for at, line in enumerate(lines)}
    at = 0
    while at < len(lines):
        last = _last_contents_entry(lines, at, occurrences) if _opens_contents(lines[at]) else None
        if last is None:
            entries = _bare_entries(lines, at, last_place)
            if not _is_outline(lines, entries, last_place):
                at = max(entries.stop, at + 1)
                continue
            last = entries[-1]
        yield Span(lines[at].start, lines[last].end)
        at = last + 1


def _bare_entries(lines: Sequence[Line], first: int, last_place: dict[str, int]) -> range:
    """The lines from here that end in a page number or come again further on. A name met twice begins the body."""
    listed: set[str] = set()
    for at in range(first, len(lines)):
        line = lines[at]
        has_page = len(line.text) <= LONGEST_CONTENTS_ENTRY and _PAGE_NUMBER.search(line.text[-20:])
        comes_again = line.name and last_place[line.name] > at and line.name not in listed and not line.is_prose
        is_own_page = line.text.isdigit()
        if not (has_page or comes_again) or (is_own_page and at == first) or _heads_prose(lines, at):
            return range(first, at)
        listed.add(line.name)
    return range(first, len(lines))


def _heads_prose(lines: Sequence[Line], at: int) -> bool:
    return at + 1 < len(lines) and lines[at + 1].is_prose and not _PAGE_NUMBER.search(lines[at].text[-20:])


def _is_outline(lines: Sequence[Line], entries: range, last_place: dict[str, int]) -> bool:
    """Whether most entries head text of their own further on, and one is a usual heading. A table's rows do not."""
    if len(entries) < FEWEST_WITHOUT_HEADING:
        return False
    names = [name for at in entries if (name := squeezed(lines[at].text))]
    places = sorted({last_place[name] for name in names if last_place.get(name, 0) >= entries.stop})
    is_spread = bool(places) and places[-1] - places[0] >= 1.5 * (len(places) - 1)
    is_usual = any(KNOWN_HEADING.fullmatch(name) or SEQUEL.match(name) for name in names)
    return len(names) >= FEWEST_WITHOUT_HEADING and 2 * len(places) >= len(names) and is_spread and is_usual


def _opens_contents(line: Line) -> bool:
    return bool(CONTENTS.fullmatch(line.name) or _LEADER_AND_PAGE.search(line.text[-30:].replace(" ", "")))


def _last_contents_entry(lines: Sequence[Line], heading: int, occurrences: Counter[str]) -> int | None:
    """The last line of the contents. An entry ends in a page number, or stands again further on as a heading."""
    entries: list[int] = []
    listed = {lines[heading].name}
    for at in range(heading + 1, len(lines)):
        line = lines[at]
        titles = _LEADER.split(line.text)  # a PDF file may run entries together, and set their pages apart
        if (
            max(map(len, titles)) > LONGEST_CONTENTS_ENTRY
            or at - (entries[-1] if entries else heading) > CONTENTS_GAP_LINES
        ):
            break
        if SEQUEL.fullmatch(line.name) and _WORD_AND_NUMBER.fullmatch(line.text):
            continue  # "Chapter 1", which may stand in the contents or after them
        if _PAGE_NUMBER.search(line.text[-20:]) or (len(titles) > 1 and not titles[-1]):
            entries.append(at)
        elif line.name and line.name in listed:
            break  # the body has begun
        elif line.name and occurrences[line.name] > 1:
            entries.append(at)
        listed.add(line.name)
    return entries[-1] if len(entries) >= FEWEST_CONTENTS_ENTRIES else None
