"""Whatever ends `add` or `reindex`, the index opens and holds every document that was reported as stored."""

import json
import re
import resource
import signal
import subprocess
import sys
import time

import pytest

from copytrail.cli.main import main
from detection.analysis.analyser import analyse
from detection.corpus import records
from detection.corpus.corpus import StaleIndexError
from detection.corpus.records import make_record
from detection.library.export_format import export_lines
from detection.settings import Configuration
from detection.text.extracted import ExtractedText
from tests.support.corpus import STORES, chosen_store, opened
from tests.support.crawls import until
from tests.support.dumps import warc
from tests.support.prose import text
from tests.support.search_server import ask_server, temporary_index

pytestmark = pytest.mark.slow

DOCUMENTS = 150
# Small batches, so that a small library has a middle in which to be killed.
COMMAND = (
    "import sys; from detection.library import batches; batches.BATCH_DOCUMENTS = 3;"
    " from copytrail.cli.main import main; sys.exit(main())"
)


@pytest.fixture(params=STORES)
def either_store(request):
    with chosen_store(request.param):
        yield


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    for number in range(DOCUMENTS):
        (folder / f"{number}.txt").write_text(text(number, 10))
    return folder


def start(*words, **options):
    command = [sys.executable, "-c", COMMAND, *map(str, words)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def assert_found(corpus, urls):
    """Each is stored whole, and with its keys."""
    texts = {url: text(url.rpartition("/")[2].removesuffix(".txt"), 10) for url in urls}
    found = {
        source.url: source.analysed.text for source in corpus.candidates(analyse("\n\n".join(texts.values()))).sources
    }
    assert texts
    assert texts.items() <= found.items()


def reported(output):
    return [line.split("\t")[1] for line in output.splitlines() if line.startswith("new\t")]


@pytest.mark.usefixtures("either_store")
def test_add_is_searched_while_it_writes_then_killed_and_run_again(library):
    with opened() as corpus, start("add", "--verbose", library) as adding:
        first = adding.stdout.readline()
        adding.send_signal(signal.SIGSTOP)  # wherever it is, even inside a transaction
        try:
            assert_found(corpus, reported(first))
        finally:
            adding.kill()
        stored = reported(first + adding.stdout.read())
    with opened() as corpus:
        assert_found(corpus, stored)
        assert len(corpus) < DOCUMENTS
        assert main(["add", str(library)]) == 0
        assert len(corpus) == DOCUMENTS


@pytest.mark.usefixtures("either_store")
def test_a_killed_reindex_loses_nothing_and_is_not_searched(library, monkeypatch):
    with monkeypatch.context() as earlier, opened() as corpus:
        earlier.setattr(records, "analyser_version", lambda: "1")
        corpus.add(make_record(str(path), ExtractedText(path.read_text())) for path in library.iterdir())
    with opened() as corpus, start("reindex") as reindexing:
        while corpus.stale() == DOCUMENTS and reindexing.poll() is None:
            time.sleep(0.002)
        reindexing.kill()
    with opened() as corpus, pytest.raises(StaleIndexError):
        corpus.require_current()
    assert main(["reindex", "--stale-only"]) == 0
    with opened() as corpus:
        assert_found(corpus, map(str, library.iterdir()))


def test_a_disk_that_fills_up_gives_one_line_and_loses_nothing(library):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))

    with start("add", "--verbose", library, preexec_fn=small_disk) as adding:
        output, errors = adding.communicate()
    assert adding.returncode == 1
    assert len(errors.splitlines()) == 1
    assert "disk has room" in errors
    with opened() as corpus:
        assert_found(corpus, reported(output))
        assert len(corpus) == len(reported(output))


def test_a_cluster_with_a_full_disk_stops_the_command(library, capsys):
    with temporary_index() as address:
        setting = ["-s", f"COPYTRAIL_INDEX={address}"]
        Configuration.load({"COPYTRAIL_INDEX": address}).open_corpus().close()
        block = json.dumps({"index.blocks.read_only_allow_delete": True})  # what a server does at its flood stage
        assert ask_server("PUT", f"/{address.rpartition('/')[2]}/_settings", block)[0] == 200
        assert main(["add", "--verbose", str(library / "0.txt"), *setting]) == 1
    output, errors = capsys.readouterr()
    assert output == ""
    assert "out of disk" in errors


@pytest.mark.parametrize("command", ["add", "import"])
def test_a_dump_or_an_export_that_is_killed_keeps_its_work_and_the_next_run_does_only_the_rest(tmp_path, command):
    texts = {f"http://a.test/{number}.txt": text(number, 10) for number in range(DOCUMENTS)}
    if command == "add":
        data = warc(*({"url": url, "body": body, "kind": "conversion"} for url, body in texts.items()))
    else:
        data = b"".join(export_lines(make_record(url, ExtractedText(body)).document for url, body in texts.items()))
    (path := tmp_path / "pages.wet").write_bytes(data)
    with opened() as corpus:
        with start(command, path) as running:
            until(lambda: len(corpus))
            running.kill()
        kept = len(corpus)
        assert kept < DOCUMENTS
        with start(command, path) as again:
            assert again.communicate()[0].startswith(f"{DOCUMENTS - kept} new, {kept} unchanged.")
        assert_found(corpus, list(texts)[::10])


def test_an_import_whose_input_stalls_stores_what_it_has_and_can_be_interrupted():
    documents = (make_record(f"http://a.test/{at}", ExtractedText(text(at, 3))).document for at in range(64))
    with opened() as corpus, start("import", "-", stdin=subprocess.PIPE) as importing:
        importing.stdin.buffer.writelines(list(export_lines(documents))[:-1])
        importing.stdin.flush()
        until(lambda: len(corpus) == 64)
        importing.send_signal(signal.SIGINT)
        assert importing.wait() == 130
        said = r"copytrail: interrupted\. Documents done: \d+\. Run the command again for the rest\.\n"
        assert re.fullmatch(said, importing.stderr.read())
