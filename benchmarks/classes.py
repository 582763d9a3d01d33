"""What a class costs, by command and in the service: CPU time, disk, and the copies that are found.

The classes are 73 published papers, 200 works that are nearly the same, and 30 against 300 made in this way.
Each work is a passage of 400 words that all were given, and a Russian news story or essay of its own. One in ten has
a chatbot's deep rewrite of a classmate's text in place of that, which `compare` of the two measures.
"""

import json
import random
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import copytrail
from benchmarks.commands import Cost, run
from benchmarks.doors import cpu_seconds, uploaded
from benchmarks.public_data import DATA, prose
from benchmarks.scale_data import first_words
from benchmarks.scores import Figure, report
from tests.support.service import Service

SIZES, COMMON_WORDS = (30, 300), 400
ALIKE, ALIKE_WORDS, CHANGED = 200, 750, 0.02


def rewrites() -> list[tuple[str, str]]:
    """Texts, each with its deep rewrite."""
    with zipfile.ZipFile(DATA / "libraries" / "rewritten-ru.zip") as archive:
        pieces = [json.loads(line) for line in archive.read("pieces.jsonl").splitlines()]
        return [
            (archive.read(one["source"]).decode(), archive.read(one["work"]).decode()[one["start"] : one["end"]])
            for one in pieces
            if one["kind"] == "deep"
        ]


def write_class(folder: Path, size: int) -> list[tuple[Path, Path]]:
    """Gives each work that rewrites another, with that other."""
    common = first_words(prose("ru-science").values(), COMMON_WORDS)
    texts = [text for pair in rewrites()[: size // 10] for text in pair]
    paths = [folder / f"{number:03}.txt" for number in range(size)]
    copies = [*zip(paths[1 : len(texts) : 2], paths[::2], strict=False)]
    texts += [first_words([text], 300) for text in prose("ru-news").values() if len(text.split()) >= 250]
    folder.mkdir()
    for path, text in zip(paths, texts[:size], strict=True):
        path.write_text(f"{common}\n\n{text}", "utf-8")
    return copies


def measure(folder: Path, size: int) -> tuple[Cost, int, float, int]:
    """The cost, the bytes written, the share found of what `compare` finds, and the fewest holders counted."""
    copies, out = write_class(folder / f"class-{size}", size), folder / f"reports-{size}"
    cost = run(folder / f"home-{size}", "check", folder / f"class-{size}", "--engines=none", f"--out={out}")
    reports = {path.parent.name: json.loads(path.read_bytes()) for path in out.glob("*/report.json")}
    common = len(first_words(prose("ru-science").values(), COMMON_WORDS))

    def copied(data: dict, source: Path) -> int:
        ids = {one["id"] for one in data["sources"] if one["url"] == str(source)}
        sentences = (one for passage in data["passages"] if passage["source"] in ids for one in passage["sentences"])
        return sum(one["end"] - one["start"] for one in sentences if one["start"] >= common)

    found = sum(copied(reports[copy.stem], source) for copy, source in copies)
    findable = sum(copied(copytrail.compare(copy, [source]).to_dict(), source) for copy, source in copies)
    holders = min(max(data["common"], key=lambda one: one["end"] - one["start"])["works"] for data in reports.values())
    return cost, sum(path.stat().st_size for path in out.rglob("*")), found / findable, holders


def in_service(works: Path, home: Path) -> tuple[float, int]:
    """The CPU seconds from the upload to the last report, and the bytes of all that the service then holds."""
    with Service(home).serve() as service:
        client = service.administrator()
        began = cpu_seconds(service.server.pid)
        uploaded(client, works)
        return cpu_seconds(service.server.pid) - began, sum(path.stat().st_size for path in home.rglob("*"))


def growth(folder: Path) -> Iterator[Figure]:
    (small, small_bytes, *_), (large, large_bytes, found, holders) = (measure(folder, size) for size in SIZES)
    yield Figure("CPU, 300 / 30", large.cpu / small.cpu, f"{large.cpu:.1f} / {small.cpu:.1f} s", most=12)
    yield Figure("disk", large_bytes / small_bytes, f"{large_bytes / 1e6:.0f} / {small_bytes / 1e6:.0f} MB", most=12)
    yield Figure("deep rewrites found / found by compare", found, least=0.97)
    yield Figure("works counted as holding the passage", holders, least=SIZES[1], most=SIZES[1])
    (few, _), (many, _) = (in_service(folder / f"class-{size}", folder / f"service-{size}") for size in SIZES)
    yield Figure("CPU in the service", many / few, f"{many:.0f} / {few:.0f} s", most=11)


def alike(folder: Path) -> Iterator[Figure]:
    """One text, in which each work has one word in fifty replaced."""
    words, chance = first_words(prose("ru-news").values(), ALIKE_WORDS).split(" "), random.Random(0)
    (works := folder / "alike").mkdir()
    for number in range(ALIKE):
        text = " ".join(chance.choice(words) if chance.random() < CHANGED else word for word in words)
        (works / f"{number}.txt").write_text(text, "utf-8")
    seconds, stored = in_service(works, folder / "service")
    given = sum(path.stat().st_size for path in works.iterdir())
    yield Figure("MB in the service", stored / 1e6, f"for {given / 1e6:.1f} MB of text, in {seconds:.0f} s", most=40)


def papers(folder: Path) -> Iterator[Figure]:
    with zipfile.ZipFile(DATA / "real" / "papers.zip") as archive:
        archive.extractall(folder / "papers")
    cost = run(folder / "home", "check", folder / "papers" / "works", "--engines=none", f"--out={folder / 'reports'}")
    yield Figure("CPU seconds", cost.cpu, f"{cost.gigabytes:.2f} GB")


def main(names: list[str]) -> int:
    parts = {part.__name__: part for part in (papers, growth, alike)}
    with TemporaryDirectory() as folder:
        return int(max(report(name, parts[name](Path(folder).resolve())) for name in names or parts))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
