"""200 essays uploaded by ten examiners at once, beside the same checks through the Python API on all cores.

Each essay is a DOCX file of real prose, most of it from a library of 1,000 texts. Both sides start cold, search the
index alone, keep each work and write its report, and the examiners' pages refresh as in a browser. No two essays share
a paragraph, or the checks would differ: the service reads a whole class before it checks any of it.
"""

import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import cache, partial
from html import escape
from multiprocessing import get_context
from pathlib import Path
from shutil import copytree
from tempfile import TemporaryDirectory

import copytrail
from benchmarks.bulk import prose
from benchmarks.scores import verdict
from detection.workers import core_count
from tests.support.documents import docx, paragraph, run
from tests.support.service import Client, Service

EXAMINERS, ESSAYS, PARAGRAPHS, LIBRARY = 10, 200, 24, 1000
REFRESH_SECONDS = 2
TARGET = 0.7


def prepare(folder: Path) -> list[Path]:
    texts = prose(2 * LIBRARY)
    paragraphs = list(dict.fromkeys(line for text in reversed(texts) for line in text.splitlines()))
    (folder / "library").mkdir()
    for number in range(LIBRARY):
        (folder / "library" / f"{number}.txt").write_text(texts[number], "utf-8")
    with copytrail.Library(home=folder / "api") as library:
        library.add(folder / "library")
    copytree(folder / "api", folder / "service")
    essays = [folder / f"{number}.docx" for number in range(ESSAYS)]
    for number, path in enumerate(essays):
        lines = paragraphs[number * PARAGRAPHS : (number + 1) * PARAGRAPHS]
        path.write_bytes(docx("".join(paragraph(run(escape(line))) for line in lines)))
    return essays


@cache
def opened(home: Path) -> copytrail.Library:
    return copytrail.Library(home=home)


def check(home: Path, essay: Path) -> float:
    report = opened(home).check(essay, engines="none", keep=True, author=f"Student {essay.stem}")
    report.write(essay.with_suffix(""))
    return report.shares.borrowed


def through_api(home: Path, essays: list[Path]) -> tuple[float, dict[str, float]]:
    """Returns the seconds, and each file's borrowed share."""
    began = time.monotonic()
    with ProcessPoolExecutor(core_count(), get_context("spawn")) as pool:
        shares = dict(zip((path.name for path in essays), pool.map(partial(check, home), essays), strict=True))
    return time.monotonic() - began, shares


def examine(client: Client, essays: list[Path]) -> list[float]:
    """Upload each essay and watch the class. Returns the seconds that each view took."""
    assignment = client.assignment("Essay")
    for path in essays:
        client.post(f"{assignment}upload", {path.name: path.read_bytes()}, author=f"Student {path.stem}")
    waits = []
    while "data-busy" in (page := client.get(assignment)).text:
        waits.append(page.elapsed.total_seconds())
        time.sleep(REFRESH_SECONDS)
    return waits


def main() -> int:
    with TemporaryDirectory() as scratch:
        essays = prepare(folder := Path(scratch))
        baseline, expected = through_api(folder / "api", essays)
        with Service(folder / "service").serve() as service, ThreadPoolExecutor(EXAMINERS) as pool:
            service.administrator()
            clients = [service.examiner(f"examiner{number}") for number in range(EXAMINERS)]
            began = time.monotonic()
            watched = list(pool.map(examine, clients, (essays[at::EXAMINERS] for at in range(EXAMINERS))))
            seconds = time.monotonic() - began
            checks = [one for client in clients for one in client.program().get("/api/v1/checks").json()["items"]]
    # The service may find more, since a work meets the later ones too, and the news repeats its sentences.
    gains = [one["shares"]["borrowed"] - expected[one["name"]] for one in checks if one["shares"]]
    whole = sum(gain > -1e-3 for gain in gains)
    waits = sorted(wait for some in watched for wait in some)
    print(f"API {baseline:.1f} s, service {seconds:.1f} s; it finds more in {sum(gain > 1e-3 for gain in gains)}")
    print(f"{len(waits)} views meanwhile: median {statistics.median(waits):.3f} s, slowest {waits[-1]:.2f} s")
    return verdict(
        {
            f"{whole} of {ESSAYS} reports find all that the API's do": whole == len(checks) == ESSAYS,
            f"{baseline / seconds:.0%} of the API's throughput, at least {TARGET:.0%}": baseline / seconds >= TARGET,
        }
    )


if __name__ == "__main__":
    sys.exit(main())
