"""Which files a LaTeX source names. It is only searched here, since this runs outside the worker."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_COMMENT = re.compile(r"(\\[\\%])|%[^\n]*")
_UNREAD = re.compile(
    r"\\begin\{(comment|verbatim|lstlisting|minted)\}.*?(?:\\end\{\1\}|\Z)"
    r"|^[ \t]*\\iffalse\b.*?(?:\\fi\b|\\else\b|\Z)|^[ \t]*\\end\{document\}.*",
    re.S | re.M,
)
_CLASS = re.compile(r"\\document(?:class|style)\s*+(?:\[[^\]]{0,2000}\])?\s*+\{\s*([^{}]{0,200})\}")
_SUFFIXES = {
    **dict.fromkeys(
        ("input", "include", "subfile", "subfileinclude", "InputIfFileExists", "includestandalone"), ".tex"
    ),
    **dict.fromkeys(("bibliography", "addbibresource"), ".bib"),
    **dict.fromkeys(("usepackage", "RequirePackage"), ".sty"),
    **dict.fromkeys(("lstinputlisting", "verbatiminput", "VerbatimInput", "inputminted"), ""),
    **dict.fromkeys(("includegraphics", "includepdf"), ".pdf"),
}
IMPORTS = ("import", "subimport", "inputfrom", "subinputfrom", "includefrom", "subincludefrom")
_ARGUMENT = r"\s*+\{((?:[^{}]|\{[^{}]{0,300}\}){0,1000}+)\}"
_NAMING = re.compile(
    rf"\\({'|'.join([*_SUFFIXES, *IMPORTS])})\b\*?\s*+(\[[^\]]{{0,2000}}\])?"
    rf"(?:{_ARGUMENT}(?:{_ARGUMENT})?|(?<=\s)([\w./-]+))"
)


class Reference(NamedTuple):
    name: str
    suffix: str
    """The one that TeX would add."""
    is_figure: bool = False
    folder: str = ""
    """In which the named file's own references are looked for."""

    @property
    def is_computed(self) -> bool:
        return "\\" in self.name or "#" in self.name


def live(source: str) -> str:
    """Without its comments and the like."""
    return _UNREAD.sub("", _COMMENT.sub(r"\1", source.replace("\r", "\n")))


def is_main(source: str) -> bool:
    """Whether a `live` source is a document of its own, and no part of another."""
    found = _CLASS.search(source)
    return found[1].strip() not in ("subfiles", "standalone") if found else "\\begin{document}" in source


def references(source: str) -> Iterator[Reference]:
    """Those of a `live` source."""
    for command, options, first, second, bare in _NAMING.findall(source):
        if command in IMPORTS:
            yield Reference(f"{first.rstrip('/') or '.'}/{second}", ".tex", folder=first)
            continue
        suffix, name = _SUFFIXES[command], second if command == "inputminted" else first or bare
        is_figure = command == "includegraphics" and "page" not in options
        for one in name.split(",") if suffix in (".bib", ".sty") else [name]:
            yield Reference(one.strip(), suffix, is_figure)
