"""Every route, with no login, as a student, as another student and as another course's teacher.

A route that is added is taken for an examiner's, until it is listed here as somebody else's.
"""

import re

import pytest

from tests.support.campus import hand_in
from tests.support.service import Client, parts

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("campus")]

METHODS = ("GET", "POST", "PUT", "DELETE")
FOR_ANYBODY = re.compile(r"/(login|logout|language|sso/|lti/keys|api/v1/(docs|openapi.json)?)$|/password/")
"""These hold nobody's data."""
BY_SECRET = re.compile(r"/(setup|shared|enter|sso/return|lti)\b")
OWN_LISTS = ("/", "/my/", "/works/")


@pytest.fixture(scope="module")
def course(campus, lms, plugin):
    """The four visitors, and every route's path with the first student's things filled in."""
    student = lms.launch("Private Student", course="private", custom={"shows_report": "1"})
    receipt = hand_in(student, {"private.txt": parts("private routes")})
    teacher = lms.launch("Own Teacher", "Instructor", course="private")
    work = teacher.table(teacher.landed)["Private Student"][1]
    plugin.put("private", course="private")
    plugin.send("private", "1", {"a.txt": parts("private plug-in")}, "Private Student")
    page = teacher.get(work).text
    filled = {
        "/assignments/<number:number>/": teacher.landed,
        "/works/<key:key>/files/<number:number>": re.search(r"/works/\w+/files/\d+", page)[0],
        "/works/<key:key>/received/<number:number>": re.search(r"/works/\w+/received/\d+", page)[0],
        "/works/<key:key>/": work,
        "/my/receipts/<key:key>/files/<number:number>": re.search(r"/my/receipts/\w+/files/\d+", receipt.text)[0],
        "/my/receipts/<key:key>/": receipt.url.removeprefix(campus.url),
        "/my/<key:key>/": student.landed,
        "/admin/platforms/<number:number>": lms.page,
        "<id>": work.split("/")[2],
        "<assignment>": "private",
        "<submission>": "1",
        "<user>": "Private Student",
        r"<slug:\w+>": "guessed",
    }
    paths = [route for route in campus.routes() if not FOR_ANYBODY.match(route)]
    for pattern, value in filled.items():
        paths = [re.sub(pattern, value, path) for path in paths]
    assert len(paths) > 70
    assert [path for path in paths if "<" in path] == []
    visitors = {
        "nobody": Client(campus.url),
        "student": student,
        "classmate": lms.launch("Class Mate", course="private"),
        "student elsewhere": campus.signed_on("Far Away"),
        "other teacher": lms.launch("Other Teacher", "Instructor", course="not private"),
    }
    yield visitors, paths
    assert teacher.table(teacher.landed)["Private Student"][0][1] == "Complete"
    assert plugin.settled("private")["1"]["state"] == "complete"


@pytest.mark.parametrize("who", ["nobody", "student", "classmate", "student elsewhere", "other teacher"])
def test_each_visitor_reaches_only_what_is_theirs(course, who):
    visitors, paths = course
    client, granted = visitors[who], set()
    for path, method in ((path, method) for path in paths for method in METHODS):
        reply = client.request(method, path, headers=client.forgery_token(), allow_redirects=False)
        assert who == "student" or not re.search(r"Private Student|private\.txt", reply.text), (method, path)
        if path.startswith("/api/"):
            assert reply.status_code in (401, 405), (method, path)
        elif BY_SECRET.match(path):
            assert reply.status_code in (403, 404, 405, 422), (method, path)
        elif who == "nobody":
            assert reply.headers["Location"].startswith("/login"), (method, path)
        elif reply.status_code not in (403, 404, 405):
            granted.add(path)
    theirs = {
        "nobody": set(),
        "student": {"/", *(path for path in paths if path.startswith("/my/"))},
        "classmate": {"/", "/my/", visitors["student"].landed},
        "student elsewhere": {"/", "/my/"},
        "other teacher": set(OWN_LISTS),
    }
    assert granted == theirs[who]


def test_an_examiners_token_reaches_no_platforms_route_and_a_platforms_no_other(campus, course, plugin):
    examiners, platforms = campus.admin.program(), Client(campus.url, plugin.token)
    for path, method in ((path, method) for path in course[1] for method in METHODS if path.startswith("/api/")):
        client = examiners if path.startswith("/api/v1/platform") else platforms
        assert client.request(method, path).status_code in (401, 405), (method, path)
