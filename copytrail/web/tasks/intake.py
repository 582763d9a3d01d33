"""From what was uploaded to works, templates and documents of the library."""

import json
import os
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath
from typing import NamedTuple

from copytrail.web.site import Site, save
from detection.corpus.corpus import Corpus
from detection.document import Document, file_hash
from detection.errors import CopytrailError
from detection.library.adding import add_files
from detection.library.attachments import summarised
from detection.library.files import FoundFile, found_files
from detection.library.templates import template_record
from detection.library.works import gather_works, read_work
from detection.messages import Message, about, without_name
from detection.people import People, work_key
from detection.progress import ProgressCallback, tracked
from detection.provenance import filled
from detection.readers.errors import UnreadableError
from detection.report.writing import numbered
from detection.text.extracted import Attachment
from detection.urls import LIBRARY
from index.records import Provenance, folded_name

BY_NAME, BY_PATH = "name:", "path:"
"""How the origin of a work begins that no platform has named."""
ATTACHMENTS = ".attachments"
"""The suffix of the list that is stored in place of a work's attachments. `suffix_for` gives it to no other file."""
_MOODLE_FOLDER = re.compile(r"^[^/]*_assignsubmission_[^/]*/")


class StoredFile(NamedTuple):
    name: str
    path: str = ""
    """Under the files' folder. Empty if there is a problem instead."""
    sha256: str = ""
    problem: str = ""
    moment: str = ""
    handed_in: str = ""

    @property
    def mark(self) -> str:
        """What it is known by when it comes again."""
        return self.sha256 or self.name


class NewWork(NamedTuple):
    provenance: Provenance
    files: list[StoredFile]
    origin: str
    """What the upload knows it by: a platform's key, its authors' names, or else a file's path."""
    is_of_class: bool = False
    is_whole: bool = False
    """It is from a platform's download, which holds all that its authors handed in."""

    @property
    def has_platform_key(self) -> bool:
        return not self.origin.startswith((BY_NAME, BY_PATH))


def by_name(provenance: Provenance) -> str:
    return BY_NAME + folded_name(f"{provenance.author} {provenance.author_id}")


def unpack(upload: str, site: Site, progress: ProgressCallback) -> list[NewWork]:
    """Gather an upload's files into works, by a platform's names for them or by a list of authors."""
    folder = site.files / upload
    try:
        with found_files([folder]) as found:
            files = [file for file in found if file.path != folder and not file.is_litter_of_class()]
            if not files:
                raise UnreadableError(Message("other_type"), "unsupported")
            stems = {file: f"{originals_of(upload)}{number}" for number, file in enumerate(files)}
            tops = {file: file.path.relative_to(folder).parts[0] for file in files}
            # A file may only look like a platform's, unless it is in an archive in which all of them do.
            others = {top for file, top in tops.items() if not file.submission or file.path == folder / top}
            return [
                NewWork(
                    replace(group[0].provenance, work=""),
                    stored_files(group, folder, site, stems),
                    _origin(group, folder),
                    is_of_class=True,
                    is_whole=others.isdisjoint(map(tops.get, group)),
                )
                for group in tracked(list(_grouped(files, progress)), "reading", progress)
            ]
    except CopytrailError as error:
        raise _about_upload(error, folder) from None


def stored_files(
    group: Sequence[FoundFile], folder: Path, site: Site, stems: Mapping[FoundFile, str]
) -> list[StoredFile]:
    """One work's files, saved under their stems. Of its attachments, which may be thousands, only a list is kept."""
    named = [*_named(group, folder)]
    stored = [_stored(file, name, site, stems[file]) for file, name in named if not file.attachment]
    if not stored:
        return [StoredFile(named[0][1], problem=_cause(group[0].problem))]
    common = posixpath.dirname(os.path.commonprefix([name for _, name in named]))  # noqa: RUF071 - cut at a slash
    if listed := summarised(
        Attachment(name[len(common) :].lstrip("/"), file.attachment) for file, name in named if file.attachment
    ):
        first = next(file for file in group if file.attachment)
        save(site.files / (path := stems[first] + ATTACHMENTS), [json.dumps({"format": 1, "listed": listed}).encode()])
        sha256 = file_hash(site.files / path)
        stored.append(StoredFile("attachments.json", path, sha256, "", first.provenance.moment, first.handed_in))
    return stored


def listed_attachments(file: StoredFile, site: Site) -> list[Attachment]:
    return [Attachment(*one) for one in json.loads((site.files / file.path).read_bytes())["listed"]]


def store_template(path: str, name: str, collection: str, site: Site, progress: ProgressCallback) -> str:
    """Returns its address in the index."""
    file = read_work(site.files / path, progress).as_source()
    record = template_record(collection, name, file.analysed.text, file)
    with site.configuration.open_corpus() as corpus:
        corpus.add([record])
    return record.document.metadata.url


def fill_library(
    upload: str, given: Provenance, site: Site, progress: ProgressCallback
) -> tuple[dict[str, int], list[str]]:
    """Returns how many documents had each outcome, and the problems."""
    folder = site.files / upload
    outcomes: Counter[str] = Counter()
    try:
        with found_files([folder], with_dumps=True) as found, site.configuration.open_corpus() as corpus:
            problems = [file.problem for file in found if file.is_other_type and not file.attachment]
            for outcome, _, problem in add_files(corpus, list(_in_library(found, given, corpus)), progress, given):
                outcomes.update([outcome] if outcome else [])
                problems += [problem] if problem else []
    except CopytrailError as error:
        raise _about_upload(error, folder) from None
    return dict(outcomes), [_without_folder(problem, folder) for problem in problems]


def originals_of(upload: str) -> str:
    """How the paths of the files that are unpacked from an upload begin."""
    return f"originals/{PurePath(upload).name}-"


def suffix_for(name: str) -> str:
    """Of a stored file, whose own name is only in the database. A text file's tells its markup."""
    suffix = PurePath(name).suffix.lower()
    return suffix if suffix[1:].isalnum() and suffix.isascii() and len(suffix) < 10 else ""


def _in_library(files: Sequence[FoundFile], given: Provenance, corpus: Corpus) -> Iterator[FoundFile]:
    """Each file under an address that is made of its bytes, so that it is stored once however often it comes.

    The same bytes under another name are another document only if they are said to be another author's.
    """
    known: dict[str, dict[str, Provenance]] = {}
    for file in files:
        if file.is_dump or file.problem:
            yield file
            continue
        place, provenance = f"{LIBRARY}/{file_hash(file.location)[:16]}", filled(given, file.provenance)
        if place not in known:
            stored = corpus.all_metadata(corpus.store.below(place))
            known[place] = {one.url: one.provenance for one in stored if one.url.startswith(f"{place}/")}
        same = (url for url, its in known[place].items() if People().share_an_author(its, provenance) is not False)
        names = (f"{place}/{stem}{file.path.suffix}" for stem in numbered(file.path.stem))
        url = next(same, None) or next(url for url in names if url not in known[place])
        known[place][url] = filled(provenance, known[place].get(url, Provenance()))
        yield replace(file, path=Path(url), unpacked=file.location, provenance=replace(file.provenance, work=""))


def _origin(group: Sequence[FoundFile], folder: Path) -> str:
    """A path is taken from within its archive, which may have another name when it is downloaded again."""
    if keys := [file.submission for file in group if file.submission]:
        return min(keys)
    if group[0].provenance.author:
        return by_name(group[0].provenance)
    path = root.path if (root := group[0].root) and root.path != folder else _first_text(group).path
    top, *within = path.relative_to(folder).with_suffix("").parts
    return BY_PATH + ("/".join(within) or top).replace("\0", "")


def _first_text(group: Sequence[FoundFile]) -> FoundFile:
    return min(group, key=lambda file: bool(file.attachment))


def _named(group: Sequence[FoundFile], folder: Path) -> Iterator[tuple[FoundFile, str]]:
    """Each file with its name. An author's goes by its path within the work, if that tells it apart."""
    top = os.path.commonpath([file.path.parent for file in group])
    names = [_MOODLE_FOLDER.sub("", file.path.relative_to(top).as_posix()) for file in group]
    is_plain = group[0].provenance.author and len(set(names)) == len(group)
    for file, name in zip(group, names, strict=True):
        yield file, (name if is_plain else file.path.relative_to(folder).as_posix()).replace("\0", "")


def _stored(file: FoundFile, name: str, site: Site, stem: str) -> StoredFile:
    if file.problem:
        return StoredFile(name, problem=_cause(file.problem))
    path = stem + suffix_for(name)
    with file.location.open("rb") as source:
        save(site.files / path, iter(partial(source.read, 1 << 20), b""))
    return StoredFile(name, path, file_hash(file.location), moment=file.provenance.moment, handed_in=file.handed_in)


def _cause(problem: str) -> str:
    """Without the file's path, which is the server's own, or its name, which blind marking hides."""
    names_an_archive = isinstance(problem, Message) and problem.code == "no_documents"
    return Message("no_text") if names_an_archive else without_name(problem)


def _grouped(files: Sequence[FoundFile], progress: ProgressCallback) -> Iterator[list[FoundFile]]:
    groups: defaultdict[tuple[str, str], list[FoundFile]] = defaultdict(list)
    for file in files:
        author = work_key(replace(file.provenance, collection="", course=""))  # those are the assignment's
        groups[author, "" if author else os.path.splitext(file.path)[0]].append(file)
    for (author, _), group in groups.items():
        texts = [file for file in group if not file.attachment]
        if author or len(texts) == 1:
            yield group
        elif texts:
            attached = [file for file in group if file.attachment]
            yield from (work + attached for work in _by_text(texts, progress))
        else:
            yield group


def _by_text(files: Sequence[FoundFile], progress: ProgressCallback) -> Iterator[list[FoundFile]]:
    """Files of nobody's that differ in their suffix alone are one work only if they have one text."""
    documents = {}
    for file in tracked(files, "reading", progress):
        try:
            documents[file.url] = file.read(progress)
        except UnreadableError:
            yield [file]
    for work in gather_works([*documents.values()], ()):
        if isinstance(work, Document):
            yield [file for file in files if file.url in {one.url for one in work.files}]


def _about_upload(error: CopytrailError, folder: Path) -> UnreadableError:
    """A faulty list of authors, for one, is the examiner's to mend."""
    return UnreadableError(_without_folder(str(error), folder), "damaged")


def _without_folder(problem: str, folder: Path) -> str:
    if isinstance(problem, Message) and problem.code == "about":
        return about(PurePath(problem.arguments["name"]).name, problem)
    places = re.compile(rf"{re.escape(str(folder))}[/\\]?|{LIBRARY}/[0-9a-f]+/")
    return places.sub("", problem) if places.search(problem) else problem
