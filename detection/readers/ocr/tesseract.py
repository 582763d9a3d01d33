"""Tesseract, as a separate program."""

import os
import re
import shutil
import subprocess
import threading
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from statistics import median
from typing import TYPE_CHECKING, NamedTuple

from detection.languages import LANGUAGES
from detection.pictures.remembering import once_a_picture
from detection.readers.ocr.process import TesseractProcess
from detection.workers import core_count

if TYPE_CHECKING:
    from PIL.Image import Image

INSTALL = "apt install tesseract-ocr tesseract-ocr-rus tesseract-ocr-bel tesseract-ocr-chi-sim"
_UNSPACED = re.compile("(?<=[\u3000-\u9fff\uff00-\uffef“”]) | (?=[\u3000-\u9fff\uff00-\uffef])")


class OcrLine(NamedTuple):
    """A line that was recognised. Distances are in pixels from the top left corner."""

    text: str
    confidence: float
    """From 0 to 100."""
    left: float = 0
    right: float = 0
    middle: float = 0
    height: float = 0


def find_program() -> str:
    found = shutil.which("tesseract")
    return os.path.abspath(found) if found else ""


@cache
def models(program: str) -> dict[str, str]:
    """For each language whose own model is installed, those that read it."""
    listed = subprocess.run([program, "--list-langs"], capture_output=True, check=False).stdout.split()
    wanted = {code: language.tesseract.split("+") for code, language in LANGUAGES.items()}
    return {
        code: "+".join(name for name in names if name.encode() in listed)
        for code, names in wanted.items()
        if names[0].encode() in listed
    }


def command_for_missing(program: str, expected: str) -> str:
    """What installs the models that could read a picture which those at hand could not, or nothing if none could.

    That is the model of the file's own language, or else one for a script that no installed model reads.
    """
    installed = models(program)
    missing = [language for code, language in LANGUAGES.items() if code not in installed and language.tesseract]
    scripts = {LANGUAGES[code].script for code in installed}
    helpful = [one for one in missing if one.code == expected] or [one for one in missing if one.script not in scripts]
    packages = [f"tesseract-ocr-{one.tesseract.partition('+')[0].replace('_', '-')}" for one in helpful]
    return " ".join(["apt install", *packages]) if packages else ""


class Tesseract:
    """Reads the pictures of one file, for any number of threads. Its processes last until it is closed."""

    def __init__(self, program: str) -> None:
        self._program, self.models = program, models(program)
        self._idle: list[TesseractProcess] = []
        self._lock = threading.Lock()

    def recognise(self, picture: "Image", languages: str, *, one_block: bool = False) -> list[list[OcrLine]]:
        """The paragraphs of a grey picture that is dark on light. There are none if Tesseract fails on it."""
        options = "-l", languages, "--dpi", "300", "--psm", "6" if one_block else "3", "-c", "tessedit_do_invert=0"
        command = self._program, "stdin", "stdout", *options
        try:
            return _paragraphs(once_a_picture(picture, command, lambda: self._table(command, picture)))
        except OSError:
            return []

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _table(self, command: tuple[str, ...], picture: "Image") -> str:
        process = self._take_idle(command) or TesseractProcess(command)
        try:
            table = process.table(picture)
        except BaseException:
            process.close()
            raise
        with self._lock:
            self._idle.append(process)
            if len(self._idle) > core_count() + len(self.models):  # room for a trial of each language
                self._idle.pop(0).close()
        return table

    def _take_idle(self, command: tuple[str, ...]) -> TesseractProcess | None:
        with self._lock:
            for process in [one for one in self._idle if one.command == command]:
                self._idle.remove(process)
                if process.is_usable:
                    return process
                process.close()
        return None


def _paragraphs(table: str) -> list[list[OcrLine]]:
    paragraphs: defaultdict[tuple[str, str], defaultdict[str, list[list[str]]]] = defaultdict(lambda: defaultdict(list))
    for row in (line.split("\t") for line in table.splitlines()):
        # A word: its block, paragraph, line, box and confidence.
        if row[0] == "5" and len(row) == 12 and row[11].strip():
            paragraphs[row[2], row[3]][row[4]].append(row[6:])
    return [[_line(words) for words in lines.values()] for lines in paragraphs.values()]


def joined_lines(lines: Iterable[str]) -> str:
    """Lines as a paragraph. One that ends in a hyphen keeps its end, since the analyser knows which to close up."""
    return _UNSPACED.sub("", "".join(line + ("\n" if line.endswith("-") else " ") for line in lines)).strip()


def _line(words: list[list[str]]) -> OcrLine:
    boxes = [[int(number) for number in word[:4]] for word in words]
    letters = sum(len(word[5]) for word in words)
    return OcrLine(
        joined_lines([" ".join(word[5] for word in words)]),
        sum(float(word[4]) * len(word[5]) for word in words) / letters,
        min(left for left, *_ in boxes),
        max(left + width for left, _, width, _ in boxes),
        median(top + height / 2 for _, top, _, height in boxes),
        sorted(height for *_, height in boxes)[len(boxes) * 3 // 4],
    )
