import http.client
import re
import subprocess
import threading
from contextlib import closing

import pytest
from lxml import html
from playwright.sync_api import sync_playwright
from prometheus_client.parser import text_string_to_metric_families

from copytrail.monitoring.server import Dashboard
from copytrail.monitoring.service import ServiceState, WorkerState
from crawler.history.runs import DAY, State
from detection.errors import CopytrailError
from detection.messages import Message
from tests.support.requirements import program

MARKUP = '<img src="/x"><b>bold</b>"\\'
NIGHT = {
    "pages/fetched": 100,
    "pages/indexed": 90,
    "pages/unchanged": 300,
    "pages/failed/timeout": 10,
    "extractor/trafilatura": 75,
    "extractor/jparser": 25,
    "engine/searxng/results": 8,
    "engine/searxng/seconds": 4.0,
}


@pytest.fixture
def dashboard(past):
    for _ in range(3):
        past.now += 10 * DAY
        past.ran("news", NIGHT)
        past.note_size(900)
    with Dashboard("127.0.0.1", 0, past, past.snapshot, ["Ops.example.org"]) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def unattended(past):
    return ServiceState(1500, 0, past.now - 600, workers=[WorkerState("node-2", 4711, 0, past.now - 700, 1, 3, False)])


def ask(dashboard, path="/", method="GET", **headers):
    with closing(http.client.HTTPConnection("127.0.0.1", dashboard.server_port)) as connection:
        connection.request(method, path, headers=headers)
        reply = connection.getresponse()
        return reply.status, reply.read().decode()


@pytest.mark.parametrize(
    ("host", "status"),
    [
        *[(host, 200) for host in ("localhost:9", "127.0.0.1", "[::1]:8470", "ops.EXAMPLE.org:443")],
        *[(host, 403) for host in ("other.example.org", "localhost.example.org", "127.0.0.1.example.org", "", "[")],
    ],
)
def test_only_known_host_names_are_answered(dashboard, host, status):
    assert ask(dashboard, Host=host)[0] == ask(dashboard, "/metrics", Host=host)[0] == status


def test_there_are_two_pages_and_no_way_to_write(dashboard, past):
    before = past.path.read_bytes()
    assert [ask(dashboard, path)[0] for path in ("/?period=1y", "/history.sqlite", "/?period=x")] == [200, 404, 404]
    assert ask(dashboard, method="POST")[0] == 501
    assert ask(dashboard, method="HEAD") == (200, "")
    assert past.path.read_bytes() == before


def test_a_damaged_history_fails_the_scrape(dashboard, past):
    past.path.write_text("not a database, " * 20)
    status, body = ask(dashboard, "/metrics")
    assert (status, "history.sqlite" in body) == (500, True)


def test_a_port_in_use_is_named(dashboard, past):
    with pytest.raises(CopytrailError, match=f"port {dashboard.server_port}.*--port"):
        Dashboard("127.0.0.1", dashboard.server_port, past, past.snapshot)


def test_the_metrics_hold_the_totals_and_the_verdicts(dashboard, past):
    success = past.now
    past.ran("news", {f"pages/failed/{MARKUP[:4]}": 1}, State.FAILED)
    assert "copytrail_queue" not in ask(dashboard, "/metrics")[1]
    past.service = unattended(past)
    text = ask(dashboard, "/metrics?lang=ru")[1]
    samples = {
        (sample.name.removeprefix("copytrail_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    expected = {
        ("pages_indexed_total", "corpus"): 270,
        ("pages_indexed_total", "check"): 0,
        ("pages_failed_total", "timeout", "corpus"): 30,
        ("pages_extracted_total", "jparser"): 75,
        ("engine_replies_total", "searxng", "results"): 24,
        ("engine_latency_seconds_total", "searxng"): 12,
        ("runs_total", "corpus", "failed"): 1,
        ("index_documents",): 1200,
        ("database_up",): 1,
        ("queue_jobs", "waiting"): 1500,
        ("queue_jobs", "running"): 0,
        ("queue_oldest_job_age_seconds",): 600,
        ("workers", "running"): 0,
        ("workers", "silent"): 1,
        ("health_failing", "no_worker", "service"): 1,
        ("crawl_last_success_timestamp_seconds", "news"): success,
        ("health_failing", "last_run_failed", "news"): 1,
        ("health_failing", "engine_blocked", "searxng"): 0,
    }
    assert {key: samples.get(key) for key in expected} == expected
    lint = subprocess.run([program("promtool"), "check", "metrics"], input=text, text=True, capture_output=True)
    assert lint.returncode == 0, lint.stderr


@pytest.mark.parametrize(
    ("path", "wishes", "tag"),
    [
        ("/", "", "en"),
        ("/", "be,ru-RU;q=0.9,en;q=0.8", "ru"),
        ("/", "en;q=0.5, ZH-Hant-TW", "zh-Hans"),
        ("/", "de, ru;q=0, *;q=x", "en"),
        ("/?lang=zh", "ru", "zh-Hans"),
    ],
)
def test_the_language_is_the_links_or_else_the_browsers(dashboard, path, wishes, tag):
    assert html.fromstring(ask(dashboard, path, **{"Accept-Language": wishes})[1]).get("lang") == tag


@pytest.mark.parametrize("language", ["ru", "zh"])
def test_only_names_and_commands_stay_english(dashboard, past, language):
    past.ran("news", {"pages/failed/no_text": 9}, State.FAILED, "failed", Message("reindex"))
    past.ran(None, {"pages/failed/private_address": 9, "engine/searxng/blocked": 1}, State.INCOMPLETE)
    frozen = past.begin("check")
    past.now += 600
    past.service = unattended(past)
    page = html.fromstring(ask(dashboard, f"/?lang={language}&period=48h")[1])
    assert len(page.xpath("//*[@id='health']//li")) == 5
    typed = {"copytrail worker", "--no-worker", "copytrail reindex --stale-only", "COPYTRAIL_ALLOW_PRIVATE_HOSTS=on"}
    assert {*page.xpath("//code/text()")} >= typed
    assert f"?lang={language}&period=1y" in page.xpath("//a/@href")
    text = " ".join(page.xpath("//text()[not(ancestor::code or ancestor::style)] | //@title | //@aria-label"))
    names = {"copytrail", "English", "UTC", "MB", "news", "searxng", "trafilatura", "jparser", "node"}
    assert set(re.findall("[A-Za-z`]+", text)) - names == {"data", "index", "sqlite"}
    frozen.lock.release()


def test_text_between_backticks_stays_text(dashboard, past):
    past.ran("news", {}, State.FAILED, "failed", f"`{MARKUP}` {MARKUP} {{run}}")
    health = html.fromstring(ask(dashboard)[1]).get_element_by_id("health")
    assert (MARKUP in health.xpath(".//code/text()"), health.xpath(".//img")) == (True, [])


@pytest.mark.slow
def test_the_page_in_a_browser(dashboard, past):
    chromium = program("chromium")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(viewport={"width": 375, "height": 700})
        requests, complaints = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(dashboard.url)
        assert page.title() == "Healthy · copytrail"
        assert "1,200" in page.inner_text("#figures")
        assert page.inner_text("#engines tr:last-child").split() == ["searxng", "ok", "8", "8", "0", "0.50", "s"]

        pages = page.locator("figure", has=page.get_by_role("img", name="Pages", exact=True))
        assert "indexed 270" in pages.inner_text()
        indexed, unchanged = (pages.locator(f".bar.{tone}").first.bounding_box() for tone in ("blue", "pale"))
        assert unchanged["height"] / indexed["height"] == pytest.approx(300 / 90, rel=0.02)
        assert unchanged["y"] + unchanged["height"] == pytest.approx(indexed["y"], abs=0.5)
        assert "trafilatura 75%" in page.inner_text("#charts")

        past.ran(MARKUP, {"pages/failed/<i>": 1, "engine/<i>/blocked": 1}, State.FAILED, "failed", MARKUP)
        page.get_by_role("link", name="48 hours").click()
        page.wait_for_url("**period=48h")
        assert "indexed 90" in pages.inner_text()
        assert f"{MARKUP}: run 4 failed: {MARKUP}" in page.inner_text("#health")
        assert page.locator("img").count() == page.locator("b", has_text="bold").locator("b").count() == 0
        assert "Replies of <i>" in page.inner_text("#charts")
        assert page.evaluate("document.documentElement.scrollWidth") == 375

        past.service = unattended(past)
        page.get_by_role("link", name="Русский").click()
        page.wait_for_url("**lang=ru")
        assert "Задач в очереди 1 500 Самая старая ждёт 10 мин" in " ".join(page.inner_text("#queue").split())
        assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert requests == [dashboard.url + query for query in ("", "?period=48h", "?period=48h&lang=ru")]
    assert not complaints
