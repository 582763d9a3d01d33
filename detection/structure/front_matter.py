"""Find what a journal prints around an article's text: its masthead, authors, affiliations, dates and keywords.

Each kind has a limit for the whole file, so that no chapter can be hidden as one.
"""

import re
from collections.abc import Iterator, Sequence

from detection.structure import references
from detection.structure.lines import SENTENCE, Line, lines_of
from detection.structure.vocabulary import (
    ABSTRACT_LABEL,
    IMPRINT_LABEL,
    INSTITUTION,
    JOURNAL,
    KEYWORD_LABEL,
    KNOWN_HEADING,
    LICENCE,
    folded,
)
from detection.text.characters import weighted_length
from detection.verdicts import Region, Verdict

LONGEST_HEAD = 4000
"""Letters. Thirty authors with their affiliations have about 3,000."""
LONGEST_GAP = 500
"""Letters between two lines that mark an article's head: room for a title and the authors' names."""
MOST_TITLES, WORDS_OF_A_TITLE = 3, 4
"""More such lines in a gap are a list or a poem."""
LIMITS: dict[Verdict, int] = {"front_matter": 3000, "keywords": 1200}
"""Letters, for the labelled lines that stand elsewhere. An article may have them in two or three languages."""
LONGEST_TITLE, LONGEST_LINE = 120, 600
LETTERS_A_KEYWORD = 70
WORDS_OF_A_NAME = 8
SIGNS_OF_A_CITATION = 4
"""Of a reference, in the line that says how to cite the article."""

_ADDRESS = re.compile(
    r"\w@[\w-]+[.．]\w|\borcid\b|\b(?:тел|tel|phone)\.?:? ?[+(\d]|\b\d{6}, (?:г\.|росс|russia)|russia,? \d{6}"
)
_INITIALS = re.compile(r"\b[A-ZА-ЯЁІЎ]\.\s?[A-ZА-ЯЁІЎ]\.")
_CODE_SIGN = re.compile("[={}]")
_IDENTIFIER = re.compile(r"(?<![a-z])(?:doi|issn|isbn|arxiv)(?![a-z])")
_MARKS = re.compile(r"[\W\d_]{0,6}?(?=[^\W\d_]|©|\(c\))")
_AFTER_LABEL = re.compile(r"\s?[^\w\s]|(?:[^,;，；]+[,;，；]){2}")
_WORD = re.compile(r"[^\W\d_]{3,}")


def article_head(paragraphs: Sequence[Line]) -> Iterator[Region]:
    """The lines above the abstract or the first prose, down to the last that names a journal, place or address."""
    end = length = gap = titles = 0
    for at, line in enumerate(paragraphs):
        text = folded(line.text[:LONGEST_HEAD])
        length += (size := weighted_length(text))
        is_title = at == 0 and size <= LONGEST_TITLE and line.is_prose  # some end in a full stop
        if length > LONGEST_HEAD or (_begins_text(line, text) and not is_title):
            break
        if _marks_head(line, text):
            end, gap, titles = line.end if at else 0, 0, 0  # a first line alone may be an essay's title
            continue
        gap += size
        titles += sum(len(one.split()) > WORDS_OF_A_TITLE and not _is_of_names(one) for one in line.text.splitlines())
        if gap > LONGEST_GAP or titles > MOST_TITLES:
            break
    if end:
        yield Region(paragraphs[0].start, end, "front_matter")


def labelled_lines(paragraphs: Sequence[Line]) -> Iterator[Region]:
    """Keywords, dates of receipt and authors' addresses, which may stand in a note or at the end."""
    room = dict(LIMITS)
    for at, line in enumerate(paragraphs):
        if len(line.text) > LONGEST_LINE:
            continue
        text, region = folded(line.text), None
        if label := _label(KEYWORD_LABEL, text):
            is_alone = not _WORD.search(text, label.end())
            last = paragraphs[at + 1] if is_alone and at + 1 < len(paragraphs) else line
            is_label = is_alone or _AFTER_LABEL.match(text, label.end())
            region = Region(line.start, last.end, "keywords") if is_label and _is_list(last.text) else None
        elif _label(IMPRINT_LABEL, text) or (_ADDRESS.search(text) and not (line.is_prose or _CODE_SIGN.search(text))):
            region = Region(line.start, end, "front_matter") if (end := _before_prose(line)) > line.start else None
        if region and room[region.verdict] >= region.end - region.start:
            room[region.verdict] -= region.end - region.start
            yield region


def _marks_head(line: Line, text: str) -> bool:
    """A subheading may mention a ministry or a conference too, but not by itself or in a line of names."""
    if _label(IMPRINT_LABEL, text) or any(sign.search(text) for sign in (_ADDRESS, _IDENTIFIER, LICENCE)):
        return True
    places = len(INSTITUTION.findall(text)) + len(JOURNAL.findall(text))
    is_a_name = len(text.split()) <= WORDS_OF_A_NAME or _is_of_names(line.text) or _INITIALS.search(line.text)
    return places > 1 or bool(places and is_a_name)


def _begins_text(line: Line, text: str) -> bool:
    if KNOWN_HEADING.fullmatch(line.name) or _label(ABSTRACT_LABEL, text):
        return True
    if _before_prose(line) == line.end:
        return False
    return len(text) > LONGEST_LINE or not (LICENCE.search(text) or references.signs(line.text) >= SIGNS_OF_A_CITATION)


def _before_prose(line: Line) -> int:
    """Where the line ends, or else its last sentence before one that is neither names nor a reference."""
    end = line.start
    for sentence in SENTENCE.finditer(line.text):
        words = " ".join(sentence[0].split())
        if lines_of(words)[0].is_prose and not _is_of_names(words) and references.signs(words) < 2:
            return end
        end = line.start + sentence.end()
    return line.end


def _label(labels: re.Pattern[str], text: str) -> re.Match[str] | None:
    """At the line's beginning, or after a bracket or a note's mark."""
    marks = _MARKS.match(text)
    return labels.match(text, marks.end()) if marks else None


def _is_of_names(text: str) -> bool:
    words = _WORD.findall(text)
    return 3 * sum(word[0].isupper() for word in words) >= 2 * len(words) > 0


def _is_list(text: str) -> bool:
    items = re.split(r"[,;·•|，；、:：.。]|\s[-–—]\s|\s\s", text)
    return len(text) <= LONGEST_LINE and max(map(weighted_length, items)) <= LETTERS_A_KEYWORD
