"""Follow a project from file to file, and note which files are missing and which have not been read."""

import posixpath
import re
from functools import cached_property
from pathlib import PurePosixPath

from detection.messages import Message
from detection.readers.errors import UnreadableError
from detection.readers.latex import SUFFIXES
from detection.readers.latex.bundle import Project, spellings
from detection.readers.latex.engine import Engine
from detection.readers.latex.pages import plain
from detection.readers.latex.sources import ARGUMENTS, IMPORTS, chapters_named, live, references
from detection.readers.latex.tokens import Literal, is_command

LOOK_AHEAD = 80
"""Tokens after an unknown command in which a file's name is looked for."""
END_OF_FILE = "\\end of file"

_CALL = re.compile(rf"\*?(?:\[[^\]]*\])?({ARGUMENTS.pattern})")


class Inclusions:
    def __init__(self, tex: Engine, project: Project) -> None:
        self._tex, self.project, self.files = tex, project, dict(project.files)
        self.open: list[tuple[str, str]] = []
        """The files that are being read, each with the folder that it was imported from."""
        self.unread = {name for name in self.files if name.lower().endswith(SUFFIXES)}
        self._guessed: set[str] = set()
        """Those that were read where an unknown command names them."""
        self.missing: dict[str, None] = {}

    @property
    def open_package(self) -> bool:
        return any(name.endswith(".sty") for name, _ in self.open)

    def file_name(self) -> str:
        stream, tokens = self._tex.stream, []
        if stream.stack and (stream.stack[-1] in ("{", " ") or isinstance(stream.stack[-1], Literal)):
            tokens = stream.argument()
        else:  # as in `\input chapter`
            while stream.stack and stream.stack[-1] not in (" ", "}") and not is_command(stream.stack[-1]):
                tokens.append(stream.stack.pop())
        literal = [one if is_command(one) or one in ("{", "}") else Literal(one) for one in tokens]
        return plain(self._tex.set_aside(literal)).strip() if any(map(is_command, tokens)) else "".join(tokens).strip()

    def find(self, name: str, suffix: str, *, is_needed: bool = True) -> str:
        """A preamble names files of TeX's own too, and prints nothing."""
        folders = tuple(one for path, folder in self.open[::-1] for one in (folder, posixpath.dirname(path)))
        paths = spellings(name, suffix, (*(folder for _, folder in self.open[-1:]), "", *folders))
        found = next((path for path in paths if path in self.files), "")
        if not found and is_needed and not self._tex.in_preamble:
            self.missing[name[:100]] = None
        return found

    def input(self, command: str) -> None:
        self._tex.stream.skip("so")
        folder = self.open[-1][1] if self.open else ""
        name = self.file_name()
        if command[1:] in IMPORTS:
            folder = posixpath.join(folder if command.startswith("\\sub") else "", name)
            name = posixpath.join(name, self.file_name())
        if not (path := self.find(name, ".tex", is_needed=command != "\\InputIfFileExists")):
            return
        if path in self._guessed:
            return
        if any(path == one for one, _ in self.open):
            raise UnreadableError(Message("includes_itself", name=path), "damaged")
        self.unread.discard(path)
        self.open.append((path, posixpath.dirname(path) if command.startswith("\\subfile") else folder))
        gap = ["\\par"] if command != "\\input" else []
        self._tex.stream.push([*gap, *self._tex.tokens(self.files[path]), END_OF_FILE, *gap])

    def input_named(self) -> None:
        """Read the unread files that an unknown command's arguments name. Its other arguments are text."""
        stream = self._tex.stream
        ahead = _CALL.match("".join(stream.stack[: -LOOK_AHEAD - 1 : -1]))
        if not ahead or not self._unread_among(ahead[1]):
            return
        stream.skip("so")
        texts, paths = [], []
        for _ in range(ahead[1].count("{")):
            tokens = stream.argument()
            paths += (named := self._unread_among(f"{{{''.join(tokens)}}}"))
            texts += [] if named else ["{", *tokens, "}", " "]
        self._tex.run(texts)
        for path in dict.fromkeys(paths):
            self._guessed.add(path)
            self.unread.discard(path)
            self.open.append((path, self.open[-1][1] if self.open else ""))
            self._tex.run(["\\par", *self._tex.tokens(self.files[path]), END_OF_FILE, "\\par"])

    def _unread_among(self, arguments: str) -> list[str]:
        paths = (self.find(name, ".tex", is_needed=False) for name in chapters_named(arguments))
        return [path for path in paths if path in self.unread and PurePosixPath(path).stem not in self._included]

    @cached_property
    def _included(self) -> set[str]:
        """The names of the files that known commands include. As another command's argument, one is only a word."""
        found = (one for text in (self.project.main, *self.files.values()) for one in references(live(text)))
        return {PurePosixPath(one.name).stem for one in found if one.suffix == ".tex" and not one.is_guess}

    def end_input(self, _: str) -> None:
        stack = self._tex.stream.stack
        while stack and stack[-1] != END_OF_FILE:
            stack.pop()

    def package(self, _: str) -> None:
        """The project's own packages are read for their macros."""
        self._tex.stream.option()
        for name in self._tex.stream.name().split(","):
            if (path := self.find(name, ".sty", is_needed=False)).endswith(".sty"):
                self.open.append((path, ""))
                self._tex.run([*self._tex.tokens(self.files.pop(path)), END_OF_FILE])

    def included_pdf(self, _: str) -> None:
        """It is checked as a file of its own, if it was handed in."""
        self._tex.stream.option()
        self.find(self.file_name(), ".pdf")
