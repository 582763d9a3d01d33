"""Each feature through each door that has it, on 10 real texts and on 100: CPU seconds, with every child process.

The texts are Russian news stories and essays in DOCX files. The library holds as many as the class has works, and the
long work is all of the library's texts in one file. A command's time includes starting Python. The API and the service
have done one check before they are timed, and the service's pages are fetched as a browser would, without drawing them.
"""

import os
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

import copytrail
from benchmarks.scale_data import library_set
from examples.demo import COPYTRAIL
from tests.support.checks import environment
from tests.support.documents import docx, paragraph, run
from tests.support.service import ENDED, Client, Service, zipped
from tests.support.web import Site

SIZES = (10, 100)
REFRESH_SECONDS = 2

Steps = Iterator[str]
"""A door's work, which names each feature once it is done. What comes before an empty name is not timed."""


class Files:
    def __init__(self, folder: Path, size: int) -> None:
        texts = [*library_set("rewritten-ru").library.values()]
        self.folder, self.texts = folder, texts[:size]
        self.library = self._written("library", self.texts)
        self.works = self._written("class", texts[size : 2 * size])
        self.long, self.first = sorted(self._written("single", ["\n".join(self.texts), texts[-1]]).iterdir())

    def _written(self, name: str, texts: list[str]) -> Path:
        (folder := self.folder / name).mkdir()
        for number, text in enumerate(texts):
            body = "".join(paragraph(run(escape(line))) for line in text.splitlines())
            (folder / f"{name}-{number}.docx").write_bytes(docx(body))
        return folder


def command(files: Files) -> Steps:
    def call(*words: object) -> None:
        settings = environment(files.folder / "command")
        subprocess.run([*COPYTRAIL, *map(str, words)], env=settings, cwd=files.folder, check=True, capture_output=True)

    call("add", files.library)
    yield "add"
    call("check", files.long, "--out=report")
    yield "check"
    call("compare", files.long, files.library)
    yield "compare"
    call("check", files.works, "--out=reports")
    yield "a class"
    call("certificate", "report")
    yield "a certificate"
    call("list")
    yield "search"
    call("remove", files.library)
    yield "delete"
    with Site() as site:
        pages = ("".join(f"<p>{escape(line)}</p>" for line in text.splitlines()) for text in files.texts)
        urls = [
            site.add(f"/{at}", f"<html><body><article>{page}</article></body></html>") for at, page in enumerate(pages)
        ]
        (files.folder / "urls.txt").write_text("\n".join(urls))
        call("crawl", "--urls=urls.txt", "--set=COPYTRAIL_BROWSER=off", "--set=DOWNLOAD_DELAY=0")
    yield "crawl"


def api(files: Files) -> Steps:
    with copytrail.Library(home=files.folder / "api", engines="none") as library:
        library.check(files.first)
        yield ""
        library.add(files.library)
        yield "add"
        (report := library.check(files.long)).write(files.folder / "api-report")
        yield "check"
        copytrail.compare(files.long, files.library)
        yield "compare"
        library.check_batch(files.works).write(files.folder / "api-reports")
        yield "a class"
        report.write(files.folder / "api-report", certificate=True)
        yield "a certificate"


def rest(files: Files) -> Steps:
    with Service(files.folder / "rest").serve() as service:
        service.run("add", files.library).check_returncode()
        client = service.administrator().program()

        def checked(*paths: Path, collection: str) -> str:
            ids = [client.submit(one.read_bytes(), one.name, collection=collection).json()["id"] for one in paths]
            for id_ in ids:
                _wait(lambda id_=id_: client.check(id_)["state"] in ENDED)
                client.get(f"/api/v1/checks/{id_}/report").raise_for_status()
            return f"/api/v1/checks/{ids[0]}"

        checked(files.first, collection="First")
        yield ""
        long = checked(files.long, collection="Long")
        yield "check"
        checked(*files.works.iterdir(), collection="Class")
        yield "a class"
        client.get(f"{long}/certificate").raise_for_status()
        yield "a certificate"
        client.get("/api/v1/checks", collection="Class").raise_for_status()
        yield "search"
        client.request("DELETE", long).raise_for_status()
        time.sleep(REFRESH_SECONDS)  # a job erases it
        yield "delete"


def page(files: Files) -> Steps:
    with Service(files.folder / "page").serve() as service:
        client = service.administrator()
        uploaded(client, files.first)
        yield ""
        client.post("/admin/library", {"library.zip": _packed(files.library)}).raise_for_status()
        _wait(lambda: "data-busy" not in client.get("/admin/library").text)
        yield "add"
        work = uploaded(client, files.long)
        check = client.page_data(work, "server")["check"]
        yield "check"
        uploaded(client, files.works)
        yield "a class"
        client.decide(work, {"kind": "sources", "number": 0, "dismissed": True}, check=check).raise_for_status()
        yield "a review"
        client.get(f"{work}certificate.pdf").raise_for_status()
        yield "a certificate"
        client.get("/works/", q="class").raise_for_status()
        yield "search"
        client.post(f"{work}delete").raise_for_status()
        time.sleep(REFRESH_SECONDS)
        yield "delete"
        service.run("backup", files.folder / "backup.zip").check_returncode()
        yield "backup"


def uploaded(client: Client, path: Path) -> str:
    """Has a file or a folder checked as a new assignment, and gives the address of one of its works."""
    assignment = client.assignment(path.stem)
    upload = {"class.zip": _packed(path)} if path.is_dir() else {path.name: path.read_bytes()}
    client.post(f"{assignment}upload", upload).raise_for_status()
    _wait(lambda: "data-busy" not in client.get(assignment).text)
    (_, work), *_ = client.table(assignment).values()
    return work


def _packed(folder: Path) -> bytes:
    return zipped({path.name: path.read_bytes() for path in folder.iterdir()})


def _wait(is_done: Callable[[], bool]) -> None:
    while not is_done():
        time.sleep(REFRESH_SECONDS)


def cpu_seconds(process: int) -> float:
    """So far, of a process and all that it has started, whether they have ended or not."""
    with suppress(OSError):
        ticks = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[11:15]
        children = [
            one for file in Path(f"/proc/{process}/task").glob("*/children") for one in file.read_text().split()
        ]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK") + sum(cpu_seconds(int(one)) for one in children)
    return 0


def main() -> None:
    doors = {"Command": command, "Python API": api, "REST API": rest, "Page": page}
    cells: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for size in SIZES:
        with TemporaryDirectory() as folder:
            files = Files(Path(folder).resolve(), size)
            for door, steps in doors.items():
                began = cpu_seconds(os.getpid())
                for feature in steps(files):
                    cells[feature][door].append(f"{cpu_seconds(os.getpid()) - began:.2f}")
                    began = cpu_seconds(os.getpid())
    print("| Feature |", " | ".join(doors), "|")
    for feature in filter(None, cells):
        print(f"| {feature} |", " | ".join(", ".join(cells[feature][door]) for door in doors), "|")


if __name__ == "__main__":
    main()
