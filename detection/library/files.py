"""From the paths that a user names to files. `check`, `compare` and `add` all walk folders and archives here."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from detection.document import Document, file_hash
from detection.library import author_lists, projects
from detection.library.archives import Unpacker, is_archive
from detection.library.attachments import HEAD_BYTES, MOST_SEARCHED, Entry, Kind, Verdict, has_prose, sifted, verdict
from detection.library.dumps.reading import is_dump
from detection.library.latex_projects import Sources, is_source
from detection.library.platforms import Origin, origins
from detection.messages import Message, about
from detection.people import work_key
from detection.progress import ProgressCallback
from detection.provenance import filled
from detection.readers import SUFFIXES, is_text_by_name
from detection.readers.errors import UnreadableError
from detection.readers.latex.bundle import packed
from detection.report.ownership import is_report_file
from detection.scratch import scratch_folder
from detection.urls import file_address
from index.records import Provenance

DEEPEST_ARCHIVE = 3
"""A class's archive, a student's within it, and one more."""


@dataclass(frozen=True)
class FoundFile:
    """A file to read, or a path with the reason why it is not read. An archive's members have paths under its own."""

    path: Path
    problem: str = ""
    is_other_type: bool = False
    unpacked: Path | None = None
    provenance: Provenance = Provenance()
    handed_in: str = ""
    submission: str = ""
    """A platform's key for the submission that it is a part of."""
    is_dump: bool = False
    """It holds many web pages, which `add` stores under their own addresses."""
    attachment: Kind | None = None
    """It holds no prose, so it is of another type, and its problem is none for a work that has a text too."""
    root: projects.Root | None = None
    """The folder or the archive that is its work, if it has no author."""

    @property
    def location(self) -> Path:
        return self.unpacked or self.path

    @property
    def url(self) -> str:
        return file_address(self.path)

    def is_litter_of_class(self, given: Provenance = Provenance()) -> bool:
        """A class's folder has settings and a history of its own. Other attachments may be all that a student gave."""
        return self.attachment not in (None, "data", "binary", "media") and not work_key(filled(given, self.provenance))

    def read(self, progress: ProgressCallback = lambda _: None) -> Document:
        """Raises `UnreadableError`."""
        if self.problem:
            raise UnreadableError(self.problem, "unsupported")
        try:
            document = Document.read(self.location, progress)
        except UnreadableError as error:
            # An empty program or page is no loss beside other files. An empty DOCX or PDF may be a failed export.
            is_empty = error.cause == "no_text" and is_text_by_name(self.path.name)
            raise UnreadableError(
                about(str(self.path), str(error)), "no_prose" if is_empty else error.cause, error.pictures
            ) from error
        return replace(
            document, name=self.path.name, url=self.url, provenance=self.provenance, handed_in=self.handed_in
        )


@contextmanager
def found_files(
    paths: Sequence[Path],
    author_list: Path | None = None,
    *,
    with_dumps: bool = False,
    with_lists: bool = True,
    most_bytes: int = 0,
) -> Iterator[list[FoundFile]]:
    """Each file once, with what a platform's name for it or a list of authors says of it.

    A named file is taken whatever its name, and a folder is searched at any depth, through links.
    A LaTeX document is one file with all that it includes. `most_bytes` lowers the limit on unpacking.
    """
    beside = author_lists.lists_beside(paths) if with_lists and not author_list else []
    lists = [author_lists.AuthorList(path) for path in ([author_list] if author_list else beside)]
    with scratch_folder() as scratch:
        unpacker = Unpacker(scratch, most_bytes)
        found: dict[str, FoundFile] = {}
        for path in paths:
            named = _walk(path) if os.path.isdir(path) else [_named(path, is_alone=len(paths) == 1)]
            named = [_as_dump(file, with_dumps) if is_dump(file.path) else file for file in named]
            files = [member for file in named for member in _unpacked(file, unpacker, DEEPEST_ARCHIVE)]
            if all(file.is_other_type for file in files) and not (
                len(paths) > 1 and any(one.attachment for one in files)
            ):
                problem = Message("no_documents", name=str(path), suffixes=" ".join(sorted(SUFFIXES)))
                files.append(FoundFile(path, problem))
            for file in files:
                found.setdefault(file.url, file)
        files = _with_latex_joined(list(_with_authors(list(found.values()), lists)), paths, scratch)
        yield _with_works(files, paths)


def holds_several_works(files: Sequence[FoundFile], top: Path) -> bool:
    """Whether a folder or an archive that is said to be one student's looks like a class."""
    if len({work_key(file.provenance) for file in files if file.provenance.author}) > 1:
        return True
    return len(files) > 1 and not any(
        root.path == top for root, _ in projects.roots(_items(files, top), top, has_siblings=True)
    )


def _items(files: Sequence[FoundFile], top: Path) -> list[projects.Item]:
    within = (file for file in files if file.path != top and file.path.is_relative_to(top))
    return [projects.Item(file.path, bool(file.attachment), partial(_source_head, file)) for file in within]


def _with_authors(files: Sequence[FoundFile], lists: Sequence[author_lists.AuthorList]) -> Iterator[FoundFile]:
    paths = [Path(os.path.abspath(file.path)) for file in files]
    named = origins({path: file.location for path, file in zip(paths, files, strict=True)})
    for path, file in zip(paths, files, strict=True):
        origin = named.get(path, Origin())
        listed = next(filter(None, (one.look_up(path) for one in lists)), Provenance())
        if not origin.is_passed_over:
            yield replace(
                file,
                problem=about(str(file.path), origin.problem) if origin.problem else file.problem,
                provenance=filled(listed, origin.provenance),
                handed_in=origin.provenance.moment,
                submission=origin.submission,
            )


def _with_latex_joined(files: Sequence[FoundFile], named: Sequence[Path], scratch: Path) -> list[FoundFile]:
    """Each LaTeX document in place of its parts. It takes nothing from another author's files."""
    found = {file.path: file for file in files}
    by_author: defaultdict[str, dict[Path, Path]] = defaultdict(dict)
    for file in files:
        by_author[work_key(file.provenance)][file.path] = file.location
    taken: set[Path] = set()
    for locations in by_author.values():
        if not (paths := [path for path in locations if is_source(path) and not found[path].problem]):
            continue
        sources = Sources(locations)
        mains = set(filter(sources.is_main, paths))
        # A chapter that no document includes may still include others.
        for path in sorted(paths, key=lambda path: (path not in mains, len(path.parts))):
            if path in taken or not os.path.isfile(found[path].location):
                continue
            try:
                joined = sources.joined(path, from_disk=path in named)
            except (UnreadableError, OSError) as error:
                found[path] = replace(found[path], problem=about(str(path), _cause(error)))
                continue
            if joined.project.files:
                bundle = scratch / f"latex-{hashlib.sha256(os.fsencode(path)).hexdigest()}.tex"
                bundle.write_bytes(packed(joined.project).encode(errors="replace"))
                found[path] = replace(found[path], unpacked=bundle)
            taken |= joined.parts | joined.outside
            found |= {one.path: one for one in _with_inserts(found[path], joined.inserts - found.keys())}
            for figure in joined.figures & found.keys():
                if figure.suffix.lower() == ".pdf":
                    problem = about(str(figure), Message("only_attachments"))
                    found[figure] = replace(found[figure], problem=problem, is_other_type=True, attachment="media")
    return [file for path, file in found.items() if path not in taken]


def _with_inserts(main: FoundFile, inserts: set[Path]) -> list[FoundFile]:
    """A LaTeX document that was named alone is one work with the PDF files whose pages it includes."""
    files = [main, *(FoundFile(path, provenance=main.provenance) for path in sorted(inserts))]
    return _as_one_work(files, projects.Root(main.path)) if inserts and not work_key(main.provenance) else files


def _with_works(files: Sequence[FoundFile], named: Sequence[Path]) -> list[FoundFile]:
    """Files of nobody's get a key that their work shares. It changes with the work, since a path proves no author."""
    found = {file.path: file for file in files}
    unowned = [file for file in files if not (work_key(file.provenance) or file.is_dump)]
    for top in (path for path in named if os.path.isdir(path) or is_archive(path)):
        for root, members in projects.roots(_items(unowned, top), top, has_siblings=len(named) > 1):
            found |= {file.path: file for file in _as_one_work([found[one.path] for one in members], root)}
    return list(found.values())


def _as_one_work(files: Sequence[FoundFile], root: projects.Root) -> list[FoundFile]:
    hashes = (file_hash(file.location) for file in files if not file.attachment)
    key = hashlib.sha256(os.fsencode(file_address(root.path)) + " ".join(hashes).encode()).hexdigest()[:32]
    return [replace(file, root=root, provenance=replace(file.provenance, work=f"folder:{key}")) for file in files]


def _source_head(file: FoundFile) -> bytes:
    return _head(file.location, MOST_SEARCHED if is_source(file.path) else HEAD_BYTES)


def _head(path: Path, size: int) -> bytes:
    """A pipe is left unopened."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(size)
    return b""


def _named(path: Path, *, is_alone: bool) -> FoundFile:
    """Beside other files, one that plainly holds no prose is an attachment."""
    if (
        is_alone
        or not os.path.isfile(path)
        or (kind := verdict(Entry(path, partial(_head, path)))) in ("read", "unknown")
    ):
        return FoundFile(path)
    return FoundFile(path) if has_prose(Entry(path, partial(_head, path))) else _sifted_out(path, kind)


def _walk(top: Path) -> Iterator[FoundFile]:
    errors: dict[Path, OSError] = {}
    walked: dict[str, Path] = {}

    def entries(folder: Path) -> list[Entry]:
        if walked.setdefault(os.path.realpath(folder), folder) != folder:  # a link has led back here
            return []
        try:
            with os.scandir(folder) as listing:
                names = sorted((one.name, os.path.isdir(one) if one.is_symlink() else one.is_dir()) for one in listing)
        except OSError as error:
            errors[folder] = error
            return []
        return [entry(folder / name, is_folder) for name, is_folder in names]

    def entry(path: Path, is_folder: bool) -> Entry:
        return Entry(path, partial(_head, path), cache(partial(entries, path)) if is_folder else None)

    for name, kind in sifted(entry(top, True)):
        if is_report_file(path := Path(name)):
            continue
        if kind != "read":
            yield _sifted_out(path, kind)
        elif os.path.exists(path) and not path.is_file():
            yield FoundFile(path, about(str(path), Message("not_a_file")))
        else:
            yield FoundFile(path)
    yield from (FoundFile(folder, about(str(folder), _cause(error))) for folder, error in errors.items())


def _unpacked(file: FoundFile, unpacker: Unpacker, depth: int) -> Iterator[FoundFile]:
    """The file itself, or its members if it is an archive."""
    if file.problem or not is_archive(file.location):
        yield file
        return
    if not depth:
        yield _sifted_out(file.path, "unknown")
        return
    try:
        members = unpacker.unpack(file.location)
    except (UnreadableError, OSError) as error:
        yield FoundFile(file.path, about(str(file.path), _cause(error)))
        return
    for name, location, problem, kind in members:
        path = file.path / name
        if kind != "read":
            yield replace(_sifted_out(path, kind), unpacked=location)
        elif location:
            yield from _unpacked(FoundFile(path, unpacked=location), unpacker, depth - 1)
        else:
            yield FoundFile(path, about(str(path), problem))


def _as_dump(file: FoundFile, is_wanted: bool) -> FoundFile:
    if is_wanted:
        return FoundFile(file.path, is_dump=True)
    return replace(file, problem=about(str(file.path), Message("only_added")))


def _cause(error: Exception) -> str:
    return Message("inaccessible", reason=error.strerror) if isinstance(error, OSError) else str(error)


def _sifted_out(path: Path, kind: Verdict) -> FoundFile:
    if kind == "unknown" or kind == "read":
        return FoundFile(path, about(str(path), Message("other_type")), is_other_type=True)
    return FoundFile(path, about(str(path), Message("only_attachments")), is_other_type=True, attachment=kind)
