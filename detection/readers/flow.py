"""What every reader of flowing text gives, which is paragraphs, pictures and code, and how they become one text."""

import base64
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from typing import NamedTuple

from detection.messages import Message
from detection.pictures.fingerprints import Showing, worth_keeping
from detection.readers.builder import INDENT, PARAGRAPH_BREAK, RECOGNISED, Role, Run, TextBuilder
from detection.readers.errors import UnreadableError
from detection.readers.ocr import Ocr, Recognition, joined_lines
from detection.readers.visibility import TextStyle
from detection.text.characters import shortened
from detection.text.extracted import ExtractedText

LONGEST_RUNNING_HEAD = 400
"""A header or a footer with more characters is a place where text was put, and is read."""


class Paragraph(NamedTuple):
    runs: Sequence[Run]
    role: Role = "text"
    style: TextStyle = TextStyle()
    """That of most of its text."""


class Picture(NamedTuple):
    load: Callable[[], bytes]
    width: float = 0.0
    """As it is shown, in points, if that is known."""
    crop: tuple[float, float, float, float] = (0, 0, 0, 0)
    """The shares that are cut off at the left, top, right and bottom."""


class Code(NamedTuple):
    """A listing or a notebook's cell. The fields after its text are those of a `Program`."""

    text: str
    language: str
    is_whole: bool = False
    name: str = ""


class NewPage:
    """Stands before each page, the first too, in a format that has pages."""


Item = Paragraph | Picture | Code | NewPage


class OpenParagraph:
    """A paragraph that is being read, and what is anchored in it and will follow it."""

    def __init__(self) -> None:
        self.runs: list[Run] = []
        self.attached: list[Item] = []
        self.has_text = False
        self._longest, self._style = 0, TextStyle()

    def add(self, text: str, style: TextStyle) -> None:
        self.runs.append((text, style.kind))
        if len(text) > self._longest and not text.isspace() and not style.concealment:
            self._longest, self._style = len(text), style
        self.has_text = self.has_text or bool(text.strip())

    def extend(self, pieces: Iterable[tuple[str, TextStyle]]) -> None:
        for text, style in pieces:
            self.add(text, style)

    def closed(self, role: Role, label: str = "") -> list[Item]:
        if not self.has_text:
            return self.attached
        # A list sets its items in, but does not quote them.
        runs, style = (
            ([(f"{label} ", self._style.concealment), *self.runs], replace(self._style, indent=0))
            if label
            else (self.runs, self._style)
        )
        return [Paragraph(runs if self._longest else self.runs, role, style), *self.attached]


def from_base64(text: str) -> bytes:
    """A picture that is written out in the markup. One that is damaged there is shown by no program."""
    try:
        return base64.b64decode(text + "==")
    except ValueError:
        return b""


def unless_running_head(items: list[Item]) -> list[Item]:
    """The content of a header or a footer, if it is too long to be a running head."""
    length = sum(len(text) for item in items if isinstance(item, Paragraph) for text, _ in item.runs)
    return items if length > LONGEST_RUNNING_HEAD else []


def with_first_run(items: Iterable[Item], run: Run) -> list[Item]:
    return [item._replace(runs=[run, *item.runs]) if isinstance(item, Paragraph) else item for item in items]


def assemble(items: Iterable[Item], ocr: Ocr, title: str = "") -> ExtractedText:
    """The paragraphs as one text, with the prose of each picture in its place."""
    listed = list(items)
    paragraphs = [item for item in listed if isinstance(item, Paragraph)]
    pictures = [item for item in listed if isinstance(item, Picture) and ocr.looks_at_pictures]
    if pictures:
        ocr.expect(" ".join(text for paragraph in paragraphs[:200] for text, _ in paragraph.runs), len(pictures))
    pending: dict[Picture, Future[Recognition]] = {
        one: ocr.submit_file(one.load(), one.width, one.crop) for one in pictures
    }
    body = _body_style(paragraphs) if any(paragraph.role == "quote" for paragraph in paragraphs) else None
    builder, shown = TextBuilder(), []
    unread: dict[str, list[int]] = {}
    page_breaks: list[int] = []
    for item in listed:
        if isinstance(item, Paragraph):
            # A style's name alone excuses nothing: the reader must see a quotation.
            role = "text" if item.role == "quote" and not (body and item.style.stands_out_from(body)) else item.role
            builder.paragraph([(str(item.style.indent), INDENT), *item.runs] if item.style.indent else item.runs, role)
        elif isinstance(item, Code):
            builder.program(item.text, item.language, is_whole=item.is_whole, name=item.name)
        elif isinstance(item, NewPage):
            page_breaks.append(builder.length)
        elif item in pending:
            recognition = ocr.result(pending[item])
            opens_page = builder.length and page_breaks[-1:] == [builder.length]
            shown.append((builder.length + len(PARAGRAPH_BREAK) * bool(opens_page), len(page_breaks), recognition))
            for lines in recognition.paragraphs:
                builder.paragraph([(joined_lines(line.text for line in lines), RECOGNISED)])
            if recognition.trouble:
                unread.setdefault(recognition.trouble, []).append(builder.length)
    placed = (
        Showing(one.picture._replace(offset=min(offset, builder.length)), one.size, page)
        for offset, page, one in shown
        if one.picture
    )
    extracted = replace(builder.extracted(title), pictures=worth_keeping(placed, len(page_breaks)))
    problems = [_unread(extracted.text, places, ocr.explain(trouble)) for trouble, places in unread.items()]
    if pictures and not extracted.text:
        problem = problems[0] if problems else Message("no_prose")
        raise UnreadableError(problem, "scan" if problems else "no_prose", extracted.pictures)
    page_starts = tuple(min(at + len(PARAGRAPH_BREAK), builder.length) if at else 0 for at in page_breaks)
    return replace(extracted, problems=tuple(problems), page_starts=page_starts)


def _body_style(paragraphs: Sequence[Paragraph]) -> TextStyle | None:
    letters: Counter[TextStyle] = Counter()
    for runs, role, style in paragraphs:
        letters[style] += sum(len(text) for text, _ in runs) if role == "text" else 0
    return next((style for style, count in letters.most_common(1) if count), None)


def _unread(text: str, places: Sequence[int], cause: str) -> Message:
    before = text[: places[0]].rpartition("\n")[2]
    place = Message("after_words", words=shortened(before, 60)) if before else Message("at_the_start")
    return Message("unread_pictures", count=len(places), place=place, cause=cause)
