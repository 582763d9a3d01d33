from itertools import pairwise, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detection.matching import thresholds
from detection.matching.chains import Link, best_links, within_one_place
from detection.text.analysis import analyse
from tests.support import prose

TEXT = analyse(prose.text(1, 60))
OPENING = 10.0
JUMP = within_one_place(TEXT)


def worth(chain):
    total = sum(link.evidence for link in chain) - OPENING * bool(chain)
    for before, after in pairwise(chain):
        gap = TEXT.sentence_words[after.sentence] - TEXT.sentence_words[before.sentence + 1]
        total -= min(OPENING, JUMP(before, after)) if gap <= thresholds.GAP else OPENING
    return total


@settings(max_examples=200)
@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 59), st.floats(0.1, 15)), max_size=8))
def test_no_other_choice_of_links_is_worth_more(rows):
    links = sorted(Link(sentence, at, at, evidence) for sentence, at, evidence in rows)
    choices = [[None, *(link for link in links if link.sentence == sentence)] for sentence in range(10)]
    best = max(worth([link for link in choice if link]) for choice in product(*choices))
    assert worth(best_links(links, TEXT, OPENING, JUMP)) == pytest.approx(best)
