"""Join each LaTeX document with the files that it names, out of those that lie in its own folder or under it."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from detection.readers import latex
from detection.readers.latex import sources
from detection.readers.latex.bundle import Project, spellings
from detection.readers.limits import MEGABYTE, refuse_past, refuse_past_bytes
from detection.readers.plain import decode

MAX_SOURCE_BYTES = 30 * MEGABYTE
"""Of one project. A long book takes a tenth of it."""
MAX_SOURCES = 2000


class Joined(NamedTuple):
    project: Project
    parts: set[Path]
    """The LaTeX files that it has taken in."""
    figures: set[Path]
    outside: set[Path]
    """Links that it names, and that lead out of it."""
    inserts: set[Path]
    """PDF files whose pages it includes, and that were not named with it."""


def is_source(path: Path) -> bool:
    return path.suffix.lower() in latex.SUFFIXES


class Sources:
    """One author's files, or nobody's, each with the place where its bytes lie."""

    def __init__(self, locations: Mapping[Path, Path]) -> None:
        self._locations = locations
        self._text = cache(_text)
        self._by_name = defaultdict(list)
        for path in locations:
            # Canvas and Blackboard put the student's name before a file's own.
            self._by_name[re.sub(r"^.*_(?:\d{3,}|attempt_[\d-]+)_", "", path.name).lower()].append(path)

    def is_main(self, path: Path) -> bool:
        return is_source(path) and sources.is_main(sources.live(self._text(self._locations.get(path, path))))

    def joined(self, main: Path, *, from_disk: bool) -> Joined:
        """A file that was named alone takes its parts `from_disk`. Raises `UnreadableError` past the limits."""
        location = self._locations[main]
        refuse_past_bytes(MAX_SOURCE_BYTES, size := location.stat().st_size)
        files: dict[str, str] = {}
        joined = Joined(Project(self._text(location), files, main.name), set(), set(), set(), set())
        waiting: list[tuple[str, tuple[str, ...]]] = [(sources.live(joined.project.main), ("",))]
        seen, is_computed = [], False
        while waiting:
            source, folders = waiting.pop()
            wanted = [*dict.fromkeys(sources.references(source)), sources.Reference(main.stem, ".bbl")]
            seen.append(source)
            is_computed = is_computed or any(one.is_computed and one.suffix != ".pdf" for one in wanted)
            if is_computed and not waiting:
                wanted += self._mentioned(main.parent, " ".join(seen), from_disk)
            for reference in wanted:
                name, path = self._find(reference, folders, main, from_disk)
                if not path or name in files or (reference.is_guess and self.is_main(path)):
                    continue
                location = self._locations.get(path, path)
                if location == path and not path.resolve().is_relative_to(main.parent.resolve()):
                    joined.outside.add(path)
                elif reference.is_figure:
                    joined.figures.add(path)
                elif path.suffix.lower() == ".pdf":
                    files[name] = ""
                    joined.inserts.update([] if path in self._locations else [path])
                elif os.path.isfile(location):
                    refuse_past_bytes(MAX_SOURCE_BYTES, size := size + location.stat().st_size)
                    refuse_past(MAX_SOURCES, len(files) + 1, "files")
                    files[name] = self._text(location)
                    joined.parts.update([path] if reference.suffix == ".tex" or is_source(path) else [])
                    if reference.suffix in (".tex", ".sty"):
                        within = (folders[0], posixpath.dirname(name), posixpath.join(folders[0], reference.folder))
                        waiting.append((sources.live(files[name]), (within[2], "", *within[:2])))
        joined.parts.discard(main)
        return joined

    def _find(
        self, reference: sources.Reference, folders: tuple[str, ...], main: Path, from_disk: bool
    ) -> tuple[str, Path | None]:
        """Another document in the same folder may be a classmate's, and is never a part."""
        names = [*spellings(reference.name, reference.suffix, folders)]
        for name in names:
            if (path := main.parent / name) in self._locations or (from_disk and os.path.isfile(path)):
                return name, None if path != main and path.parent == main.parent and self.is_main(path) else path
        # An upload loses its folders, Windows ignores letter case, and figures have a search path.
        for name in names:
            same = [
                path
                for path in self._by_name.get(posixpath.basename(name).lower(), ())
                if path.parent == main.parent
                or str(path).lower() == str(main.parent / name).lower()
                or (reference.is_figure and path.is_relative_to(main.parent))
            ]
            if len(same) == 1 and not self.is_main(same[0]):
                return name, same[0]
        return "", None

    def _mentioned(self, folder: Path, source: str, from_disk: bool) -> Iterator[sources.Reference]:
        """Where a macro makes up a file's name, any file may be meant whose name stands in the source."""
        words = set(re.findall(r"[\w-]+", source))
        near = (path for depth in ("*", "*/*", "*/*/*") for path in folder.glob(f"{depth}.tex")) if from_disk else ()
        for path in (*self._locations, *near):
            is_named = path.stem in words if is_source(path) else path.name in source
            if is_named and path.is_relative_to(folder) and not self.is_main(path):
                yield sources.Reference(path.relative_to(folder).as_posix(), ".tex" if is_source(path) else "")


def _text(location: Path) -> str:
    with suppress(OSError):
        if location.is_file() and location.stat().st_size <= MAX_SOURCE_BYTES:
            return decode(location.read_bytes())
    return ""
