import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from detection.analysis.analyser import analyse
from detection.matching.alignment import ADDED, DROPPED, Grid
from detection.matching.seeds import MOST_ROWS, Seed, groups, seeds
from detection.meaning.words import meaning_words
from tests.support.matching import BORROWED, LIGHTHOUSE, OTHER, OWN, sentences_of

SCORES = arrays(np.float32, array_shapes(min_dims=2, max_dims=2, max_side=12), elements=st.floats(-1, 3, width=32))


def smith_waterman(scores):
    best = np.zeros((scores.shape[0] + 1, scores.shape[1] + 1))
    for (row, column), score in np.ndenumerate(scores):
        steps = best[row, column] + score, best[row, column + 1] - ADDED, best[row + 1, column] - DROPPED
        best[row + 1, column + 1] = max(0, *steps)
    return best.max()


def grid_of(document, source):
    return Grid.of(meaning_words(analyse(document)), meaning_words(analyse(source)), slice(None), slice(None))


@given(SCORES)
def test_the_best_score_is_the_textbook_one(scores):
    assert Grid(None, scores, False).best_score() == pytest.approx(smith_waterman(scores), abs=1e-3)


@given(SCORES)
def test_each_alignment_scores_what_it_says_and_shares_no_row_with_another(scores):
    found = [*Grid(None, scores, False).alignments(1, 1)]
    for rows, columns, totals in found:
        assert (np.diff(rows) > 0).all() and (np.diff(columns) > 0).all()
        gaps = ADDED * (np.diff(rows) - 1).sum() + DROPPED * (np.diff(columns) - 1).sum()
        assert totals[-1] == pytest.approx(scores[rows, columns].sum() - gaps, abs=1e-2)
    taken = [row for one in found for row in range(one.rows[0], one.rows[-1] + 1)]
    assert len(taken) == len(set(taken))


def test_two_parts_that_changed_places_are_two_alignments():
    found = grid_of(f"{OWN['ru']} {LIGHTHOUSE['ru']}", f"{LIGHTHOUSE['en']} {OWN['en']}").alignments(10, 10)
    first, second = sorted(found, key=lambda one: one.rows[0])
    assert first.columns[0] > second.columns[-1]


def test_the_same_sentences_score_far_less_in_another_order():
    backwards = " ".join(reversed(sentences_of(LIGHTHOUSE["ru"])))
    assert (
        grid_of(LIGHTHOUSE["ru"], LIGHTHOUSE["en"]).best_score() > 2 * grid_of(backwards, LIGHTHOUSE["en"]).best_score()
    )


def test_seeds_lie_on_the_translated_sentences():
    ours = meaning_words(analyse(f"{OWN['ru']} {LIGHTHOUSE['ru']}"))
    theirs = meaning_words(analyse(f"{BORROWED['en']} {LIGHTHOUSE['en']} {OTHER['en']}"))
    assert [seed[:2] for seed in seeds(ours, theirs, np.arange(7))] == [(3, 4), (4, 5), (5, 6), (6, 7)]


def test_seeds_are_grouped_by_both_texts_and_a_group_is_bounded():
    diagonal, apart = [Seed(at, at, 1) for at in range(MOST_ROWS + 5)], Seed(3, 200, 2)
    found = [(group.first, group.last, group.low) for group in groups([*diagonal, apart])]
    assert found == [(3, 3, 200), (0, MOST_ROWS - 1, 0), (MOST_ROWS, MOST_ROWS + 4, MOST_ROWS)]
