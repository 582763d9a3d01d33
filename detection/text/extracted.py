"""The text that a reader extracts from a file or a page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import Literal, NamedTuple

from detection.pictures.fingerprints import MOST_PICTURES, Fingerprint
from detection.text.spans import CONCEALING, Flag, Program, Span

LEAST_INDENT = 13.0
"""Points beyond the body's own indent at which a paragraph is seen to be set in: half a centimetre."""
_BETWEEN_FILES = "\n\n"


class Note(NamedTuple):
    """A footnote or an endnote. Its mark is not in the text, and stood at `anchor`."""

    anchor: int
    start: int
    end: int


class Indent(NamedTuple):
    """A paragraph whose lines are all set in from the margin."""

    start: int
    end: int
    points: float


class Attachment(NamedTuple):
    """A file or a folder that was handed in with the text, and holds nothing to check."""

    name: str
    kind: Literal["data", "binary", "media", "settings", "build", "vendored", "history", "hidden"]
    files: int = 1
    """In the folder, or of this type."""


class Properties(NamedTuple):
    """What a file says of its own making."""

    creator: str = ""
    editor: str = ""
    """Who saved it last."""
    created: str = ""
    """YYYY-MM-DD HH:MM:SS."""
    revisions: tuple[str, ...] = ()
    """The random ids that Word gives to each sitting at a document."""


@dataclass(frozen=True)
class ExtractedText:
    """A text with what its format knows about it. All offsets point into `text`.

    A plain-text file's `text` is its decoded content, unchanged. Other formats part paragraphs with a blank line.
    """

    text: str
    title: str = ""
    page_starts: tuple[int, ...] = ()
    """Where each page begins, the first page first. Empty for a format without pages."""
    unreadable_pages: tuple[int, ...] = ()
    """Numbers, from 1, of pages that are scans or have a broken text layer."""
    problems: tuple[str, ...] = ()
    """What could not be read, each with its cause and remedy. Any of them makes a check incomplete."""
    flags: tuple[Flag, ...] = ()
    """The tricks that were undone. Analysis steps over the text of those that conceal it."""
    block_quotes: tuple[Span, ...] = ()
    headings: tuple[Span, ...] = ()
    notes: tuple[Note, ...] = ()
    superscripts: tuple[Span, ...] = ()
    indents: tuple[Indent, ...] = ()
    recognised: tuple[Span, ...] = ()
    """Text that was read from pictures."""
    programs: tuple[Program, ...] = ()
    """What the format itself marks as source code, in order. Analysis finds the listings that it does not mark."""
    attachments: tuple[Attachment, ...] = ()
    author: str = ""
    date: str = ""
    """What a fetched page's metadata says of it. The date is YYYY-MM-DD, or as much of that as is known."""
    extractor: str = ""
    """For a fetched page, what found its text: `trafilatura`, `jparser`, or the name of a file's format."""
    pictures: tuple[Fingerprint, ...] = ()
    properties: Properties | None = None

    @cached_property
    def hidden(self) -> tuple[Span, ...]:
        return tuple(Span(flag.start, flag.end) for flag in self.flags if flag.kind in CONCEALING)


def with_loose_pictures(text: ExtractedText, files: Mapping[str, Sequence[Fingerprint]]) -> ExtractedText:
    """The text with the pictures of these files, by name, which were handed in with it and have no text to stand in."""
    pictures = {one.preview: one for one in text.pictures}
    for name, its in sorted(files.items()):
        for one in its:
            pictures.setdefault(one.preview, one._replace(offset=0, file=name, is_loose=True))
    return replace(text, pictures=tuple(pictures.values())[:MOST_PICTURES])


def joined_places(texts: Sequence[ExtractedText]) -> list[Span]:
    """Where each text lies once they are joined."""
    starts = accumulate((len(one.text) + len(_BETWEEN_FILES) for one in texts), initial=0)
    return [Span(start, start + len(one.text)) for start, one in zip(starts, texts, strict=False)]


def joined(texts: Sequence[ExtractedText], names: Sequence[str], problems: Sequence[str]) -> ExtractedText:
    """Several files as one text. It has no pages, since each file numbers its own."""
    placed = [(start, one) for (start, _), one in zip(joined_places(texts), texts, strict=True)]

    def spans(field: str) -> tuple[Span, ...]:
        return tuple(Span(at + start, at + end) for at, one in placed for start, end in getattr(one, field))

    return ExtractedText(
        _BETWEEN_FILES.join(one.text for one in texts),
        texts[0].title,
        problems=tuple(problems),
        flags=tuple(Flag(flag.kind, at + flag.start, at + flag.end) for at, one in placed for flag in one.flags),
        block_quotes=spans("block_quotes"),
        headings=spans("headings"),
        recognised=spans("recognised"),
        superscripts=spans("superscripts"),
        programs=tuple(
            its._replace(start=at + its.start, end=at + its.end, name=", ".join(filter(None, (name, its.name))))
            for (at, one), name in zip(placed, names, strict=True)
            for its in one.programs
        ),
        pictures=tuple(
            its._replace(offset=at + its.offset, file=its.file or name)
            for (at, one), name in zip(placed, names, strict=True)
            for its in one.pictures
        ),
        attachments=tuple(dict.fromkeys(its for one in texts for its in one.attachments)),
        notes=tuple(Note(*(at + offset for offset in note)) for at, one in placed for note in one.notes),
        indents=tuple(Indent(at + start, at + end, points) for at, one in placed for start, end, points in one.indents),
    )
