"""Find the forms that are bound in with a work: declarations, licences, acknowledgements and the task form.

A form lasts only while its sentences or fields are a form's, and each kind has a limit for the whole document.
"""

import re
from collections.abc import Iterator, Sequence

from detection.structure.lines import SENTENCE, Line
from detection.structure.vocabulary import (
    DECLARATION,
    FORM_HINTS,
    FORM_WORD,
    KNOWN_HEADING,
    LICENCE,
    SEQUEL,
    STATEMENT_LABEL,
    TASK,
    TASK_FIELD,
    THANKS,
    THANKS_HINTS,
    THANKS_WORD,
    folded,
)
from detection.text.characters import weighted_length
from detection.verdicts import Region, Verdict

LIMITS: dict[Verdict, int] = {"declaration": 3000, "licence": 3000, "acknowledgements": 4000, "task_form": 6000}
"""Letters, for all the forms of a kind together. Each is about twice the usual form."""
ENDS = 25_000
"""Characters at each end of a file in which forms are looked for: ten pages. Thanks may stand anywhere."""
FORMULA_REACH, THANKS_REACH = 800, 350
LETTERS_A_FORM_WORD = 120
LONGEST_FILLER = 120
"""Letters without a form's words that may stand within one, such as a name and the lines to sign on."""
FEWEST_FIELDS = 3
LONGEST_ANSWER = 1200
"""Between two fields of a task form: a list of questions, or a schedule."""

_FORMULAS: dict[Verdict, re.Pattern[str]] = {"declaration": DECLARATION, "licence": LICENCE}


def find_forms(paragraphs: Sequence[Line]) -> Iterator[Region]:
    """The forms among one file's paragraphs."""
    room, reached = dict(LIMITS), 0
    for at, line in enumerate(paragraphs):
        is_near_an_end = line.start < paragraphs[0].start + ENDS or line.end > paragraphs[-1].end - ENDS
        if line.start < reached or len(line.text) > max(LIMITS.values()):
            continue
        form = _signed_form(paragraphs, at, room) or _task_form(paragraphs, at, room["task_form"])
        if form and (is_near_an_end or form.verdict == "acknowledgements"):
            room[form.verdict] -= _letters(paragraphs, at, form.end)
            reached = form.end
            yield form


def _signed_form(paragraphs: Sequence[Line], first: int, room: dict[Verdict, int]) -> Region | None:
    if not (kind := _form_begun_by(paragraphs[first])):
        return None
    if not (end := _signed_form_end(paragraphs, first, room[kind], kind)):
        return None
    above = paragraphs[max(first - 1, 0)]
    is_headed = (
        above.name and not above.is_prose and kind != "acknowledgements" and FORM_WORD.search(folded(above.text))
    )
    return Region(above.start if is_headed else paragraphs[first].start, end, kind)


def _form_begun_by(paragraph: Line) -> Verdict | None:
    opening = folded(paragraph.text[:FORMULA_REACH])
    formulas = _FORMULAS.items() if any(hint in opening for hint in FORM_HINTS) else ()
    kind = next((kind for kind, formula in formulas if formula.search(_flat(opening))), None)
    start = " ".join(opening[:THANKS_REACH].split())
    is_thanks = STATEMENT_LABEL.match(start) or (any(hint in start for hint in THANKS_HINTS) and THANKS.search(start))
    return kind or ("acknowledgements" if is_thanks else None)


def _signed_form_end(paragraphs: Sequence[Line], first: int, room: int, kind: Verdict) -> int:
    end = filler = 0
    vocabulary = THANKS_WORD if kind == "acknowledgements" else FORM_WORD
    for at in range(first, len(paragraphs)):
        line = paragraphs[at]
        begins_another = _form_begun_by(line) not in (None, kind if kind == "acknowledgements" else None)
        if at > first and (_is_heading(line) or _heads_task(line) or begins_another or _heads_form(paragraphs, at)):
            break
        for sentence in SENTENCE.finditer(line.text[: room + 1]):
            letters, words = weighted_length(sentence[0]), len(set(vocabulary.findall(_flat(sentence[0]))))
            room -= letters
            # Prose about a work has one such word in a sentence, and a form has more.
            is_form = words * LETTERS_A_FORM_WORD >= letters and (words > 1 or letters <= LONGEST_FILLER // 2)
            filler = 0 if is_form else filler + letters
            if room < 0 or filler > LONGEST_FILLER or (filler and sentence[0][-1] in ".。" and letters > 40 and end):
                return end
            end = line.start + sentence.end() if is_form else end
    return end


def _task_form(paragraphs: Sequence[Line], heading: int, room: int) -> Region | None:
    """A laboratory report restates its task under the same heading, but has no deadline, schedule or signatures."""
    if not _heads_task(paragraphs[heading]):
        return None
    fields: set[int | None] = set()
    end = answer = 0
    for at in range(heading + 1, len(paragraphs)):
        line = paragraphs[at]
        room -= (letters := weighted_length(line.text))
        if room < 0 or letters > LONGEST_ANSWER:
            break
        if new := {field.lastindex for field in TASK_FIELD.finditer(_flat(line.text[:200]))} - fields:
            fields |= new
            end, answer = line.end, 0
        elif (answer := answer + letters) > LONGEST_ANSWER or (_is_heading(line) and _heads_prose(paragraphs, at)):
            break
    return Region(paragraphs[heading].start, end, "task_form") if len(fields) >= FEWEST_FIELDS else None


def _is_heading(line: Line) -> bool:
    return bool(KNOWN_HEADING.fullmatch(line.name) or SEQUEL.match(line.name))


def _heads_task(line: Line) -> bool:
    return bool(line.name and TASK.match(folded(line.text)))


def _heads_form(paragraphs: Sequence[Line], at: int) -> bool:
    is_title = paragraphs[at].name and not any(sign in paragraphs[at].text for sign in ":：_")
    return bool(is_title and at + 1 < len(paragraphs) and _form_begun_by(paragraphs[at + 1]))


def _heads_prose(paragraphs: Sequence[Line], at: int) -> bool:
    return at + 1 < len(paragraphs) and paragraphs[at + 1].is_prose


def _letters(paragraphs: Sequence[Line], first: int, end: int) -> int:
    return sum(weighted_length(line.text[: end - line.start]) for line in paragraphs[first:] if line.start < end)


def _flat(text: str) -> str:
    return " ".join(folded(text).split())
