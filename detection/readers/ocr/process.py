"""A Tesseract that keeps running, and reads one picture after another.

Starting it and loading its models takes as long as reading three lines. It is still a program of its own, and no
library in this process, so a picture that crashes or hangs it costs only that picture.
"""

import os
import re
import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import cache
from typing import TYPE_CHECKING

from detection.scratch import scratch_folder

if TYPE_CHECKING:
    from PIL.Image import Image

SECONDS_A_PICTURE = 120
SECONDS_IN_USE = 10
"""After so long it gets no further picture. It inherits a limit on processor time, which a long scan would use up."""
_BLANK = b"P5 8 8 255 " + b"\xff" * 64


class TesseractProcess:
    def __init__(self, command: Sequence[str]) -> None:
        self.command = command
        self._started = time.monotonic()
        with ExitStack() as stack:
            self._folder = stack.enter_context(scratch_folder())
            (self._folder / "blank.pgm").write_bytes(_BLANK)
            self._process = subprocess.Popen(
                [*command, "-c", "stream_filelist=1", "-c", "tessedit_create_tsv=1"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                cwd=self._folder,
                env=os.environ | {"OMP_THREAD_LIMIT": "1"},  # its own threads cost more than they save
            )
            self._resources = stack.pop_all()

    @property
    def is_usable(self) -> bool:
        is_fresh = time.monotonic() - self._started < SECONDS_IN_USE
        return is_fresh and _answers_at_once(self.command[0]) and self._process.poll() is None

    def table(self, picture: "Image") -> str:
        """What it reads in a grey picture, as tab-separated rows. Raises `OSError` if it fails or takes too long."""
        names, output = self._process.stdin, self._process.stdout
        assert names is not None and output is not None
        picture.save(path := self._folder / "picture.tif")  # Tesseract is much slower to load PGM, and we to write PNG
        (deadline := threading.Timer(SECONDS_A_PICTURE, self._process.kill)).start()
        try:
            # Nothing marks the end of a page's rows, but the row that begins the next page. So a blank one follows.
            names.write(b"picture.tif\nblank.pgm\n")
            names.flush()
            if not _answers_at_once(self.command[0]):
                names.close()
            rows: list[bytes] = []
            pages = 0
            for row in output:
                if (pages := pages + row.startswith(b"1\t")) == 2:
                    return b"".join(rows).decode(errors="replace")
                rows.append(row)
            raise ChildProcessError("Tesseract has stopped")
        finally:
            deadline.cancel()
            path.unlink()

    def close(self) -> None:
        self._process.kill()
        with self._resources, suppress(OSError), self._process:  # closes its pipes, and waits for it
            pass


@cache
def _answers_at_once(program: str) -> bool:
    """Before version 5.0, Tesseract holds its output back until it ends. So each process can read only one picture."""
    version = subprocess.run([program, "--version"], capture_output=True, check=False).stdout
    return bool(re.match(rb"tesseract v?(?:[5-9]|\d\d)\.(?!.*alpha)", version))
