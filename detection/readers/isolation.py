"""Read a user's file in a worker process, so that one which hangs a parser or crashes it costs only itself."""

import atexit
from collections.abc import Sequence
from pathlib import Path

from detection.messages import Message, about
from detection.progress import ProgressCallback
from detection.readers import is_plain_text, load, read_bytes
from detection.readers.allowance import allowance
from detection.readers.errors import UnreadableError
from detection.readers.ocr import Ocr
from detection.readers.ocr.tesseract import find_program
from detection.system import EXITS_AT_A_LIMIT
from detection.text.extracted import ExtractedText
from detection.workers import MOST_WORKERS, WorkerError, WorkerPool, WorkerTimeoutError


def read_isolated(path: Path, progress: ProgressCallback, doubted_pages: Sequence[int] = ()) -> ExtractedText:
    """The whole text of a file. Raises `UnreadableError`."""
    data, name = load(path), str(path)
    if is_plain_text(data, name):  # it meets no parser
        return read_bytes(data, name=name)
    try:
        return _readers.call(data, name, find_program(), doubted_pages, progress=progress)
    except WorkerError as error:
        if isinstance(error.expected, UnreadableError):
            raise error.expected from None
        if isinstance(error, WorkerTimeoutError) or error.exit_code in EXITS_AT_A_LIMIT:
            raise UnreadableError(about(name, Message("too_demanding")), "too_large") from None
        raise UnreadableError(about(name, Message("reader_failed", cause=error.last_line[:100])), "damaged") from None


def _read_in_child(
    data: bytes, name: str, tesseract: str, doubted_pages: Sequence[int], progress: ProgressCallback
) -> ExtractedText:
    with allowance(len(data)):
        return read_bytes(data, name=name, ocr=Ocr(tesseract, progress, doubted_pages=doubted_pages))


_readers = WorkerPool(_read_in_child, MOST_WORKERS)
atexit.register(_readers.close)
