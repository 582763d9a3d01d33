"""Take files from a request, within the limits, and put them safely on disk before anything is promised."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from copytrail.web import erasure, limits
from copytrail.web.models import Assignment, Examiner, Job, LibraryUpload, ReceivedFile, new_key
from copytrail.web.queue import enqueue
from copytrail.web.site import save
from copytrail.web.tasks.intake import StoredFile, originals_of, stored_files
from detection.document import file_hash
from detection.library.archives import is_archive
from detection.library.files import found_files, holds_several_works
from detection.readers.limits import MAX_FILE_BYTES, MEGABYTE
from detection.report.writing import numbered
from detection.scratch import holding
from detection.system import allowed_name
from index.records import Provenance

LONGEST_STEM = 200  # bytes; file systems allow 255 for a name


class RefusalError(Exception):
    """A request that cannot be granted. `code` names its wording, and is what the API gives."""

    def __init__(self, code: str, status: int = 422, **arguments: object) -> None:
        super().__init__(code)
        self.code, self.status, self.arguments = code, status, arguments


def require_room(examiner: Examiner, more: int = 1) -> None:
    waiting = Job.objects.exclude(kind="erase")
    if waiting.filter(examiner=examiner).count() + more > limits.MAX_WAITING:
        raise RefusalError("queue_full", 429, limit=limits.MAX_WAITING)
    if waiting.count() + more > limits.MAX_WAITING_IN_ALL:
        raise RefusalError("queue_full", 429, limit=limits.MAX_WAITING_IN_ALL)


@contextmanager
def files_of_work(
    examiner: Examiner, uploads: Sequence[UploadedFile], moment: str = "", *, is_repeated: bool = False
) -> Iterator[list[StoredFile]]:
    """One work's files, stored, for a transaction that takes those that it needs. A repeated request needs no room."""
    _require_files(examiner, uploads, 0 if is_repeated else 1)
    with _saved(uploads) as (folder, paths):
        stored = _one_work(paths, folder, moment, may_be_a_class=True)
        with transaction.atomic():
            yield stored


@contextmanager
def files_of_submission(
    uploads: Sequence[UploadedFile], at: datetime, *, keep_received: bool = False
) -> Iterator[tuple[list[StoredFile], list[ReceivedFile]]]:
    """The same for files whose authors are known, and with `keep_received` the unsaved rows of the files as they came.

    A full queue refuses none of these: a student cannot wait until after the deadline.
    """
    if not uploads:
        raise RefusalError("no_file")
    with _saved(uploads) as (folder, paths):
        stored = _one_work(paths, folder, f"{at:%Y-%m-%d %H:%M:%S}", may_be_a_class=False)
        kept = enumerate(zip(uploads, paths, strict=True) if keep_received else ())
        received = [_received(upload, path, f"{originals_of(folder)}received-{n}") for n, (upload, path) in kept]
        with transaction.atomic():
            yield stored, received


def _received(upload: UploadedFile, saved: Path, path: str) -> ReceivedFile:
    save(settings.SITE.files / path, upload.chunks())
    name = upload.name.encode(errors="replace").decode()
    return ReceivedFile(name=name, path=path, sha256=file_hash(saved), size=upload.size)


@contextmanager
def _saved(uploads: Sequence[UploadedFile]) -> Iterator[tuple[str, list[Path]]]:
    """One work's files in a new upload's folder. What no row has taken by the end of the block is deleted."""
    if len(uploads) > limits.MAX_FILES_OF_WORK:
        raise RefusalError("too_many_files", 413, limit=limits.MAX_FILES_OF_WORK)
    for upload in uploads:
        if upload.size > MAX_FILE_BYTES:
            raise RefusalError("too_large", 413, limit=MAX_FILE_BYTES // MEGABYTE)
    with _new_upload() as folder:
        paths = [settings.SITE.files / folder / name for name in _distinct_names(uploads)]
        for upload, path in zip(uploads, paths, strict=True):
            save(path, upload.chunks())
        yield folder, paths
    erasure.discard_upload(folder)


def _one_work(paths: Sequence[Path], folder: str, moment: str, *, may_be_a_class: bool) -> list[StoredFile]:
    """An archive is opened, unless it holds a class: its students must not become one work."""
    with found_files(paths, most_bytes=MAX_FILE_BYTES, with_lists=False) as found:
        for archive in filter(is_archive, paths if may_be_a_class else ()):
            members = [file for file in found if file.path.is_relative_to(archive)]
            if holds_several_works(members, archive) or all(file.path == archive for file in members):
                raise RefusalError("one_work_only", name=archive.name)
        files = [replace(file, provenance=Provenance("one author")) for file in found]
        stems = {file: f"{originals_of(folder)}{number}" for number, file in enumerate(files)}
        stored = stored_files(files, settings.SITE.files / folder, settings.SITE, stems)
        return [file._replace(moment=moment, handed_in="") for file in stored]


def fingerprint(files: Sequence[StoredFile], given: Provenance, engines: Sequence[str] | None) -> str:
    """Of a request. Fingerprints are stored, so this wording of its fields must not change."""
    author, collection, date = given.author, given.collection, given.date
    fields = f"Provenance({author=!a}, author_id={given.author_id!a}, {collection=!a}, {date=!a}, is_template=False)"
    return hashlib.sha256(
        f"[{[file.sha256 for file in files]}, ({fields}, {engines!a})]{given.course}".encode()
    ).hexdigest()


def take_class(assignment: Assignment, examiner: Examiner, uploads: Sequence[UploadedFile]) -> None:
    _require_files(examiner, uploads, len(uploads))
    with _folder_of(uploads) as arguments:
        enqueue("unpack", examiner, assignment=assignment, arguments=arguments)


def take_template(assignment: Assignment, examiner: Examiner, upload: UploadedFile) -> None:
    _require_files(examiner, [upload], 1)
    with _folder_of([upload]) as arguments:
        template = assignment.templates.create(name=arguments["name"])
        more = {"template": template.pk, "path": f"{arguments['upload']}/{arguments['name']}"}
        enqueue("template", examiner, assignment=assignment, arguments=arguments | more)


def take_for_library(examiner: Examiner, uploads: Sequence[UploadedFile], given: Provenance) -> None:
    _require_files(examiner, uploads, 1)
    with _folder_of(uploads) as arguments:
        row = LibraryUpload.objects.create(name=arguments["name"])
        enqueue("library", examiner, arguments=arguments | {"row": row.pk, "provenance": asdict(given)})


def _require_files(examiner: Examiner, uploads: Sequence[UploadedFile], jobs: int) -> None:
    if not uploads:
        raise RefusalError("no_file")
    if jobs:
        require_room(examiner, jobs)


@contextmanager
def _folder_of(uploads: Sequence[UploadedFile]) -> Iterator[dict[str, str]]:
    """A job's arguments for the files, in a folder of their own and under their names, which may say whose they are."""
    names = _distinct_names(uploads)
    with _new_upload() as folder:
        for upload, name in zip(uploads, names, strict=True):
            save(settings.SITE.files / folder / name, upload.chunks())
        with transaction.atomic():
            yield {"upload": folder, "name": names[0] + (f" (+{len(names) - 1})" if len(names) > 1 else "")}


@contextmanager
def _new_upload() -> Iterator[str]:
    """A folder that is held for as long as the request lasts. If the process is killed, `erasure.sweep` finds it."""
    folder = f"uploads/{new_key()}"
    try:
        (settings.SITE.files / folder).mkdir(0o700, parents=True)
        with holding(settings.SITE.files / folder):
            yield folder
    except BaseException:
        erasure.discard_upload(folder)
        raise


def _distinct_names(uploads: Sequence[UploadedFile]) -> list[str]:
    names: dict[str, None] = {}
    for stem, suffix in (os.path.splitext(_name(upload)) for upload in uploads):
        names[next(free + suffix for free in numbered(stem) if free + suffix not in names)] = None
    return list(names)


def _name(upload: UploadedFile) -> str:
    """Django has removed its folders and its control characters. One that begins with a dot would be passed over."""
    stem, suffix = os.path.splitext(upload.name)
    stem = stem.encode(errors="replace")[:LONGEST_STEM].decode(errors="ignore").lstrip(".") or "file"
    return allowed_name(stem + suffix.encode(errors="replace")[:20].decode(errors="ignore"))
