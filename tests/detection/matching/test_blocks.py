import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detection.analysis.analyser import analyse
from detection.matching.blocks import BlockFinder, MinimumBlock, Run, find_runs
from detection.matching.matcher import Matcher
from detection.matching.options import MatchOptions
from detection.text.hashing import HASHED
from tests.support.matching import BORROWED, OTHER, OWN, matched, passages


def textbook(a, b, least, low=0, high=None):
    """The longest common block, earliest in a and then in b; then each side of it against the whole of b."""
    high = len(a) if high is None else high
    for length in range(high - low, least - 1, -1):
        for first in range(low, high - length + 1):
            for other in range(len(b) - length + 1):
                if a[first : first + length] == b[other : other + length]:
                    left, right = textbook(a, b, least, low, first), textbook(a, b, least, first + length, high)
                    return [*left, Run(first, other, length), *right]
    return []


sequences = st.lists(st.integers(1, 3), max_size=30)


@settings(max_examples=400)
@given(sequences, sequences, st.integers(1, 4), st.integers(1, 4), st.booleans())
def test_the_blocks_are_the_textbooks(a, b, words, characters, chinese):
    ours, theirs = (np.array(one, np.uint32) | np.uint32(0 if chinese else HASHED) for one in (a, b))
    expected = textbook(a, b, characters if chinese else words)
    assert find_runs(ours, theirs, MinimumBlock(words, characters)) == expected
    assert BlockFinder(ours, MinimumBlock(words, characters)).runs(theirs) == expected


def test_moved_text_counts_in_both_ratios():
    one, other = "alpha beta gamma delta", "north south east west again"
    matcher = Matcher(analyse(f"{one} {other} extra"), MatchOptions())
    assert matcher.ratios(analyse(f"{other} {one}")) == pytest.approx((9 / 10, 18 / 19))


def test_the_two_sided_ratio_counts_a_source_word_once():
    matcher = Matcher(analyse("alpha beta gamma delta. " * 5), MatchOptions())
    assert matcher.ratios(analyse("Alpha beta gamma delta.")) == (1, 1)


def test_the_method_reports_only_equal_wording_of_the_least_length():
    document = "They say that alpha beta gamma delta came first, and north south east later."
    source = "Nobody doubts alpha beta gamma delta. Or north south east."
    assert matched(document, source, method="blocks") == ["alpha beta gamma delta"]
    assert matched(document, source, method="blocks", block_words=3) == ["alpha beta gamma delta", "north south east"]


@pytest.mark.parametrize("method", ["sentences", "units", "blocks"])
def test_under_every_method_blocks_mark_the_shared_wording(method):
    document = f"{OWN['en']} {BORROWED['en'].replace('meadow', 'lawn')}"
    source = f"{BORROWED['en']} {OTHER['en']}"
    blocks = [block for passage in passages(document, source, method=method) for block in passage.blocks]
    assert len(blocks) == 2
    for block in blocks:
        assert document[block.start : block.end] == source[block.source_start : block.source_end]
