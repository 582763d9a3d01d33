"""Real papers and coursework, each set checked against itself by command: false accusations, noise, and reuse kept.

The labels are model-labelled. Each marks a stretch as `reuse`, which a fair examiner would want to see, or as `noise`,
and finds its place by a checksum of its first letters. A label whose text is not found counts as not matched.
"""

import json
import sys
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.commands import run
from benchmarks.public_data import DATA
from benchmarks.scores import Figure, report
from detection.readers import read_bytes
from detection.readers.ocr import Ocr
from detection.text.extracted import ExtractedText

MOST_NOISE = {"papers": 0.15, "coursework": 0.25}
LEAST_REUSE = 0.97
CHECKSUM_LETTERS = 16
STATUSES = {"reuse": ("borrowed", "own"), "noise": ("borrowed",)}


def read_works(set_name: str) -> dict[str, ExtractedText]:
    """A set's works by their names in its archive, without their pictures."""
    with zipfile.ZipFile(DATA / "real" / f"{set_name}.zip") as archive:
        members = (one for one in archive.namelist() if one.startswith("works/") and not one.endswith((".csv", "/")))
        return {one: read_bytes(archive.read(one), name=one, ocr=Ocr(looks_at_pictures=False)) for one in members}


def counted(data: dict[str, Any], statuses: tuple[str, ...]) -> NDArray[np.bool_]:
    """(characters,): whether each is credited under one of the statuses."""
    found = np.zeros(len(data["document"]["text"]), bool)
    for passage in (one for one in data["passages"] if one["status"] in statuses and one["share"]):
        for sentence in passage["sentences"]:
            found[sentence["start"] : sentence["end"]] = True
    for exclusion in data["exclusions"]:
        found[exclusion["start"] : exclusion["end"]] = False
    return found


def located(text: str, labels: list[dict[str, Any]]) -> Iterator[tuple[str, list[int]]]:
    """Each of one work's labels whose place is found: its verdict, and the offsets of its letters."""
    offsets = [offset for offset, sign in enumerate(text) if sign.isalnum()]
    letters = "".join(filter(str.isalnum, text))
    places = defaultdict(list)
    for at in range(len(letters) if labels else 0):
        places[zlib.crc32(letters[at : at + CHECKSUM_LETTERS].encode())].append(at)
    for label in (one for one in labels if one["head"] in places):
        first = places[label["head"]][: label["occurrence"] + 1][-1]
        yield label["verdict"], offsets[first : first + label["letters"]]


def letters_counted(data: dict[str, Any], labels: list[dict[str, Any]]) -> Counter[str]:
    """For each verdict, the letters of one work's labels that count."""
    masks = {verdict: counted(data, statuses) for verdict, statuses in STATUSES.items()}
    hits: Counter[str] = Counter()
    for verdict, offsets in located(data["document"]["text"], labels):
        hits[verdict] += int(masks[verdict][offsets].sum())
    return hits


def figures(name: str, folder: Path) -> Iterator[Figure]:
    with zipfile.ZipFile(DATA / "real" / f"{name}.zip") as archive:
        archive.extractall(folder)
    cost = run(folder / "home", "check", folder / "works", "--engines=none", f"--out={folder / 'out'}")
    labels = [json.loads(line) for line in (folder / "labels.jsonl").read_text("utf-8").splitlines()]
    reports = [json.loads(path.read_bytes()) for path in folder.glob("out/*/report.json")]
    hits: Counter[str] = Counter()
    for data in reports:
        hits += letters_counted(data, [one for one in labels if one["work"] == Path(data["document"]["url"]).name])
    sizes = {verdict: sum(one["letters"] for one in labels if one["verdict"] == verdict) for verdict in STATUSES}
    works = len([*(folder / "works").iterdir()]) - 1  # without the list of authors
    yield Figure("reuse that counts", hits["reuse"] / sizes["reuse"], least=LEAST_REUSE)
    yield Figure("noise that counts as borrowed", hits["noise"] / sizes["noise"], most=MOST_NOISE[name])
    yield Figure("works with a sign of evasion", sum(bool(one["flags"]) for one in reports), f"of {works}", most=0)
    yield Figure("works not checked in full", works - sum(one["status"] == "complete" for one in reports), most=0)
    yield Figure("CPU seconds a work", cost.cpu / works)


def main() -> int:
    with TemporaryDirectory() as folder:
        missed = [report(name, figures(name, Path(folder, name).resolve())) for name in MOST_NOISE]
    return int(any(missed))


if __name__ == "__main__":
    sys.exit(main())
