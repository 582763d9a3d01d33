"""The service's data of each release that had one open whole: from its home, and from its backup."""

import json
import re
import zipfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.checks import as_far_as
from tests.support.crawls import until
from tests.support.service import Client, Service, certificate, postgresql, zipped

pytestmark = pytest.mark.slow


@pytest.fixture(params=["home", "backup", "backup on PostgreSQL"])
def opened(request, tmp_path):
    """The service on the sample, and what the release answered."""
    with zipfile.ZipFile(Path(__file__).with_name("355f992.zip")) as archive:
        archive.extractall(tmp_path)
    with ExitStack() as stack:
        settings = {"DATABASE_URL": stack.enter_context(postgresql())} if "PostgreSQL" in request.param else {}
        service = stack.enter_context(Service(tmp_path / request.param, **settings))
        if request.param != "home":
            assert service.run("restore", tmp_path / "backup.zip").returncode == 0
        yield service.serve(), json.loads((tmp_path / "service.json").read_text())


def page_data(page):
    return json.loads(re.search(r'id="report-data">([^<]*)', page)[1])


def test_works_reports_reviews_and_links_open_and_go_on(opened, tmp_path):
    service, old = opened
    program, examiner = Client(service.url, old["token"]), Client(service.url)
    assert as_far_as(old["checks"], program.get("/api/v1/checks").json()["items"]) == old["checks"]
    examiner.post("/login", username="examiner", password=old["password"])
    with zipfile.ZipFile(tmp_path / "backup.zip") as backup:
        pages = {
            name.split("/")[1]: backup.read(name).decode()
            for name in backup.namelist()
            if name.endswith("/report.html")
        }
    for key, report in old["reports"].items():
        assert as_far_as(report, program.get(f"/api/v1/checks/{key}/report").json()) == report
        now, then = page_data(examiner.get(f"/works/{key}/report").text), page_data(pages[key])
        for row in (row for passage in now["passages"] for row in passage["rows"]):
            row[2:] = [now["cells"][number] for number in row[2:]]  # as the page's script does
        assert as_far_as(then["passages"], now["passages"]) == then["passages"]
        assert now["attribution"] == then["attribution"]
    first = f"/works/{old['checks'][0]['id']}/"
    assert old["note"] in examiner.get(f"{first}report").text
    assert "After review 40.3%" in certificate(Client(service.url).get(f"{old['link']}certificate.pdf"))
    assert "Student B" not in Client(service.url).get(old["link"]).text
    until(lambda: not list((service.home / "service/files").glob("reports/*")))

    originals = sorted((tmp_path / "home/service/files/originals").glob("*-?.txt"))
    members = {
        f"Student {letter}_{number}_assignsubmission_file/essay.txt": path.read_bytes()
        for letter, number, path in zip("ABC", (11, 12, 13), originals, strict=True)
    }
    before = examiner.table("/assignments/1/")
    assert examiner.upload("/assignments/1/", {"class.zip": zipped(members)}) == before
    examiner.post("/assignments/1/check")
    examiner.table("/assignments/1/")
    shares = [one["shares"] for one in program.get("/api/v1/checks").json()["items"]]
    assert shares == [one["shares"] for one in old["checks"]]
    assert old["note"] in examiner.get(f"{first}report").text
