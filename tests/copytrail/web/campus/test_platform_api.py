"""The REST API for a platform, and the Moodle plug-in's own requests against it."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.support.campus import Plugin, add_platform, free_port, hand_in
from tests.support.crawls import until
from tests.support.requirements import program
from tests.support.service import OWN, Client, parts, store_a_doubt

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("campus")]

PLUGIN = Path(__file__).parents[4] / "integrations" / "moodle" / "copytrail"


def test_the_same_again_changes_nothing_and_other_files_are_a_version(plugin):
    plugin.put("versions")
    for seed in ("first", "first", "second", "second"):
        assert plugin.send("versions", "Vera", {"a.txt": parts("versions", seed)}).status_code == 202
    assert plugin.settled("versions")["Vera"]["shares"]["borrowed"] == 0
    assert plugin.send("versions", "Vera", {"a.txt": parts("versions", "second")}).json()["state"] == "complete"
    teacher = plugin.teacher("versions", "Vera")
    assert teacher.get(teacher.work).text.count('<div class="version">') == 2


def test_a_student_who_repeats_a_course_that_was_reset_is_not_their_own_namesake(plugin):
    plugin.put("reset")
    for submission in ("last year", "this year"):
        plugin.send("reset", submission, {"a.txt": parts("reset", submission)}, "Re Peater")
    assert plugin.settled("reset")["this year"]["shares"]["borrowed"] == 0
    teacher = plugin.teacher("reset", "this year")
    assert "Re Peater (2)" not in teacher.get(teacher.landed).text


def test_a_possibly_related_passage_needs_a_look(campus, plugin):
    plugin.put("doubt")
    plugin.send("doubt", "Dora", {"a.txt": parts("doubt")})
    assert not plugin.settled("doubt")["Dora"]["needs_a_look"]
    store_a_doubt(campus, plugin.teacher("doubt", "Dora").work)
    assert plugin.states("doubt")["Dora"]["needs_a_look"]


def test_a_bad_file_fails_alone_and_says_why_in_each_language(plugin):
    plugin.put("bad")
    plugin.send("bad", "Broken", {"a.docx": b"PK\3\4 cut short"})
    plugin.send("bad", "Partly", {"a.docx": b"PK\3\4 cut short", "b.txt": parts("partly")})
    plugin.send("bad", "Whole", {"a.txt": parts("whole")})
    states = plugin.settled("bad")
    assert [states[name]["state"] for name in ("Broken", "Partly", "Whole")] == ["failed", "incomplete", "complete"]
    assert (states["Broken"]["shares"], set(states["Broken"]["problems"][0])) == (None, {"en", "ru", "zh"})
    refused = (
        plugin.send("bad", "None", {}),
        plugin.send("bad", "Nobody", {"a.txt": "a"}, {"name": "no id"}),
        plugin.send("bad", "Undated", {"a.txt": "a"}, date="0001-01-01T00:00+10:00"),
        plugin.send("bad", "%00", {"a.txt": "a"}, "Nul"),
        plugin.get("/changes", since="yesterday"),
    )
    assert [one.status_code for one in refused] == [422] * 5


def test_one_user_is_one_person_through_the_plugin_and_through_lti(plugin, lms):
    hand_in(lms.launch("77", course="both", name="Bo Th"), {"a.txt": parts("both doors")})
    teacher = lms.launch("Teacher", "Instructor", course="both")
    teacher.table(teacher.landed)
    plugin.put("both", course="both")
    plugin.send("both", "1", {"a.txt": parts("both doors")}, {"id": "77", "name": "Bo Th"}, "Partner")
    assert plugin.settled("both")["1"]["shares"]["own"] == 1
    assignment = plugin.teacher("both", "1", "Another Teacher").landed
    assert teacher.table(assignment)["Bo Th; Partner"][0][OWN] == "100.0%"
    plugin.send("both", "1", {"a.txt": parts("both doors")}, "Partner")
    assert plugin.settled("both")["1"]["shares"]["borrowed"] == 1


def test_a_work_that_was_in_time_but_is_sent_after_the_due_date_still_reaches_the_earlier_reports(campus, plugin):
    plugin.put("lagging", due="2020-01-01T12:00Z")
    plugin.send("lagging", "Prompt", {"a.txt": parts("lagging", "prompt")}, date="2020-01-01T11:00Z")
    plugin.settled("lagging")
    until(lambda: campus.sql("SELECT rechecked_for FROM web_assignment WHERE external_id = 'lagging'")[0][0])
    plugin.send("lagging", "Delayed", {"a.txt": parts("lagging", "delayed")}, date="2020-01-01T10:59Z")
    until(lambda: plugin.settled("lagging")["Prompt"]["shares"]["borrowed"], 30)


def test_links_are_short_lived_and_reach_one_assignment(campus, plugin):
    for assignment in ("linked", "beside"):
        plugin.put(assignment, course="links")
        plugin.send(assignment, f"Author {assignment}", {"a.txt": parts("links", assignment)})
        plugin.settled(assignment)
    teacher, beside = plugin.teacher("linked", "Author linked", "One"), plugin.teacher("beside", "Author beside", "Two")
    assert [teacher.get(path).status_code for path in (teacher.work, beside.work)] == [200, 404]
    assert [teacher.post(teacher.landed + name).status_code for name in ("reveal", "delete")] == [403, 403]

    used, old, reading = (
        plugin.link("beside", "Author beside", role=role).json()["url"] for role in ("teacher", "teacher", "reader")
    )
    assert [Client(campus.url).get(used).status_code for _ in range(2)] == [200, 403]
    assert "Author linked" not in (page := (reader := Client(campus.url)).get(reading)).text
    assert (page.ok, "sessionid" in reader.session.cookies) == (True, False)
    campus.sql("UPDATE web_ticket SET created = datetime(created, '-5 minutes')")
    campus.sql("UPDATE web_link SET expires = datetime(expires, '-1 hours')")
    assert [Client(campus.url).get(url).status_code for url in (old, reading)] == [403, 404]


def test_changes_tell_of_reviews_and_erasures_and_come_in_pages(campus, plugin):
    plugin.put("changes")
    for name in ("Giver", "Taker"):
        plugin.send("changes", name, {"a.txt": parts("changes", name)})
    assert plugin.settled("changes")["Taker"]["shares"]["borrowed"] > 0.4
    campus.sql("UPDATE web_work SET changed = datetime(changed, '-1 hours')")
    since = plugin.get("/changes").json()["next"]
    assert plugin.get("/changes", since=since).json()["items"] == []
    teacher = plugin.teacher("changes", "Taker")
    teacher.decide(teacher.work, {"kind": "sources", "number": 0, "dismissed": True})
    teacher.post(f"{plugin.teacher('changes', 'Giver').work}delete")
    items = {one["submission"]: one for one in plugin.get("/changes", since=since).json()["items"]}
    assert (items["Taker"]["shares"]["borrowed"], items["Giver"]["state"]) == (0, "erased")

    numbers = "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 1200)"
    rows = "SELECT ?, 'many ' || i, datetime('now', '-' || max(i, 600) || ' seconds') FROM n"  # 600 have one time
    campus.sql(
        f"{numbers} INSERT INTO web_erasedsubmission (assignment_id, submission, changed) {rows}",
        teacher.landed.split("/")[2],
    )
    pages = [plugin.get("/changes").json()]
    while pages[-1]["more"]:
        pages.append(plugin.get("/changes", since=pages[-1]["next"]).json())
    campus.sql("DELETE FROM web_erasedsubmission WHERE submission LIKE 'many %'")
    assert len({one["submission"] for page in pages for one in page["items"] if "many" in one["submission"]}) == 1200


def test_a_token_reaches_its_own_platform_and_site_alone(campus, plugin):
    plugin.put("guarded")
    plugin.send("guarded", "Guarded", {"a.txt": parts("guarded")})
    other = Plugin(campus, page := add_platform(campus, "Another Moodle"))
    assert other.get("/changes").json()["items"] == []
    assert [other.link("guarded", "Guarded").status_code, other.send("guarded", "x", {"a": "a"}).status_code] == [
        404
    ] * 2
    for path in ("/assignments/guarded/submissions/Guarded", "/assignments/guarded", "/users/Guarded"):
        other.request("DELETE", path)
    assert plugin.settled("guarded")["Guarded"]["state"] == "complete"
    assert Client(campus.url, other.token).get("/api/v1/checks").status_code == 401
    sites = ("the site", "the site/", "a copy of it", "")
    assert [other.request("GET", "", headers={"Platform-Site": one}).status_code for one in sites] == [
        200,
        200,
        409,
        409,
    ]
    campus.admin.press(page, "Revoke")
    assert other.get("").status_code == 401


def test_the_plugins_php_parses_and_has_every_phrase_in_every_language():
    for path in PLUGIN.rglob("*.php"):
        subprocess.run([program("php"), "-n", "-l", path], check=True, capture_output=True)
    keys = "include $argv[1]; echo json_encode(array_keys($string));"
    english, *others = (
        subprocess.check_output(["php", "-n", "-r", keys, path]) for path in sorted(PLUGIN.glob("lang/*/*"))
    )
    assert others == [english] * 2


def test_the_plugins_client_makes_requests_that_the_service_takes(campus, tmp_path):
    plugin = Plugin(campus, add_platform(campus, "Moodle by PHP"))
    plugin.session.headers["Platform-Site"] = "the site"

    def call(*words, url=campus.url, token=plugin.token):
        command = [program("php"), Path(__file__).with_name("moodle_client.php"), PLUGIN, url, token, json.dumps(words)]
        return json.loads(subprocess.check_output(command, env=campus.env))

    assert call("test") == {"name": "Moodle by PHP", "serial": 0}
    assert call("test", token="wrong") == {"status": 401, "final": False}
    assert call("test", url=f"http://127.0.0.1:{free_port()}") == {"status": 0, "final": False}
    settings = {"course": "3", "course_title": "Оптика", "title": "Эссе", "due": "2999-01-01T00:00:00+00:00"}
    assert call("put_assignment", 7, settings | {"blind": True}) is None
    for name in ("1", "2"):
        (tmp_path / name).write_text(parts(f"php {name}"))
    files = {str(tmp_path / "1"): 'Эссе "один".txt', str(tmp_path / "2"): "online-text.html"}
    authors = [{"id": "5", "name": "Анна Белова", "number": "", "pseudonym": "Participant 31"}]
    assert call("send", 7, 11, authors, 1_700_000_000, files)["submission"] == "11"
    assert call("send", 7, 12, authors, 1_700_000_000, []) == {"status": 422, "final": True}
    plugin.settled("7")
    changes = call("changes", "")
    assert [one["state"] for one in call("changes", changes["next"])["items"]] == ["complete"]
    report = Client(campus.url).get(call("link", 7, 11, {"id": "2", "name": "T", "number": ""}, "teacher", "ru")).text
    assert [text in report for text in ("Participant 31", "2023-11-14 22:13", "Автор", "Белова")] == [True] * 3 + [
        False
    ]

    assert [call("delete_user", 5, 8), plugin.states("7")["11"]["state"]] == [None, "complete"]
    assert [call("delete_user", 5, 7), plugin.states("7")["11"]["state"]] == [None, "erased"]
    assert campus.holds("Белова") == []
    call("send", 7, 11, authors, 1_700_000_000, files)
    assert [call("delete_work", 7, 11), plugin.states("7")["11"]["state"]] == [None, "erased"]
    assert [call("delete_user", 5, 0), call("delete_assignment", 7), plugin.states("7")] == [None, None, {}]


def test_the_plugin_shows_a_student_the_report_from_their_own_due_date_on():
    def role(due, override=None, extension=None):
        script, dates = Path(__file__).with_name("moodle_role.php"), json.dumps([due, override, extension])
        return subprocess.check_output([program("php"), "-n", script, PLUGIN, dates], text=True)

    past, future = 10**9, 10**10
    assert [role(0), role(past), role(future, override=past)] == ["reader"] * 3
    assert [role(future), role(past, override=future), role(past, extension=future)] == [""] * 3
