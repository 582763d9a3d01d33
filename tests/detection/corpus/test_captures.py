"""A part of a page never replaces the whole, in whichever order they come."""

from itertools import permutations

import pytest

from detection.corpus.captures import store_captures
from detection.corpus.pages import CUT_OFF
from detection.corpus.records import make_record
from detection.library.dumps.reading import pages_of
from detection.settings import Configuration
from detection.text.extracted import ExtractedText
from tests.support.checks import BEES, BREAD, GLACIERS, KEEPERS
from tests.support.dumps import warc
from tests.support.web import html_page

URL = "http://a.test/page"
WHOLE = f"{BEES} {KEEPERS} {GLACIERS}"


def capture(year, text, mark=""):
    return make_record(URL, ExtractedText(text), fetched_at=f"{year}-01-01T00:00:00Z", etag=mark)


def texts(corpus):
    return {one.metadata.url.removeprefix(URL): one.text for one in corpus.documents(corpus.ids())}


@pytest.mark.parametrize(
    ("captures", "kept"),
    [
        ([(2020, WHOLE), (2021, WHOLE[:-20], CUT_OFF)], {"": WHOLE}),
        ([(2020, BEES, CUT_OFF), (2021, BREAD)], {"": BREAD}),
        ([(2020, WHOLE, CUT_OFF), (2021, BEES, CUT_OFF)], {"": WHOLE}),
        ([(2020, WHOLE), (2021, f"{BEES} {KEEPERS}")], {"": WHOLE}),
        ([(2020, WHOLE), (2021, f"{BEES[:200]} Become a member to read the rest of this story.")], {"": WHOLE}),
        ([(2020, WHOLE), (2021, "We are moving to a new server, and will be back on Monday.")], {"": WHOLE}),
        ([(2020, WHOLE), (2021, f"{BEES} {KEEPERS} {BREAD}")], {"": f"{BEES} {KEEPERS} {BREAD}"}),
        ([(2020, WHOLE), (2021, BREAD, CUT_OFF)], {"": WHOLE, "#part": BREAD}),
        ([(2020, WHOLE), (2021, BREAD, CUT_OFF), (2022, f"{BREAD} {BEES}")], {"": f"{BREAD} {BEES}"}),
    ],
    ids=["cut", "whole after", "two parts", "unmarked", "teaser", "notice", "edited", "new part", "both replaced"],
)
def test_the_order_makes_no_difference(captures, kept):
    with Configuration.load().open_corpus() as corpus:
        for records in permutations(capture(*one) for one in captures):
            for batches in ([records], [[record] for record in records]):
                for batch in batches:
                    assert len(store_captures(corpus, batch)) == len(batch)
                assert texts(corpus) == kept
                corpus.remove([URL])
                assert not len(corpus)


PAGE = html_page(BEES).encode()
SIZE = len(PAGE)


@pytest.mark.parametrize(
    ("record", "is_cut_off"),
    [
        ({}, False),
        ({"headers": {"Content-Length": str(SIZE)}}, False),
        ({"status": "206 Partial Content", "headers": {"Content-Range": f"bytes 0-{SIZE - 1}/{SIZE}"}}, False),
        ({"marks": {"WARC-Truncated": "length"}}, True),
        ({"marks": {"WARC-Truncated": "length"}, "kind": "conversion"}, True),
        ({"marks": {"WARC-Segment-Number": "1"}}, True),
        ({"headers": {"Content-Length": str(SIZE + 1)}}, True),
        ({"status": "206 Partial Content", "headers": {"Content-Range": f"bytes 0-{SIZE - 1}/99999"}}, True),
        ({"headers": {"Content-Range": f"bytes 10-{SIZE + 9}/{SIZE + 10}"}}, True),
        ({"body": PAGE[:-60]}, True),
    ],
)
def test_a_dump_shows_that_a_capture_is_cut_off(tmp_path, record, is_cut_off):
    (path := tmp_path / "a.warc.gz").write_bytes(warc({"url": URL, "body": PAGE} | record))
    with path.open("rb") as file:
        assert [page.is_cut_off for page in pages_of(path, file)] == [is_cut_off]
