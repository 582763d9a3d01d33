"""Find a title page, and what it says of the work's title and author."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from pathlib import PurePath

from detection.programs.languages import language_of_file
from detection.structure.lines import Line, paragraphs_of
from detection.structure.vocabulary import (
    AUTHOR,
    DEGREE,
    INSTITUTION,
    KNOWN_HEADING,
    SUPERVISOR,
    TASK,
    TOPIC,
    WORK,
    folded,
)
from detection.text.characters import shortened, weighted_length

LONGEST_PAGE = 2000
"""Letters. A page with every consultant's line has 1,200, and may come in two languages. More would hide more."""
LONGEST_GAP = 400
"""Between two lines that mark a title page: room for the title."""
LONGEST_NAME = 40
LONGEST_TITLE = 150

_PLACE_AND_YEAR = re.compile(r"^.{0,30}?(?:19|20)\d\d\s*(?:г\.?|год|年.{0,10})?\s*$", re.MULTILINE)
_SIGNS = (INSTITUTION, WORK, AUTHOR, SUPERVISOR, _PLACE_AND_YEAR)
_WORD, _INITIALS = r"[A-ZА-ЯЁІЎ][a-zа-яёіў'’-]+", r"(?:[A-ZА-ЯЁІЎ]\.\s?){1,2}"
_NAME = re.compile(
    rf"{_WORD} {_INITIALS}|{_INITIALS}{_WORD}|{_WORD}(?: {_WORD}){{1,2}}|^[：:\s]*[\u3400-\u9fff]{{2,4}}\b"
)
_NO_TITLE = re.compile(
    r"microsoft word\b.*|(?:untitled|document\d*|word document|title|normal|документ\d*|без (?:имени|названия)|无标题)"
    r"|.*\.(?:docx?|odt|rtf|pdf|txt|md|html?|dvi|tex|indd)|[\W\d_]*|(?:[a-z]:)?[\\/].*",
    re.IGNORECASE,
)


def title_page(paragraphs: Sequence[Line]) -> Sequence[Line]:
    """Those of a file's first paragraphs that are its title page: lines with two kinds of its signs, and no prose."""
    kinds: set[re.Pattern[str]] = set()
    count = length = gap = 0
    name_follows = False
    for at, line in enumerate(paragraphs):
        text = folded(line.text[:LONGEST_PAGE])
        length += (size := weighted_length(text))
        if length > LONGEST_PAGE or _begins_body(line, text, is_first_page=WORK not in kinds):
            break
        if signs := {sign for sign in _SIGNS if sign.search(text)}:
            kinds |= signs
            count, gap, name_follows = at + 1, 0, AUTHOR in signs or SUPERVISOR in signs
        elif (gap := gap + size) > LONGEST_GAP:
            break
        elif name_follows and size <= LONGEST_NAME:
            count, name_follows = at + 1, False
    page = paragraphs[:count]
    # The head of an article names a university and an author too, but neither a kind of work nor a supervisor.
    has_signs = (WORK in kinds and kinds - {WORK, _PLACE_AND_YEAR}) or kinds >= {INSTITUTION, AUTHOR, SUPERVISOR}
    return page if has_signs and sum(line.text.count("\n") + 1 for line in page) > 2 else ()


def _begins_body(line: Line, text: str, *, is_first_page: bool) -> bool:
    if KNOWN_HEADING.fullmatch(line.name) or (line.name and TASK.match(text)):
        # "Реферат" and "Assignment 2" name the kind of work before anything else has, and head its text afterwards.
        return not (is_first_page and WORK.search(text)) and not line.text[-1].isdigit()
    return line.is_prose and not DEGREE.search(text) and not TOPIC.match(text)


def named_author(page: Sequence[Line]) -> str:
    """The name that a title page gives as the author's. Anybody can write any name there."""
    text = "\n".join(line.text for line in page)
    if not (role := AUTHOR.search(folded(text))):
        return ""
    after = text[role.end() : role.end() + 150]
    supervisor = SUPERVISOR.search(folded(after))
    name = _NAME.search(after[: supervisor.start() if supervisor else None])
    return name[0].strip("：: \t\n") if name else ""


def author_on_title_page(text: str) -> str:
    """`named_author`, of a text that has no outline."""
    return named_author(title_page(paragraphs_of(text[: 2 * LONGEST_PAGE])))


def useful_title(given: str, text: str) -> str:
    """A text's title: its title page's, or else the one `given` with it unless that says nothing, or its first line."""
    return (
        PurePath(given).name
        if " " not in given and language_of_file(given)
        else _title(given, text[: 2 * LONGEST_PAGE])
    )


@lru_cache(maxsize=512)  # each work of a class names the others
def _title(given: str, opening: str) -> str:
    paragraphs = paragraphs_of(opening)
    if title := _title_on(title_page(paragraphs)):
        return shortened(title.strip(' «»"“”:：.'), LONGEST_TITLE)
    if not _NO_TITLE.fullmatch(given.strip()):
        return given
    first = paragraphs[0] if len(paragraphs) > 1 else None
    if first and len(first.text) <= LONGEST_TITLE and not first.is_prose and not KNOWN_HEADING.fullmatch(first.name):
        return given if _NO_TITLE.fullmatch(first.text) else shortened(first.text, LONGEST_TITLE)
    return PurePath(given.replace("\\", "/")).name


def _title_on(page: Sequence[Line]) -> str:
    lines = [text.strip() for line in page for text in line.text.splitlines()]
    for at, line in enumerate(lines):
        if topic := TOPIC.search(folded(line)):
            return line[topic.end() :].strip(" :：") or " ".join(lines[at + 1 : at + 2])
    before_names = takewhile(lambda line: not AUTHOR.search(folded(line)), lines)
    return max(
        (line for line in before_names if not any(sign.search(folded(line)) for sign in _SIGNS)), key=len, default=""
    )
