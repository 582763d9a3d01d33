"""Joins a format's runs of text into paragraphs, and keeps the offsets of what is marked in them."""

from typing import Literal

from detection.reading import Reading
from detection.text.spans import Flag, Span

Role = Literal["text", "heading", "quote"]
PARAGRAPH_BREAK = "\n\n"


class TextBuilder:
    """Space is written only between words, so no paragraph is empty or begins or ends with a blank."""

    def __init__(self) -> None:
        self.length = 0
        self._pieces: list[str] = []
        self._gap = ""
        self._paragraph_start: int | None = None
        self._flags: list[Flag] = []
        self._last_concealment = ""
        self._spans: dict[Role, list[Span]] = {"heading": [], "quote": []}
        self._last_role: Role = "text"

    def add(self, run: str, concealment: str = "") -> None:
        """`concealment` is the kind of flag that the run earns, if a person cannot see it."""
        words = run.strip()
        if not words:
            self._widen_gap(run)
            return
        self._widen_gap(run[: len(run) - len(run.lstrip())])
        if self._paragraph_start is None:
            self._write(PARAGRAPH_BREAK if self.length else "")
            self._paragraph_start = self.length
        else:
            self._write(self._gap)
        start = self.length
        self._write(words)
        self._gap = ""
        self._widen_gap(run[len(run.rstrip()) :])
        if concealment:
            if concealment == self._last_concealment:
                start = self._flags.pop().start
            self._flags.append(Flag(concealment, start, self.length))
        self._last_concealment = concealment

    def end_paragraph(self, role: Role = "text") -> None:
        start, self._paragraph_start = self._paragraph_start, None
        if start is None:
            return
        if role == self._last_role == "quote":
            start = self._spans[role].pop().start
        if role != "text":
            self._spans[role].append(Span(start, self.length))
        self._last_role = role

    def reading(self, title: str = "") -> Reading:
        self.end_paragraph()
        return Reading(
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
