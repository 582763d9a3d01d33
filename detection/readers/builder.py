"""Joins a format's runs of text into paragraphs, and keeps the offsets of what is marked in them."""

from collections.abc import Sequence
from typing import Literal

from detection.readers.limits import MAX_CHARACTERS, refuse_past
from detection.readers.visibility import DOUBTFUL, WHITE_TEXT
from detection.text.extracted import ExtractedText
from detection.text.spans import Flag, Span

Role = Literal["text", "heading", "quote"]
Run = tuple[str, str]
"""Some text, and how it is concealed: the kind of its flag, or "" if a person sees it."""

PARAGRAPH_BREAK = "\n\n"


class TextBuilder:
    """Builds a text from runs. Space is written only between words, so no paragraph is empty or has a blank line."""

    def __init__(self) -> None:
        self.length = 0
        self._pieces: list[str] = []
        self._gap = ""
        self._paragraph_start: int | None = None
        self._flags: list[Flag] = []
        self._last_concealment = ""
        self._spans: dict[Role, list[Span]] = {"heading": [], "quote": []}
        self._last_role: Role = "text"

    def paragraph(self, runs: Sequence[Run], role: Role = "text") -> None:
        among_visible = any(not concealment and any(map(str.isalpha, text)) for text, concealment in runs)
        for text, concealment in runs:
            if concealment == DOUBTFUL:
                concealment = WHITE_TEXT if among_visible else ""
            self.add(text, concealment)
        self.end_paragraph(role)

    def add(self, text: str, concealment: str = "") -> int:
        """Append a run, and return the offset at which its words begin."""
        if concealment in ("", WHITE_TEXT):
            words = text.strip()
            before, _, after = text.partition(words) if words else (text, "", "")
        else:
            # Hidden and tiny text takes no room, nor do its spaces: they must not part the word that they stand in.
            words = text.replace("\n", " ") if text.strip() or concealment == self._last_concealment else ""
            before = after = ""
        self._widen_gap(before)
        if not words:
            return self.length
        if (concealment == WHITE_TEXT) != (self._last_concealment == WHITE_TEXT):
            self._widen_gap(" ")  # White letters look like a space, and are put in place of one.
        if self._paragraph_start is None:
            self._write(PARAGRAPH_BREAK if self.length else "")
            self._paragraph_start = self.length
        else:
            self._write(self._gap)
        start = self.length
        self._write(words)
        self._gap = ""
        self._widen_gap(after)
        if concealment:
            flag_start = self._flags.pop().start if concealment == self._last_concealment else start
            self._flags.append(Flag(concealment, flag_start, self.length))
        self._last_concealment = concealment
        return start

    def end_paragraph(self, role: Role = "text") -> None:
        start, self._paragraph_start = self._paragraph_start, None
        if start is None:
            return
        refuse_past(MAX_CHARACTERS, self.length, "characters")
        if role == self._last_role == "quote":
            start = self._spans[role].pop().start
        if role != "text":
            self._spans[role].append(Span(start, self.length))
        self._last_role = role

    def extracted(self, title: str = "") -> ExtractedText:
        self.end_paragraph()
        return ExtractedText(
            "".join(self._pieces),
            title=" ".join(title.split()),
            flags=tuple(self._flags),
            block_quotes=tuple(self._spans["quote"]),
            headings=tuple(self._spans["heading"]),
        )

    def _widen_gap(self, space: str) -> None:
        if space:
            self._gap = next((wide for wide in "\n\t" if wide in space or wide == self._gap), " ")

    def _write(self, piece: str) -> None:
        self._pieces.append(piece)
        self.length += len(piece)
