"""The REST API."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.coursework import archive
from tests.support.prose import text
from tests.support.service import Client

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("service")]


@pytest.fixture(scope="module")
def token(service):
    return service.run("token", "platform").stdout.strip()


@pytest.fixture
def program(service, token):
    return Client(service.url, token)


def test_submit_poll_list_fetch_and_delete(program):
    first = program.submit(text("api"), author="Li Wei", collection="Essay", date="2025-06-01")
    assert (first.status_code, first.json()["engines"]) == (202, [])
    second = program.submit(text("api"), "эссе.txt", collection="Essay").json()["id"]
    assert (program.ended(second)["state"], program.check(second)["shares"]["borrowed"]) == ("complete", 1)
    report = program.get(f"/api/v1/checks/{second}/report").json()
    assert (report["format"], report["document"]["name"]) == (1, "эссе.txt")
    assert [(source["author"], source["date"]) for source in report["sources"]] == [("Li Wei", "2025-06-01")]
    assert program.get(f"/api/v1/checks/{second}/certificate").content.startswith(b"%PDF")
    page = program.get("/api/v1/checks", limit=1, offset=1, collection="Essay").json()
    assert (page["count"], [check["id"] for check in page["items"]]) == (2, [second])
    assert program.request("DELETE", f"/api/v1/checks/{second}").status_code == 204
    assert program.check(second)["code"] == "not_found"


def test_a_file_that_fails_says_why_and_has_no_report(program):
    check = program.ended(program.submit("", "empty.txt").json()["id"])
    assert (check["state"], check["shares"], "No text" in check["problems"][0]) == ("failed", None, True)
    refused = program.get(f"/api/v1/checks/{check['id']}/report")
    assert (refused.status_code, refused.json()["code"]) == (409, "no_report")


def test_one_key_makes_one_check_even_at_the_same_moment(service, token, program):
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: Client(service.url, token).submit(text("once"), key="k").json(), range(4)))
    (id_,) = {reply["id"] for reply in replies}
    program.ended(id_)
    assert [path.parent.name for path in service.holds(text("once")[:60])].count("originals") == 1
    assert program.submit(text("twice"), key="k").json()["code"] == "key_reused"


def test_errors_are_json_with_a_code(service, program):
    replies = {
        "unauthorised": [Client(service.url, "guess").get("/api/v1/checks"), service.admin.get("/api/v1/checks")],
        "not_found": [program.get("/api/v1/checks/%00"), program.get("/api/v1/nothing")],
        "wrong_method": [program.request("PUT", "/api/v1/checks")],
        "one_work_only": [program.submit("PK", "class.zip")],
        "bad_field": [
            program.request("POST", "/api/v1/checks", data={"file": "/etc/passwd"}),
            program.submit("a", engines="wikipedia"),
            program.submit("a", date="soon"),
            program.get("/api/v1/checks", limit=0),
        ],
    }
    for code, some in replies.items():
        assert [(400 <= reply.status_code < 500, reply.json()["code"]) for reply in some] == [(True, code)] * len(some)


def test_a_projects_archive_is_one_work_and_a_class_is_refused(program, tmp_path):
    main = "\\documentclass{book}\\begin{document}\\include{ch/one}\\end{document}"
    files = {"p/main.tex": main, "p/ch/one.tex": text("project"), "p/data.csv": "1", "p/.git/HEAD": ""}
    id_ = program.submit(archive(tmp_path / "p.zip", files).read_bytes(), "p.zip", collection="Theses").json()["id"]
    program.ended(id_)
    copy = program.ended(program.submit(text("project"), collection="Theses").json()["id"])
    assert (copy["state"], copy["shares"]["borrowed"]) == ("complete", 1)
    program.ended(id_)
    report = program.get(f"/api/v1/checks/{id_}/report").json()
    assert [one["name"] for one in report["document"]["attachments"]] == [".git", "data.csv"]
    group = archive(tmp_path / "class.zip", {"ann.txt": text("a"), "bo.txt": text("b")})
    assert program.submit(group.read_bytes(), "class.zip").json()["code"] == "one_work_only"
