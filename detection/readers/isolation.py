"""Read a user's file in a worker process, so that one which hangs a parser or crashes it costs only itself."""

import atexit
import signal
from collections import deque
from collections.abc import Sequence
from pathlib import Path

from detection.errors import CopytrailError
from detection.messages import Message, about
from detection.progress import ProgressCallback
from detection.readers import is_plain_text, load, read_bytes
from detection.readers.allowance import allowance
from detection.readers.errors import UnreadableError
from detection.readers.ocr import Ocr
from detection.readers.ocr.tesseract import find_program
from detection.text.extracted import ExtractedText
from detection.workers import JobError, Worker

Result = ExtractedText | UnreadableError

_idle: deque[Worker[Result]] = deque()


def read_isolated(path: Path, progress: ProgressCallback, doubted_pages: Sequence[int] = ()) -> ExtractedText:
    """The whole text of a file. Raises `UnreadableError`."""
    data, name = load(path), str(path)
    if is_plain_text(data, name):  # it meets no parser
        return read_bytes(data, name=name)
    worker = _take_worker()
    try:
        result = worker.run((data, name, find_program(), doubted_pages), progress)
    except JobError as error:
        worker.close()
        if worker.process.returncode in (-signal.SIGXCPU, -signal.SIGABRT, -signal.SIGTRAP, -signal.SIGILL):
            raise UnreadableError(about(name, Message("too_demanding")), "too_large") from None
        cause = str(error).strip().rpartition("\n")[2][:100]
        raise UnreadableError(about(name, Message("reader_failed", cause=cause)), "damaged") from None
    except BaseException:
        worker.close()
        raise
    _idle.append(worker)
    if isinstance(result, CopytrailError):
        raise result
    return result


def read_for_parent(job: tuple[bytes, str, str, Sequence[int]], progress: ProgressCallback) -> Result:
    data, name, tesseract, doubted_pages = job
    try:
        with allowance(len(data)):
            return read_bytes(data, name=name, ocr=Ocr(tesseract, progress, doubted_pages=doubted_pages))
    except UnreadableError as error:
        return error


def _take_worker() -> Worker[Result]:
    while True:
        try:
            worker = _idle.pop()
        except IndexError:
            return Worker(read_for_parent)
        if worker.process.poll() is None:
            return worker
        worker.close()


@atexit.register
def _close_workers() -> None:
    while _idle:
        _idle.pop().close()
