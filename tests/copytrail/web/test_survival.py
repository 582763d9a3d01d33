"""Kills, hangs, a full queue, several machines, and a backup."""

import json
import os
import resource
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest

from examples.search_server import SearchServer
from tests.support.checks import BEES, KEEPERS, patched
from tests.support.crawls import redis_server, until
from tests.support.prose import text
from tests.support.search_server import temporary_index
from tests.support.service import ENDED, PASSWORD, Client, Service, postgresql
from tests.support.web import Site, html_page

pytestmark = pytest.mark.slow


def impatient(*changes):
    return patched("import datetime, copytrail.web.limits as limits, crawler.history.runs as runs", *changes)


def children(process):
    return [*map(int, subprocess.run(["pgrep", "-P", str(process.pid)], capture_output=True).stdout.split())]


def test_each_upload_is_checked_once_after_kills_and_a_class_does_not_hold_up_an_essay(tmp_path):
    command = impatient("limits.LEASE = datetime.timedelta(seconds=4)", "limits.MAX_WAITING = 12")
    with Service(tmp_path, command=command, WORKERS=1).serve("--no-worker") as service:
        program, colleague = (
            service.administrator().program(),
            Client(service.url, service.run("token", "b").stdout.strip()),
        )
        ids = [program.submit(f"{text(at, 5)} {text(at // 2 + 100, 5)}").json()["id"] for at in range(12)]
        refused = program.submit(BEES)
        assert (refused.status_code, refused.json()["code"]) == (429, "queue_full")
        essay = colleague.submit(KEEPERS).json()
        assert (essay["place"], program.check(ids[-1])["place"]) == (2, 13)
        service.admin.post(f"/works/{ids[-1]}/cancel")
        assert program.check(ids[-1])["state"] == "cancelled"
        service.admin.post(f"/works/{ids[-1]}/check")
        service.kill()

        service.serve()
        os.kill(until(lambda: children(service.server))[0], signal.SIGKILL)
        assert colleague.ended(essay["id"])["state"] == "complete"
        until(lambda: any(program.check(id_)["state"] == "running" for id_ in ids))
        service.kill()

        service.serve()
        checks = [program.ended(id_) for id_ in ids]
        assert {(check["state"], check["shares"]["borrowed"] > 0.3) for check in checks} == {("complete", True)}
        assert program.get("/api/v1/checks").json()["count"] == 12
        with closing(sqlite3.connect(tmp_path / "service/service.sqlite")) as database:
            query = "SELECT work_id FROM web_report JOIN web_work ON web_work.key = work_id ORDER BY checked_at"
            reported = [key for (key,) in database.execute(query)]
        assert sorted(reported) == sorted([essay["id"], *ids])
        assert essay["id"] in reported[:3]
        assert len(service.run("list").stdout.splitlines()) == 13


def test_a_job_that_hangs_or_keeps_dying_fails_alone(tmp_path):
    with Service(tmp_path, command=impatient("runs.STALLED_AFTER = 12"), WORKERS=1).serve() as service:
        program = service.administrator().program()

        def problem_under(id_, signal_name):
            while (check := program.check(id_))["state"] not in ENDED:
                subprocess.run(["pkill", f"-{signal_name}", "-P", str(service.server.pid)])
                time.sleep(0.05)
            return check["problems"][0]

        dying = program.submit(KEEPERS).json()["id"]
        assert "memory" in problem_under(dying, "KILL")
        subprocess.run(["pkill", "-STOP", "-P", str(service.server.pid)])  # an idle one would be done at once
        assert "made no progress" in problem_under(program.submit(BEES).json()["id"], "STOP")
        service.admin.post(f"/works/{dying}/check")
        assert program.ended(dying)["state"] == "incomplete"  # there is nothing else to compare it with


@pytest.mark.parametrize(("change", "action"), [("UPDATE OF started", "take a job"), ("DELETE", "finish a job")])
def test_a_database_that_refuses_a_write_costs_a_line_in_the_log_and_no_job(tmp_path, change, action):
    command = impatient("limits.LEASE = datetime.timedelta(seconds=4)")
    with (
        Service(tmp_path, command=command, WORKERS=1).serve() as service,
        closing(sqlite3.connect(tmp_path / "service/service.sqlite", 60, isolation_level=None)) as database,
    ):
        program = service.administrator().program()
        database.execute(f"CREATE TRIGGER full BEFORE {change} ON web_job BEGIN SELECT RAISE(ABORT, 'disk full'); END")
        id_ = program.submit(KEEPERS).json()["id"]
        line = until(lambda: os.pread(service.log.fileno(), 1000, 0).decode()).splitlines()[0]
        assert line.startswith(f"The worker cannot {action}")
        assert line.endswith(": disk full")
        database.execute("DROP TRIGGER full")
        assert program.ended(id_)["state"] == "incomplete"  # there is nothing else to compare it with


class TimedServer(SearchServer):
    times = ()

    def answer(self, query, page):
        self.times = (*self.times, time.monotonic())
        return super().answer(query, page)


def test_two_workers_on_postgresql_redis_and_a_search_server_and_their_backup_on_one_machine(tmp_path):
    with (
        postgresql() as database,
        redis_server(tmp_path) as (redis, _),
        temporary_index() as index,
        Site() as site,
        TimedServer({site.add("/", html_page(KEEPERS)): KEEPERS}) as engine,
    ):
        shared = {"DATABASE_URL": database, "REDIS_URL": redis, "INDEX": index, "FILES": tmp_path / "files"}
        shared |= {"WORKERS": 1, "SEARXNG_DELAY": 0.4, "QUERY_BUDGET": 12, "CACHE_HOURS": 0}
        with (
            Service(tmp_path / "server", engine.url, **shared).serve("--no-worker") as service,
            Service(tmp_path / "one", engine.url, **shared) as one,
            Service(tmp_path / "other", engine.url, **shared) as other,
        ):
            examiners = service.administrator(), service.examiner("colleague")
            for machine in (one, other):
                machine.start("worker").stdout.readline()
            seen = json.loads(service.run("status", "--json").stdout)["service"]["workers"]
            assert {(worker["pid"], worker["state"]) for worker in seen} == {
                (machine.processes[0].pid, "running") for machine in (one, other)
            }
            assignments = [examiner.assignment("Essay", engines="searxng") for examiner in examiners]
            assert "will go to: searxng" in examiners[0].get(assignments[0]).text
            assert examiners[0].post(f"{assignments[0]}upload", {"a.txt": BEES}).status_code == 409
            authors = "Li", "Wang"
            for number, (examiner, assignment) in enumerate(zip(examiners, assignments, strict=True)):
                examiner.post(
                    f"{assignment}upload",
                    {"a.txt": f"{text(number)} {KEEPERS}"},
                    author=authors[number],
                    engines="searxng",
                )
            for number, (examiner, assignment) in enumerate(zip(examiners, assignments, strict=True)):
                assert examiner.table(assignment)[authors[number]][0][1] == "Complete"
            assert [(machine.home / "history.sqlite").exists() for machine in (one, other)] == [True, True]
            # One request may be late in arriving, but three in a row take two delays.
            assert min(third - first for first, third in zip(engine.times, engine.times[2:], strict=False)) > 0.5

            work = service.admin.table(assignments[0])[authors[0]][1]
            service.admin.decide(work, {"kind": "sources", "number": 0, "dismissed": True})
            before, token = service.admin.table(assignments[0]), service.admin.program()
            assert service.run("backup", tmp_path / "all.zip").returncode == 0

    with Service(tmp_path / "restored") as restored:
        assert restored.run("restore", tmp_path / "all.zip").returncode == 0
        assert "has accounts already" in restored.run("restore", tmp_path / "all.zip").stderr
        status = json.loads(restored.run("status", "--json").stdout)
        assert (status["problems"], status["service"]["workers"]) == ([], [])
        admin, token.url = Client(restored.serve().url), restored.url
        admin.post("/login", username="admin", password=PASSWORD)
        assert admin.table(assignments[0]) == before
        assert site.url() in admin.get(f"{work}report").text
        assert token.ended(token.submit(text(1)).json()["id"])["shares"]["borrowed"] == 1


def test_a_full_disk_gives_a_message_and_loses_nothing(tmp_path):
    with Service(tmp_path, WORKERS=1).serve() as service:
        admin = service.administrator()
        assignment, program = admin.assignment("Full"), admin.program()
        limits = resource.prlimit(service.server.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(service.server.pid, resource.RLIMIT_FSIZE, (400_000, limits[1]))  # as a spent quota does
        page = admin.post(f"{assignment}upload", {"a.txt": "a " * 220_000})
        assert (page.status_code, "disk is full" in page.text) == (507, True)
        assert program.submit("a " * 220_000).json()["code"] == "disk_full"
        assert list((tmp_path / "service/files").glob("*/*")) == []
        resource.prlimit(service.server.pid, resource.RLIMIT_FSIZE, limits)
        assert list(admin.upload(assignment, {"a.txt": BEES})) == ["a.txt"]
