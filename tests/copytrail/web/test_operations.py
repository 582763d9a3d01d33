"""What `status` and the dashboard say of a real service: its queue, its workers, and the checks that it ends."""

import os
import signal
import threading
from datetime import timedelta

import pytest
from lxml import html

from copytrail.monitoring.health import failures
from copytrail.monitoring.watching import snapshots
from copytrail.web.queue_state import read_service
from copytrail.web.site import Site
from crawler.history.store import History
from detection.settings import Configuration
from examples.search_server import SearchServer
from tests.support.checks import BEES, KEEPERS, FailingServer, patched
from tests.support.crawls import until
from tests.support.service import Service

pytestmark = pytest.mark.slow


def snapshot(service, **changed):
    settings = {name: value for name, value in service.env.items() if name.startswith("COPYTRAIL_")}
    configuration = Configuration.load(settings | changed)
    return snapshots(History(service.home), configuration, lambda: read_service(Site(configuration)))()


def failing(service, **changed):
    return [failure.rule for failure in failures(snapshot(service, **changed))]


def test_the_queue_and_the_workers_are_shown_and_a_dropped_engine_clears_its_alarm(tmp_path):
    with (
        FailingServer({}, answers=0, status=403) as engine,
        Service(tmp_path, engine.url, WORKERS=1).serve("--no-worker") as service,
    ):
        admin = service.administrator()
        assert "no_worker" in admin.get("/admin/dashboard/").text
        assignment = admin.assignment("Essay", engines="searxng")
        admin.post(f"{assignment}upload", {"a.txt": BEES}, engines="searxng")
        status = service.run("status")
        assert (status.returncode, "Queue: 1 waiting, 0 running; the oldest" in status.stdout) == (1, True)
        assert 'copytrail_queue_jobs{state="waiting"} 1.0' in admin.get("/admin/dashboard/metrics").text
        assert "No worker is running" in admin.get(assignment).text
        admin.post("/language", language="ru")
        assert "ни один обработчик не запущен; задач в очереди: 1" in admin.get("/admin/dashboard/").text

        (worker := service.start("worker")).stdout.readline()
        admin.settled(assignment)
        assert str(worker.pid) in html.fromstring(admin.get("/admin/dashboard/").text).xpath(
            "//*[@id='workers']//td/text()"
        )
        assert failing(service) == ["engine_blocked"]
        assert failing(service, COPYTRAIL_ENGINES="none") == []
        assert failing(service, COPYTRAIL_ENGINES="", COPYTRAIL_SEARXNG_URL="") == ["engine_blocked"]

        worker.terminate()
        worker.wait()
        assert snapshot(service).service.workers == []
        service.env |= {"COPYTRAIL_ENGINES": "", "COPYTRAIL_SEARXNG_URL": ""}
        service.start("worker").stdout.readline()
        assert failing(service) == []


class SilentServer(SearchServer):
    released = threading.Event()

    def answer(self, query, page):
        self.released.wait()
        return super().answer(query, page)


def test_a_cancel_and_a_shutdown_are_told_from_a_kill_and_a_hang(tmp_path, request, monkeypatch):
    with SilentServer({}) as engine, Service(tmp_path, engine.url, WORKERS=1).serve() as service:
        request.addfinalizer(engine.released.set)
        program, history = service.administrator().program(), History(tmp_path)

        def running(count):
            return until(lambda: len(runs := history.runs()) == count and runs[0])

        def ending(run):
            ended = until(
                lambda: next((one for one in history.runs() if one.id == run.id and one.state != "running"), 0)
            )
            return ended.state, ended.reason

        id_ = program.submit(KEEPERS, engines="searxng").json()["id"]
        run = running(1)
        assert (snapshot(service).service.running, failing(service)) == (1, [])
        with monkeypatch.context() as as_if_dead:
            as_if_dead.setattr("copytrail.web.queue_state.LEASE", timedelta(0))
            state = snapshot(service).service
            assert (state.waiting, state.running, [one.state for one in state.workers]) == (1, 0, ["silent"])
        service.admin.post(f"/works/{id_}/cancel")
        assert ending(run) == ("cancelled", "cancelled")

        service.admin.post(f"/works/{id_}/check")
        os.kill((run := running(2)).pid, signal.SIGKILL)
        assert ending(run) == ("killed", "")

        run = running(3)
        service.server.terminate()
        service.server.wait()
        assert ending(run) == ("cancelled", "shutdown")
        assert failing(service) == ["no_worker"]

        service.command = patched("import crawler.history.runs as runs", "runs.STALLED_AFTER = 12")
        service.serve()
        assert ending(running(4)) == ("killed", "")
        engine.released.set()
