"""Which files a LaTeX source names. It is only searched here, since this runs outside the worker."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from detection.readers.latex import vocabulary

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
ARGUMENTS = re.compile(r"(?:[ \t]*+\{[^{}]{0,300}+\}){1,4}")
_COMMAND = re.compile(rf"\\([A-Za-z]++)\*?(?:\[[^\]]{{0,300}}+\])?(?=({ARGUMENTS.pattern}))")
_NAMES_NO_FILE = re.compile(r"begin|end|label|emph|caption|footnote|bibitem|text[a-z]{2}|math\w+|\w*ref|documentclass")
_FILE_NAME = re.compile(r"(?<=[{,]) *+([\w./-][\w./ -]{0,100}+)(?=[},])")


class Reference(NamedTuple):
    name: str
    suffix: str
    """The one that TeX would add."""
    is_figure: bool = False
    folder: str = ""
    """In which the named file's own references are looked for."""
    is_guess: bool = False
    """It is an argument of an unknown command, which may or may not include a file."""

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
    for command, arguments in _COMMAND.findall(source):
        if not is_known(command):
            yield from (Reference(name, ".tex", is_guess=True) for name in chapters_named(arguments))


def chapters_named(arguments: str) -> list[str]:
    """The files that arguments in braces would mean, if a class's command such as `\\mychapter` included them."""
    return [name.strip().removesuffix(".tex") + ".tex" for name in _FILE_NAME.findall(arguments)]


def is_known(name: str) -> bool:
    command = f"\\{name}"
    kinds = (vocabulary.UNPRINTED, vocabulary.HEADINGS, vocabulary.FRONT_MATTER, vocabulary.TEXT_IN_FORMULAS)
    is_listed = name in _SUFFIXES or name in IMPORTS or any(command in kind for kind in kinds)
    return is_listed or bool(_NAMES_NO_FILE.fullmatch(name) or vocabulary.CITATION.fullmatch(command))
