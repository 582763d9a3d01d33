"""The web service under load. `python -m benchmarks.service [throughput] [deadline]` runs one part or both.

`throughput`: 200 essays that ten examiners upload at once, beside the same checks through the Python API on all cores.
Each essay is a DOCX file of real prose, most of it from a library of 1,000 texts. Both sides start cold, search the
index alone, keep each work and write its report, and the examiners' pages refresh as in a browser. No two essays share
a paragraph, or the checks would differ: the service reads a whole class before it checks any of it.

`deadline`: 500 students come in through LTI, and hand in within the last minute, most of them near its end. Late works
are refused. The service is killed once the last receipt is out, and must still have and check every file.
"""

import hashlib
import re
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from datetime import UTC, datetime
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
from tests.support.campus import LtiPlatform, hand_in
from tests.support.documents import docx, paragraph, run
from tests.support.prose import text
from tests.support.service import STATE, Client, Service

EXAMINERS, ESSAYS, PARAGRAPHS, LIBRARY = 10, 200, 24, 1000
REFRESH_SECONDS = 2
TARGET = 0.7
STUDENTS, LAST_SECONDS = 500, 60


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


def throughput() -> int:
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


def hand_in_at(moment: float, student: Client, essay: bytes) -> tuple[float, str]:
    """Returns the seconds until the receipt's page, and the path of the file on it if it has the right hash."""
    time.sleep(max(0, moment - time.time()))
    began, receipt = time.monotonic(), hand_in(student, {"essay.docx": essay}).text
    is_right = hashlib.sha256(essay).hexdigest() in receipt
    return time.monotonic() - began, re.search(r"/my/receipts/\w+/files/\d+", receipt)[0] if is_right else ""


def deadline() -> int:
    essays = [docx("".join(paragraph(run(text(f"{one} {at}", 6))) for at in range(10))) for one in range(STUDENTS)]
    with TemporaryDirectory() as home, Service(home).serve() as service:
        service.administrator()
        with LtiPlatform(service, "Platform") as platform:
            platform.register()
            teacher = platform.launch("Teacher", "Instructor")
            students = [platform.launch(f"Student {number}") for number in range(STUDENTS)]
        due = int(time.time()) + LAST_SECONDS + 1
        rules = {"is_open": "on", "drafts": 0, "due": datetime.fromtimestamp(due, UTC).isoformat()}
        teacher.post(f"{teacher.landed}settings", **rules).raise_for_status()
        # The rate rises steadily, and the last one sends a second before the end.
        moments = [due - LAST_SECONDS + (LAST_SECONDS - 1) * ((at + 1) / STUDENTS) ** 0.5 for at in range(STUDENTS)]
        with ThreadPoolExecutor(STUDENTS) as pool:
            waits, paths = zip(*pool.map(hand_in_at, moments, students, essays), strict=True)
        service.kill()
        service.serve()
        sent = zip(students, paths, essays, strict=True)
        kept = sum(bool(path) and student.get(path).content == essay for student, path, essay in sent)
        while "Still to check" in teacher.get("/").text:
            time.sleep(REFRESH_SECONDS)
        seconds = time.time() - due
        checked = sum(cells[STATE] == "Complete" for cells, _ in teacher.table(teacher.landed).values())
    print(f"A receipt took {statistics.median(waits):.2f} s at the median, and {max(waits):.1f} s at most")
    print(f"All were checked {seconds:.0f} s after the deadline")
    receipts = sum(map(bool, paths))
    return verdict(
        {
            f"{receipts} of {STUDENTS} students have a receipt with their file's hash": receipts == STUDENTS,
            f"{kept} files outlast the kill, byte for byte": kept == STUDENTS,
            f"{checked} works are checked, and none is late": checked == STUDENTS,
        }
    )


if __name__ == "__main__":
    parts = {"throughput": throughput, "deadline": deadline}
    sys.exit(max([parts[name]() for name in sys.argv[1:] or parts]))
