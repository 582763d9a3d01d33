"""What a reader knew that a stored text alone does not show."""

from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple, Self

import msgspec

from detection.messages import every_wording, stored_message
from detection.pictures.fingerprints import Fingerprint
from detection.text.extracted import Attachment, ExtractedText, Indent, Note, Properties
from detection.text.spans import Flag, Program, Span


@dataclass(frozen=True)
class Markup:
    """What judging needs besides. It is stored with files, so that a collection can be checked again without them."""

    sha256: str = ""
    unreadable_pages: tuple[int, ...] = ()
    problems: tuple[dict[str, str], ...] = ()
    """Each by language. A message's code may be gone by the time that it is read."""
    flags: tuple[Flag, ...] = ()
    block_quotes: tuple[Span, ...] = ()
    headings: tuple[Span, ...] = ()
    superscripts: tuple[Span, ...] = ()
    notes: tuple[Note, ...] = ()
    indents: tuple[Indent, ...] = ()
    recognised: tuple[Span, ...] = ()
    attachments: tuple[Attachment, ...] = ()

    @classmethod
    def of(cls, extracted: ExtractedText, sha256: str) -> Self:
        problems = tuple(map(every_wording, extracted.problems))
        return cls(sha256, problems=problems, **{name: getattr(extracted, name) for name in _AS_EXTRACTED})


_AS_EXTRACTED = [name for name in Markup.__annotations__ if name not in ("sha256", "problems")]


class Layout(NamedTuple):
    """With the text, it is enough to derive all the rest."""

    page_starts: tuple[int, ...] = ()
    hidden: tuple[Span, ...] = ()
    markup: Markup | None = None
    programs: tuple[Program, ...] | None = None
    pictures: tuple[Fingerprint, ...] | None = None
    properties: Properties | None = None

    def plain(self) -> dict[str, Any]:
        return {name: msgspec.to_builtins(value) for name, value in self._asdict().items() if value is not None}

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> "Layout":
        return msgspec.convert([plain["page_starts"], plain["hidden"], *map(plain.get, cls._fields[2:])], Layout)

    def dumps(self) -> str:
        return msgspec.json.encode(self.plain()).decode()

    @classmethod
    def loads(cls, layout: str) -> "Layout":
        return cls.from_plain(msgspec.json.decode(layout))

    def fits(self, text: str) -> bool:
        """Whether every offset lies within the text, and every picture is sound."""
        marks = self.markup or Markup()
        places = (*self.hidden, *marks.block_quotes, *marks.headings, *marks.superscripts)
        places += (*marks.recognised, *(Span(*one[:2]) for one in self.programs or ()))
        ranges = (*(indent[:2] for indent in marks.indents), *((flag.start, flag.end) for flag in marks.flags))
        pictures = (one.offset if one.is_sound else -1 for one in self.pictures or ())
        return all(0 <= at <= len(text) for at in chain(self.page_starts, *places, *marks.notes, *ranges, pictures))

    def extracted(self, text: str, title: str) -> ExtractedText:
        """The text as its reader gave it."""
        marks = self.markup or Markup(flags=tuple(Flag("hidden_text", *span) for span in self.hidden))
        problems = tuple(map(stored_message, marks.problems))
        fields = {name: getattr(marks, name) for name in _AS_EXTRACTED}
        fields |= {"pictures": self.pictures or (), "properties": self.properties}
        return ExtractedText(text, title, self.page_starts, problems=problems, programs=self.programs or (), **fields)
