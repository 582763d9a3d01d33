"""Programming languages: which one a file is in, and how its comments and strings are written.

Pygments knows both. Its lexers do not cut the programs up, though: they cut one program in different ways, so a
listing, whose language is only guessed, would not match the same program in a file.
"""

import re
from collections.abc import Container
from functools import cache
from pathlib import PurePath
from typing import NamedTuple

from pygments.lexers import LEXERS, get_lexer_by_name
from pygments.token import Comment, String
from pygments.util import ClassNotFound

# Pygments also knows data, markup, logs and build files. These are its modules for them, and their other suffixes.
_NOT_PROGRAMS = {
    "asc", "bibtex", "configs", "console", "data", "diff", "dns", "email", "esoteric", "gcodelexer", "installers",
    "json5", "ldap", "make", "markup", "meson", "rdf", "sgf", "special", "srcinfo", "textfmts", "usd",
}  # fmt: skip
_OTHER_SUFFIXES = {
    ".arw", ".cdf", ".cls", ".def", ".dtd", ".eps", ".gradle", ".htm", ".html", ".mo", ".pom", ".pro", ".ps", ".rd",
    ".rout", ".rss", ".svg", ".toc", ".tst", ".wsdl", ".xbrl", ".xhtml", ".xml", ".xsd",
}  # fmt: skip
# Where several languages claim a suffix, those that students write come first.
_COMMONEST = (
    "c", "cpp", "python", "sql", "javascript", "matlab", "splus", "perl", "php", "nasm", "gas", "vb.net", "verilog",
    "fsharp", "fortran", "common-lisp", "scala", "actionscript3",
)  # fmt: skip

_LINE_COMMENTS = ("//", "#", "--", "%", ";", "!", "'")
_BLOCK_COMMENTS = (
    ("/*", "*/"), ("(*", "*)"), ("{-", "-}"), ("{", "}"), ("<!--", "-->"), ("#=", "=#"), ("--[[", "]]"), ("%{", "%}"),
    ("<#", "#>"), ("#|", "|#"),
)  # fmt: skip


class Syntax(NamedTuple):
    line_comments: tuple[str, ...]
    block_comments: tuple[tuple[str, str], ...]
    has_single_quotes: bool
    """Otherwise an apostrophe may stand alone, as in Rust, Lisp or MATLAB."""
    ignores_case: bool


def language_of_file(name: str) -> str:
    """Pygments' name for the language that a file of this name is written in. Empty if it is no program."""
    return languages_by_suffix().get(PurePath(name).suffix.lower(), "")


@cache
def languages_by_suffix() -> dict[str, str]:
    claims = [
        (_COMMONEST.index(aliases[0]) if aliases[0] in _COMMONEST else len(_COMMONEST), aliases[0], pattern[1:].lower())
        for module, _, aliases, patterns, _ in LEXERS.values()
        if aliases and module.rpartition(".")[2] not in _NOT_PROGRAMS
        for pattern in patterns
        if re.fullmatch(r"\*\.[\w+]+", pattern)
    ]
    return {suffix: language for _, language, suffix in sorted(claims, reverse=True) if suffix not in _OTHER_SUFFIXES}


@cache
def syntax_of(language: str) -> Syntax:
    """Found by showing the language's lexer each way of writing a comment. An unknown language is read as C++."""
    try:
        lexer = get_lexer_by_name(language, startinline=True)
    except ClassNotFound:
        return syntax_of("cpp")

    def words_in(kind: Container[object], sample: str) -> list[str]:
        tokens = (text for its, text in lexer.get_tokens(sample) if its in kind and its not in Comment.Preproc)
        return re.findall(r"zq\d", "".join(tokens))

    inside = ["zq1", "zq2"]
    return Syntax(
        tuple(mark for mark in _LINE_COMMENTS if words_in(Comment, f"{mark} zq1 zq2\nzq3\n") == inside),
        tuple(pair for pair in _BLOCK_COMMENTS if words_in(Comment, "{}\nzq1\nzq2\n{}\nzq3\n".format(*pair)) == inside),
        words_in(String, "x = 'zq1 zq2'\nzq3\n") == inside and "zq1" in words_in(String, "x = y'zq1 zq2'\n"),
        bool(getattr(lexer, "flags", 0) & re.IGNORECASE) and language != "php",
    )
