"""What each release stored keeps opening. An archive here is named after its release's commit."""

import gzip
import json
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

import copytrail
from copytrail.cli.main import main
from crawler.crawls.local_frontier import LocalFrontier
from crawler.crawls.plan import CrawlPlan
from tests.support.checks import as_far_as
from tests.support.requirements import translator


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.zip")), ids=lambda path: path.stem)
def released(request, tmp_path, monkeypatch):
    with zipfile.ZipFile(request.param) as archive:
        archive.extractall(tmp_path)
    monkeypatch.setenv("COPYTRAIL_HOME", str(tmp_path / "home"))
    return tmp_path


def assert_same_report(released):
    translator()
    with copytrail.Library() as library:
        new = library.check(released / "probe.txt", engines=[]).to_dict()
    old = json.loads((released / "report" / "report.json").read_text(encoding="utf-8"))
    del old["document"]
    assert len(old.pop("notices", ())) == len(new["notices"]), "their wording may change"
    assert as_far_as(old, new) == old


def exported(path):
    _, *lines = map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
    return sorted(lines, key=lambda line: line.get("url", ""))


def test_the_index_gives_the_same_report(released):
    assert_same_report(released)


def test_the_index_is_whole_after_its_upgrade(released):
    assert main(["groups"]) == 0
    assert main(["export", str(released / "again.jsonl.gz")]) == 0
    old = exported(released / "export.jsonl.gz")
    assert as_far_as(old, exported(released / "again.jsonl.gz")) == old


def test_the_index_takes_authors_and_lists_its_documents_without_any(released, capsys):
    assert main(["add", str(released / "probe.txt"), "--author", "Li Wei"]) == 0
    capsys.readouterr()
    main(["list", "--json"])
    authors = [json.loads(line)["author"] for line in capsys.readouterr().out.splitlines()]
    unnamed = [one for one in exported(released / "export.jsonl.gz") if "url" in one and not one.get("author")]
    assert (authors.count(None), authors.count("Li Wei")) == (sum(not one.get("is_template") for one in unnamed), 1)
    assert main(["remove", "--author", "Li Wei"]) == 0


def test_the_export_imports_and_gives_the_same_report(released, monkeypatch):
    monkeypatch.setenv("COPYTRAIL_HOME", str(released / "new home"))
    assert main(["import", str(released / "export.jsonl.gz")]) == 0
    assert_same_report(released)


def only_fields_of(old, new):
    """A format may gain fields."""
    return {name: only_fields_of(old[name], new[name]) for name in old} if isinstance(old, dict) else new


def test_the_status_shows_the_same_runs_before_any_upgrade(released, capsys):
    main(["status", "--json"])
    new, old = json.loads(capsys.readouterr().out), json.loads((released / "status.json").read_text())
    assert [only_fields_of(theirs, ours) for theirs, ours in zip(old["runs"], new["runs"], strict=True)] == old["runs"]
    assert (new["index"]["documents"], new["index"]["error"]) == (old["index"]["documents"], "")


@pytest.mark.parametrize("released", [Path(__file__).with_name("707722b.zip")], indirect=True)
def test_a_half_done_crawl_goes_on(released):
    reach = f"{CrawlPlan.parse({'urls': 'urls.txt'}).reach}, /srv/copytrail/home/index.sqlite"
    with closing(LocalFrontier(released / "home", "sample", reach)) as frontier:
        left = [entry.url.rpartition("/")[2] for entry in frontier.take(10)]
    assert left == ["tide-tables.html", "turning-the-light.html"]


def test_a_new_report_replaces_the_old_one(released):
    (released / "source.txt").write_text("Nothing in the probe is like this sentence.")
    copytrail.compare(released / "probe.txt", [released / "source.txt"]).write(released / "report")
    assert sorted(path.name for path in (released / "report").iterdir()) == ["report.html", "report.json"]
