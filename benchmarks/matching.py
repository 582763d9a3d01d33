"""Accuracy and speed of the default method on the labelled sets, beside the baselines. Times are CPU seconds."""

import re
import sys
import time
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.contenders import BASELINES
from benchmarks.public_data import DATA
from benchmarks.scores import describe, score, verdict

OTHERS = ("units", "blocks", *BASELINES)
# The slow baselines would take an hour on all of pan-en.
PAN_SAMPLE = 10


def floor_seconds(name: str) -> float:
    """Read the set's files and list every word, lower-cased, with its offset."""
    with TemporaryDirectory() as folder:
        zipfile.ZipFile(DATA / "pairs" / f"{name}.zip").extractall(folder)
        files = list(Path(folder).rglob("*.txt"))
        started = time.process_time()
        for file in files:
            _ = [(word.group().lower(), word.start()) for word in re.finditer(r"\w+", file.read_text())]
        return time.process_time() - started


def row(name: str, contender: str = "default", every: int = 1) -> dict[str, Any]:
    figures = score(name, contender, every)
    label = name if every == 1 else f"{name}, 1 in {every}"
    print(
        f"{label:16}{contender:14}{figures['cpu']:6.1f} s {figures['memory'] / 1e6:5.0f} MB  {describe(figures)}",
        flush=True,
    )
    return figures


def main() -> int:
    floor, english = floor_seconds("pan-en"), row("pan-en")
    for contender in ("default", *OTHERS):
        row("pan-en", contender, PAN_SAMPLE)
    russian = {contender: row("paraplag-ru", contender) for contender in ("default", *OTHERS)}["default"]
    chinese = {contender: row("planted-zh", contender) for contender in ("default", *OTHERS)}
    times_floor, times_units = english["cpu"] / floor, chinese["units"]["cpu"] / chinese["default"]["cpu"]
    return verdict(
        {
            "pan-en: plagdet at least 0.905": english["all"]["score"] >= 0.905,
            "pan-en: at most 1% of unrelated pairs flagged": english["unrelated"]["flagged"] <= 0.01,
            "paraplag-ru: F1 at least 0.87 light": russian["light"]["score"] >= 0.87,
            "paraplag-ru: F1 at least 0.70 heavy": russian["heavy"]["score"] >= 0.70,
            "planted-zh: F1 at least 0.98": chinese["default"]["all"]["score"] >= 0.98,
            "planted-zh: at most 3% of unrelated pairs flagged": chinese["default"]["unrelated"]["flagged"] <= 0.03,
            f"pan-en: {times_floor:.1f} times the floor of {floor:.1f} s, at most 8": times_floor <= 8,
            "pan-en: under 1.5 GB": english["memory"] < 1.5e9,
            f"planted-zh: {times_units:.1f} times as fast as units, at least 3": times_units >= 3,
        }
    )


if __name__ == "__main__":
    sys.exit(main())
