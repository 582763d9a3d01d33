"""The files that one check is given, read into documents."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from detection.document import Document
from detection.errors import CopytrailError, UsageError
from detection.library.archives import is_archive
from detection.library.attachments import Kind
from detection.library.files import found_files
from detection.library.latex_projects import is_source
from detection.messages import about
from detection.pictures.fingerprints import Fingerprint
from detection.progress import ProgressCallback, tracked
from detection.provenance import filled
from detection.readers.errors import is_mere_picture, pictures_in
from index.records import Provenance


@dataclass(frozen=True)
class Failure:
    """A file of a batch that could not be checked, with the cause and the remedy."""

    name: str
    problem: str
    provenance: Provenance = Provenance()
    is_mere_picture: bool = False
    attachment: Kind | None = None
    pictures: tuple[Fingerprint, ...] = field(default=(), repr=False)


Submission = Document | Failure


def is_batch(paths: Sequence[Path]) -> bool:
    return len(paths) != 1 or os.path.isdir(paths[0]) or is_archive(paths[0])


def is_one_work(path: Path) -> bool:
    """Whether a folder or an archive is one project as a whole."""
    with found_files([path]) as files:
        return all(file.root and file.root.path == path for file in files) or (
            len(files) == 1 and is_source(files[0].path)
        )


def read_submissions(
    paths: Sequence[Path], progress: ProgressCallback, given: Provenance = Provenance(), author_list: Path | None = None
) -> list[Submission]:
    """Each file, named by enough of its path to tell it from the others. It is an error if none can be read."""
    submissions: list[Submission] = []
    errors: list[CopytrailError] = []
    with found_files(paths, author_list) as found:
        files = [file for file in found if not file.is_litter_of_class(given)] or found
        if given.author and len({file.provenance.author for file in files} - {""}) > 1:
            raise UsageError(
                "--author would join several authors' files into one work: leave it out, or check one work"
            )
        folders = [Path(os.path.abspath(file.path)).parent for file in files]
        # On Windows, files on two drives have no folder in common.
        root = os.path.commonpath(folders) if len({folder.drive.lower() for folder in folders}) == 1 else ""
        for file in tracked(files, "reading", progress):
            name = Path(os.path.relpath(file.path, root) if root else os.path.abspath(file.path)).as_posix()
            provenance = filled(given, file.provenance)
            try:
                submissions.append(replace(file.read(progress), name=name, provenance=provenance))
            except CopytrailError as error:
                errors.append(error)
                submissions.append(
                    Failure(
                        name,
                        about(name, str(error)),
                        provenance,
                        is_mere_picture(error),
                        file.attachment,
                        pictures_in(error),
                    )
                )
    if len(errors) == len(submissions):
        errors = [
            error for _, error in sorted(zip(files, errors, strict=True), key=lambda one: bool(one[0].attachment))
        ]
        others = f" (and none of the other {len(errors) - 1} could be checked)"
        raise CopytrailError(f"{errors[0]}{others}") if len(errors) > 1 else errors[0]
    return submissions
