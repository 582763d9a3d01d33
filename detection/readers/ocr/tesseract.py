"""Tesseract, as a separate program."""

import hashlib
import os
import re
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, lru_cache
from statistics import median
from typing import NamedTuple

from detection.languages import LANGUAGES

INSTALL = "apt install tesseract-ocr tesseract-ocr-rus tesseract-ocr-bel tesseract-ocr-chi-sim"
SECONDS_A_PICTURE = 120
MOST_REMEMBERED = 300
"""Readings, of some kilobytes each. A class shares a task sheet's pictures, and a work may come in two formats."""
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


@dataclass(frozen=True)
class _Call:
    command: tuple[str, ...]
    digest: bytes
    picture: list[bytes] = field(compare=False)
    """It is taken out when it is read, so that only its digest is remembered."""


def find_program() -> str:
    return shutil.which("tesseract") or ""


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


def recognise(program: str, picture: bytes, languages: str, *, one_block: bool = False) -> list[list[OcrLine]]:
    """The paragraphs of a picture that is given as a PGM file. There are none if Tesseract fails on it."""
    command = [program, "stdin", "stdout", "-l", languages, "--dpi", "300", "--psm", "6" if one_block else "3"]
    # The picture is dark on light already.
    command += ["-c", "tessedit_create_tsv=1", "-c", "tessedit_do_invert=0"]
    try:
        table = _output(_Call(tuple(command), hashlib.sha256(picture).digest(), [picture]))
    except subprocess.SubprocessError:
        return []
    paragraphs: defaultdict[tuple[str, str], defaultdict[str, list[list[str]]]] = defaultdict(lambda: defaultdict(list))
    for row in (line.split("\t") for line in table.splitlines()):
        # A word: its block, paragraph, line, box and confidence.
        if row[0] == "5" and len(row) == 12 and row[11].strip():
            paragraphs[row[2], row[3]][row[4]].append(row[6:])
    return [[_line(words) for words in lines.values()] for lines in paragraphs.values()]


@lru_cache(MOST_REMEMBERED)
def _output(call: _Call) -> str:
    """A failure raises, and so is not remembered."""
    run = subprocess.run(
        call.command,
        input=call.picture.pop(),
        capture_output=True,
        timeout=SECONDS_A_PICTURE,
        check=True,
        env=os.environ | {"OMP_THREAD_LIMIT": "1"},  # its own threads cost more than they save
    )
    return run.stdout.decode(errors="replace")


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
