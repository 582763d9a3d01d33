"""A class of 300 against one of 30, by command: CPU time, the reports' size, and the copies that are found.

Each work is a passage of 400 words that all were given, and a Russian news story or essay of its own. One in ten has
a chatbot's deep rewrite of a classmate's text in place of that, which `compare` of the two measures.
"""

import json
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import copytrail
from benchmarks.commands import Cost, run
from benchmarks.public_data import DATA
from benchmarks.scale_data import first_words, prose
from benchmarks.scale_stores import Figure, report

SIZES, COMMON_WORDS = (30, 300), 400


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


def figures(folder: Path) -> Iterator[Figure]:
    (small, small_bytes, *_), (large, large_bytes, found, holders) = (measure(folder, size) for size in SIZES)
    yield Figure("CPU", large.cpu / small.cpu, f"{large.cpu:.1f} / {small.cpu:.1f} s", most=12)
    yield Figure("disk", large_bytes / small_bytes, f"{large_bytes / 1e6:.0f} / {small_bytes / 1e6:.0f} MB", most=12)
    yield Figure("deep rewrites found / found by compare", found, least=0.97)
    yield Figure("works counted as holding the passage", holders, least=SIZES[1], most=SIZES[1])


def main() -> int:
    with TemporaryDirectory() as folder:
        return int(report(f"A class of {SIZES[1]} / one of {SIZES[0]}", figures(Path(folder).resolve())))


if __name__ == "__main__":
    sys.exit(main())
