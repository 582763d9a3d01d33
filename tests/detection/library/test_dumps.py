"""WARC and WET files and MediaWiki dumps, from the file to a report."""

import bz2
import gzip
import io

import pytest

import copytrail
from copytrail.cli.main import main
from detection.library.dumps import mediawiki
from detection.library.dumps.page import DamagedDumpError
from detection.library.dumps.reading import is_dump, pages_of
from detection.library.dumps.wikitext import read_article
from tests.support.checks import BEES, BREAD, GLACIERS, KEEPERS, write
from tests.support.crawls import stored
from tests.support.dumps import article, warc, wiki
from tests.support.texts import RUSSIAN
from tests.support.web import html_page

LATER = "2024-01-01T00:00:00Z"


def pages(path, data):
    path.write_bytes(data)
    assert is_dump(path)
    with path.open("rb") as file:
        yield from pages_of(path, file)


def test_dumps_in_a_folder_are_searched_under_their_pages_addresses_and_dates(tmp_path, capsys):
    head = '<meta name="author" content="Li Wei"><meta property="article:published_time" content="2019-02-03T10:00Z">'
    russian = {"Content-Type": "text/html; charset=koi8-r", "Content-Encoding": "gzip"}
    (tmp_path / "dumps").mkdir()
    files = {
        "a.WARC.gz": warc(
            {"url": "http://a.test/bees", "body": html_page(BEES, head=head), "date": LATER},
            {"url": "http://a.test/bees", "body": html_page(BREAD)},
            {
                "url": "http://a.test/ru",
                "body": gzip.compress(html_page(RUSSIAN).encode("koi8-r", "ignore")),
                "headers": russian,
            },
            {"url": "http://a.test/gone", "body": html_page(BREAD), "status": "404 Not Found"},
            {"url": "http://a.test/logo", "body": b"\x89PNG", "headers": {"Content-Type": "image/png"}},
            {"url": "http://a.test/menu", "body": "<html><body></body></html>"},
            {"url": str(tmp_path / "essay.txt"), "body": BREAD, "kind": "conversion"},
        ),
        "b.warc.wet.gz": warc({"url": "http://b.test/ice", "body": f"Glaciers\n{GLACIERS}", "kind": "conversion"}),
        "c-pages-articles1.xml-p1p9.bz2": bz2.compress(wiki(article("Маяк (башня)", KEEPERS))),
    }
    for name, data in files.items():
        (tmp_path / "dumps" / name).write_bytes(data)
    assert main(["add", str(tmp_path / "dumps")]) == 0
    held = {url: (one.title, one.provenance.author, one.provenance.date) for url, one in stored().items()}
    lighthouse = "https://ru.wiki.test/wiki/%D0%9C%D0%B0%D1%8F%D0%BA_(%D0%B1%D0%B0%D1%88%D0%BD%D1%8F)"
    assert held == {
        "http://a.test/bees": ("A page", "Li Wei", "2019-02-03"),
        "http://a.test/ru": ("A page", "", "2021-03-04"),
        "http://b.test/ice": ("Glaciers", "", "2021-03-04"),
        lighthouse: ("Маяк (башня)", "", "2021-03-04"),
    }
    assert stored()["http://a.test/bees"].visit.last_seen.startswith("2024")

    with copytrail.Library() as library:
        essay = write(tmp_path / "essay.txt", BEES, GLACIERS, KEEPERS, RUSSIAN)
        report = library.check(essay, engines="none", author="Li Wei").to_dict()
    assert {source["url"]: source["standing"] for source in report["sources"]} == dict.fromkeys(held, "ordinary")
    assert report["shares"]["borrowed"] == 1, "the name that a page gives itself excuses nothing"

    capsys.readouterr()
    assert main(["add", str(tmp_path / "dumps")]) == 0
    assert capsys.readouterr().out.startswith("1 already newer, 4 unchanged, 1 without text.")
    assert main(["compare", str(essay), str(tmp_path / "dumps" / "a.WARC.gz")]) == 1
    assert "`copytrail add`" in capsys.readouterr().err


def test_what_comes_before_the_damage_is_kept(tmp_path, capsys):
    data = warc(*({"url": f"http://a.test/{at}", "body": html_page(text)} for at, text in enumerate((BEES, BREAD))))
    (tmp_path / "cut.warc.gz").write_bytes(data[:-200])
    (tmp_path / "other.xml.bz2").write_bytes(bz2.compress(b"<posts><row/></posts>"))
    assert main(["add", str(tmp_path)]) == 3
    assert list(stored()) == ["http://a.test/0"]
    errors = capsys.readouterr().err
    assert "cut short or of another format after 1 pages" in errors
    assert "holds no web page or article" in errors


SAMPLE = [{"url": f"http://a.test/{at}", "body": html_page(BEES)} for at in range(2)]
WHOLE = {
    "a.warc": warc(*SAMPLE, packed=False),
    "a.warc.gz": warc(*SAMPLE),
    "whole.warc.gz": gzip.compress(warc(*SAMPLE, packed=False)),
    "unpacked.warc.gz": warc(*SAMPLE, packed=False),
    "a.xml": wiki(article("A", BEES), article("B", BEES)),
    "multistream.xml.bz2": b"".join(map(bz2.compress, wiki(article("A", BEES), article("B", BEES)).splitlines())),
}


@pytest.mark.parametrize("name", WHOLE)
def test_a_dump_that_is_cut_anywhere_in_its_last_page_is_damaged(tmp_path, name):
    assert [page.read().text for page in pages(tmp_path / name, WHOLE[name])] == [BEES] * 2
    for lost in range(20, 400, 7):
        with pytest.raises(DamagedDumpError):
            list(pages(tmp_path / name, WHOLE[name][:-lost]))


def test_only_the_last_revision_of_each_article_is_a_page():
    dump = wiki(
        article("AC/DC?", (LATER, BEES), BREAD),
        article("Обсуждение:A", BREAD, namespace=1),
        article("B", "#REDIRECT [[A]]", extra='<redirect title="A"/>'),
        base="http://wiki.test/index.php?title=Main_Page",
    )
    (page,) = mediawiki.pages(io.BytesIO(dump))
    assert (page.url, page.seen[:4], page.read().text) == ("http://wiki.test/index.php?title=AC/DC%3F", "2024", BEES)


@pytest.mark.parametrize(
    ("wikitext", "shown"),
    [
        ("{{Infobox|a=[[b]]}}\n'''Lamps''' ({{IPA|x}}) [[burn]]ed [[Whale oil|oil]].", "Lamps burned oil."),
        ("Oil<ref name=a>Marsh, {{cite|x}}</ref> burns<ref name=a/>.<!-- note -->", "Oil burns."),
        ("[[Файл:A.jpg|thumb|A [[lamp]]]]Oil.[[Категория:Lamps]][[Category:Oil]][[de:Öl]]", "Oil."),
        ("== Oil ==\nIt\nburns.\n* one\n* two", "Oil\n\nIt burns.\n\none\n\ntwo"),
        ("It is {{convert|30|m|ft}} high&nbsp;({{lang-la|pharus}}).", "It is 30 m high (pharus)."),
        ('{| class="x"\n|-\n| style="a" | one || two\n|}', "one\n\ntwo"),
        ("See [http://a.test the list] of [[Star Trek: Voyager]].", "See the list of Star Trek: Voyager."),
        ("-{zh-cn:软件;zh-tw:軟體}-和-{灯}-塔__NOTOC__", "软件和灯塔"),
    ],
)
def test_wikitext_reads_as_it_is_shown(wikitext, shown):
    assert read_article("A", wikitext, {"файл", "категория"}).text == shown


@pytest.mark.slow
def test_a_copy_of_what_a_later_capture_cut_off_is_still_found(tmp_path, capsys):
    whole = {"url": "http://a.test/", "body": html_page(f"{BEES}\n{KEEPERS}")}
    cut = whole | {"body": html_page(BEES), "date": LATER, "marks": {"WARC-Truncated": "length"}}
    for name, page in (("cut.warc", cut), ("whole.warc", whole), ("cut.warc", cut)):
        (tmp_path / name).write_bytes(warc(page))
        assert main(["add", str(tmp_path / name)]) == 0
    assert [line.partition(".")[0] for line in capsys.readouterr().out.splitlines()] == [
        "1 new",
        "1 changed",
        "1 already fuller",
    ]
    with copytrail.Library() as library:
        report = library.check(write(tmp_path / "essay.txt", KEEPERS), engines="none").to_dict()
    assert report["shares"]["borrowed"] == 1
