"""Words between Belarusian and Russian, by Apertium. It is under the GPL, so it runs as a separate program."""

import re
import shutil
import subprocess
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from detection.errors import CopytrailError
from detection.messages import Message

PAIR = "bel-rus"
MISSING = Message("no_translator")


@cache
def installed() -> bool:
    if not shutil.which("apertium"):
        return False
    return PAIR.encode() in subprocess.run(["apertium", "-l"], capture_output=True, check=False).stdout.split()


def translate(words: Sequence[str]) -> list[str]:
    """The Russian for each word, or "" where Apertium does not know it. Words hold only letters and apostrophes.

    Each word is a sentence of its own. So it reads the same in every text, which lets two Belarusian texts match each
    other, and no reordering can cut it loose from its offsets.
    """
    listing = "".join(f"{word} .\n" for word in words)
    run = subprocess.run(["apertium", "-f", "none", PAIR], input=listing.encode(), capture_output=True, check=False)
    lines = run.stdout.decode(errors="replace").splitlines()
    if run.returncode or len(lines) != len(words):
        raise CopytrailError(
            f"Apertium translated {len(lines)} of {len(words)} Belarusian words (exit code {run.returncode}): "
            "reinstall the package apertium-bel-rus"
        )
    # * is an unknown word and @ one without a translation; # only lacks its Russian ending.
    return ["" if "*" in line or "@" in line else line.replace("#", "").strip(" .").lower() for line in lines]


def in_belarusian(lemmas: Sequence[str]) -> list[str]:
    """The Belarusian for those Russian lemmas that the dictionary has, in order. They hold only letters.

    Only the two dictionaries are run: the pair's tagger crashes on any word with two readings, such as `абсолютно`.
    """
    folder = Path(shutil.which("apertium") or "").resolve().parent.parent / "share/apertium" / f"apertium-{PAIR}"
    text = "".join(f"{lemma} .\n" for lemma in lemmas)
    for flags, name in ((["-w", "-N1"], "automorf"), (["-o"], "autobil")):
        command = ["lt-proc", *flags, str(folder / f"rus-bel.{name}.bin")]
        run = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=False)
        if run.returncode:
            raise CopytrailError(f"Apertium cannot read {command[-1]}: reinstall the package apertium-bel-rus")
        text = run.stdout
    return re.findall(r"^\^[^/]*/([\w'-]+)<", text, re.MULTILINE)
