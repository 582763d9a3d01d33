"""Export files: plain, gzipped, or a standard stream."""

import gzip
import os
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path

from detection.corpus.corpus import Corpus
from detection.errors import CopytrailError
from detection.library.export_format import export_lines, format_of
from detection.progress import Progress, ProgressCallback
from detection.saving import replacing
from index.private import private_file_mode
from index.records import StoredDocument

STREAM = "-"
_GZIP = b"\x1f\x8b"


def read_lines(name: str) -> Iterator[bytes]:
    """An export's lines. A gzip stream that breaks off just ends: the export's own count shows that."""
    try:
        # Not `sys.stdin` itself, which Python cannot close on exit while another thread is waiting on it.
        with open(sys.stdin.fileno(), "rb", closefd=False) if name == STREAM else Path(name).open("rb") as file:
            yield from gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP) else file
    except EOFError:
        return
    except (gzip.BadGzipFile, zlib.error) as error:
        raise CopytrailError(f"{name} is damaged ({error}): export or copy it again") from error
    except OSError as error:
        raise CopytrailError(f"{name} cannot be read ({error.strerror}): check the path") from error


def export_documents(corpus: Corpus, name: str, progress: ProgressCallback) -> int:
    """Write the whole index to a file or to standard output, and return the number of documents."""
    ids, exported = [*corpus.ids()], 0

    def documents() -> Iterator[StoredDocument]:
        nonlocal exported
        for exported, stored in enumerate(corpus.documents(ids), 1):
            progress(Progress("exporting", exported, len(ids)))
            yield stored

    _write_lines(name, export_lines(documents()))
    return exported


def _write_lines(name: str, lines: Iterable[bytes]) -> None:
    """Write an export. An earlier one stays whole until the new one is, and no other file is ever replaced."""
    if name == STREAM:
        sys.stdout.buffer.writelines(lines)
        sys.stdout.buffer.flush()
        return
    path, is_gzip = Path(os.path.realpath(name)), name.lower().endswith(".gz")
    if path.exists() and not (path.is_file() and (not path.stat().st_size or format_of(next(read_lines(name), b"")))):
        raise CopytrailError(f"{name} exists and is not an export: name a new file, or - for standard output")
    try:
        with (
            replacing(path, private_file_mode(path.parent)) as file,
            gzip.GzipFile(path.name, "wb", 4, file) if is_gzip else nullcontext(file) as out,
        ):
            out.writelines(lines)
    except OSError as error:
        raise CopytrailError(f"{name} cannot be written ({error.strerror}): check its folder and the disk") from error
