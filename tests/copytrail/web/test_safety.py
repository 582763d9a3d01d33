"""Who may see what, and what the service refuses."""

import re
import socket

import pytest

from tests.support.prose import text
from tests.support.service import PASSWORD, Client, secret_in

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("service")]

OPEN = re.compile(r"/(login|logout|language|setup/|password/|shared/|enter/|sso/|lti/|api/v1/(docs|openapi.json)?$)")
OF_STUDENTS_AND_PLATFORMS = re.compile(r"/(my/|api/v1/platform)")
"""campus/test_routes.py fills these in, and tries them."""
EVERYBODYS = ("/", "/assignments/new", "/works/", "/account/", "/account/password", "/account/revoke-token")
METHODS = ("GET", "POST", "DELETE")


@pytest.fixture(scope="module")
def private(examiner):
    """The paths of an assignment and of its checked work."""
    assignment = examiner.assignment("Private")
    examiner.post(f"{assignment}upload", {"a.txt": f"{text('private')} {text('borrowed')}"}, author="Confidential")
    return assignment, examiner.table(assignment)["Confidential"][1]


def test_every_route_refuses_a_stranger_and_the_wrong_examiner(service, examiner, stranger, private):
    assignment, work = private
    original = re.search(r"files/\d+", examiner.get(work).text)[0]
    filled = {
        "/assignments/<number:number>/": assignment,
        "/works/<key:key>/": work,
        "files/<number:number>": original,
        "received/<number:number>": "received/1",
        "platforms/<number:number>": "platforms/1",
        "<id>": work.split("/")[2],
    }
    routes = [one for one in service.routes() if not OF_STUDENTS_AND_PLATFORMS.match(one)]
    paths = [re.sub("|".join(filled), lambda found: filled[found[0]], one) for one in routes if not OPEN.match(one)]
    assert len(paths) > 30
    assert [path for path in paths if "<" in path] == []
    nobody, wrong_program = Client(service.url), stranger.program()
    for path, method in ((path, method) for path in paths for method in METHODS):
        is_api = path.startswith("/api/")
        reply = nobody.request(method, path, headers=nobody.forgery_token(), allow_redirects=False)
        assert reply.status_code in (401, 405) if is_api else reply.headers["Location"].startswith("/login"), path
        if path not in (*EVERYBODYS, "/api/v1/checks"):
            client = wrong_program if is_api else stranger
            reply = client.request(method, path, headers=stranger.forgery_token(), allow_redirects=False)
            assert reply.status_code in (403, 404, 405), (method, path)
    lists = (
        stranger.get("/"),
        stranger.get("/works/"),
        wrong_program.get("/api/v1/checks"),
        service.admin.get("/works/"),
    )
    assert not any(name in reply.text for reply in lists for name in ("Private", "Confidential"))
    assert examiner.table(assignment)["Confidential"][0][1] == "Complete"


def test_of_a_colleagues_work_only_the_matched_passages_show_until_it_is_shared(examiner, stranger, private):
    assignment, work = private
    theirs = stranger.assignment("Theirs")
    stranger.post(f"{theirs}upload", {"b.txt": text("borrowed")})
    cells, copy = stranger.table(theirs)["b.txt"]
    assert cells[5].startswith("a colleague's student 100.0% had it first")
    for shown in (stranger.get(f"{copy}report"), stranger.program().get(f"/api/v1/checks/{copy.split('/')[2]}/report")):
        assert text("private")[200:240] not in shown.text
    assert "matched by: a colleague's student" in examiner.table(assignment)["Confidential"][0][5]

    number = re.search(r'value="(\d+)"> stranger', examiner.get(f"{assignment}settings").text)[1]
    examiner.post(f"{assignment}settings", title="Private", colleagues=number)
    assert [stranger.get(work).status_code, stranger.post(f"{assignment}delete").status_code] == [200, 403]
    examiner.post(f"{assignment}settings", title="Private")
    assert stranger.get(work).status_code == 404


def test_forgery_other_hosts_and_the_spent_setup_link(service, examiner, private):
    assert examiner.request("POST", f"{private[1]}delete").status_code == 403
    foreign = examiner.forgery_token() | {"Origin": "http://evil.test"}
    assert examiner.request("POST", f"{private[1]}delete", headers=foreign).status_code == 403
    assert "COPYTRAIL_PUBLIC_URL" in examiner.request("GET", "/", headers={"Host": "evil.test"}).text
    assert Client(service.url).get(service.spent_link).status_code == 404
    for path in ("/", f"{private[1]}report", "/api/v1/docs"):
        policy = examiner.get(path).headers["Content-Security-Policy"]
        assert re.search(r"default-src 'none'.*script-src '(self|sha256-\S+)';.*frame-ancestors 'none'", policy)


def test_wrong_passwords_lock_an_account_until_it_is_reset(service):
    service.examiner("guessed")
    client = Client(service.url)
    statuses = [client.post("/login", username="guessed", password="wrong").status_code for _ in range(5)]
    assert (statuses[0], client.post("/login", username="guessed", password=PASSWORD).status_code) == (200, 429)
    path = "/" + service.run("password", "Guessed").stdout.strip().split("/", 3)[3]
    client.post(client.get(path).url, new_password1=PASSWORD, new_password2=PASSWORD)
    assert "Sign out" in Client(service.url).post("/login", username="guessed", password=PASSWORD).text


def test_no_secret_is_stored(service, examiner, private):
    token, link = secret_in(examiner.post("/account/")), secret_in(examiner.post(f"{private[1]}link"))
    assert [service.holds(secret) for secret in (token, link.split("/")[-2], PASSWORD)] == [[]] * 3


def test_too_much_is_refused_at_once_with_the_limit(service, examiner, private):
    reply = examiner.post(f"{private[0]}upload", {f"{number}.txt": "a" for number in range(1001)})
    assert (reply.status_code, "1000 files" in reply.text) == (413, True)
    with socket.create_connection(("127.0.0.1", service.port)) as connection:
        connection.sendall(b"POST /api/v1/checks HTTP/1.1\r\nHost: localhost\r\nContent-Length: 3000000000\r\n\r\n")
        assert re.search(rb"413.*too_large.*2,000 MB", connection.makefile("rb").read(), re.DOTALL)
