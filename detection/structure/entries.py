"""The entries of a document's bibliographies, as citations name them: by number, or by author and year."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence

from detection.structure.lines import Line
from detection.structure.vocabulary import BIBLIOGRAPHY, folded
from detection.text.spans import Span, overlapping

NAME_REACH = 60
"""Characters at an entry's start in which its first author is named."""
STEM = 5
"""Letters of a surname that are compared, since Russian inflects its end."""

_NUMBER = re.compile(
    r"(?:^|(?<=[\s。:：\]］〕]))(?:\d{1,3}(?:[.)．、]|(?= +[^\W\da-zа-я]))|[⁰¹²³⁴⁵⁶⁷⁸⁹]+|[①-⑳]+"
    r"|[\[［〔(（]{1,2} ?(?:\d{1,3}|[①-⑳]+) ?[\]］〕)）]{1,2})"
)
_DIGITS = re.compile(r"\d+")
_OTHERS = re.compile(r"\bet\s+al|и\s+др|і\s+інш|и\s+соавт|等")
_NAME = re.compile(r"[\u3400-\u9fff]{2}|[^\W\d_]{2,}")


class Entries:
    def __init__(self, text: str, paragraphs: Sequence[Line], bibliographies: Sequence[Span]) -> None:
        self._text, self.exist = text, bool(bibliographies)
        self._numbered = [(span, _numbered(text, span)) for span in bibliographies]
        self._by_name: defaultdict[str, list[Span]] = defaultdict(list)
        for span, numbered in self._numbered:
            listed = [
                Span(*line[:2]) for line in overlapping(span, paragraphs) if not BIBLIOGRAPHY.fullmatch(line.name)
            ]
            if not numbered:  # the file's format numbered them, and the reader could not tell
                numbered.update(enumerate(listed, 1))
            for entry in numbered.values():
                for name in _NAME.findall(folded(text[entry.start : entry.end][:NAME_REACH]))[:3]:
                    self._by_name[name[:STEM]].append(entry)

    def __iter__(self) -> Iterator[Span]:
        return (entry for _, numbered in self._numbered for entry in dict.fromkeys(numbered.values()))

    def by_number(self, number: int, cited_at: int) -> Span | None:
        """The entry in the next bibliography that has that number, or else in an earlier one."""
        lists = sorted(self._numbered, key=lambda listed: listed[0].end < cited_at)
        return next((entries[number] for _, entries in lists if number in entries), None)

    def by_name(self, author: str, year: str = "") -> Span | None:
        """Of several that fit, the one with the most of the names, and then with the fewest other authors.

        `year` may have a letter, as in 2019b.
        """
        names = [name[:STEM] for name in _NAME.findall(folded(author))]
        texts = {entry: self._text[entry.start : entry.end] for name in names for entry in self._by_name.get(name, ())}
        dated = [entry for entry in texts if year in texts[entry]] or [
            entry for entry in texts if year[:4] in texts[entry]
        ]
        has_others = bool(_OTHERS.search(author))

        def fit(entry: Span) -> tuple[bool, int, int]:
            authors = texts[entry].partition(year[:4])[0] if year else texts[entry][:NAME_REACH]
            its = [name[:STEM] for name in _NAME.findall(folded(authors))]
            return its[:1] == names[:1], len({*names} & {*its}), len(its) if has_others else -len(its)

        return max(dated, key=fit, default=None)


def _numbered(text: str, bibliography: Span) -> dict[int, Span]:
    """Entries by their numbers. Bare ones must rise by little, since "12." may also be pages at the start of a line."""
    marks: dict[int, re.Match[str]] = {}
    last = 0
    for found in _NUMBER.finditer(text, *bibliography):
        number = int("".join(_DIGITS.findall(unicodedata.normalize("NFKC", found[0]))))
        begins_line = not text[max(found.start() - 12, 0) : found.start()].rpartition("\n")[2].strip()
        is_bare = found[0][0].isdecimal() or found[0][0] == "("
        if number not in marks and (not is_bare or (begins_line and last < number <= last + 3)):
            marks[last := number] = found
    entries, end = {}, bibliography.end
    reach = end
    for number, mark in reversed(marks.items()):
        end = reach if text[mark.end() : reach].strip() else end  # "[4][5]" are two numbers of one entry
        entries[number], reach = Span(mark.start(), mark.start() + len(text[mark.start() : end].rstrip())), mark.start()
    return entries
