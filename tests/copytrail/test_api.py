"""The Python API, as a program uses it."""

import asyncio
import gc
import json
import os
import subprocess
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path

import pytest

import copytrail
from copytrail.cli.main import main
from detection.analysis.analyser import analyse
from detection.corpus.records import make_record
from detection.text.extracted import ExtractedText
from examples.search_server import SearchServer
from tests.support.checks import BEES, BREAD, GLACIERS, KEEPERS, report_in, write
from tests.support.corpus import opened
from tests.support.crawls import runs
from tests.support.web import Site, html_page


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    write(Path("essay.txt"), KEEPERS, BEES)
    write(Path("bees.txt"), BEES)
    write(Path("bread.txt"), BREAD)
    yield
    assert capfd.readouterr() == ("", ""), "the API prints nothing"


@pytest.fixture
def library():
    with opened() as corpus:
        corpus.add([make_record("/library/bees.txt", ExtractedText(BEES))])
    with copytrail.Library(engines="none") as library:
        yield library


@pytest.fixture
def site():
    with Site() as site:
        yield site


def online(engine, **settings):
    return copytrail.Library(
        engines="searxng", searxng_url=engine.url, searxng_delay=0, allow_private_hosts=True, workers=1, **settings
    )


def test_a_small_library_gives_what_compare_does_even_for_a_rewrite_that_shares_no_key(library):
    source = (
        "Teenagers do not stay up late merely out of stubbornness. During puberty the brain begins to release "
        "melatonin about two hours later than it did in childhood, so an adolescent sent to bed at ten simply lies "
        "awake. Schools that open at half past seven therefore cut off the last part of the night, which is richest "
        "in dreaming sleep. Pupils try to repay the debt at weekends, but lying in until noon pushes their body "
        "clock back even further."
    )
    rewrite = (
        "It is not just obstinacy that keeps adolescents awake into the night. Once puberty arrives, melatonin is "
        "secreted roughly two hours behind its childhood schedule, and a ten o'clock bedtime means staring at the "
        "ceiling. A 7.30 school bell thus robs them of the final, dream-heavy stage of their rest. They attempt to "
        "catch up on Saturday and Sunday, yet rising at midday only delays their internal rhythm more."
    )
    with opened() as corpus:
        corpus.add([make_record("/library/sleep.txt", ExtractedText(source))])
        assert not [*corpus.candidates(analyse(rewrite)).sources]
    work, original = write(Path("rewrite.txt"), rewrite, GLACIERS), write(Path("sleep.txt"), source)
    shares = library.check(work).to_dict()["shares"]
    assert shares["borrowed"] > 0.3
    assert shares == copytrail.compare(work, [original]).to_dict()["shares"]


def test_compare_gives_the_commands_report(capfd):
    report = copytrail.compare("essay.txt", [Path("bees.txt"), "bread.txt"], block_words=5)
    assert main(["compare", "essay.txt", "bees.txt", "bread.txt", "--block-words", "5", "--json"]) == 0
    assert report.to_dict() == json.loads(capfd.readouterr().out) == report_in(report.write("out").parent)
    assert (report.status, round(report.shares.borrowed, 1)) == ("complete", 0.5)
    assert repr(report) == "<Report on essay.txt: complete, 45.9% borrowed>"


def test_check_gives_the_commands_report_and_is_recorded(library, capfd):
    report = library.check("essay.txt", template="bread.txt")
    assert main(["check", "essay.txt", "--engines", "none", "--template", "bread.txt", "--out", "out"]) == 0
    capfd.readouterr()
    assert report.to_dict() == report_in(Path("out"))
    assert [source.url for source in report.sources] == ["/library/bees.txt"]
    assert [(run.spider, run.state) for run in runs()] == [("check", "complete")] * 2


def test_add_says_what_it_stored_and_what_it_left_out():
    Path("photo.png").touch()
    Path("empty.txt").touch()
    with copytrail.Library(home=Path(".elsewhere")) as library:
        added = library.add(".")
        assert [Path(path).name for path in added.new] == ["bees.txt", "bread.txt", "essay.txt"]
        assert [problem.split(":")[0].rpartition("/")[2] for problem in added.problems] == ["empty.txt", "photo.png"]
        with pytest.raises(copytrail.CopytrailError, match="No text"):
            library.add(["empty.txt"])
    assert Path(".elsewhere/index.sqlite").exists()


def test_a_batch_goes_on_past_a_bad_file_and_is_written_with_its_overview(library):
    write(Path("class/a.txt"), GLACIERS, KEEPERS)
    write(Path("class/b.txt"), GLACIERS, BREAD)
    write(Path("class/c.txt"), "")
    batch = library.check_batch("class")
    assert [Path(report.sources[0].url).name for report in batch.reports] == ["b.txt", "a.txt"]
    assert [failure.name for failure in batch.failures] == ["c.txt"]
    assert batch.write("out", "ru") == Path("out/index.html")
    assert report_in(Path("out/b")) == batch.reports[1].to_dict()


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda library: library.check("gone.txt"), copytrail.UnreadableError, "gone.txt"),
        (lambda library: library.check("."), copytrail.UsageError, "check_batch"),
        (lambda library: library.check("essay.txt", engine="none"), copytrail.UsageError, "no argument 'engine'"),
        (lambda library: library.check("essay.txt", engines=""), copytrail.UsageError, "engines is empty"),
        (lambda library: library.check("essay.txt").write("bees.txt"), copytrail.CopytrailError, "cannot write"),
        (lambda library: library.check("essay.txt").write("out", "fr"), copytrail.UsageError, "report language"),
        (lambda _: copytrail.compare("essay.txt", []), copytrail.UsageError, "at least one"),
        (lambda _: copytrail.Library(engnes="none"), copytrail.UsageError, "did you mean COPYTRAIL_ENGINES"),
        (lambda _: copytrail.Library(index="mysql://a"), copytrail.UsageError, "COPYTRAIL_INDEX"),
        (lambda _: copytrail.Library(home="bees.txt/home"), copytrail.StorageError, "bees.txt"),
    ],
)
def test_every_error_is_a_copytrail_error(library, call, error, words):
    with pytest.raises(error, match=words):
        call(library)
    assert issubclass(error, copytrail.CopytrailError)


def test_reports_are_written_in_the_language_that_the_check_was_given(library):
    results = [
        copytrail.compare("essay.txt", "bees.txt", report_language="zh"),
        library.check("essay.txt", report_language="zh"),
        library.check_batch("essay.txt", report_language="zh"),
    ]
    for result in (*results, *results[-1].reports):
        assert '<html lang="zh">' in result.write("out").read_text(encoding="utf-8")
        assert '<html lang="ru">' in result.write("out", "ru").read_text(encoding="utf-8")


def test_no_call_ignores_a_keyword_that_it_does_not_know(library):
    calls = partial(copytrail.compare, "essay.txt"), library.check, library.check_batch
    for call, name in product(calls, ("language", "out", "certificate")):
        with pytest.raises(copytrail.UsageError, match=f"no argument '{name}'"):
            call("bees.txt", **{name: "ru"})
    with pytest.raises(copytrail.UsageError, match="REPORT_LANGUAGE"):
        copytrail.Library(report_language="ru")
    with pytest.raises(TypeError, match="report_language"):
        library.add("bees.txt", report_language="ru")


def test_settings_override_the_environment_and_no_engine_means_none(library, monkeypatch):
    with SearchServer({}) as engine:
        monkeypatch.setenv("COPYTRAIL_ENGINES", "searxng")
        monkeypatch.setenv("COPYTRAIL_SEARXNG_URL", engine.url)
        with copytrail.Library(engines=[], download_delay=1) as one, copytrail.Library() as other:
            assert one.check("essay.txt").status == other.check("essay.txt", engines=()).status == "complete"
    assert engine.queries == []


def test_progress_is_told_and_a_cancelled_check_keeps_nothing(library):
    stages, cancel = [], threading.Event()

    def watch(step):
        stages.append(step.stage)
        if step.stage == "matching":
            cancel.set()

    with pytest.raises(copytrail.CancelledError):
        library.check("essay.txt", keep=True, progress=watch, cancel=cancel)
    assert stages == ["reading", "matching"]
    assert (runs()[0].state, runs()[0].reason) == ("incomplete", "interrupted")
    assert library.check("essay.txt").coverage.indexed == 1
    for call in (
        lambda: library.add("bread.txt", cancel=cancel),
        lambda: copytrail.compare("essay.txt", ".", cancel=cancel),
    ):
        with pytest.raises(copytrail.CancelledError):
            call()


def test_threads_share_a_library(library):
    with ThreadPoolExecutor(4) as threads:
        reports = [report.to_dict() for report in threads.map(library.check, ["essay.txt"] * 12)]
    assert reports == [library.check("essay.txt").to_dict()] * 12


def test_checks_leave_nothing_behind(library):
    def held_after(checks):
        for _ in range(checks):
            library.check("essay.txt")
        gc.collect()
        return tracemalloc.get_traced_memory()[0], threading.active_count(), len(list(Path("/dev/fd").iterdir()))

    library.check("essay.txt")
    tracemalloc.start()
    try:
        (early, *before), (late, *after) = held_after(10), held_after(30)
    finally:
        tracemalloc.stop()
    assert late - early < 30 * len(KEEPERS + BEES) * 4
    assert after == before


@pytest.mark.slow
def test_engines_work_again_and_again_in_a_thread_and_under_a_running_loop(site):
    page = site.add("/keepers", html_page(KEEPERS))
    steps = []
    with SearchServer({page: KEEPERS}) as engine, online(engine) as library:

        async def as_in_a_notebook():
            library.add("bread.txt")
            return library.check("essay.txt", progress=steps.append)

        reports = [asyncio.run(as_in_a_notebook())]
        with ThreadPoolExecutor(2) as threads:
            reports += threads.map(library.check, ["essay.txt"] * 2)
    assert [(report.status, report.sources[0].url) for report in reports] == [("complete", page)] * 3
    assert any("fragments of the text go to searxng" in step.message for step in steps)
    assert runs()[-1].figures.pages.indexed == 1


@pytest.mark.slow
def test_a_search_that_hangs_is_cancelled_and_its_processes_go(site):
    def children():
        listing = subprocess.run(
            ["pgrep", "-f", "crawler.web_search search_in_this_process", "-P", str(os.getpid())],
            capture_output=True,
            check=False,
        )
        return listing.stdout.split()

    cancel = threading.Event()
    with (
        SearchServer({site.add("/slow", hang=True): KEEPERS + BEES}) as engine,
        online(engine) as library,
        ThreadPoolExecutor(1) as thread,
    ):
        checking = thread.submit(library.check, "essay.txt", cancel=cancel)
        site.wait_for("/slow")
        assert children()
        cancel.set()
        assert isinstance(checking.exception(), copytrail.CancelledError)
    assert not children()


@pytest.mark.slow
def test_an_error_in_the_search_is_raised_in_the_caller():
    with SearchServer({}) as engine, online(engine) as library, pytest.raises(copytrail.UsageError, match="'bing'"):
        library.check("essay.txt", engines=["searxng", "bing"])


@pytest.mark.slow
def test_an_index_only_check_in_a_plain_script_does_not_import_scrapy():
    write(
        Path("script.py"),
        "import sys, copytrail",
        "library = copytrail.Library(brave_key='key', download_delay=2)",
        "library.add('bees.txt')",
        "report = library.check('essay.txt', engines='none')",
        "from copytrail.cli.main import main",
        "assert main(['check', 'essay.txt', '--engines', 'none']) == 0 < report.shares.borrowed",
        "assert not {'scrapy', 'twisted'} & set(sys.modules)",
    )
    subprocess.run([sys.executable, "script.py"], check=True, stdout=subprocess.DEVNULL)
