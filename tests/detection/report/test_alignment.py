from types import SimpleNamespace

import pytest

from detection.analysis.analyser import analyse
from detection.judging.shared_words import shared_words
from detection.matching.results import Passage, SentenceMatch
from detection.report.alignment import LONGEST_SOURCE_GAP, Likeness, aligned
from tests.support.texts import BEES, BREAD, CHINESE, GLACIERS, check, paragraphs, source


def rows(text, source_text, *pairs):
    """Each pair is a piece of the text and the piece of the source that it matches."""
    sentences = tuple(
        SentenceMatch(a := text.index(ours), a + len(ours), b := source_text.index(theirs), b + len(theirs), 0.5)
        for ours, theirs in pairs
    )
    passage = Passage(sentences[0].start, sentences[-1].end, 0, len(source_text), "reworded", 0.5, sentences, ())
    ours, theirs = shared_words(passage, analyse(text), analyse(source_text))
    reported = SimpleNamespace(match=passage, source_text=source_text, shared_words=ours, source_shared_words=theirs)
    return list(aligned(reported, SimpleNamespace(text=text, hidden=())))


def shown(cell, likeness=None):
    return [text for text, its in cell if likeness in (None, its)]


@pytest.mark.parametrize("text", [BEES, CHINESE, f"😀 {BEES}"])
def test_the_rows_hold_the_whole_passage_and_mark_its_blocks(text):
    report = check(text, source("https://a.example/", paragraphs(BREAD, text)))
    (passage,) = report.passages
    found = list(aligned(passage, report.document))
    (block,) = passage.match.blocks
    assert len(found) == 3
    for side in ([row.document for row in found], [row.source for row in found]):
        assert "".join(part for cell in side for part in shown(cell)) == passage.source_text
        marked = "".join(part for cell in side for part in shown(cell, Likeness.SAME_WORDING))
        assert marked == text[block.start : block.end]


@pytest.mark.parametrize(
    ("ours", "theirs", "our_words", "their_words"),
    [
        ("The bees stored honey.", "Honey is what the bee eats.", ["bees", "honey"], ["Honey", "bee"]),
        ("Сталь теряет блеск.", "Прочность стали теряется.", ["Сталь"], ["стали"]),
        ("高温阻止氧化。", "氧化会被高温减缓。", ["高温", "氧化"], ["氧化", "高温"]),
    ],
)
def test_words_are_marked_in_any_form_and_order(ours, theirs, our_words, their_words):
    (row,) = rows(ours, theirs, (ours, theirs))
    assert [word for word in shown(row.document, Likeness.SAME_WORD) if "теря" not in word] == our_words
    assert [word for word in shown(row.source, Likeness.SAME_WORD) if "теря" not in word] == their_words


def test_a_split_sentence_shares_a_row_and_moved_ones_find_their_partners():
    text, original = "Ice melts. Rivers rise. I know. Snow falls.", "Snow falls. Ice melts and rivers rise."
    joined = "Ice melts and rivers rise."
    first, second = rows(text, original, ("Ice melts.", joined), ("Rivers rise.", joined), ("Snow falls.",) * 2)
    assert ("".join(shown(first.source)), "".join(shown(second.source))) == (joined, "Snow falls. ")
    assert shown(first.document, Likeness.UNMATCHED) == [" ", " I know. "]


def test_a_long_gap_in_the_source_is_cut():
    first, _ = rows("Ice melts. Snow falls.", f"Ice melts. {GLACIERS} Snow falls.", *[(s, s) for s in ("Ice", "Snow")])
    assert shown(first.source, Likeness.UNMATCHED) == [f" melts. {GLACIERS}"[:LONGEST_SOURCE_GAP], "…"]
