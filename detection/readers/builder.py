"""Joins a format's runs of text into paragraphs, and keeps the offsets of what is marked in them."""

from collections.abc import Sequence
from itertools import groupby
from typing import Literal

from detection.readers.limits import MAX_CHARACTERS, refuse_past
from detection.readers.visibility import DOUBTFUL, SPACED, SUPERSCRIPT, WHITE_TEXT
from detection.text.extracted import ExtractedText, Indent, Note
from detection.text.spans import Flag, Program, Span, merged

Role = Literal["text", "heading", "quote"]
QUOTE_STYLES = frozenset({"quote", "intense quote", "block text", "quotations", "block quotation", "цитата", "引用"})
Run = tuple[str, str]
"""Some text and its kind: that of its flag if it is concealed, one of NOTED or SPACED, or "" for plain text."""

RECOGNISED, FALSE_LAYER, FALSE_SPACES = "recognised", "false_text_layer", "false_spaces"
NOTED = (SUPERSCRIPT, RECOGNISED, FALSE_LAYER, FALSE_SPACES)
"""Kinds of visible run whose places are kept."""
FEWEST_FALSE_SPACES = 3
# Kinds of run that write nothing. In place of text, the first two have a note's key, and the last has points.
NOTE_MARK, NOTE_TEXT, INDENT = "note_mark", "note_text", "indent"

PARAGRAPH_BREAK = "\n\n"


class TextBuilder:
    """Builds a text from runs. Space is written only between words, so no prose is empty or has a blank line."""

    def __init__(self) -> None:
        self.length = 0
        self._pieces: list[str] = []
        self._gap = ""
        self._paragraph_start: int | None = None
        self._flags: list[Flag] = []
        self._last_concealment = ""
        self._spans: dict[Role, list[Span]] = {"heading": [], "quote": []}
        self._last_role: Role = "text"
        self._noted: dict[str, list[Span]] = {kind: [] for kind in NOTED}
        self._indents: list[Indent] = []
        self._indent = 0.0
        self._anchors: dict[str, list[int]] = {}
        self._notes: dict[str, Span] = {}
        self._open_note: str | None = None
        self._programs: list[Program] = []

    def paragraph(self, runs: Sequence[Run], role: Role = "text") -> None:
        among_visible = any(concealment in ("", SPACED) and any(map(str.isalpha, text)) for text, concealment in runs)
        for text, concealment in _with_spaces(runs) if any(kind == SPACED for _, kind in runs) else runs:
            if concealment == DOUBTFUL:
                concealment = WHITE_TEXT if among_visible else ""
            self.add(text, concealment)
        self.end_paragraph(role)

    def program(self, code: str, language: str, *, is_whole: bool = False, name: str = "") -> None:
        """Append source code, apart from the paragraphs around it. Its indents and blank lines are kept."""
        self.end_paragraph()
        if code := code.rstrip():
            self._write(PARAGRAPH_BREAK if self.length else "")
            self._paragraph_start, self._last_concealment = self.length, ""
            self._programs.append(Program(self.length, self.length + len(code), language, is_whole, name))
            self._write(code)
            self.end_paragraph()

    def add(self, text: str, kind: str = "") -> int:
        """Append a run, and return the offset at which its words begin."""
        if kind == NOTE_MARK:
            self._anchors.setdefault(text, []).append(self.length)
        elif kind == NOTE_TEXT:
            self._open_note = text
        elif kind == INDENT:
            self._indent = float(text)
        elif (start := self._add_text(text, "" if kind in NOTED else kind)) < self.length:
            if kind in NOTED:
                self._noted[kind].append(Span(start, self.length))
            if (key := self._open_note) is not None:
                self._notes[key] = Span(self._notes.get(key, (start,))[0], self.length)
            return start
        return self.length

    def end_paragraph(self, role: Role = "text") -> None:
        start, self._paragraph_start = self._paragraph_start, None
        indent, self._indent, self._open_note = self._indent, 0.0, None
        if start is None:
            return
        if indent > 0:
            self._indents.append(Indent(start, self.length, indent))
        refuse_past(MAX_CHARACTERS, self.length, "characters")
        if role == self._last_role == "quote":
            start = self._spans[role].pop().start
        if role != "text":
            self._spans[role].append(Span(start, self.length))
        self._last_role = role

    def extracted(self, title: str = "") -> ExtractedText:
        self.end_paragraph()
        text, noted = "".join(self._pieces), self._noted
        undone = (Flag(kind, *span) for kind in (FALSE_LAYER, FALSE_SPACES) for span in merged(noted[kind], text))
        return ExtractedText(
            text,
            title=" ".join(title.split()),
            flags=tuple(sorted([*self._flags, *undone], key=lambda flag: flag.start)),
            block_quotes=tuple(self._spans["quote"]),
            headings=tuple(self._spans["heading"]),
            notes=tuple(
                sorted(Note(at, *span) for key, span in self._notes.items() for at in self._anchors.get(key, ()))
            ),
            superscripts=tuple(merged(noted[SUPERSCRIPT])),
            recognised=tuple(merged([*noted[RECOGNISED], *noted[FALSE_LAYER]], text)),
            indents=tuple(self._indents),
            programs=tuple(self._programs),
        )

    def _add_text(self, text: str, concealment: str) -> int:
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

    def _widen_gap(self, space: str) -> None:
        if space:
            self._gap = next((wide for wide in "\n\t" if wide in space or wide == self._gap), " ")

    def _write(self, piece: str) -> None:
        self._pieces.append(piece)
        self.length += len(piece)


def _with_spaces(runs: Sequence[Run]) -> list[Run]:
    """The runs, with a space for each gap that only the spacing after a word's last letter makes.

    A word that is spaced out whole, for emphasis, stays one word.
    """
    joined = [("".join(text for text, _ in same), kind) for kind, same in groupby(runs, key=lambda run: run[1])]
    followers = [*(text for text, _ in joined[1:]), " "]
    is_gap = [
        kind == SPACED and len(text) <= 3 and " " not in text and following[:1].isalnum()
        for (text, kind), following in zip(joined, followers, strict=True)
    ]
    if sum(is_gap) < FEWEST_FALSE_SPACES:
        return [(text, "" if kind == SPACED else kind) for text, kind in runs]
    return [
        (" ".join(text) + " " if gap else text, FALSE_SPACES if kind in ("", SPACED) else kind)
        for (text, kind), gap in zip(joined, is_gap, strict=True)
    ]
