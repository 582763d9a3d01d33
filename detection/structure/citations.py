"""Find the citations in a text: numbers in brackets, authors with years, superscripts and notes."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal, NamedTuple

from detection.structure import references
from detection.structure.entries import Entries
from detection.structure.vocabulary import IBID, folded
from detection.text.extracted import ExtractedText
from detection.text.spans import Span

Kind = Literal["number", "author", "narrative", "note"]

LONGEST_RANGE = 30

_BRACKETS = (
    re.compile(r"([\[［〔【])([^\[\]［］〔〕【】]{1,120})[\]］〕】]"),
    re.compile(r"([(（])((?:[^()（）]|[(（][^()（）]{1,40}[)）]){2,400})[)）]"),
)
_PAGES = r"(?:\b(?:[сСcCpPsS]|pp|стр|[тТ]|л|ст|гл|ч|vol|ch)\b\.?|[сСcCpP]\.|:|第)\s*[\dIVX][\d\sIVX,.–—−页-]*"
_NUMBERS = re.compile(
    rf"\s*(?:(?:см|напр|see|e\.g|цит)\b[^\d]{{0,14}})?"
    rf"([1-9]\d{{0,2}}(?:\s*[,、–—−~-]+\s*[1-9]\d{{0,2}})*)[,.\s]*(?:{_PAGES})*(?:\s*и др\.)?\s*"
)
_YEAR = r"((?:1[6-9]|20)\d\d[a-zа-в]?)"
_SURNAME = r"[A-ZÀ-ÞА-ЯЁІЎ][^\W\d_][\w'’-]*"
_OTHERS = r"(?:\s+(?:et\s+al|и\s+др|і\s+інш|и\s+соавт)\.?)?"
_LEAD = r"(?:(?:see|cf|e\.g|in|after|см|напр|по|цит|参见|见)\b[\w.,:\s]{0,14}?\s)?"
_AUTHOR_AND_YEAR = re.compile(
    rf"\s*{_LEAD}((?:(?:[A-ZА-Я]\.|van|von|de|der)\s*)*{_SURNAME}"
    rf"(?:[\s,&]+(?:and\s|и\s|і\s|of\s)?(?:{_SURNAME}|(?:[A-ZА-Я]\.\s?)+)){{0,6}}{_OTHERS}"
    rf"|[\u3400-\u9fff·、]{{2,12}}(?=[,，]))[,，\s]\s*(?:{_YEAR}|n\.d\.)"
    rf"(?:[,，]\s*\d{{4}}[a-z]?)*[,.，\s]*(?:[:：]\s*[\d–—-]+|{_PAGES}|\d{{1,3}}(?:[–-]\d+)?)?\s*"
)
_AUTHOR_AND_PAGE = re.compile(rf"({_SURNAME}(?: and {_SURNAME})?{_OTHERS}),? (?:pp?\. ?)?\d{{1,3}}(?:[–-]\d{{1,3}})?")
_YEAR_ALONE = re.compile(rf"\s*{_YEAR}(?:[,，:：]\s*(?:{_PAGES}|[\d–-]{{1,7}}))?\s*")
_NAME_BEFORE = re.compile(rf"(?:{_SURNAME}{_OTHERS}|[\u3400-\u9fff]{{2,4}})\s?$")
_PAGE_ALONE = re.compile(r"(?:[сСpP]|pp|стр)\. ?\d[\d–—-]*|第 ?\d[\d、—-]* ?页")
_CHINESE_REFERENCE = re.compile(r"(?:》|见).{0,60}\d ?页")
_INLINE_NOTE = re.compile(r"\s*注\s*[：:]")
_RAISED = re.compile(r"[⁰¹²³⁴⁵⁶⁷⁸⁹]+|[①-⑳]")
_CITES_WORD = re.compile(r"(?:[^\W\d_]{4}|[\u3400-\u9fff]|[^\d\s][.,;:!?]|[»”\"’。，；！？」』])$")
_NUMBERS_A_LIST = re.compile(r"(?:^|\n)\s*$|[：:；;]\s*$")
_MONTH = re.compile(
    r"(?:Jan|Febr)uary|March|April|May|June|July|August|(?:Septem|Octo|Novem|Decem)ber|Fig|Table|Рис|Табл"
)


class Citation(NamedTuple):
    start: int
    end: int
    """Of its mark. A footnote's mark is not in the text, so the two are equal."""
    kind: Kind
    """`narrative` names its author in the sentence, as in "Marsh (2015) holds", and so speaks of what follows."""
    entries: tuple[Span, ...] = ()
    """The bibliography's entries, or the note, that it points to."""


def find_citations(extracted: ExtractedText, entries: Entries) -> list[Citation]:
    text = extracted.text
    notes = (note for note in extracted.notes if references.names_a_source(text[note.start : note.end]))
    found = [Citation(note.anchor, note.anchor, "note", (Span(note.start, note.end),)) for note in notes]
    found += filter(None, (_bracketed(brackets, entries) for kind in _BRACKETS for brackets in kind.finditer(text)))
    return sorted([*found, *_raised(extracted, entries)])


def _bracketed(brackets: re.Match[str], entries: Entries) -> Citation | None:
    text, (start, end) = brackets.string, brackets.span()
    inside = " ".join(unicodedata.normalize("NFKC", brackets[2]).split())
    is_square = brackets[1] not in "(（"
    parts = (inside.strip("()") if is_square else inside).split(";")
    if _INLINE_NOTE.match(inside):
        return Citation(start, end, "note", (Span(start + 1, end - 1),)) if references.names_a_source(inside) else None
    if IBID.match(folded(inside)) and len(inside) <= references.LONGEST_IBID:
        return Citation(start, end, "note")
    if is_square and all(numbers := [_NUMBERS.fullmatch(part) for part in parts]):
        cited = [entries.by_number(number, start) for found in numbers if found for number in _expanded(found[1])]
        return None if _is_notation(text, start, end, any(cited)) else Citation(start, end, "number", _known(cited))
    if authors := [
        found for part in parts if (found := _AUTHOR_AND_YEAR.fullmatch(part)) and not _MONTH.fullmatch(found[1])
    ]:
        return Citation(start, end, "author", _known([entries.by_name(found[1], found[2] or "") for found in authors]))
    if (author := _AUTHOR_AND_PAGE.fullmatch(inside)) and (entry := entries.by_name(author[1])):
        return Citation(start, end, "author", (entry,))
    if _PAGE_ALONE.fullmatch(inside) or (
        (_CHINESE_REFERENCE.search(inside) or references.is_reference(inside)) and not is_square
    ):
        return Citation(start, end, "note", () if _PAGE_ALONE.fullmatch(inside) else (Span(start + 1, end - 1),))
    return _narrative(brackets, inside, entries)


def _narrative(brackets: re.Match[str], inside: str, entries: Entries) -> Citation | None:
    text, (start, end) = brackets.string, brackets.span()
    if (year := _YEAR_ALONE.fullmatch(inside)) and (name := _NAME_BEFORE.search(text, max(start - 40, 0), start)):
        # "Hamlet (1603)" only dates a work. A page, or an entry of that name and year, shows a citation.
        entry = entries.by_name(name[0], year[1])
        if entry or not entries.exist or len(inside) > len("2015a") or "et al" in name[0]:
            return Citation(name.start(), end, "narrative", _known([entry])) if entry or name[0].isascii() else None
    return None


def _is_notation(text: str, start: int, end: int, has_entry: bool) -> bool:
    """Whether the brackets hold an index, an interval, or the number of the entry or note that they begin."""
    before = text[max(start - 12, 0) : start]
    if re.search(r"(?:[=∈×]\s*|(?<![^\W\d])[A-Za-z_]{1,3}|_\w+)$", before):
        return True
    if re.search(r"(?:^|\n\s*\n|\n[ \t\u3000]{2,})(?:[\[［〔]\d+[\]］〕])*$", before):
        return True
    return not has_entry and bool(re.fullmatch(r"\[[01]{3}\]", text[start:end]))


def _raised(extracted: ExtractedText, entries: Entries) -> Iterator[Citation]:
    """Superscripts that are the number of an entry, and no power: they follow a word or its punctuation."""
    text = extracted.text
    for start, end in sorted({*extracted.superscripts, *(Span(*found.span()) for found in _RAISED.finditer(text))}):
        numbers = _NUMBERS.fullmatch(unicodedata.normalize("NFKC", text[start:end]))
        before = text[max(start - 8, 0) : start]
        if numbers and _CITES_WORD.search(before) and not (text[start] >= "①" and _NUMBERS_A_LIST.search(before)):
            cited = _known([entries.by_number(number, start) for number in _expanded(numbers[1])])
            if cited:
                yield Citation(start, end, "number", cited)


def _expanded(numbers: str) -> Iterator[int]:
    for part in re.split(r"[,、]", numbers):
        if ends := [int(number) for number in re.findall(r"\d+", part)]:
            yield from range(ends[0], min(max(ends), ends[0] + LONGEST_RANGE) + 1)


def _known(entries: list[Span | None]) -> tuple[Span, ...]:
    return tuple(dict.fromkeys(filter(None, entries)))
