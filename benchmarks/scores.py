"""Score a contender on a labelled set, with the scorer that comes with the public data, and print figures."""

import json
import math
import runpy
import sys
import zipfile
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.public_data import DATA
from copytrail.cli.main import main as copytrail

ROOT = Path(__file__).resolve().parents[1]
COMMAND = str(Path(sys.executable).with_name("copytrail"))
SCORER = DATA.parent / "tools" / "score.py"


def score(name: str, contender: str = "default", every: int = 1, **environment: str) -> dict[str, Any]:
    """Figures by kind of pair, `cpu` and `memory`. `every` takes a sample: 10 is every tenth pair."""
    with TemporaryDirectory() as folder:
        archive, peak = DATA / "pairs" / f"{name}.zip", Path(folder, "peak")
        if every > 1:
            archive = _sample(archive, folder, lambda pairs: pairs[::every])
        variables = {"PYTHONPATH": ROOT, "PEAK_MEMORY_FILE": peak, "COPYTRAIL_SEMANTIC": ""} | environment
        command = ["env", *(f"{key}={value}" for key, value in variables.items()), sys.executable]
        figures = runpy.run_path(str(SCORER))["evaluate"](archive, [*command, "-m", "benchmarks.contenders", contender])
        return figures | {"cpu": figures["cpu"]["seconds"], "memory": int(peak.read_text())}


def score_in_process(name: str, texts: int) -> dict[str, Any]:
    """The default's figures on the pairs among a set's first texts. The scorer runs a command, so it gets a replay."""

    def among_first(pairs: list[bytes]) -> list[bytes]:
        sides = ("document", "source")
        return [pair for pair in pairs if all(int(Path(json.loads(pair)[side]).stem) < texts for side in sides)]

    with (
        TemporaryDirectory() as folder,
        zipfile.ZipFile(archive := _sample(DATA / "pairs" / f"{name}.zip", folder, among_first)) as files,
    ):
        files.extractall(folder)
        pairs = map(json.loads, files.read("pairs.jsonl").splitlines())
        listing, reports = Path(folder, "pairs.tsv"), Path(folder, "reports.jsonl")
        listing.write_text("".join(f"{folder}/{pair['document']}\t{folder}/{pair['source']}\n" for pair in pairs))
        with reports.open("w", encoding="utf-8") as file, redirect_stdout(file):
            copytrail(["compare", "--pairs", str(listing)])
        return runpy.run_path(str(SCORER))["evaluate"](archive, ["sh", "-c", 'cat "$0"', str(reports)])


def _sample(archive: Path, folder: str, choose: Callable[[list[bytes]], list[bytes]]) -> Path:
    sample = Path(folder, archive.name)
    with zipfile.ZipFile(archive) as whole, zipfile.ZipFile(sample, "w") as part:
        for name in whole.namelist():
            data = whole.read(name)
            part.writestr(name, b"\n".join(choose(data.splitlines())) if name == "pairs.jsonl" else data)
    return sample


def describe(figures: dict[str, Any]) -> str:
    kinds = {kind: row for kind, row in figures.items() if isinstance(row, dict)}
    return "  ".join(
        f"{kind} {row['flagged']:.1%} flagged" if kind == "unrelated" else f"{kind} {row['score']:.3f}"
        for kind, row in kinds.items()
    )


def verdict(targets: dict[str, bool]) -> int:
    for target, met in targets.items():
        print(f"{'met   ' if met else 'MISSED'}  {target}")
    return int(not all(targets.values()))


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    basis: str = ""
    least: float = -math.inf
    most: float = math.inf

    @property
    def missed(self) -> bool:
        return not self.least <= self.value <= self.most

    def __str__(self) -> str:
        target = (
            f">= {self.least:.3g}" if self.least > -math.inf else f"<= {self.most:.3g}" if self.most < math.inf else ""
        )
        return f"  {self.name:<46}{self.value:8.3f}  {target:<9}{'MISSED ' if self.missed else ''}{self.basis}"


def report(title: str, figures: Iterable[Figure]) -> bool:
    """Print the figures as they come, and say whether any missed its target."""
    print(title, flush=True)
    missed = False
    for figure in figures:
        print(figure, flush=True)
        missed |= figure.missed
    return missed
