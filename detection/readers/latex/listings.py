"""Text that TeX takes as it stands: listings, typed or taken from a file, and files that a source writes."""

import re

from detection.programs.languages import language_of_file
from detection.programs.listings import guessed_language
from detection.readers.latex.engine import Engine
from detection.readers.latex.inclusions import Inclusions
from detection.readers.latex.pages import Paragraph
from detection.readers.latex.tokens import Literal

_LISTING_OPTIONS = re.compile(r"[ \t]*(?:\[(?:[^\[\]]|\[[^\[\]]*\])*+\])?[ \t]*(?:\{([^{}\n]*)\})?")


class Listings:
    def __init__(self, tex: Engine, inclusions: Inclusions) -> None:
        self._tex, self._inclusions = tex, inclusions

    def literal(self, text: Literal) -> None:
        kind, options = text.environment, _LISTING_OPTIONS.match(text)
        if not kind or not options:
            self._tex.write(text[:])
        elif kind.startswith("filecontents"):
            self._inclusions.files.setdefault(options[1] or "", text[options.end() :])
        elif not kind.startswith(("comment", "CCSXML", "luacode")):
            self._listing(text[options.end() if kind != "verbatim" and options.end() < 1000 else 0 :])

    def _listing(self, code: str, language: str = "") -> None:
        self._tex.end_paragraph()
        if self._tex.state.style.concealment:
            self._tex.write(code)
        elif code.strip() and not self._tex.in_preamble:
            self._tex.paragraphs.append(Paragraph([(code, "")], language=language or guessed_language(code)))

    def input_listing(self, command: str) -> None:
        self._tex.stream.skip("s")
        options = "".join(self._tex.stream.option() or ())
        self._tex.stream.skip("m" if command == "\\inputminted" else "")
        if name := self._inclusions.find(self._inclusions.file_name(), ""):
            lines = dict(re.findall(r"(first|last)line *= *([0-9]{1,7})", options))
            self._tex.stream.spend(len(code := self._inclusions.files[name]))
            shown = code.splitlines()[max(int(lines.get("first", 1)) - 1, 0) : int(lines.get("last", len(code)))]
            self._inclusions.unread.discard(name)
            self._listing("\n".join(shown), language_of_file(name))
