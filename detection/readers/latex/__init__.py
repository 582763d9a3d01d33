"""LaTeX, read as it would be printed. TeX is never run, and the reader is given a project as one text."""

from detection.readers.latex.bundle import unpacked
from detection.text.extracted import ExtractedText

SUFFIXES = (".tex", ".ltx", ".latex")


def read(text: str) -> ExtractedText:
    from detection.readers.latex.typesetter import Typesetter

    project = unpacked(text)
    # A chapter on its own has no preamble, and nor has a file whose preamble is missing.
    return Typesetter(project, has_preamble=True).read() or Typesetter(project).read() or ExtractedText("")
