from itertools import pairwise, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detection.analysis.analyser import analyse
from detection.matching import thresholds
from detection.matching.chains import SentencePair, best_chain, within_one_place
from tests.support import prose

TEXT = analyse(prose.text(1, 60))
OPENING = 10.0
JUMP = within_one_place(TEXT)


def worth(chain):
    total = sum(pair.evidence for pair in chain) - OPENING * bool(chain)
    for before, after in pairwise(chain):
        gap = TEXT.sentence_words[after.sentence] - TEXT.sentence_words[before.sentence + 1]
        total -= min(OPENING, JUMP(before, after)) if gap <= thresholds.GAP else OPENING
    return total


@settings(max_examples=200)
@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 59), st.floats(0.1, 15)), max_size=8))
def test_no_other_choice_of_links_is_worth_more(rows):
    pairs = sorted(SentencePair(sentence, at, at, evidence) for sentence, at, evidence in rows)
    choices = [[None, *(pair for pair in pairs if pair.sentence == sentence)] for sentence in range(10)]
    best = max(worth([pair for pair in choice if pair]) for choice in product(*choices))
    assert worth(best_chain(pairs, TEXT, OPENING, JUMP)) == pytest.approx(best)
