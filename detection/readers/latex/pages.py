"""What has been typeset. It becomes text only at the end, since a citation's number is known only then."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from detection.readers.builder import NOTE_MARK, Role, TextBuilder
from detection.text.extracted import ExtractedText
from detection.text.spans import Program

Piece = tuple[str | Callable[[], str], str]
"""A builder's run, whose text may not be known yet."""

_HAN = "\u3000-\u303f\u3400-\u9fff\uff00-\uffef"
_BETWEEN_HAN = re.compile(f"(?<=[{_HAN}]) (?=[{_HAN}])")


class Paragraph(NamedTuple):
    pieces: list[Piece]
    role: Role = "text"
    language: str = ""
    """If it is a listing."""


def plain(pieces: list[Piece]) -> str:
    text = "".join(text if isinstance(text, str) else text() for text, _ in pieces)
    return unicodedata.normalize("NFC", _BETWEEN_HAN.sub("", re.sub(" +", " ", text)))


def as_text(paragraphs: list[Paragraph], title: str, problems: list[str]) -> ExtractedText:
    builder, programs = TextBuilder(), []
    for pieces, role, language in paragraphs:
        if language:
            start = builder.add(str(pieces[0][0]))
            programs.append(Program(start, builder.length, language))
            builder.end_paragraph()
            continue
        runs = ((plain([*same]), kind) for (kind, _), same in groupby(pieces, key=_run_of))
        builder.paragraph([(re.sub(r"\s*\n\s*", "\n", text), kind) for text, kind in runs], role)
    return replace(builder.extracted(title), programs=tuple(programs), problems=tuple(problems))


def _run_of(piece: Piece) -> tuple[str, object]:
    """Two notes' marks may stand side by side, and each has its own key."""
    return piece[1], piece[1] == NOTE_MARK and piece[0]
