"""Tell references from prose, and find those that stand under no heading, as footnotes and endnotes do."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator

from detection.structure.vocabulary import IBID, folded, narrowed
from detection.text.characters import weighted_length
from detection.text.paragraphs import paragraph_starts
from detection.text.spans import Span

# References have a sign of one for every so many characters. Prose that cites has fewer.
CHARACTERS_A_SIGN = 110
# With no heading to vouch for it a list must be plainer: this many full references, with this little between two.
# The gap has room for an "Ibid." or two. More would take in a note in prose.
FEWEST_WITHOUT_HEADING = 3
LONGEST_WITHOUT_HEADING = 350
LONGEST_GAP_WITHOUT_HEADING = 100
IMPRINT_TO_YEAR = 50
LONGEST_IBID = 40
LONGEST_TITLE = 100
"""Letters. A longer title costs only a query."""

NUMBER = re.compile(r"\d{1,3}[.)．、]|[\[［〔(（]\d{1,3}[\]］〕)）]|[①-⑳]")
_YEAR = r"(?:1[6-9]|20)\d\d"
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}"
_SIGN = re.compile(
    "|".join(
        [
            f"^(?:{NUMBER.pattern})",
            r"\b[A-ZА-ЯЁІЎ]\.",  # an initial, or a city
            rf"[,.(，．（:–—]\s?{_YEAR}[a-z]?\s?(?!\) [a-zа-я]{{3}})(?:[.,;:()，．。（）年]|г\.|$)",
            rf"\b(?:от|ад)\s\d\d?(?:\.\d\d\.|\s\w+\.?\s){_YEAR}",  # the date of an act
            r"[\[［][A-Z]{1,2}(?:/OL)?[\]］]|出版社|》\s?[,，]",  # GB/T 7714, and older Chinese styles
            r"//|\bwww\.|\b(?:doi|DOI|ISBN|URL)\b|№|\[Электронны",
            r"\b(?:Accessed|Retrieved|[Дд]ата (?:обращения|доступа|звароту)|Режим доступа|Рэжым доступу)\b",
            rf"\b(?:{_MONTH})\.?(?: \d\d?,)? {_YEAR}[.,)\]]?$",
            r"\b(?:ГОСТ|СНиП|СанПиН|СТБ|ISO|GB(?:/T)?)\s[^\d\r\n]{0,8}\d",  # standards have no author or publisher
            r"et ?al\.(?!,? ?\(?\d{4}\w?[);])",  # but not in a citation
            r"(?:, |,? and | & )[A-Z]\w+ (?:[A-Z]\.? )?[A-Z][\w-]+(?=[,.] [A-Z(\d])",  # authors in full
            r'^["“][^"”]{5,200}[.?]["”] ',  # MLA begins an entry without an author so
            r"\w\.(?:com|org|net|edu|gov|int|info)(?:\.\w\w)?(?:/|\.?$)",
            r"\bIn:? (?=[A-Z\d]\w+ (?:[A-Z&(]|(?:of|on|in) (?:the )?[A-Z\d]))",
            r"Proc(?:eedings|\.|\s?of)|Journal|Conference",
            r"Symposium|Workshop|Transactions|arXiv|\bPress\b|Publish(?:ers?|ing)|Verlag|\b(?:Hrsg|Aufl|edn)\b|Изд",
            r"\b(?:PhD|Ph\.D\.|[Dd]octoral|Master’?'?s) (?:thesis|dissertation)|Technical [Rr]eport|\bpages? \d",
            rf"\w v\.? [A-Z]|\[{_YEAR}\] |\b(?:Act|Regulations|Rules|Order) (?:of )?{_YEAR}|§|\d-ФЗ|\bBGBl",  # the law
            r"\b\d+ (?:U\.S\.|F\.\s?\dd|[A-Z]{2,6}) \d|\b(?:Directive|Regulation|Case) \(?[A-Z]{0,2}[)-]? ?\d+/\d",
            r"\b(?:pp?|[Vv]ol|[Nn]o|eds?|Вып|ред)\.|\b\d+\s?[сcp]\.|\d\s?\(\d+\)|[:：,.]\s?\d+\s?[-–—~]\s?\d+",
        ]
    )
)
# Where a work was printed, or its pages. A review of the literature has initials and years too, but none of these.
_IMPRINT = re.compile(
    r"//|[.–—]\s(?:М|Л|СПб|Мн)\s?\.\s?[:,]|[.–—]\s[СсSP]\.\s?\d|\d\s?[сc]\.(?! ?\w)"
    rf"|[.–—]\s[A-ZА-ЯІЎ][\w ]{{2,15}}:\s[A-ZА-ЯІЎ][^,.:]{{2,35}},\s{_YEAR}\."  # City: Publisher, year
    r"|\bpp?\.\s?\d|\bPress\b[,.]|\d\s?\(\d+\)\s?[,:]\s?\d|[\[［][A-Z](?:/OL)?[\]］]|出版社|年版|第\s?\d+\s?[页期]"
    r"|\bpages \d+[-–]|\bIn Proc|arXiv|\bDOI\b"
)
_ANY_YEAR = re.compile(_YEAR)
_ADDRESS = re.compile(r"https?://|\bwww\.|\bdoi\b", re.IGNORECASE)


def signs(text: str) -> int:
    return len(_SIGN.findall(narrowed(text)))


def is_reference(text: str) -> bool:
    """Whether a note is a reference and nothing else."""
    letters = weighted_length(text := narrowed(text))
    if IBID.match(folded(text)):
        return letters <= LONGEST_IBID
    is_placed = _IMPRINT.search(text) or _ADDRESS.search(text) or (_ANY_YEAR.search(text) and signs(text) > 1)
    return bool(is_placed) and letters <= min(LONGEST_WITHOUT_HEADING, signs(text) * CHARACTERS_A_SIGN // 2 + 20)


def may_be_prose(sentence: str) -> bool:
    """Whether a sentence of an entry is more than a title."""
    return weighted_length(sentence) > LONGEST_TITLE and signs(sentence) <= 1 and not _IMPRINT.search(sentence)


def names_a_source(text: str) -> bool:
    """Whether a note holds a reference, whatever else it says."""
    is_dated = _ANY_YEAR.search(text) and signs(text)
    return bool(is_dated or _IMPRINT.search(text) or _ADDRESS.search(text) or "《" in text or IBID.search(folded(text)))


def lists_without_heading(text: str) -> Iterator[Span]:
    """Runs of paragraphs that each hold a year with an imprint, and little but references."""
    text = narrowed(text)
    years = [year.start() for year in _ANY_YEAR.finditer(text)]
    cited = [at for at in years if _IMPRINT.search(text, max(0, at - IMPRINT_TO_YEAR), at + IMPRINT_TO_YEAR)]
    if len(cited) < FEWEST_WITHOUT_HEADING:
        return
    starts = [*paragraph_starts(text), len(text)]
    runs: list[tuple[Span, int]] = []
    for number, dated in Counter(bisect_right(starts, at) - 1 for at in cited).items():
        start = starts[number]
        paragraph = text[start : starts[number + 1]].rstrip()
        references = min(dated, len(_IMPRINT.findall(paragraph)))
        if weighted_length(paragraph) > min(
            references * LONGEST_WITHOUT_HEADING, signs(paragraph) * CHARACTERS_A_SIGN // 2
        ):
            continue
        end, entries = start + len(paragraph), min(references, paragraph.count("\n") + 1)
        if runs and weighted_length(text[runs[-1][0].end : start].strip()) <= LONGEST_GAP_WITHOUT_HEADING:
            (start, _), earlier = runs.pop()
            entries += earlier
        runs.append((Span(start, end), entries))
    yield from (span for span, entries in runs if entries >= FEWEST_WITHOUT_HEADING)
