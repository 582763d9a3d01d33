"""What the commands print: lines that untrusted text cannot act through, and progress bars."""

import logging
import os
import re
import shutil
import sys
from typing import Self, TextIO

from tqdm import tqdm

from detection.progress import Progress
from detection.system import is_broken_pipe

logger = logging.getLogger(__name__)
logger.addHandler(logging.NullHandler())

# Control characters, line separators, bidirectional overrides, and the surrogates of an undecodable file name.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]+")
_BAR = "{desc} {percentage:3.0f}%|{bar}| {n_fmt}/{total_fmt} {unit}{postfix} [{elapsed}]"
_UNITS = {"searching": "queries", "recognising": "pictures"}
_COUNTER = "{desc} {n_fmt} {unit}{postfix} [{elapsed}]"


def printable(text: str) -> str:
    """The text on one line, unable to move the cursor, recolour or reorder what follows."""
    return _ACTIVE.sub(" ", text)


def say(*lines: str, error: bool = False) -> None:
    """Print lines on standard output or standard error, and copy them into Scrapy's log if one is kept.

    A reader that has gone, as in `| head`, is no failure of the work, which goes on.
    """
    stream = sys.stderr if error else sys.stdout
    for line in map(printable, lines):
        logger.info("%s", line)
        try:
            tqdm.write(line, stream)
            stream.flush()
        except OSError as failure:
            if not is_broken_pipe(failure):
                raise
            discard(stream)


def discard(stream: TextIO) -> None:
    """Send the rest of the stream nowhere. Python flushes it once more on exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


class ProgressBar:
    """A progress callback. It prints messages on standard error, and draws a bar there if that is a terminal."""

    def __init__(self) -> None:
        self._bar: tqdm | None = None
        self._shown: tuple[str, int | None] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def __call__(self, step: Progress) -> None:
        if step.message:
            say(step.message, error=True)
        if self._bar is None or self._shown != (step.stage, step.total):
            self.__exit__()
            # The size is given, because tqdm draws nothing on a terminal that reports none, as a container's may.
            columns, rows = shutil.get_terminal_size()
            unit, layout = _UNITS.get(step.stage, "documents"), _BAR if step.total else _COUNTER
            options = {"bar_format": layout, "disable": None, "leave": False, "ncols": columns - 1, "nrows": rows}
            self._bar = tqdm(desc=step.stage.title(), total=step.total, unit=unit, miniters=0, **options)
            self._shown = step.stage, step.total
        self._bar.set_postfix_str(step.detail, refresh=False)
        self._bar.update(step.done - self._bar.n)
