"""The whole service in one ZIP file: its database, its files and the index.

The database is always saved as a SQLite file, so a later release can migrate it and either kind of server can take it.
"""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile

from django.core.management import call_command
from django.db import connection, connections, transaction

from copytrail.web.models import Examiner, Job
from copytrail.web.site import AREAS, Site, save
from copytrail.web.startup import migrate
from detection.errors import CopytrailError
from detection.library.export_files import export_documents, read_lines
from detection.library.export_format import read_export
from detection.library.importing import import_documents
from detection.progress import ProgressCallback
from detection.saving import replacing

FORMAT = 2
"""Format 1 had the reports as files, which the database's migration takes in."""
MANIFEST, DATABASE, INDEX = "copytrail-backup.json", "service.sqlite", "index.jsonl.gz"


def back_up(site: Site, path: Path, scratch: Path, progress: ProgressCallback) -> None:
    """It is safe while the service runs. The database comes first, so all that it names is there afterwards.

    `scratch` is the folder of the spare database.
    """
    if path.exists() and _format_of(path) is None:
        raise CopytrailError(f"{path} exists and is not a backup: name a new file")
    migrate("spare")
    with replacing(path, 0o600) as file, ZipFile(file, "w") as archive:
        archive.writestr(MANIFEST, json.dumps({"copytrail_backup": FORMAT}))
        with transaction.atomic():
            if connection.vendor == "postgresql":
                connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            _dump("default", scratch)
            # An upload is gone as soon as it has been unpacked, so it cannot wait for the other files.
            _add_files(archive, site, "uploads")
        _load("spare", scratch)
        connections["spare"].close()
        archive.write(scratch / DATABASE, DATABASE)
        _add_files(archive, site, "originals")
        with site.configuration.open_corpus() as corpus:
            export_documents(corpus, str(scratch / INDEX), progress)
        archive.write(scratch / INDEX, INDEX)


def restore(site: Site, path: Path, scratch: Path, progress: ProgressCallback) -> list[str]:
    """Fill a service that has no account yet. The database comes last, so it can be run again. Returns any problems."""
    if (found := _format_of(path)) is None:
        raise CopytrailError(f"{path} is not a whole backup: name a file that `copytrail backup` wrote")
    if found > FORMAT:
        raise CopytrailError(f"{path} has backup format {found}, and this copytrail reads {FORMAT}: upgrade copytrail")
    if Examiner.objects.exists():
        raise CopytrailError("this service has accounts already: restore into a new COPYTRAIL_HOME and database")
    try:
        with ZipFile(path) as archive:
            archive.extractall(scratch, (DATABASE, INDEX))
            for name in _files_in(archive):
                with archive.open(name) as source:
                    save(site.files / name, iter(partial(source.read, 1 << 20), b""))
    except (BadZipFile, KeyError, EOFError) as error:
        raise CopytrailError(f"{path} is damaged ({error}): copy it again") from error
    migrate("spare")
    with site.configuration.open_corpus() as corpus:
        lines = read_export(read_lines(str(scratch / INDEX)), f"the index in {path}")
        problems = [change.problem for change in import_documents(corpus, lines, progress) if change.problem]
    _dump("spare", scratch)
    with transaction.atomic():
        _load("default", scratch)
        Job.objects.update(lease="")
    return problems


def _dump(alias: str, scratch: Path) -> None:
    """Without the workers, which will not be running where it is restored, and the tickets, which sign people in."""
    rows = str(scratch / "rows.jsonl")
    left_out = ["web.Worker", "web.Ticket"]
    call_command("dumpdata", "web", exclude=left_out, database=alias, format="jsonl", output=rows, verbosity=0)


def _load(alias: str, scratch: Path) -> None:
    if (scratch / "rows.jsonl").stat().st_size:
        call_command("loaddata", str(scratch / "rows.jsonl"), database=alias, verbosity=0, skip_checks=True)


def _add_files(archive: ZipFile, site: Site, area: str) -> None:
    for folder, _, names in os.walk(site.files / area):
        for path in (Path(folder, name) for name in names):
            with suppress(FileNotFoundError):  # deleted meanwhile
                archive.write(path, path.relative_to(site.files))


def _files_in(archive: ZipFile) -> Iterator[str]:
    for name in archive.namelist():
        if (parts := PurePosixPath(name).parts)[0] in (*AREAS, "reports") and ".." not in parts:
            yield name


def _format_of(path: Path) -> int | None:
    with suppress(BadZipFile, KeyError, ValueError, TypeError), ZipFile(path) as archive:
        return int(json.loads(archive.read(MANIFEST))["copytrail_backup"])
    return None
