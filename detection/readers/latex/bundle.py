"""A project as one file: its other files in `filecontents` environments, and then the main one.

So a project is hashed, stored and sent to a worker as any file is, and its reader needs no access to the disk.
"""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from detection.readers.errors import damaged

HEAD = "% A LaTeX project as one file, format 1. Main file: "
_OPENING = re.compile(r"% (\d{1,9}) characters\n\\begin\{filecontents\*\}\{([^\n]*)\}\n")
_CLOSING = "\n\\end{filecontents*}\n"


class Project(NamedTuple):
    main: str
    files: Mapping[str, str]
    """The texts of the others, by their paths from the main file's folder."""
    name: str = ""
    """Of the main file."""


def packed(project: Project) -> str:
    files = (
        f"% {len(text)} characters\n\\begin{{filecontents*}}{{{name}}}\n{text}{_CLOSING}"
        for name, text in sorted(project.files.items())
    )
    return f"{HEAD}{' '.join(project.name.splitlines())}\n{''.join(files)}\n{project.main}"


def unpacked(text: str) -> Project:
    """Any other text is a project of one file."""
    if not text.startswith(HEAD):
        return Project(text, {})
    name = text[len(HEAD) :].partition("\n")[0]
    at, files = len(HEAD) + len(name) + 1, {}
    while opening := _OPENING.match(text, at):
        end = opening.end() + int(opening[1])
        if not text.startswith(_CLOSING, end):
            raise damaged("LaTeX")
        files[opening[2]], at = text[opening.end() : end], end + len(_CLOSING)
    return Project(text[at:], files, name)


def spellings(name: str, suffix: str, folders: tuple[str, ...] = ()) -> Iterator[str]:
    """The paths within the project that a command's argument may mean, the likeliest first."""
    name = name.strip().replace('"', "")
    for folder in (*folders, ""):
        for whole in (name,) if name.endswith(suffix) else (name + suffix, name):
            path = posixpath.normpath(posixpath.join(folder, whole))
            if not re.match(r"/|\.\.(?:/|$)|[A-Za-z]:|[~|]|\.$", path) and not re.search(r"[\\\0\n]", path):
                yield path
