"""Which folders and archives are one work each, where no author is known.

A student's files must not accuse each other, and classmates' files must not pass for one work. So a folder is one
work only if it is built like one, and holds nothing that looks like a class.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from detection.library.attachments import MANIFEST
from detection.programs.languages import language_of_file
from detection.readers import formats, latex
from detection.readers.latex import sources

MOST_LOOSE_PROGRAMS = 5
"""One student's, with names of their own, no report, and no use of each other. More are a class's."""
MOST_LOOSE_IN_PROJECT = 20
"""Files or folders beside a manifest. One that a student put into a class's folder must not make the class a work."""
MOST_LOOSE_DOCUMENTS = 4
LINKED = 1 / 3
"""The share of a folder's programs that others must use for them to be one program."""

_PART = (
    "src|source|sources|code|app|lib|libs|include|tests?|docs?|data|main|index|utils?|scripts?|examples?|assets|static"
    "|templates|public|resources|build|vendor|dist|bin|out|client|server|frontend|backend|figures?|figs?|images?|img"
    "|chapters?|ch|sections?|part|appendix|annex|intro|introduction|conclusions?|abstract|title|references|lab|task|ex"
    "|exercise|readme|changelog|changes|contributing|notes?|slides|presentation|draft|final|old|v|summary|latex|tex"
    "|глава|часть|приложение|введение|заключение|титульный|лист|презентация|код|задание|лаба|лр|черновик|исходники"
    "|附录|摘要|代码|源代码|第.章"
)
_WHOLE = (
    "report|essay|thesis|paper|work|project|coursework|solution|compiled|отч[её]т|записка|пояснительная|пз|курсовая"
    "|работа|диплом|реферат|(?:实验)?报告|(?:毕业)?论文"
)
_COMMON_NAME = re.compile(rf"(?:(?:{_PART})(?![^\W\d_])[\W\d_]*|(?:{_WHOLE})(?![^\W_])[\W_]*|copy|\d+[\W_]+)++", re.I)
"""A name that says what a file is, and not whose."""
_USED = re.compile(
    rb"(?:\bimport|\bfrom|#\s?include|\brequire|\buses|\bmod|\bnew)[ (\"'./]+(\w{2,})"
    rb"|\b([A-Z]\w{2,})(?:\.\w| \w+ ?[=;])"
)
_PAGES = (*formats.HTML.suffixes, *formats.MARKDOWN.suffixes, ".rst")


class Item(NamedTuple):
    path: Path
    is_attachment: bool
    head: Callable[[], bytes]


class Root(NamedTuple):
    path: Path
    is_guess: bool = False
    """Only its place among other folders says that it is one student's."""


def roots(items: Sequence[Item], top: Path, *, has_siblings: bool) -> Iterator[tuple[Root, Sequence[Item]]]:
    """The works of several files at or under `top`, each with its files."""
    if len(items) < 2:
        return
    inner = _Folder(items, top)
    while inner.is_wrapper():
        ((path, within),) = inner.subfolders.items()
        inner = _Folder(within, path)
    if (is_project := inner.is_project) or (has_siblings and not inner.is_class):
        yield Root(top, not is_project), items
        return
    for path, within in inner.subfolders.items():
        yield from roots(within, path, has_siblings=True)
    # A student who has handed in only attachments is still a student.
    yield from ((Root(path, True), within) for path, within in inner.idle.items())


class _Folder:
    def __init__(self, items: Sequence[Item], path: Path) -> None:
        self.path, depth = path, len(path.parts)
        self.files = [one for one in items if len(one.path.parts) <= depth + 1]
        folders = defaultdict(list)
        for one in items:
            if len(parts := one.path.parts) > depth + 1:
                folders[parts[depth]].append(one)
        self.subfolders: dict[Path, list[Item]] = {}
        self.idle: dict[Path, list[Item]] = {}
        for name, within in folders.items():
            (self.idle if all(one.is_attachment for one in within) else self.subfolders)[path / name] = within
        read = [one for one in self.files if not one.is_attachment]
        self._pictures = [one for one in read if one.path.suffix.lower() in formats.IMAGE.suffixes]
        self._programs = [one for one in read if language_of_file(one.path.name)]
        self._documents = [one.path for one in read if not language_of_file(one.path.name) and not _is_picture(one)]
        names = {one.path.name for one in self.files}
        self._has_manifest = any(map(MANIFEST.fullmatch, names)) or path / "src" in self.subfolders
        self._is_package = "__init__.py" in names
        self.is_marked = (
            self._has_manifest or self._is_package or bool(names & {".git", "Makefile", "requirements.txt"})
        )

    def is_wrapper(self) -> bool:
        """Whether it only holds another folder, as an archive often does."""
        has_more = self.is_marked or not all(_is_common(path.name) for path in self.idle)
        return len(self.subfolders) == 1 and all(one.is_attachment for one in self.files) and not has_more

    @cached_property
    def is_project(self) -> bool:
        own_documents = self._alike([one for one in self._documents if one.suffix.lower() not in _PAGES])
        if self._has_manifest or self._is_package:
            is_few = self._is_package or max(self._loose_programs(), len(self._own_folders())) <= MOST_LOOSE_IN_PROJECT
            return own_documents <= MOST_LOOSE_DOCUMENTS and is_few
        if self._is_latex_project():
            return True
        if self.is_class:
            return False
        if self.is_marked and (self._programs or self.subfolders):
            return True
        stems = {one.stem for one in self._documents if one.stem.lower() != "readme"}
        if not self._programs and not self.subfolders:
            return len(stems) == 1 and not self._pictures and len(self._documents) == 1
        are_parts = not self._own_folders() and self._loose_programs() == 0 and len(stems) <= 2
        has_own_file = self._documents or self._programs
        are_reports = all(map(_is_common, stems)) or (len(stems) == 1 and self.subfolders)
        return bool(are_parts and has_own_file and are_reports and self._is_one_program())

    @cached_property
    def is_class(self) -> bool:
        has_report = any(_is_common(one.stem) for one in self._documents)
        return (
            self._alike(self._documents) > 1
            or len(self._own_folders()) > 1
            or self._loose_programs() > (MOST_LOOSE_IN_PROJECT if has_report else MOST_LOOSE_PROGRAMS)
            or any(_Folder(within, path).is_crowded() for path, within in self.subfolders.items())
        )

    def is_crowded(self) -> bool:
        """Whether a class lies in it, even if it has a name such as `lab1` or `essays`."""
        documents = [one for one in self._documents if one.suffix.lower() not in (*_PAGES, *latex.SUFFIXES)]
        loose = max(self._loose_programs(), len(self._own_folders()))
        return (self._alike(documents) > 1 or loose > MOST_LOOSE_IN_PROJECT) and not self.is_project

    def _is_latex_project(self) -> bool:
        """One LaTeX document, with no other beside it than what could be its PDF."""
        if len(mains := [one for one in self.files if _is_main_file(one)]) != 1:
            return False
        stem = mains[0].path.stem
        others = [one for one in self._documents if one.suffix.lower() not in latex.SUFFIXES and one.stem != stem]
        is_alone = self._alike(others) <= _is_common(stem) and self._loose_programs() <= MOST_LOOSE_PROGRAMS
        return is_alone and not self._has_rivals(mains[0])

    def _has_rivals(self, main: Item) -> bool:
        """Whether folders beside a LaTeX document hold works of their own, of which it takes no part."""
        source = main.head()
        return sum(f"{path.name}/".encode() not in source for path in self._own_folders()) > 1

    def _own_folders(self) -> list[Path]:
        """Those that could be named after students."""
        folders = (path for path, within in self.subfolders.items() if not all(map(_is_picture, within)))
        return [path for path in folders if not _is_common(path.name.removesuffix(".zip"))]

    def _alike(self, paths: Sequence[Path]) -> int:
        """How many documents have names of their own. A student's files may all bear the name of the folder."""
        own = self.path.stem.lower() if len(self.path.stem) > 2 else "/"
        return len({one.stem for one in paths if not _is_common(one.stem.lower().replace(own, "work"))})

    def _is_one_program(self) -> bool:
        return len(self._programs) < 2 or self._are_linked()

    def _loose_programs(self) -> int:
        suffixes = Counter(one.path.suffix for one in self._programs if not _is_common(one.path.stem))
        return 0 if not suffixes or self._are_linked() else max(suffixes.values())

    def _are_linked(self) -> bool:
        stems = {one.path.stem for one in self._programs}
        used = {
            name
            for one in self._programs
            for found in _USED.findall(one.head())
            if (name := b"".join(found).decode()) != one.path.stem
        }
        return len(stems & used) >= LINKED * len(stems) > 0


def _is_common(name: str) -> bool:
    return len(name) < 60 and bool(_COMMON_NAME.fullmatch(name))


def _is_picture(item: Item) -> bool:
    return item.is_attachment or item.path.suffix.lower() in formats.IMAGE.suffixes


def _main_source(item: Item) -> str:
    return sources.live(item.head().decode(errors="replace").rpartition("\\end{filecontents*}")[2])


def _is_main_file(item: Item) -> bool:
    return item.path.suffix.lower() in latex.SUFFIXES and sources.is_main(_main_source(item))
